#include "platform/identity/policy.hpp"

#include <algorithm>

#include "base/nearest.hpp"

namespace tenure::platform {
namespace {

struct Override {
  std::vector<site::Role> roles;
};
BOOST_DESCRIBE_STRUCT(Override, (), (roles))

}  // namespace

std::span<const PolicyRule> default_policy() {
  using enum site::Role;
  static const std::vector<PolicyRule> rules{
      {"audit.read", "Read and export the audit log", {manager}},
      {"configs.manage", "Read, push, roll back and delete configs", {project_manager}},
      {"deployments.manage", "Deploy configs, and make and delete claims", {project_manager}},
      {"deployments.read", "See deployments, claims and configs' histories", {project_member}},
      {"groups.manage", "Create, change and delete groups and their budgets", {admin}},
      {"groups.manage_members", "Add and remove a group's members", {group_admin}},
      {"groups.read", "See a group, its budgets and its members", {manager, group_member}},
      {"history.export", "Export the work that the site has run", {manager}},
      {"loans.read", "See a group's loans and balance", {manager, group_member}},
      {"metrics.read", "Read the gauges", {manager}},
      {"network.manage", "Add and remove network rules", {admin}},
      {"network.read", "See the network rules", {manager}},
      {"nodes.manage", "Take nodes and cards out of service", {admin}},
      {"nodes.read", "See the nodes' condition", {user}},
      {"plans.manage", "Create, change and delete plans", {admin}},
      {"plans.read", "See plans", {user}},
      {"policy.manage", "Change the policy, and grant permissions", {admin}},
      {"policy.read", "See the policy and the grants", {admin}},
      {"pools.manage", "Create, change and delete pools", {admin}},
      {"pools.read", "See pools' settings", {user}},
      {"projects.create_personal", "Make a personal project", {user}},
      {"projects.delete", "Delete a project", {project_admin}},
      {"projects.manage", "Create projects, and set their group, parent and plan", {admin}},
      {"projects.manage_members", "Add and remove a project's members", {project_admin}},
      {"projects.read", "See a project's settings and members", {manager, project_member}},
      {"projects.set_quotas", "Set users' quotas in a project", {admin}},
      {"queues.manage", "Create, change and delete queues", {admin}},
      {"queues.read", "See queues' settings", {user}},
      {"requests.change_min", "Ask for another Min for a group", {group_admin}},
      {"requests.decide", "Approve and reject requests", {admin}},
      {"requests.file", "File requests at all", {user}},
      {"requests.for_group", "Ask for storage or an exchange for a group", {group_member}},
      {"requests.for_project", "Ask for a plan or a quota in a project", {project_member}},
      {"requests.read", "See a request", {manager, group_admin, owner}},
      {"requests.withdraw", "Take back a request", {owner}},
      {"review.manage", "Propose Mins, and apply a proposal", {admin}},
      {"review.read", "See the proposal of Mins", {manager}},
      {"scratch.follow", "See a job's scratch, with its paths", {project_member, owner}},
      {"scratch.for_slurm", "Build and fill scratch as any Unix account, for Slurm", {admin}},
      {"scratch.manage", "Start and stop scratch environments, and wipe disks", {admin}},
      {"scratch.read", "See scratch's disks, and who has them", {user}},
      {"scratch.steer",
       "Retry a job's stage-out, or release its scratch",
       {project_manager, owner}},
      {"secrets.manage", "Set and delete secrets", {group_admin, project_admin}},
      {"secrets.use_in_group", "List a group's secrets, and give them to work", {group_member}},
      {"secrets.use_in_project", "The same for a project's", {project_member}},
      {"services.use", "Send requests to a service", {project_member}},
      {"site.export", "Export the site, with its users and policy", {admin}},
      {"site.manage", "Apply a site file, which can change anything", {admin}},
      {"storage.manage", "Map the storage lanes, and list the host's folders", {admin}},
      {"storage.read", "See those settings", {user}},
      {"tokens.manage", "List, make and revoke a user's tokens", {owner}},
      {"usage.read", "See usage and cost", {manager, group_admin, project_manager, owner}},
      {"users.manage", "Create, change and delete users", {admin}},
      {"users.read", "See users", {manager, owner}},
      {"views.read", "See occupancy, the lanes and windows", {user}},
      {"volumes.manage", "Create, change and delete volumes", {group_admin, project_admin}},
      {"volumes.read", "See volumes, and who has access", {manager, group_member, project_member}},
      {"volumes.share", "Set the access that a project decides", {project_admin}},
      {"volumes.use_in_group", "Have the access that the group sets", {group_member}},
      {"volumes.use_in_project", "Have the access that the project sets", {project_member}},
      {"webhooks.manage", "Say where notifications are posted", {admin}},
      {"workloads.enter", "Run commands in a workload, and connect to its ports", {owner}},
      {"workloads.manage", "Cancel, rerun, resize and move a workload", {project_manager, owner}},
      {"workloads.overrule_urgency", "Overrule a workload's urgency", {admin}},
      {"workloads.promote", "Move work to the express lane, and back", {admin}},
      {"workloads.read", "See a workload, its command and why it waits", {project_member}},
      {"workloads.read_logs", "Read a workload's log", {project_member}},
      {"workloads.submit", "Launch work in a project", {project_member}},
      {"workspaces.enter", "Open a workspace, and so act as its owner", {owner}},
  };
  return rules;
}

Result<PolicyRule> policy_rule(const Transaction& transaction, std::string_view permission) {
  const std::span<const PolicyRule> rules = default_policy();
  const auto found = std::ranges::find(rules, permission, &PolicyRule::name);
  if (found == rules.end()) {
    std::vector<std::string_view> names;
    for (const PolicyRule& rule : rules) names.emplace_back(rule.name);
    return fail(Fault::not_found, "{}", unknown_word("permission", permission, names));
  }
  PolicyRule rule = *found;
  for (Override& own : TRY(query_records<Override>(
           transaction, "SELECT record FROM site_entries WHERE list = 'policy' AND name = $1",
           {rule.name}))) {
    rule.roles = std::move(own.roles);
    rule.changed = true;
  }
  return rule;
}

}  // namespace tenure::platform
