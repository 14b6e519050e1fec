#include "http/server.hpp"

#include <thread>
#include <utility>

#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/json.hpp"
#include "http/exchange.hpp"
#include "http/tls.hpp"
#include "http/turns.hpp"

namespace tenure::http {
namespace {

using asio::ip::tcp;

// A stream that has nothing is asked less and less often, so that many idle ones cost little.
constexpr std::chrono::milliseconds shortest_pause{20};
constexpr std::chrono::milliseconds longest_pause{250};
constexpr char tls_handshake = 0x16;  // the first byte of one

awaitable<void> rest(std::chrono::milliseconds pause) {
  asio::steady_timer timer(co_await asio::this_coro::executor, pause);
  co_await timer.async_wait(use_awaitable);
}

// Many may share an address, such as a login node's or a proxy's.
std::string client_of(const Request& request) {
  for (const char* name : {"authorization", "cookie"}) {
    if (request.headers.contains(name)) return request.headers.at(name);
  }
  return request.peer;
}

// One client's connection. A socket that fails or times out throws, which ends it.
class Session {
 public:
  static awaitable<void> run(tcp::socket socket, asio::ssl::context* tls, const Limits& limits,
                             const Service& service, asio::thread_pool& handlers, Turns& turns) {
    tune_connection(socket.native_handle());
    const std::string peer = socket.remote_endpoint().address().to_string();
    Wire client{Socket(std::move(socket))};
    for (bool open = true; open;) {
      Session session(client, limits, service, handlers, turns);
      session.exchange_.request.peer = peer;
      open = co_await session.serve(tls);
    }
  }

 private:
  Session(Wire& client, const Limits& limits, const Service& service, asio::thread_pool& handlers,
          Turns& turns)
      : exchange_(client, limits, handlers), service_(service), turns_(turns) {}

  // Answers one request, and says whether another may follow.
  awaitable<bool> serve(asio::ssl::context* tls) {
    Result<> going;
    if (tls != nullptr && !exchange_.client.is_secure()) going = co_await secure(*tls);
    if (going) going = co_await exchange_.read_head();
    if (going && !(service_.leaves_body && service_.leaves_body(exchange_.request))) {
      going = co_await exchange_.read_body();
    }
    if (going) going = co_await answer();
    if (!going) co_await send(service_.refuse(going.error()));
    if (!exchange_.parser.is_done()) co_await drain();
    co_return exchange_.reusable;
  }

  awaitable<Result<>> secure(asio::ssl::context& context) {
    Wire& client = exchange_.client;
    co_await client.fill(exchange_.soon());
    if (!text_of(client.unread).starts_with(tls_handshake)) {
      co_return fail(Fault::invalid, "this server speaks TLS; begin its URL with https://");
    }
    co_await client.secure(context, "", exchange_.soon());
    co_return Result<>{};
  }

  awaitable<Result<>> answer() {
    Response response = co_await handle([&] { return service_.answer(exchange_.request); });
    if (response.proxy) co_return co_await pass_on(exchange_, *response.proxy);
    if (response.tunnel) co_return co_await join(exchange_, *response.tunnel);
    if (response.intake) {
      if (Result<> taken = co_await feed(*response.intake); !taken) co_return taken;
      response = co_await handle(response.intake->finish);
    }
    co_await send(std::move(response));
    co_return Result<>{};
  }

  awaitable<Response> handle(std::function<Response()> handler) {
    const std::string client = client_of(exchange_.request);
    co_await turns_.take(client);
    Response response;
    try {
      co_await run_on(exchange_.threads, [&] { response = handler(); });
    } catch (const std::exception& error) {
      response = service_.refuse({Fault::internal, error.what()});
    }
    turns_.give_back(client);
    co_return response;
  }

  awaitable<Result<>> feed(const Intake& intake) {
    Result<> taken;
    while (taken) {
      const Result<std::string_view> piece = co_await exchange_.read_piece();
      if (!piece) co_return std::unexpected(piece.error());
      if (piece->empty()) break;
      co_await run_on(exchange_.threads, [&] { taken = intake.take(*piece); });
    }
    co_return taken;
  }

  awaitable<void> send(Response response) {
    std::optional<std::uint64_t> length;
    if (!response.stream) length = response.body.size();
    if (const auto given = response.headers.extract("content-length"); given && !length) {
      length = parse_integer(given.mapped()).value();
    }
    std::string lines;
    for (const auto& [name, value] : response.headers) lines += header_line(name, value);
    co_await exchange_.begin_reply(response.status, std::move(lines), length, response.body);
    if (response.stream && exchange_.reply_has_body(response.status)) {
      if (!co_await relay(response.stream)) co_return;
    }
    co_await exchange_.end_reply();
  }

  // Says whether all of the stream went.
  awaitable<bool> relay(const Stream& stream) {
    Result<std::optional<std::string>> piece;
    for (auto pause = shortest_pause;;) {
      co_await run_on(exchange_.threads, [&] { piece = stream(); });
      if (!piece || !*piece) co_return piece.has_value();
      if (!(*piece)->empty()) {
        co_await exchange_.continue_reply(**piece);
        pause = shortest_pause;
      } else if (exchange_.client.peer_has_finished()) {
        co_return false;
      } else {
        co_await rest(pause);
        pause = std::min(2 * pause, longest_pause);
      }
    }
  }

  // Never returns: it reads until the client hangs up, because closing with input unread would
  // reset the connection before the client saw the reply.
  awaitable<void> drain() {
    Wire& client = exchange_.client;
    client.finish();
    for (const Deadline deadline = exchange_.soon();; client.unread.clear()) {
      co_await client.fill(deadline);
    }
  }

  Exchange exchange_;
  const Service& service_;
  Turns& turns_;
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
        asio::co_spawn(
            io_, Session::run(std::move(socket), tls_.get(), limits_, service_, handlers_, turns_),
            asio::detached);
        continue;
      } catch (const boost::system::system_error&) {  // NOLINT(bugprone-empty-catch)
        // Out of descriptors, most likely. Some come free as connections end.
      }
      co_await rest(longest_pause);
    }
  }

  Limits limits_;
  std::unique_ptr<asio::ssl::context> tls_;
  Service service_;
  Turns turns_{(limits_.handlers + 1) / 2};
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
