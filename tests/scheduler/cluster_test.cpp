// What a cluster adds to a request, and does to a site.

#include "two_labs.hpp"

namespace tenure::scheduler {
namespace {

using ::testing::HasSubstr;

Site two_nodes() {
  Site site = two_labs();
  site.pools[0].nodes = {node("n1", 4), node("n2", 4)};
  return site;
}

Request on(const char* name, Request request) {
  request.node = name;
  return request;
}

std::string node_of(const Lab& lab, WorkloadId id) {
  return lab.find(id).value().progress.placement.at(0).node;
}

std::string refusal_of(Lab& lab, const Request& request) {
  const Result<> verdict = lab.submit({99}, request);
  return verdict ? "accepted" : verdict.error().message;
}

TEST(Pinned, WorkWaitsForItsNodeThoughAnotherIsFree) {
  Lab lab(two_nodes());
  const WorkloadId first = lab.run(on("n2", gpus("a", 3)));
  const WorkloadId second = lab.run(on("n2", gpus("b", 2)));
  EXPECT_EQ(node_of(lab, first), "n2");
  EXPECT_EQ(lab.phase(second), Phase::waiting);
  EXPECT_EQ(node_of(lab, lab.run(gpus("b", 2))), "n1");
  lab.finished(first);
  lab.decide();
  EXPECT_EQ(node_of(lab, second), "n2");
}

TEST(Pinned, AReclaimEvictsOnlyThere) {
  for (const char* name : {"n1", "n2"}) {
    Lab lab(two_nodes());
    const auto spot = [](Request request) { return request.tier = Tier::spot, request; };
    const WorkloadId one = lab.run(spot(on("n1", gpus("b", 4))));
    const WorkloadId other = lab.run(spot(on("n2", gpus("b", 4))));
    lab.run(on(name, gpus("a", 4)));
    for (const WorkloadId id : {one, other}) {
      EXPECT_EQ(lab.phase(id), node_of(lab, id) == name ? Phase::leaving : Phase::running);
    }
  }
}

TEST(Pinned, WhatItsNodeCannotHoldIsRefused) {
  Lab lab(two_nodes());
  EXPECT_THAT(refusal_of(lab, on("n3", gpus("a", 1))), HasSubstr("n3, which is not in pool main"));
  const Request gang = with(gpus("a", 4), [](Request& request) { request.workers = 2; });
  EXPECT_THAT(refusal_of(lab, on("n1", gang)), HasSubstr("n1, which cannot hold 2 workers"));
}

TEST(Drivers, AShareGoesOnlyWhereItCanBeEnforced) {
  Site site = two_nodes();
  for (Device& device : site.pools[0].nodes[0].devices) {
    device.divisible = false;
    device.device_class = "whole";
  }
  Lab lab(site);
  EXPECT_EQ(node_of(lab, lab.run(gpus("a", 0.5))), "n2");
  const auto of_class = [](const char* name, double count) {
    return with(gpus("a", count), [&](Request& request) { request.device_class = name; });
  };
  EXPECT_EQ(node_of(lab, lab.run(of_class("whole", 1))), "n1");
  EXPECT_THAT(refusal_of(lab, of_class("whole", 0.5)), HasSubstr("cannot enforce a share"));
  EXPECT_THAT(refusal_of(lab, of_class("other", 1)), HasSubstr("device_class is 'other'"));
}

TEST(Refit, ANodeThatGoesTakesItsWorkAndMinsMayPassWhatIsLeft) {
  Lab lab(two_nodes());
  const WorkloadId job = lab.run(gpus("a", 2));
  Site smaller = two_nodes();
  std::erase_if(smaller.pools[0].nodes,
                [&](const Node& one) { return one.name == node_of(lab, job); });
  EXPECT_FALSE(lab.reconfigure(smaller));
  ASSERT_TRUE(lab.refit(smaller));
  lab.decide();
  EXPECT_EQ(node_of(lab, job), smaller.pools[0].nodes[0].name);
  EXPECT_EQ(lab.find(job).value().progress.attempt, 2);
}

}  // namespace
}  // namespace tenure::scheduler
