// Both ends of a `Tunnel`.

#include <shared_mutex>
#include <thread>

#include <boost/asio/detached.hpp>
#include <boost/asio/experimental/awaitable_operators.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "http/client.hpp"
#include "http/dial.hpp"
#include "http/exchange.hpp"

namespace tenure::http {

// Beast finds these two by their names.
void beast_close_socket(Wire& wire) { wire.close(); }  // NOLINT(misc-use-internal-linkage)

template <class Handler>
void async_teardown(beast::role_type /*role*/, Wire& wire, Handler&& handler) {
  wire.finish();
  asio::post(wire.get_executor(),
             beast::bind_front_handler(std::forward<Handler>(handler), beast::error_code()));
}

namespace {

using WebSocket = beast::websocket::stream<Wire&, false>;
using boost::system::system_error;

constexpr std::size_t longest_message = 4 << 20;
constexpr std::chrono::seconds patience_at_exit{1};

std::shared_timed_mutex carrying;  // each client's tunnel holds it, shared

// Carries bytes between a WebSocket and a socket, until both have no more or either has gone.
class Bridge {
 public:
  Bridge(WebSocket& far, Wire& near, std::optional<Dialect> dialect = {})
      : far_(far), near_(near), dialect_(std::move(dialect)) {
    far_.binary(true);
    far_.auto_fragment(false);
    far_.read_message_max(longest_message);
  }

  awaitable<void> run() {
    using asio::experimental::awaitable_operators::operator&&;
    co_await (until_broken(carry_in()) && until_broken(carry_out()));
  }

 private:
  awaitable<void> until_broken(awaitable<void> work) {
    try {
      co_await std::move(work);
    } catch (const system_error&) {
      near_.close();
      far_.next_layer().close();
    }
  }

  awaitable<void> carry_in() {
    for (beast::flat_buffer message;; message.clear()) {
      co_await far_.async_read(message, use_awaitable);
      if (in_done_) continue;
      if (dialect_) {
        const std::string bytes = dialect_->bytes_of(text_of(message));
        if (!bytes.empty()) co_await near_.write(bytes, never);
        continue;
      }
      // What the near end has written must still go out, even if it reads no more.
      if (message.size() > 0 && co_await deliver(text_of(message))) continue;
      near_.finish();
      in_done_ = true;
      if (out_done_) co_await close();
    }
  }

  awaitable<void> carry_out() {
    for (bool more = true; more; near_.unread.clear()) {
      more = co_await collect();
      co_await send_on();
    }
    out_done_ = true;
    if (!in_done_ && !dialect_ && !near_.peer_has_closed()) co_return;
    in_done_ = true;
    co_await close();
  }

  awaitable<void> send_on() {
    if (!dialect_) {
      co_await far_.async_write(near_.unread.data(), use_awaitable);
      co_return;
    }
    for (const std::string& message : dialect_->messages_for(text_of(near_.unread))) {
      co_await far_.async_write(asio::buffer(message), use_awaitable);
    }
  }

  // Both directions may end at once, and Beast aborts on a second close.
  awaitable<void> close() {
    if (std::exchange(closing_, true)) co_return;
    co_await far_.async_close(beast::websocket::normal, use_awaitable);
  }

  awaitable<bool> deliver(std::string_view bytes) {
    try {
      co_await near_.write(bytes, never);
      co_return true;
    } catch (const system_error&) {
      co_return false;
    }
  }

  awaitable<bool> collect() {
    try {
      co_await near_.fill(never);
      co_return true;
    } catch (const system_error&) {
      co_return false;
    }
  }

  WebSocket& far_;
  Wire& near_;
  std::optional<Dialect> dialect_;
  bool in_done_ = false;
  bool out_done_ = false;
  bool closing_ = false;
};

void load_keys(asio::ssl::context& tls, const Fetching& how) {
  const Keys keys = how.keys ? *how.keys : Keys{};
  if (!keys.authorities.empty()) {
    tls.add_certificate_authority(asio::buffer(keys.authorities));
  } else {
    how.ca_file.empty() ? tls.set_default_verify_paths() : tls.load_verify_file(how.ca_file);
  }
  if (keys.certificate.empty()) return;
  tls.use_certificate_chain(asio::buffer(keys.certificate));
  tls.use_private_key(asio::buffer(keys.key), asio::ssl::context::pem);
}

// Gives `opened` the server's reply, and then carries the tunnel, if there is one.
awaitable<void> call_server(Url url, Headers headers, Fetching how,
                            std::promise<Result<Response>>& opened) {
  const auto executor = co_await asio::this_coro::executor;
  asio::ssl::context tls(asio::ssl::context::tls_client);
  Wire server(co_await dial(url.address, never));
  if (url.secure) {
    load_keys(tls, how);
    co_await server.secure(tls, url.address.host, std::chrono::steady_clock::now() + how.patience);
  }

  WebSocket far(server);
  far.set_option(beast::websocket::stream_base::timeout{
      .handshake_timeout = how.patience, .idle_timeout = beast::websocket::stream_base::none()});
  far.set_option(
      beast::websocket::stream_base::decorator([&](beast::websocket::request_type& head) {
        for (const auto& [name, value] : headers) head.set(name, value);
      }));
  beast::websocket::response_type reply;
  try {
    co_await far.async_handshake(reply, to_text(url.address), url.target, use_awaitable);
  } catch (const system_error& error) {
    if (error.code() != beast::websocket::error::upgrade_declined) throw;
    co_return opened.set_value(
        Response{.status = static_cast<int>(reply.result_int()), .body = reply.body()});
  }

  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw system_error(errno, boost::system::system_category());
  }
  Wire near(executor, Fd(ends[0]));
  opened.set_value(Response{.status = 101, .tunnel = std::make_shared<Tunnel>(Fd(ends[1]))});
  co_await Bridge(far, near, how.dialect).run();
}

}  // namespace

awaitable<Result<>> join(Exchange& exchange, Tunnel& tunnel) {
  if (!beast::websocket::is_upgrade(exchange.parser.get())) {
    co_return fail(Fault::invalid, "this must be opened as a WebSocket");
  }
  Wire near(exchange.client.get_executor(), std::move(tunnel.socket));
  const Watcher watcher(exchange.client, near, tunnel.watch, exchange.threads);
  WebSocket far(exchange.client);
  co_await far.async_accept(exchange.parser.get(), use_awaitable);
  co_await Bridge(far, near).run();
  co_return Result<>{};
}

void await_tunnels() { const std::unique_lock lock(carrying, patience_at_exit); }

Result<Response> open_tunnel(const Request& request, const Fetching& how) {
  TRY(check_values(request.headers));
  std::promise<Result<Response>> opened;
  std::future<Result<Response>> reply = opened.get_future();
  std::thread([url = TRY(parse_url(request.target)), headers = request.headers, how,
               opened = std::move(opened)]() mutable {
    const std::shared_lock lock(carrying);
    asio::io_context io;
    asio::co_spawn(io, call_server(url, headers, how, opened),
                   [&](const std::exception_ptr& thrown) {
                     if (thrown) opened.set_exception(thrown);
                   });
    io.run();
    OPENSSL_thread_stop();  // which would otherwise come after the lock has gone
  }).detach();
  try {
    return reply.get();
  } catch (const system_error& error) {
    const bool untrusted = error.code().category() == asio::error::get_ssl_category();
    return fail(untrusted ? Fault::forbidden : Fault::unavailable, "{}", error.code().message());
  }
}

}  // namespace tenure::http
