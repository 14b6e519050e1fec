#include <boost/asio/experimental/awaitable_operators.hpp>

#include "base/contains.hpp"
#include "base/text.hpp"
#include "http/exchange.hpp"

namespace tenure::http {
namespace {

constexpr int most_tries = 3;

// Each side's connection is framed afresh, so that neither can slip a message past the proxy.
bool is_for_one_connection(std::string_view name) {
  constexpr std::array<std::string_view, 9> names{"connection", "content-length",    "expect",
                                                  "keep-alive", "proxy-connection",  "te",
                                                  "trailer",    "transfer-encoding", "upgrade"};
  return contains(names, name);
}

awaitable<void> pump(Wire& from, Wire& to) {
  try {
    while (true) {
      co_await to.write(text_of(from.unread), never);
      from.unread.clear();
      co_await from.fill(never);
    }
  } catch (const boost::system::system_error&) {
    from.close();
    to.close();
  }
}

// A request on its way through one server.
class Passage {
 public:
  Passage(Exchange& exchange, const Proxy& proxy, Fd socket)
      : exchange_(exchange),
        proxy_(proxy),
        server_(exchange.client.get_executor(), std::move(socket)),
        watcher_(exchange.client, server_, proxy.watch, exchange.threads) {}

  // Sends the request, and waits for the head of the reply.
  awaitable<Result<>> ask() {
    sent_ = co_await send(request_head());
    const bool chunked = exchange_.parser.chunked();
    for (bool more = sent_; more;) {
      const Result<std::string_view> piece = co_await exchange_.read_piece();
      if (!piece) co_return std::unexpected(piece.error());
      const std::string framed = chunked ? chunk_of(*piece) : "";
      // A server that stops reading may have said why.
      more = co_await send(chunked ? framed : *piece) && !piece->empty();
    }
    if (co_await read_reply_head()) co_return Result<>{};
    co_return fail(Fault::unavailable, "the server behind this address gave no reply");
  }

  [[nodiscard]] bool may_be_repeated() const {
    const Parser<true>& parser = exchange_.parser;
    const bool has_body = parser.chunked() || parser.content_length().value_or(0) > 0;
    const std::string& method = exchange_.request.method;
    return !sent_ || (!has_body && (method == "GET" || method == "HEAD" || method == "OPTIONS"));
  }

  awaitable<void> answer() {
    if (status() == 101) co_return co_await upgrade();
    std::optional<std::uint64_t> length;
    if (reply_->content_length()) length = *reply_->content_length();
    co_await exchange_.begin_reply(status(), reply_lines(), length);
    reply_->eager(true);
    beast::flat_buffer& body = reply_->get().body();
    while (!reply_->is_done()) {
      if (co_await server_.advance(*reply_, never)) co_return;
      co_await exchange_.continue_reply(text_of(body));
      body.clear();
    }
    co_await exchange_.end_reply();
  }

 private:
  [[nodiscard]] int status() const { return static_cast<int>(reply_->get().result_int()); }

  [[nodiscard]] std::string request_head() const {
    const Parser<true>& parser = exchange_.parser;
    std::string head = fmt::format("{} {} HTTP/1.1\r\n", exchange_.request.method, proxy_.target);
    for (const auto& [name, value] : proxy_.headers) {
      if (!is_for_one_connection(name)) head += header_line(name, value);
    }
    if (parser.chunked()) head += header_line("transfer-encoding", "chunked");
    if (const auto length = parser.content_length()) {
      head += header_line("content-length", std::to_string(*length));
    }
    if (parser.upgrade()) head += header_line("upgrade", parser.get()["upgrade"]);
    return head + header_line("connection", parser.upgrade() ? "upgrade" : "close") + "\r\n";
  }

  [[nodiscard]] std::string reply_lines() const {
    std::string lines;
    for (const auto& field : reply_->get()) {
      const std::string name = lower_case(field.name_string());
      if (is_for_one_connection(name)) continue;
      if (!proxy_.admits || proxy_.admits(name, field.value())) {
        lines += header_line(name, field.value());
      }
    }
    return lines;
  }

  awaitable<bool> send(std::string_view bytes) {
    try {
      co_await server_.write(bytes, exchange_.soon());
      co_return true;
    } catch (const boost::system::system_error&) {
      co_return false;
    }
  }

  // A model may think for minutes before it answers, so only the watcher ends the wait.
  awaitable<bool> read_reply_head() {
    try {
      do {
        reply_.emplace(reply_header_bytes);
        reply_->skip(exchange_.request.method == "HEAD");
        while (!reply_->is_header_done()) {
          if (co_await server_.advance(*reply_, never)) co_return false;
        }
      } while (status() < 200 && status() != 101);
      co_return status() != 101 || exchange_.parser.upgrade();
    } catch (const boost::system::system_error&) {
      co_return false;
    }
  }

  awaitable<void> upgrade() {
    using asio::experimental::awaitable_operators::operator&&;
    Wire& client = exchange_.client;
    const std::string head =
        fmt::format("HTTP/1.1 101 Switching Protocols\r\n{}{}connection: upgrade\r\n\r\n",
                    reply_lines(), header_line("upgrade", reply_->get()["upgrade"]));
    co_await client.write(head, exchange_.soon());
    co_await (pump(client, server_) && pump(server_, client));
  }

  Exchange& exchange_;
  const Proxy& proxy_;
  Wire server_;
  Watcher watcher_;
  std::optional<Parser<false>> reply_;
  bool sent_ = false;
};

}  // namespace

awaitable<Result<>> pass_on(Exchange& exchange, Proxy& proxy) {
  Result<Fd> socket = std::move(proxy.socket);
  for (int tries = 1; socket; ++tries) {
    Passage passage(exchange, proxy, std::exchange(*socket, Fd()));
    const Result<> asked = co_await passage.ask();
    if (asked) co_await passage.answer();
    if (asked || !proxy.next || tries == most_tries || !passage.may_be_repeated()) co_return asked;
    co_await run_on(exchange.threads, [&] { socket = proxy.next(); });
  }
  co_return std::unexpected(socket.error());
}

}  // namespace tenure::http
