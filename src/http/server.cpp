#include "http/server.hpp"

#include <array>
#include <thread>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

namespace tenure::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using Parser = beast::http::request_parser<beast::http::string_body>;

constexpr std::chrono::milliseconds pause{50};

awaitable<void> rest() {
  asio::steady_timer timer(co_await asio::this_coro::executor, pause);
  co_await timer.async_wait(use_awaitable);
}

awaitable<void> call(const std::function<void()>& work) { co_return work(); }

Request request_from(Parser::value_type message) {
  Request request{.method = std::string(message.method_string()),
                  .target = std::string(message.target()),
                  .body = std::move(message.body())};
  for (const auto& field : message) {
    request.headers.emplace(boost::to_lower_copy(std::string(field.name_string())), field.value());
  }
  return request;
}

std::string head_of(const Response& response, bool keep_alive) {
  std::string head =
      fmt::format("HTTP/1.1 {} {}\r\n", response.status, reason_phrase(response.status));
  for (const auto& [name, value] : response.headers) {
    if (value.find_first_of("\r\n") == std::string::npos) {
      head += fmt::format("{}: {}\r\n", name, value);
    }
  }
  head += keep_alive ? "connection: keep-alive\r\n" : "connection: close\r\n";
  return head + (response.stream ? "transfer-encoding: chunked\r\n\r\n"
                                 : fmt::format("content-length: {}\r\n\r\n", response.body.size()));
}

// One client's connection. A socket that fails or times out throws, which ends it.
class Session {
 public:
  Session(tcp::socket socket, const Limits& limits, const Service& service,
          asio::thread_pool& handlers)
      : stream_(std::move(socket)), limits_(limits), service_(service), handlers_(handlers) {}

  static awaitable<void> run(Session session) {
    session.stream_.socket().set_option(tcp::no_delay(true));
    for (bool open = true; open;) open = co_await session.exchange();
  }

 private:
  // Answers one request, and says whether another may follow.
  awaitable<bool> exchange() {
    Parser parser;
    const Result<> arrived = co_await read(parser);
    if (!arrived) {
      const Response refusal = service_.refuse(arrived.error());
      co_await write(head_of(refusal, false) + refusal.body);
      co_await drain();
      co_return false;
    }
    const bool keep_alive = parser.keep_alive();
    const Request request = request_from(parser.release());
    Response response;
    const std::function<void()> work = [&] { response = answer(request); };
    co_await asio::co_spawn(handlers_, call(work), use_awaitable);

    const bool with_body = request.method != "HEAD";
    std::string reply = head_of(response, keep_alive);
    if (with_body) reply += response.body;
    co_await write(std::move(reply));
    if (!with_body || !response.stream) co_return keep_alive;
    const bool whole = co_await relay(response.stream);
    co_return keep_alive&& whole;
  }

  awaitable<Result<>> read(Parser& parser) {
    parser.header_limit(limits_.header_bytes);
    parser.body_limit(limits_.body_bytes);
    stream_.expires_after(limits_.patience);
    try {
      while (!parser.is_done()) {
        const bool had_header = parser.is_header_done();
        co_await beast::http::async_read_some(stream_, buffer_, parser, use_awaitable);
        if (!had_header && beast::iequals(parser.get()["expect"], "100-continue")) {
          co_await write("HTTP/1.1 100 Continue\r\n\r\n");
        }
      }
    } catch (const boost::system::system_error& error) {
      const beast::error_code closed = beast::http::error::end_of_stream;
      if (error.code() == closed || error.code().category() != closed.category()) throw;
      co_return unreadable(error.code());
    }
    co_return Result<>{};
  }

  [[nodiscard]] Result<> unreadable(const beast::error_code& cause) const {
    if (cause == beast::http::error::header_limit) {
      return fail(Fault::too_large, "the request's headers are over the limit of {} bytes",
                  limits_.header_bytes);
    }
    if (cause == beast::http::error::body_limit) {
      return fail(Fault::too_large, "the request's body is over the limit of {} bytes",
                  limits_.body_bytes);
    }
    return fail(Fault::invalid, "the request is not HTTP/1.1: {}", cause.message());
  }

