#include "http/dial.hpp"

#include <boost/asio/redirect_error.hpp>
#include <boost/beast/core/tcp_stream.hpp>

namespace tenure::http {

awaitable<Socket> dial(Address address, Deadline deadline) {
  const auto executor = co_await asio::this_coro::executor;
  beast::error_code error;
  for (const auto& found :
       asio::ip::tcp::resolver(executor).resolve(address.host, std::to_string(address.port))) {
    beast::tcp_stream stream(executor);
    stream.expires_at(std::min(deadline, std::chrono::steady_clock::now() + patience_to_connect));
    co_await stream.async_connect(found.endpoint(), asio::redirect_error(use_awaitable, error));
    if (error) continue;
    tune_connection(stream.socket().native_handle());
    co_return Socket(stream.release_socket());
  }
  throw boost::system::system_error(error);
}

}  // namespace tenure::http
