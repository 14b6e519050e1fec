#include "http/direct.hpp"

#include "base/text.hpp"
#include "http/dial.hpp"
#include "http/exchange.hpp"

namespace tenure::http {
namespace {

constexpr std::string_view scheme = "http://";
// More may be refused before it is all sent, and curl listens for that.
constexpr std::size_t largest_body = 64 << 10;

// Any other has a meaning in a URL, or none, and is left to curl's judgement.
bool is_plain(char letter) {
  return letter > ' ' && letter <= '~' && letter != '#' && letter != '@';
}

std::string bytes_of(const Url& url, const Request& request) {
  std::string head = fmt::format("{} {} HTTP/1.1\r\nhost: {}\r\nconnection: close\r\n",
                                 request.method, url.target, to_text(url.address));
  for (const auto& [name, value] : request.headers) head += header_line(name, value);
  if (request.method == "GET") return head + "\r\n";
  return fmt::format("{}content-length: {}\r\n\r\n{}", head, request.body.size(), request.body);
}

awaitable<Result<Response>> ask(Address address, std::string bytes, Deadline deadline) {
  Wire server(co_await dial(std::move(address), deadline));
  co_await server.write(bytes, deadline);
  Parser<false> reply(reply_header_bytes);
  reply.eager(true);
  while (!reply.is_done()) {
    if (const beast::error_code error = co_await server.advance(reply, deadline)) {
      co_return fail(Fault::unavailable, "the reply is not HTTP: {}", error.message());
    }
  }
  Response response{.status = static_cast<int>(reply.get().result_int()),
                    .body = std::string(text_of(reply.get().body()))};
  for (const auto& field : reply.get()) {
    response.headers.emplace(lower_case(field.name_string()), field.value());
  }
  co_return response;
}

}  // namespace

std::optional<Url> direct_route(const Request& request, const Fetching& how) {
  const std::string_view url = request.target;
  const std::size_t path = url.find('/', scheme.size());
  if (how.sink || how.source || how.keep_alive || how.stop.stop_possible() ||
      request.body.size() > largest_body || !url.starts_with(scheme) ||
      path == std::string_view::npos || !std::ranges::all_of(url, is_plain)) {
    return std::nullopt;
  }
  const Result<Address> address = parse_address(url.substr(scheme.size(), path - scheme.size()));
  if (!address || !is_loopback_host(address->host)) return std::nullopt;
  return Url{.address = *address, .target = std::string(url.substr(path))};
}

Result<Response> fetch_directly(const Url& url, const Request& request, const Fetching& how) {
  asio::io_context io(1);
  Result<Response> response;
  const Deadline deadline = std::chrono::steady_clock::now() + how.patience;
  asio::co_spawn(io, ask(url.address, bytes_of(url, request), deadline),
                 [&](const std::exception_ptr& thrown, Result<Response> reply) {
                   if (thrown) std::rethrow_exception(thrown);
                   response = std::move(reply);
                 });
  try {
    io.run();
  } catch (const boost::system::system_error& error) {
    return fail(Fault::unavailable, "{}", error.code().message());
  }
  return response;
}

}  // namespace tenure::http
