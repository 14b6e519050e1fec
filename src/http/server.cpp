#include "http/server.hpp"

#include <poll.h>

#include <thread>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "http/tls.hpp"

namespace tenure::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using TlsStream = asio::ssl::stream<beast::tcp_stream&>;
using Parser = beast::http::request_parser<beast::http::string_body>;

constexpr std::chrono::milliseconds pause{50};
constexpr std::size_t read_bytes = 16 << 10;
constexpr char tls_handshake = 0x16;  // the first byte of one

awaitable<void> rest() {
  asio::steady_timer timer(co_await asio::this_coro::executor, pause);
  co_await timer.async_wait(use_awaitable);
}

awaitable<void> call(const std::function<void()>& work) { co_return work(); }

Request request_from(Parser::value_type message, std::string peer) {
  Request request{.method = std::string(message.method_string()),
                  .target = std::string(message.target()),
                  .body = std::move(message.body()),
                  .peer = std::move(peer)};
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

  static awaitable<void> run(Session session, asio::ssl::context* tls) {
    session.stream_.socket().set_option(tcp::no_delay(true));
    session.peer_ = session.stream_.socket().remote_endpoint().address().to_string();
    if (tls != nullptr) co_await session.secure(*tls);
    while (true) {
      const bool open = co_await session.exchange();
      if (!open) break;
    }
  }

 private:
  awaitable<void> secure(asio::ssl::context& context) {
    stream_.expires_after(limits_.patience);
    co_await fill();
    if (*static_cast<const char*>(buffer_.data().data()) != tls_handshake) {
      const Error in_clear{Fault::invalid, "this server speaks TLS; begin its URL with https://"};
      co_await refuse(in_clear);
    }
    tls_ = std::make_unique<TlsStream>(stream_, context);
    const std::size_t used =
        co_await tls_->async_handshake(TlsStream::server, buffer_.data(), use_awaitable);
    buffer_.consume(used);
  }

  // Answers one request, and says whether another may follow.
  awaitable<bool> exchange() {
    Parser parser;
    const Result<> arrived = co_await read(parser);
    if (!arrived) co_await refuse(arrived.error());
    const bool keep_alive = parser.keep_alive();
    const Request request = request_from(parser.release(), peer_);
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
    while (!parser.is_done()) {
      const bool had_header = parser.is_header_done();
      beast::error_code error = beast::http::error::need_more;
      if (buffer_.size() > 0) buffer_.consume(parser.put(buffer_.data(), error));
      if (error == beast::http::error::need_more) {
        co_await fill();
      } else if (error) {
        co_return unreadable(error);
      } else if (!had_header && beast::iequals(parser.get()["expect"], "100-continue")) {
        co_await write("HTTP/1.1 100 Continue\r\n\r\n");
      }
    }
    co_return Result<>{};
  }

  awaitable<void> fill() {
    const asio::mutable_buffer room = buffer_.prepare(read_bytes);
    auto reading = tls_ ? tls_->async_read_some(room, use_awaitable)
                        : stream_.async_read_some(room, use_awaitable);
    const std::size_t size = co_await std::move(reading);
    buffer_.commit(size);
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
    pollfd hang_up{.fd = stream_.socket().native_handle(), .events = POLLRDHUP};
    return ::poll(&hang_up, 1, 0) > 0;
  }

  awaitable<void> write(std::string bytes) {
    stream_.expires_after(limits_.patience);
    for (asio::const_buffer rest = asio::buffer(bytes); rest.size() > 0;) {
      auto writing = tls_ ? tls_->async_write_some(rest, use_awaitable)
                          : stream_.async_write_some(rest, use_awaitable);
      const std::size_t size = co_await std::move(writing);
      rest += size;
    }
  }

  // Never returns: it reads until the client hangs up, because closing with input unread would
  // reset the connection before the client saw the refusal.
  awaitable<void> refuse(Error error) {
    const Response refusal = service_.refuse(error);
    co_await write(head_of(refusal, false) + refusal.body);
    stream_.socket().shutdown(tcp::socket::shutdown_send);
    while (true) {
      buffer_.clear();
      co_await fill();
    }
  }

  beast::tcp_stream stream_;
  std::unique_ptr<TlsStream> tls_;  // over `stream_`, so made only once this has stopped moving
  std::string peer_;
  beast::flat_buffer buffer_;
  const Limits& limits_;
  const Service& service_;
  asio::thread_pool& handlers_;
};

class BeastServer final : public Server {
 public:
  BeastServer(const Address& address, const Limits& limits, std::unique_ptr<asio::ssl::context> tls)
      : limits_(limits),
        tls_(std::move(tls)),
        acceptor_(io_, resolve(address)),
        handlers_(limits.handlers) {}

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
        asio::co_spawn(io_,
                       Session::run({std::move(socket), limits_, service_, handlers_}, tls_.get()),
                       asio::detached);
        continue;
      } catch (const boost::system::system_error&) {  // NOLINT(bugprone-empty-catch)
        // Out of descriptors, most likely. Some come free as connections end.
      }
      co_await rest();
    }
  }

  Limits limits_;
  std::unique_ptr<asio::ssl::context> tls_;
  Service service_;
  asio::io_context io_;
  tcp::acceptor acceptor_;
  asio::thread_pool handlers_;
  std::thread network_;
};

}  // namespace

Result<std::unique_ptr<Server>> Server::listen(const Address& address, const Limits& limits,
                                               const std::optional<Certificate>& certificate) {
  std::unique_ptr<asio::ssl::context> tls;
  if (certificate) tls = std::make_unique<asio::ssl::context>(TRY(tls_context(*certificate)));
  try {
    return std::make_unique<BeastServer>(address, limits, std::move(tls));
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