  [[nodiscard]] Response answer(const Request& request) const {
    try {
      return service_.answer(request);
    } catch (const std::exception& error) {
      return service_.refuse({Fault::internal, error.what()});
    }
  }

  // Sends a stream as chunks, and says whether all of it went.
  awaitable<bool> relay(const Stream& stream) {
    Result<std::optional<std::string>> piece;
    const std::function<void()> work = [&] { piece = stream(); };
    while (true) {
      co_await asio::co_spawn(handlers_, call(work), use_awaitable);
      if (!piece) co_return false;
      if (!*piece) break;
      const std::string& text = **piece;
      if (!text.empty()) {
        co_await write(fmt::format("{:x}\r\n{}\r\n", text.size(), text));
      } else if (client_has_left()) {
        co_return false;
      } else {
        co_await rest();
      }
    }
    co_await write("0\r\n\r\n");
    co_return true;
  }

  bool client_has_left() {
    char next = 0;
    const auto peeked = ::recv(stream_.socket().native_handle(), &next, 1, MSG_PEEK | MSG_DONTWAIT);
    return peeked == 0 || (peeked < 0 && errno != EAGAIN);
  }

  awaitable<void> write(std::string bytes) {
    stream_.expires_after(limits_.patience);
    co_await asio::async_write(stream_, asio::buffer(bytes), use_awaitable);
  }

  // Closing with input unread would reset the connection before the client saw our refusal.
  awaitable<void> drain() {
    stream_.socket().shutdown(tcp::socket::shutdown_send);
    std::array<char, 1 << 14> unwanted{};
    while (true) co_await stream_.async_read_some(asio::buffer(unwanted), use_awaitable);
  }

  beast::tcp_stream stream_;
  beast::flat_buffer buffer_;
  const Limits& limits_;
  const Service& service_;
  asio::thread_pool& handlers_;
};

class BeastServer final : public Server {
 public:
  BeastServer(const Address& address, const Limits& limits)
      : limits_(limits), acceptor_(io_, resolve(address)), handlers_(limits.handlers) {}

  ~BeastServer() override {
    io_.stop();
    if (network_.joinable()) network_.join();
    handlers_.join();
  }

  void start(Service service) override {
    service_ = std::move(service);
    asio::co_spawn(io_, accept(), asio::detached);
    network_ = std::thread([this] { io_.run(); });
  }

  [[nodiscard]] Address address() const override {
    const tcp::endpoint bound = acceptor_.local_endpoint();
    return {bound.address().to_string(), bound.port()};
  }

 private:
  tcp::endpoint resolve(const Address& address) {
    return *tcp::resolver(io_).resolve(address.host, std::to_string(address.port)).begin();
  }

  awaitable<void> accept() {
    while (true) {
      try {
        tcp::socket socket = co_await acceptor_.async_accept(use_awaitable);
        asio::co_spawn(io_, Session::run({std::move(socket), limits_, service_, handlers_}),
                       asio::detached);
        continue;
      } catch (const boost::system::system_error&) {  // NOLINT(bugprone-empty-catch)
        // Out of descriptors, most likely. Some come free as connections end.
      }
      co_await rest();
    }
  }

  Limits limits_;
  Service service_;
  asio::io_context io_;
  tcp::acceptor acceptor_;
  asio::thread_pool handlers_;
  std::thread network_;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::listen(const Address& address, const Limits& limits) {
  try {
    return std::make_unique<BeastServer>(address, limits);
  } catch (const boost::system::system_error& error) {
    return fail(Fault::unavailable, "cannot listen on {}: {}", to_text(address),
                error.code().message());
  }
}

std::string reason_phrase(int status) {
  const auto known = beast::http::int_to_status(static_cast<unsigned>(status));
  return std::string(beast::http::obsolete_reason(known));
}

}  // namespace tenure::http
