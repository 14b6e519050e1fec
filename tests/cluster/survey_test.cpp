#include "backends/kubernetes/survey.hpp"

#include <gmock/gmock.h>

#include "backends/kubernetes/device_claims.hpp"
#include "backends/kubernetes/pod/roles.hpp"
#include "backends/kubernetes/pods.hpp"

namespace tenure::backends::kubernetes {
namespace {

using testing::ElementsAre;

const Settings settings{.drivers = shipped_profiles()};

Slice hami(const std::vector<int>& cards, int generation = 1) {
  Array devices;
  for (const int card : cards) {
    devices.push_back(parse_json(fmt::format(
                                     R"({{"name": "gpu-{0}", "allowMultipleAllocations": true,
             "attributes": {{"type": {{"string": "hami-gpu"}}, "uuid": {{"string": "u{0}"}}}},
             "capacity": {{"cores": {{"value": "100"}}, "memory": {{"value": "81559Mi"}}}}}})",
                                     card))
                          .value());
  }
  const Object spec{{"driver", "hami-core-gpu.project-hami.io"},
                    {"pool", Object{{"name", "n"}, {"generation", generation}}},
                    {"devices", devices}};
  return read_slice(Object{{"spec", spec}}, settings);
}

// Their uuids, with a mark on those that are withheld.
class Cards {
 public:
  std::string after(const std::vector<Slice>& slices, std::set<int> busy = {}) {
    const std::set<std::string> claimed;
    Evidence evidence{.claimed = &claimed, .busy = std::move(busy)};
    for (const Slice& slice : slices) evidence.slices.push_back(&slice);
    devices_ = survey(evidence, devices_, {}).devices;
    std::string text;
    for (const Device& device : devices_) text += device.uuid + (device.withheld ? "! " : " ");
    return text;
  }

 private:
  std::vector<Device> devices_;
};

TEST(Survey, ACardKeepsItsIndexAsOthersComeAndGo) {
  Cards cards;
  EXPECT_EQ(cards.after({hami({10, 2, 1})}), "u1 u2 u10 ");
  EXPECT_EQ(cards.after({hami({2, 10})}), "u1! u2 u10 ");
  EXPECT_EQ(cards.after({}), "u1! u2! u10! ");
  EXPECT_EQ(cards.after({hami({2, 10, 11, 12})}), "u11 u2 u10 u12 ");
  EXPECT_EQ(cards.after({hami({2})}, {2}), "u11! u2 u10! ");
  EXPECT_EQ(cards.after({hami({2})}), "u11! u2 ");
}

TEST(Survey, OnlyAPoolsNewestSlicesCount) {
  EXPECT_EQ(Cards().after({hami({1, 2}), hami({3}, 2), hami({4}, 2)}), "u3 u4 ");
}

TEST(Survey, ThePluginsCardsThatOthersHaveAreNeverThoseOfRunningWork) {
  const std::set<std::string> claimed;
  const Node node{.capacity = {one_gpu * 4}, .allocatable = {one_gpu * 3, one_cpu * 8}};
  const Host host =
      survey({.node = node, .taken = {one_gpu, one_cpu}, .claimed = &claimed, .busy = {3}}, {}, {});
  std::vector<bool> withheld;
  withheld.reserve(host.devices.size());
  for (const Device& device : host.devices) withheld.push_back(device.withheld);
  EXPECT_THAT(withheld, ElementsAre(false, true, true, false));
  EXPECT_EQ(host.cpus, one_cpu * 7);
}

TEST(DeviceClaims, AllThatFitsOnACardFitsByTheDriversCount) {
  const std::vector<Device> card = hami({0}).devices;
  for (std::int64_t share = 10; share <= 1000; ++share) {
    const Json asked =
        at(claim_spec({.gpus = {share}}, card), "/devices/requests/0/exactly/capacity/requests");
    const std::int64_t workers = 1000 / share;
    const std::string memory = text_at(asked, "/memory");
    ASSERT_LE(workers * parse_integer(text_at(asked, "/cores")).value(), 100) << share;
    ASSERT_LE(workers * std::stoll(memory), 81559) << share;
  }
}

TEST(Names, AnyProjectsNameBecomesALabelOfItsOwn) {
  EXPECT_EQ(dns_label("llm-eval2", 20), "llm-eval2");
  std::set<std::string> labels;
  const std::vector<std::string> names{"a-b",
                                       "a_b",
                                       "a.b",
                                       "A-b",
                                       "a--b",
                                       "a-b-",
                                       "视觉",
                                       "语言",
                                       std::string(30, 'a'),
                                       std::string(31, 'a')};
  for (const std::string& name : names) {
    const std::string& label = *labels.insert(dns_label(name, 20)).first;
    EXPECT_THAT(label, testing::MatchesRegex("[a-z0-9][-a-z0-9]{0,18}[a-z0-9]"));
  }
  EXPECT_EQ(labels.size(), names.size());
}

TEST(Variables, TheImagesPathStaysAndTheDriversLimitsWin) {
  EXPECT_THAT(
      merge_variables({"PATH=/opt/conda/bin", "LANG=C", "CUDA_DEVICE_SM_LIMIT_0=30", "KEPT="},
                      {"PATH=/home/a/bin", "LANG=de=x", "CUDA_DEVICE_SM_LIMIT_0=100",
                       "CUDA_VISIBLE_DEVICES=3"}),
      ElementsAre("CUDA_DEVICE_SM_LIMIT_0=30", "KEPT=", "LANG=de=x",
                  "PATH=/home/a/bin:/opt/conda/bin"));
}

}  // namespace
}  // namespace tenure::backends::kubernetes
