#pragma once

// Only this folder includes this file.

#include <boost/beast/http/basic_dynamic_body.hpp>
#include <boost/beast/http/parser.hpp>

#include "http/headers.hpp"
#include "http/server.hpp"
#include "http/wire.hpp"

namespace tenure::http {

inline constexpr std::uint32_t reply_header_bytes = 64 << 10;

// A body that is taken away piece by piece, as it is read.
template <bool IsRequest>
struct Parser
    : beast::http::parser<IsRequest, beast::http::basic_dynamic_body<beast::flat_buffer>> {
  explicit Parser(std::uint32_t header_bytes) {
    this->header_limit(header_bytes);
    this->body_limit(std::numeric_limits<std::uint64_t>::max());
  }
};

// One piece of a body that is sent in chunks. An empty one ends it.
std::string chunk_of(std::string_view bytes);

// One request on a client's connection, and its reply.
class Exchange {
 public:
  Exchange(Wire& client, const Limits& limits, asio::thread_pool& threads)
      : client(client), limits(limits), threads(threads), parser(limits.header_bytes) {}

  // These two fill in `request`.
  awaitable<Result<>> read_head();
  awaitable<Result<>> read_body();
  // In place of `read_body`: the next piece, valid until the next call, and empty at the end.
  awaitable<Result<std::string_view>> read_piece();

  // `length` is empty where it is not known. The lines must not frame the body.
  awaitable<void> begin_reply(int status, std::string header_lines,
                              std::optional<std::uint64_t> length, std::string_view first = {});
  awaitable<void> continue_reply(std::string_view bytes);
  awaitable<void> end_reply();
  [[nodiscard]] bool reply_has_body(int status) const;

  [[nodiscard]] Deadline soon() const { return std::chrono::steady_clock::now() + limits.patience; }

  Wire& client;
  const Limits& limits;
  asio::thread_pool& threads;
  Parser<true> parser;
  Request request;
  bool reusable = false;  // whether another request may follow; set by `end_reply`

 private:
  awaitable<Result<>> read_more(Deadline deadline);

  Deadline due_;
  std::size_t given_ = 0;  // of the parser's body, by the last `read_piece`
  bool invited_ = false;
  bool keep_alive_ = false;
  bool chunked_ = false;
  bool with_body_ = false;
};

// These answer as `Proxy` and `Tunnel` describe. After an error, nothing has been sent.
awaitable<Result<>> pass_on(Exchange& exchange, Proxy& proxy);
awaitable<Result<>> join(Exchange& exchange, Tunnel& tunnel);

}  // namespace tenure::http
