#pragma once

// The site file, key for key; docs/site-file.md says what each means. Nearly all is optional,
// because a file may give only what it changes. Defaults belong to scheduler/site.hpp.
//
// Stored sites are these structs as JSON, so keys may be added but never renamed.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "scheduler/site.hpp"
#include "site/retention.hpp"
#include "site/roles.hpp"
#include "site/scratch.hpp"
#include "site/term.hpp"

namespace tenure::site {

struct Amounts {
  std::optional<MilliGpu> gpus;
  std::optional<MilliCpu> cpus;
  std::optional<Bytes> memory;

  [[nodiscard]] Resources or_else(const Resources& rest) const {
    return {gpus.value_or(rest.gpus), cpus.value_or(rest.cpus), memory.value_or(rest.memory)};
  }
};
BOOST_DESCRIBE_STRUCT(Amounts, (), (gpus, cpus, memory))

// Numbers in place of a preset's.
struct Terms {
  std::optional<std::string> largest_loan;  // `30%`
  std::optional<std::string> never_lent;    // `70%`
  std::optional<std::string> recall_at;     // `80%` or `never`
  std::optional<std::string> pace;          // `10% every 10s` or `at once`
};
BOOST_DESCRIBE_STRUCT(Terms, (), (largest_loan, never_lent, recall_at, pace))

struct Lender {
  std::optional<scheduler::Preset> lending;
  std::optional<Terms> terms;
};
BOOST_DESCRIBE_STRUCT(Lender, (), (lending, terms))

struct TimeLimits {
  std::optional<Duration> default_time_limit;
  std::optional<Duration> longest_time_limit;
};
BOOST_DESCRIBE_STRUCT(TimeLimits, (), (default_time_limit, longest_time_limit))

struct MigInstances {
  std::string model;
  MilliGpu size;
  std::optional<int> count;
  std::optional<Bytes> gpu_memory;
};
BOOST_DESCRIBE_STRUCT(MigInstances, (), (model, size, count, gpu_memory))

struct Named {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Named, (), (name))

struct Node : Named {
  std::optional<int> count;
  std::optional<int> gpus;
  std::optional<std::string> model;
  std::optional<Bytes> gpu_memory;
  std::optional<MilliCpu> cpus;
  std::optional<Bytes> memory;
  std::vector<MigInstances> mig;
};
BOOST_DESCRIBE_STRUCT(Node, (Named), (count, gpus, model, gpu_memory, cpus, memory, mig))

struct Ranking {
  std::optional<int> urgency;
  std::optional<int> repayment;
  std::optional<int> backlog;
};
BOOST_DESCRIBE_STRUCT(Ranking, (), (urgency, repayment, backlog))

struct Prices {
  std::optional<double> spot;
  std::optional<double> on_demand;
};
BOOST_DESCRIBE_STRUCT(Prices, (), (spot, on_demand))

struct Pool : Named, Lender {
  std::optional<std::string> zone;
  std::vector<std::string> groups;
  std::optional<Duration> grace;
  std::optional<Duration> longest_grace;
  std::optional<scheduler::GpuSharing> gpu_sharing;
  std::optional<Duration> reserve_after;
  std::optional<Duration> short_job;
  std::optional<Ranking> ranking;
  std::optional<Prices> prices;
  std::vector<Node> nodes;  // for simulation only
};
BOOST_DESCRIBE_STRUCT(Pool, (Named, Lender),
                      (zone, groups, grace, longest_grace, gpu_sharing, reserve_after, short_job,
                       ranking, prices, nodes))

struct Queue : Named, TimeLimits {
  std::optional<int> priority;
  std::optional<bool> preemptible;
  std::optional<MilliGpu> deserved_gpus;
  std::vector<std::string> models;
};
BOOST_DESCRIBE_STRUCT(Queue, (Named, TimeLimits), (priority, preemptible, deserved_gpus, models))

struct Plan : Named, Amounts, TimeLimits {
  std::vector<std::string> models;
  std::vector<std::string> queues;
  std::optional<std::string> timezone;
  std::vector<std::string> windows;
  std::optional<bool> reap;
  std::optional<Duration> idle_limit;  // for workspaces
};
BOOST_DESCRIBE_STRUCT(Plan, (Named, Amounts, TimeLimits),
                      (models, queues, timezone, windows, reap, idle_limit))

struct Budget : Lender {
  std::string pool;
  std::optional<Amounts> min;
  std::optional<Amounts> max;
  std::optional<Amounts> for_workspaces;
};
BOOST_DESCRIBE_STRUCT(Budget, (Lender), (pool, min, max, for_workspaces))

// Roles by name. One that is null is to be removed.
using Members = std::map<std::string, std::optional<MemberRole>>;

struct GroupSettings : Named {
  std::optional<double> funding;
  std::optional<Bytes> storage;
  std::optional<scheduler::MemberOrder> order;
  std::vector<Budget> budgets;
};
BOOST_DESCRIBE_STRUCT(GroupSettings, (Named), (funding, storage, order, budgets))

struct Group : GroupSettings {
  Members members;
};
BOOST_DESCRIBE_STRUCT(Group, (GroupSettings), (members))

struct ProjectSettings : Named {
  std::optional<std::string> group;
  std::optional<std::string> parent;
  std::optional<std::string> plan;
  std::optional<std::string> owner;  // makes it personal
  std::optional<Amounts> per_user;
  std::map<std::string, std::optional<Amounts>> user_quotas;
  std::optional<Allowance> allowance;
};
BOOST_DESCRIBE_STRUCT(ProjectSettings, (Named),
                      (group, parent, plan, owner, per_user, user_quotas, allowance))

struct Project : ProjectSettings {
  Members members;
  Members member_groups;
};
BOOST_DESCRIBE_STRUCT(Project, (ProjectSettings), (members, member_groups))

struct PersonalProjects {
  std::optional<std::string> plan;
  std::optional<std::string> group;
};
BOOST_DESCRIBE_STRUCT(PersonalProjects, (), (plan, group))

// What one GPU of Min is worth.
struct Exchange {
  std::optional<MilliCpu> cpus;
  std::optional<Bytes> memory;  // goes with the CPUs
  std::optional<Bytes> storage;
  std::optional<std::string> share;  // `25%`
};
BOOST_DESCRIBE_STRUCT(Exchange, (), (cpus, memory, storage, share))

// The rest is for a live site, which checks it further.
struct User : Named {
  std::optional<std::string> full_name;
  std::optional<std::string> email;
  std::optional<std::string> role;
  std::optional<std::string> source;
  std::optional<std::string> unix_account;
  std::optional<std::string> expires_at;
  std::optional<bool> disabled;
};
BOOST_DESCRIBE_STRUCT(User, (Named),
                      (full_name, email, role, source, unix_account, expires_at, disabled))

// Who holds the permission of this name, in place of the default.
struct Rule : Named {
  std::vector<Role> roles;
};
BOOST_DESCRIBE_STRUCT(Rule, (Named), (roles))

struct Grant : Named {
  std::optional<std::string> user;
  std::optional<std::string> permission;
  std::optional<std::string> project;
  std::optional<std::string> group;
  std::optional<std::string> pool;
};
BOOST_DESCRIBE_STRUCT(Grant, (Named), (user, permission, project, group, pool))

struct StorageLane : Named {
  std::optional<std::string> folder;
  std::optional<std::string> storage_class;  // on Kubernetes
};
BOOST_DESCRIBE_STRUCT(StorageLane, (Named), (folder, storage_class))

struct Storage {
  std::vector<StorageLane> lanes;
  std::vector<std::string> host_folders;  // that linked accounts see
  std::optional<Duration> keep_work;      // a job's private folder, after it has been archived
};
BOOST_DESCRIBE_STRUCT(Storage, (), (lanes, host_folders, keep_work))

// On Kubernetes.
struct Images {
  std::optional<std::string> default_;
  std::vector<std::string> registries;  // how names may begin; any way when empty
};
BOOST_DESCRIBE_STRUCT(Images, (), (default_, registries))

struct SiteFile {
  std::vector<Pool> pools;
  std::vector<Queue> queues;
  std::vector<Plan> plans;
  std::vector<Group> groups;
  std::vector<Project> projects;
  std::optional<PersonalProjects> personal_projects;
  std::optional<Exchange> exchange;
  std::optional<Storage> storage;
  std::optional<Images> images;
  std::optional<Scratch> scratch;
  std::optional<Term> term;
  std::optional<Retention> retention;
  std::vector<Rule> policy;
  std::vector<Grant> grants;
  std::vector<User> users;
};
BOOST_DESCRIBE_STRUCT(SiteFile, (),
                      (pools, queues, plans, groups, projects, personal_projects, exchange, policy,
                       grants, users, storage, images, scratch, term, retention))

}  // namespace tenure::site
