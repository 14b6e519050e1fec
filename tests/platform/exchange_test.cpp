#include "platform/requests/exchange.hpp"

#include <gmock/gmock.h>

#include <random>

namespace tenure::platform {
namespace {

constexpr Bytes gibi{std::int64_t{1} << 30};
const site::Exchange rates{one_cpu * 12, gibi * 48, gibi * 1000, "25%"};
const Holding first{{one_gpu * 8, one_cpu * 96, gibi * 384}, gibi * 4000};

// In GPUs. Memory goes with the CPUs.
double worth(const Holding& held) {
  const auto in = [](auto amount, auto rate) {
    return static_cast<double>(amount.value().value) / static_cast<double>(rate.value().value);
  };
  return in(held.gpus, std::optional(one_gpu)) + in(held.cpus, rates.cpus) +
         in(held.storage, rates.storage);
}

TEST(Exchange, NoRunOfThemMakesValueOrPassesTheShare) {
  std::mt19937 random(8);
  Holding held = first;
  std::vector<ResourceRequest> earlier;
  int stopped_by_share = 0;
  for (int round = 0; round < 400; ++round) {
    ResourceRequest request;
    request.kind = RequestKind::exchange;
    request.state = RequestState::approved;
    request.pool = "main";
    const std::int64_t size = 1 + static_cast<std::int64_t>(random() % 999);
    const auto from = random() % 3;
    if (from == 0) request.gpus = MilliGpu{size};
    if (from == 1) request.cpus = MilliCpu{size * 13};
    if (from == 2) request.storage = gibi * size + Bytes{size};
    request.for_ = static_cast<Commodity>((from + 1 + (random() % 2)) % 3);

    const Result<Effect> effect = exchange(request, held, rates, earlier);
    if (!effect) {
      stopped_by_share += effect.error().message.contains("25%") ? 1 : 0;
      continue;
    }
    request.effect = *effect;
    earlier.insert(earlier.begin(), request);
    const double before = worth(held);
    const auto take = [&](auto part) {
      if (effect->after.*part) held.*part = effect->after.*part;
      EXPECT_GE((held.*part).value().value * 4, (first.*part).value().value * 3) << round;
    };
    take(&Holding::gpus);
    take(&Holding::cpus);
    take(&Holding::memory);
    take(&Holding::storage);
    EXPECT_THAT(before - worth(held), testing::AllOf(testing::Ge(-1e-9), testing::Lt(0.001)));
  }
  EXPECT_GT(earlier.size(), 100);
  EXPECT_GT(stopped_by_share, 10);
}

}  // namespace
}  // namespace tenure::platform
