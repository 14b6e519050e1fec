#include "cli/client.hpp"

#include "api/problem.hpp"
#include "base/json_value.hpp"
#include "cli/saved_login.hpp"
#include "http/url.hpp"
#include "platform/records.hpp"

namespace tenure::cli {
namespace {

Error error_of(const http::Response& response, const Login& login) {
  const Fault refusal = response.status == 403 ? Fault::forbidden : Fault::refused;
  const Fault fault = response.status / 100 == 5 ? Fault::unavailable : refusal;
  const auto problem = read_reply<api::Problem>(response.body);
  if (!problem || problem->detail.empty()) {
    return {fault, fmt::format("{} answered {}, and not as Tenure does; check TENURE_URL",
                               login.url, response.status)};
  }
  if (response.status != 401 || login.token.empty()) return {fault, problem->detail};
  return {Fault::unauthenticated, problem->detail + "; run `tenure login`, or check TENURE_TOKEN"};
}

Error silence_of(const Error& cause, const std::string& url) {
  if (cause.fault == Fault::forbidden) {
    return {cause.fault, fmt::format("{} is not trusted ({}). Name its certificate authority with "
                                     "`tenure login --ca-file`, or in TENURE_CA_FILE",
                                     url, cause.message)};
  }
  return {cause.fault,
          fmt::format("no answer from {} ({}). Is the server running, and does TENURE_URL name it?",
                      url, cause.message)};
}

}  // namespace

Result<std::string> send(const Call& call, const http::Sink& sink) {
  const Login login = TRY(current_login());
  if (!login.token.empty()) return send_to(login, call, sink);
  return fail(Fault::unauthenticated,
              "run `tenure login`, or set TENURE_TOKEN to an API token; the admin's is in "
              "admin.token, in the server's data folder");
}

Result<std::string> send_to(const Login& login, const Call& call, const http::Sink& sink) {
  http::Request request{.method = call.method,
                        .target = login.url + "/api/v1" + call.path,
                        .headers = {{"content-type", call.media_type}},
                        .body = call.body};
  if (!login.token.empty()) request.headers["authorization"] = "Bearer " + login.token;
  Result<http::Response> response = http::fetch(
      request,
      {.sink = sink, .ca_file = login.ca_file, .patience = call.patience, .source = call.source});
  if (!response) return std::unexpected(silence_of(response.error(), login.url));
  if (response->status / 100 != 2) return std::unexpected(error_of(*response, login));
  return std::move(response->body);
}

Result<Fd> open_socket(const std::string& path) {
  const Login login = TRY(current_login());
  if (login.token.empty()) return std::unexpected(send({}).error());
  const http::Request request{.method = "GET",
                              .target = login.url + "/api/v1" + path,
                              .headers = {{"authorization", "Bearer " + login.token}}};
  const Result<http::Response> response = http::open_tunnel(request, {.ca_file = login.ca_file});
  if (!response) return std::unexpected(silence_of(response.error(), login.url));
  if (!response->tunnel) return std::unexpected(error_of(*response, login));
  return std::move(response->tunnel->socket);
}

Result<> for_each_page(const std::string& path,
                       const std::function<Result<PageEnd>(const std::string& body)>& take) {
  constexpr std::size_t page_size = platform::Page::largest;
  for (PageEnd end{page_size, 0}; end.size == page_size;) {
    end = TRY(take(
        TRY(send({"GET", fmt::format("{}{}after={}&limit={}", path, path.contains('?') ? '&' : '?',
                                     end.last_id, page_size)}))));
  }
  return {};
}

Result<std::string> get_all_pages(const std::string& path) {
  json::array all;
  TRY(for_each_page(path, [&](const std::string& body) -> Result<PageEnd> {
    const auto page = TRY(read_reply<std::vector<json::value>>(body));
    all.insert(all.end(), page.begin(), page.end());
    return PageEnd{page.size(), page.size() < platform::Page::largest
                                    ? 0
                                    : all.back().at("id").to_number<std::int64_t>()};
  }));
  return write_json(all);
}

std::string path_of(std::string_view kind, std::string_view name) {
  return fmt::format("/{}/{}", kind, http::escape(name));
}

std::string query_of(const Arguments& arguments, std::initializer_list<std::string_view> options) {
  std::string query;
  for (const std::string_view option : options) {
    if (!arguments.has(option)) continue;
    query += fmt::format("{}{}={}", query.empty() ? '?' : '&', option.substr(2),
                         http::escape(arguments.text(option)));
  }
  return query;
}

}  // namespace tenure::cli
