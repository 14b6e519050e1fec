#include <gmock/gmock.h>

#include <array>
#include <thread>

#include "platform/identity/limits.hpp"

namespace tenure::platform {
namespace {

constexpr Time noon{std::chrono::hours(12)};

// How many attempts go through before the first is turned away.
int allowed(Attempts& attempts, const std::function<Attempts::Origin(std::string)>& origin) {
  int count = 0;
  while (count < 1000 && attempts.begin(origin(std::to_string(count)), noon)) ++count;
  return count;
}

TEST(Attempts, GuessingFromOneAddressLocksNobodyOutAtAnother) {
  Attempts attempts;
  EXPECT_EQ(allowed(attempts, [](const auto&) { return Attempts::Origin{"ada", "there"}; }), 5);
  EXPECT_TRUE(attempts.begin({"ada", "here"}, noon));
  EXPECT_FALSE(attempts.begin({"ada", "there"}, noon + Attempts::period - Duration(1)));
  EXPECT_TRUE(attempts.begin({"ada", "there"}, noon + Attempts::period));
}

TEST(Attempts, AreLimitedOverManyAddressesAndOverManyNames) {
  Attempts attempts;
  EXPECT_EQ(allowed(attempts, [](const auto& n) { return Attempts::Origin{"ada", n}; }), 50);
  EXPECT_EQ(allowed(attempts, [](const auto& n) { return Attempts::Origin{n, "there"}; }), 300);
}

TEST(Attempts, SuccessesCostNothingAndClearNoFailures) {
  Attempts attempts;
  ASSERT_TRUE(attempts.begin({"ada", "here"}, noon));
  for (int i = 0; i < 1000; ++i) {
    ASSERT_TRUE(attempts.begin({"ada", "here"}, noon));
    attempts.forgive({"ada", "here"});
  }
  EXPECT_EQ(allowed(attempts, [](const auto&) { return Attempts::Origin{"ada", "here"}; }), 4);
}

TEST(Gate, TurnsAwayWhatHasNoRoomAndThenRecovers) {
  Gate gate(1, 0);
  const auto nothing = [] { return Result<>{}; };
  const auto nested = [&] { return gate.pass(nothing); };
  EXPECT_EQ(gate.pass(nested).error().fault, Fault::unavailable);
  EXPECT_THROW(std::ignore = gate.pass([]() -> Result<> { throw std::bad_alloc(); }),
               std::bad_alloc);
  EXPECT_TRUE(gate.pass(nothing));
}

TEST(Gate, LetsOnlySoManyWorkAtOnce) {
  Gate gate(2, 6);
  std::atomic<int> working = 0;
  const auto work = [&] {
    EXPECT_LE(++working, 2);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    --working;
    return Result<>{};
  };
  std::array<std::jthread, 8> threads;
  for (std::jthread& thread : threads) thread = std::jthread([&] { EXPECT_TRUE(gate.pass(work)); });
}

}  // namespace
}  // namespace tenure::platform
