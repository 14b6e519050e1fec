#include <gmock/gmock.h>

#include <random>

#include "backends/frames.hpp"
#include "backends/local/network/addresses.hpp"

namespace tenure::backends {
namespace {

TEST(Frames, ComeOutWholeHoweverTheStreamIsCut) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  std::vector<std::string> sent;
  std::string stream;
  for (int count = 0; count < 200; ++count) {
    sent.emplace_back(count == 7 ? largest_payload : random() % 300, static_cast<char>(count));
    stream += frame(Channel::output, sent.back());
  }
  std::vector<std::string> taken;
  std::string received;
  for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
    size = random() % 40;
    received += stream.substr(at, size);
    while (const auto next = take_frame(received).value()) taken.push_back(next->payload);
  }
  EXPECT_EQ(taken, sent);

  std::string too_long = frame(Channel::input, std::string(largest_payload + 1, 'x')).substr(0, 5);
  EXPECT_FALSE(take_frame(too_long));
}

TEST(Addresses, OnlyAResolverOnTheLoopbackIsReplaced) {
  EXPECT_EQ(network::address_of(WorkloadId{258}), "240.1.1.2");
  EXPECT_EQ(network::resolver_settings_for_work("nameserver\t127.0.0.53\r\nnameserver 10.0.0.1"),
            "nameserver 240.0.0.53\nnameserver 10.0.0.1\n");
}

}  // namespace
}  // namespace tenure::backends
