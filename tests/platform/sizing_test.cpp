#include "platform/workloads/sizing.hpp"

#include <gmock/gmock.h>

namespace tenure::platform {
namespace {

constexpr Bytes gibibyte{std::int64_t{1} << 30};

scheduler::Site one_node(std::size_t cards, std::int64_t cpus, std::int64_t gibibytes) {
  const scheduler::Node node{"n", std::vector<scheduler::Device>(cards), one_cpu * cpus,
                             gibibyte * gibibytes};
  return {.pools = {{.name = "default", .nodes = {node}}}};
}

Resources asked(const Size& size, const scheduler::Site& site) {
  const scheduler::Request request = sized({}, size, site).value();
  return {request.gpus, request.cpus, request.memory};
}

TEST(Sizing, DefaultsFillEveryCardAndLeaveRoomForACpuJob) {
  for (const auto& site : {one_node(8, 2, 4), one_node(8, 128, 1024), one_node(3, 7, 23)}) {
    const Resources capacity = capacity_of(site.pools[0]);
    for (const MilliGpu each : {MilliGpu{250}, one_gpu, capacity.gpus}) {
      const Resources full = asked({.gpus = each}, site) * (capacity.gpus.value / each.value);
      EXPECT_TRUE((full + asked({}, site)).fits_in(capacity));
      EXPECT_GT(full.cpus, capacity.cpus.scaled(4, 5));
      EXPECT_GT(full.memory, capacity.memory.scaled(4, 5));
    }
  }
}

TEST(Sizing, AJobWithNoGpuGetsLittleEvenOnALargeNode) {
  EXPECT_EQ(asked({}, one_node(8, 128, 1024)), (Resources{{}, one_cpu, gibibyte * 2}));
}

TEST(Sizing, WhatIsGivenIsKept) {
  const Size size = changed({.gpus = one_gpu, .memory = gibibyte}, {.cpus = one_cpu * 3});
  EXPECT_EQ(asked(size, one_node(8, 128, 1024)), (Resources{one_gpu, one_cpu * 3, gibibyte}));
}

}  // namespace
}  // namespace tenure::platform
