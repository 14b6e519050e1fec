#include "http/dial.hpp"

#include <boost/beast/core/tcp_stream.hpp>

namespace tenure::http {

awaitable<Socket> dial(Address address) {
  const auto executor = co_await asio::this_coro::executor;
  const auto found =
      asio::ip::tcp::resolver(executor).resolve(address.host, std::to_string(address.port));
  beast::tcp_stream stream(executor);
  stream.expires_after(patience_to_connect);
  co_await stream.async_connect(found, use_awaitable);
  tune_connection(stream.socket().native_handle());
  co_return Socket(stream.release_socket());
}

}  // namespace tenure::http
