#pragma once

// What people ask an admin for, and what became of it.

#include "site/site_file.hpp"

namespace tenure::platform {

enum class RequestKind : std::uint8_t { plan, quota, storage, exchange, min };
BOOST_DESCRIBE_ENUM(RequestKind, plan, quota, storage, exchange, min)

enum class RequestState : std::uint8_t { pending, approved, rejected, withdrawn };
BOOST_DESCRIBE_ENUM(RequestState, pending, approved, rejected, withdrawn)

// What can be exchanged. Memory goes with CPUs.
enum class Commodity : std::uint8_t { gpus, cpus, storage };
BOOST_DESCRIBE_ENUM(Commodity, gpus, cpus, storage)

// The settings that requests change. Each use gives only those that it concerns.
struct Holding : site::Amounts {
  std::optional<Bytes> storage;
  std::optional<std::string> plan;
};
BOOST_DESCRIBE_STRUCT(Holding, (site::Amounts), (storage, plan))

// The `Holding` is what is wanted or, in an exchange, what is given.
//
//   plan       project, plan
//   quota      project, and any of gpus, cpus and memory: the asker's own quota there
//   storage    group, storage
//   min        group, pool, and any of gpus, cpus and memory
//   exchange   group, pool, one of gpus, cpus and storage, and what it is `for`
struct Ask : Holding {
  RequestKind kind = RequestKind::plan;
  std::optional<std::string> project;
  std::optional<std::string> group;
  std::optional<std::string> pool;  // may be left out if the group has a budget in just one
  std::optional<Commodity> for_;
  std::optional<std::string> reason;
};
BOOST_DESCRIBE_STRUCT(Ask, (Holding), (kind, project, group, pool, for_, reason))

struct Effect {
  Holding before;
  Holding after;
};
BOOST_DESCRIBE_STRUCT(Effect, (), (before, after))

struct ResourceRequest : Ask {
  std::int64_t id = 0;
  RequestState state = RequestState::pending;
  std::string user;
  Time filed_at{};
  Effect effect;  // as of its approval, or else its filing
  std::optional<std::string> closed_by;
  std::optional<Time> closed_at;
  std::optional<std::string> comment;
};
BOOST_DESCRIBE_STRUCT(ResourceRequest, (Ask),
                      (id, state, user, filed_at, effect, closed_by, closed_at, comment))

// A group's recent past in one pool.
struct GroupHistory {
  Time since{};
  double used_gpu_hours = 0;
  double borrowed_gpu_hours = 0;
  double lent_gpu_hours = 0;
  MilliGpu peak_gpus;
  std::vector<ResourceRequest> requests;  // closed ones about its Min, newest first
};
BOOST_DESCRIBE_STRUCT(GroupHistory, (),
                      (since, used_gpu_hours, borrowed_gpu_hours, lent_gpu_hours, peak_gpus,
                       requests))

// A request with what it takes to decide it. While it is pending, its effect is as of now.
struct RequestReview : ResourceRequest {
  std::optional<std::string> obstacle;  // why that effect cannot be worked out any more
  std::optional<GroupHistory> history;  // for a change of Min or an exchange
};
BOOST_DESCRIBE_STRUCT(RequestReview, (ResourceRequest), (obstacle, history))

struct Verdict {
  std::optional<std::string> comment;
};
BOOST_DESCRIBE_STRUCT(Verdict, (), (comment))

}  // namespace tenure::platform
