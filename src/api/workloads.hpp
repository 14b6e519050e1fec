#pragma once

#include "platform/length/judgement.hpp"
#include "platform/planning/foresight.hpp"
#include "platform/workloads/workload.hpp"
#include "scheduler/views.hpp"

namespace tenure::api {

struct WorkloadPath {
  WorkloadId id;
};
BOOST_DESCRIBE_STRUCT(WorkloadPath, (), (id))

struct UrgencyChange {
  scheduler::Urgency urgency = scheduler::Urgency::normal;
};
BOOST_DESCRIBE_STRUCT(UrgencyChange, (), (urgency))

struct LengthChange {
  platform::Length length = platform::Length::long_;
};
BOOST_DESCRIBE_STRUCT(LengthChange, (), (length))

struct SuggestionChoice {
  std::string flags;  // of one of the suggestions that `why` gives
};
BOOST_DESCRIBE_STRUCT(SuggestionChoice, (), (flags))

struct Why : platform::Foresight {
  bool simulated = false;
};
BOOST_DESCRIBE_STRUCT(Why, (platform::Foresight), (simulated))

struct Submitted : platform::Workload {
  std::optional<Why> why;  // if it was asked for
};
BOOST_DESCRIBE_STRUCT(Submitted, (platform::Workload), (why))

struct DryRun : Why {
  // These two unless it would be refused. The request has what its script and the defaults give.
  std::optional<scheduler::Request> request;
  std::optional<platform::Judgement> length;
  std::vector<std::string> notes;
  std::optional<int> tasks;  // of an array; the rest is about the first
};
BOOST_DESCRIBE_STRUCT(DryRun, (Why), (request, length, notes, tasks))

}  // namespace tenure::api
