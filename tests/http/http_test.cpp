#include <arpa/inet.h>
#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <future>

#include "http/client.hpp"
#include "http/direct.hpp"
#include "http/server.hpp"

namespace tenure::http {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using Piece = Result<std::optional<std::string>>;

class Http : public testing::Test {
 protected:
  void serve(std::function<Response(const Request&)> answer, const Limits& limits = {}) {
    server_ = Server::listen({"127.0.0.1", 0}, limits).value();
    server_->start({std::move(answer), [](const Error& error) {
                      return Response{.status = 400, .body = error.message};
                    }});
  }

  [[nodiscard]] std::string url(const std::string& path) const {
    return "http://" + to_text(server_->address()) + path;
  }

  // Sends raw bytes, and returns all that comes back before the server hangs up.
  [[nodiscard]] std::string exchange(std::string_view bytes) const {
    const int peer = ::socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in address{AF_INET, htons(server_->address().port), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(::connect(peer, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    ::send(peer, bytes.data(), bytes.size(), 0);
    std::array<char, 4096> reply{};
    ::recv(peer, reply.data(), reply.size() - 1, MSG_WAITALL);
    ::close(peer);
    return reply.data();
  }

  std::unique_ptr<Server> server_;
};

Response echo(const Request& request) {
  return {.body = request.method + " " + request.target + " " + request.body};
}

TEST_F(Http, ARequestReachesItsHandlerWhole) {
  serve([](const Request& request) {
    return Response{.status = 201, .body = request.headers.at("x-lab") + echo(request).body};
  });
  const std::string body(300'000, 'x');
  const Response reply = fetch({"PUT", url("/a?b=c"), {{"X-Lab", "vision "}}, body + "."}).value();
  EXPECT_EQ(reply.status, 201);
  EXPECT_EQ(reply.body, "visionPUT /a?b=c " + body + ".");
}

TEST_F(Http, ARequestFaresTheSameWithAndWithoutCurl) {
  serve([](const Request& request) -> Response {
    if (request.target == "/none") return {.status = 204};
    if (request.target != "/chunks") return {404, {{"X-Lab", "a"}}, echo(request).body};
    return {.stream = [left = 3]() mutable -> Piece {
      return left-- > 0 ? std::optional(std::string(100'000, 'x')) : std::nullopt;
    }};
  });
  for (const Request& request :
       {Request{"GET", url("/chunks")}, Request{"DELETE", url("/none")},
        Request{"POST", url("/a%20b?c=d")}, Request{"PUT", url("/"), {}, "視"}}) {
    const Response direct = fetch_directly(direct_route(request, {}).value(), request, {}).value();
    const Response by_curl = fetch(request, {.keep_alive = true}).value();
    EXPECT_EQ(direct.status, by_curl.status);
    EXPECT_EQ(direct.body, by_curl.body);
    EXPECT_EQ(direct.headers.contains("x-lab"), by_curl.headers.contains("x-lab"));
  }
}

TEST(Direct, LeavesToCurlWhatItDoesNotKnow) {
  for (const char* url : {"https://localhost:1/", "http://localhost/", "http://localhost:1",
                          "http://u:2@localhost:1/", "http://localhost:1/b c",
                          "http://localhost:1/#b", "http://a.example:1/", "localhost:1/"}) {
    EXPECT_FALSE(direct_route({"GET", url}, {})) << url;
  }
}

TEST(Direct, GivesUpOnAServerThatNeverAnswers) {
  const auto unstarted = Server::listen({"127.0.0.1", 0}).value();
  const auto reply = fetch_directly({.address = unstarted->address(), .target = "/"}, {"GET"},
                                    {.patience = std::chrono::seconds(1)});
  EXPECT_EQ(reply.error().fault, Fault::unavailable);
}

TEST_F(Http, OneConnectionCarriesSeveralRequests) {
  serve(echo);
  const std::string replies =
      exchange("GET /1 HTTP/1.1\r\n\r\nGET /2 HTTP/1.1\r\nConnection: close\r\n\r\n");
  EXPECT_THAT(replies, testing::AllOf(HasSubstr("GET /1"), HasSubstr("GET /2")));
}

TEST_F(Http, WhatIsTooLargeIsRefusedWithTheLimit) {
  serve(echo, {.header_bytes = 1000, .body_bytes = 2000});
  EXPECT_THAT(fetch({"POST", url("/"), {}, std::string(1 << 20, 'x')})->body, HasSubstr("2000"));
  EXPECT_THAT(fetch({"GET", url("/"), {{"x", std::string(5000, 'x')}}})->body, HasSubstr("1000"));
}

TEST_F(Http, WhatIsNotHttpIsRefused) {
  serve(echo);
  EXPECT_THAT(exchange("hello\r\n\r\n"), HasSubstr("not HTTP"));
}

TEST_F(Http, ARequestThatNeverEndsIsDropped) {
  serve(echo, {.patience = std::chrono::milliseconds(50)});
  EXPECT_EQ(exchange("GET / HTTP/1.1\r\n"), "");
}

TEST_F(Http, AHandlerThatThrowsIsAnswered) {
  serve([](const Request&) -> Response { throw std::runtime_error("broken"); });
  EXPECT_EQ(fetch({"GET", url("/")})->body, "broken");
}

TEST_F(Http, AWaitingStreamHoldsNoThread) {
  std::atomic<bool> released = false;
  std::promise<void> began;
  const auto answer = [&](const Request& request) -> Response {
    if (request.target == "/release") return {.body = released.exchange(true) ? "again" : "ok"};
    return {.stream = [&, first = true]() mutable -> Piece {
      if (std::exchange(first, false)) return "first";
      return released ? std::nullopt : std::optional<std::string>("");
    }};
  };
  serve(answer, {.handlers = 1});
  auto follower = std::async([&] {
    return fetch({"GET", url("/follow")}, {[&](std::string_view) { began.set_value(); }});
  });
  began.get_future().wait();
  EXPECT_EQ(fetch({"GET", url("/release")})->body, "ok");
  EXPECT_TRUE(follower.get());
}

TEST_F(Http, OneClientsFloodLeavesHandlersForOthers) {
  std::promise<void> release;
  std::atomic<int> inside = 0;
  const auto answer = [&, released = release.get_future().share()](const Request& request) {
    if (request.target != "/flood") return Response{.body = std::to_string(inside)};
    ++inside;
    released.wait();
    return Response{};
  };
  serve(answer, {.handlers = 4});
  std::array<std::future<Result<Response>>, 12> flood;
  for (auto& one : flood) {
    one = std::async(std::launch::async,
                     [&] { return fetch({"GET", url("/flood"), {{"authorization", "a"}}}); });
  }
  while (inside < 2) std::this_thread::yield();
  for (int ask = 0; ask < 20; ++ask) {
    const auto reply =
        fetch({"GET", url("/"), {{"authorization", "b"}}}, {.patience = std::chrono::seconds(5)});
    EXPECT_EQ(reply.value_or(Response{}).body, "2");
  }
  release.set_value();
  for (auto& one : flood) EXPECT_TRUE(one.get());
}

TEST_F(Http, AStreamThatFailsIsNotTakenForComplete) {
  serve([](const Request&) {
    return Response{.stream = []() -> Piece { return fail(Fault::internal, "lost"); }};
  });
  EXPECT_FALSE(fetch({"GET", url("/")}));
}

TEST_F(Http, AnAddressInUseIsNamed) {
  serve(echo);
  const auto second = Server::listen(server_->address());
  ASSERT_FALSE(second);
  EXPECT_THAT(second.error().message, HasSubstr(to_text(server_->address())));
}

TEST(Url, EscapedTextStaysOnePart) {
  const std::string text = "a/b?c&d=e+f %視";
  const Target target = parse_target("/x/" + escape(text) + "?q=" + escape(text) + "&r=1+2&s");
  EXPECT_THAT(target.path, ElementsAre("x", text));
  EXPECT_THAT(target.query, ElementsAre(Pair("q", text), Pair("r", "1 2"), Pair("s", "")));
}

TEST(Url, SecretsGoInClearOnlyToLoopback) {
  for (const char* good :
       {"https://a.example", "http://127.0.0.2:80/x", "http://[::1]", "http://localhost"}) {
    EXPECT_TRUE(check_private(good)) << good;
  }
  for (const char* bad : {"", "localhost", "http://a.example", "http://127.0.0.1.example",
                          "http://127.0.0.1@a.example", "ftp://localhost"}) {
    EXPECT_FALSE(check_private(bad)) << bad;
  }
}

TEST(Url, AddressesAreReadOrRefused) {
  for (const char* good : {"127.0.0.1:80", "[::1]:65535", "localhost:0"}) {
    EXPECT_EQ(to_text(parse_address(good).value()), good);
  }
  for (const char* bad : {"", "8080", ":80", "host:", "host:65536", "host:-1", "host:80x"}) {
    EXPECT_FALSE(parse_address(bad)) << bad;
  }
}

}  // namespace
}  // namespace tenure::http
