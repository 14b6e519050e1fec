#include "platform/usage/allowances.hpp"

#include "platform/live.hpp"
#include "platform/notifications/notify.hpp"
#include "platform/usage/report.hpp"
#include "platform/usage/term.hpp"
#include "site/site_file.hpp"

namespace tenure::platform {
namespace {

using States = std::map<std::string, AllowanceState>;  // of those that are not ample

constexpr const char* states_document = "allowances";
constexpr double low_from = 0.8;

AllowanceState state_of(std::optional<double> allowed, double used) {
  if (!allowed || used < low_from * *allowed) return AllowanceState::ample;
  return used < *allowed ? AllowanceState::low : AllowanceState::spent;
}

States states_of(const std::vector<ProjectAllowance>& allowances) {
  States states;
  for (const ProjectAllowance& one : allowances) {
    if (one.state != AllowanceState::ample) states[one.project] = one.state;
  }
  return states;
}

Result<States> stored_states(const Transaction& transaction) {
  return decode_record<States>(TRY(load_document(transaction, states_document)).value_or("{}"));
}

std::string warning_for(const ProjectAllowance& one) {
  const bool by_cost = state_of(one.cost, one.used_cost) == one.state;
  const bool is_spent = one.state == AllowanceState::spent;
  return fmt::format("Project {} has used {:.1f} of its allowance of {} {}. {} until {}.",
                     one.project, by_cost ? one.used_cost : one.used_gpu_hours,
                     (by_cost ? one.cost : one.gpu_hours).value_or(0),
                     by_cost ? "in cost" : "GPU-hours",
                     is_spent ? "Its running work goes on, and nothing new starts"
                              : "Once that is spent, nothing new starts",
                     to_text(one.renews_at).substr(0, 10));
}

}  // namespace

Result<std::vector<ProjectAllowance>> all_allowances(const Transaction& transaction) {
  const site::Period term = term_at(TRY(term_settings(transaction)), transaction.now);
  std::map<std::string, ProjectAllowance> by_project;
  for (
      const auto& project : TRY(query_records<site::ProjectSettings>(
          transaction,
          R"(SELECT record FROM site_entries WHERE list = 'projects' AND record LIKE '%"allowance":%')"))) {
    if (!project.allowance || (!project.allowance->gpu_hours && !project.allowance->cost)) continue;
    by_project[project.name] = {*project.allowance,    project.name, 0, 0,
                                AllowanceState::ample, term.until};
  }
  std::vector<ProjectAllowance> all;
  if (by_project.empty()) return all;
  std::map<std::string, std::string> parents;
  for (const store::Row& row :
       TRY(transaction.db.query("SELECT name, parent FROM projects WHERE parent <> ''", {}))) {
    parents[row.text(0)] = row.text(1);
  }
  for (const Usage& usage : TRY(usage_of_projects(transaction, term.from))) {
    for (std::string name = usage.name; !name.empty(); name = parents[name]) {
      const auto above = by_project.find(name);
      if (above == by_project.end()) continue;
      above->second.used_gpu_hours += usage.gpu_hours;
      above->second.used_cost += usage.cost;
    }
  }
  for (auto& [name, one] : by_project) {
    one.state =
        std::max(state_of(one.gpu_hours, one.used_gpu_hours), state_of(one.cost, one.used_cost));
    all.push_back(one);
  }
  return all;
}

Result<bool> is_news(const Transaction& transaction,
                     const std::vector<ProjectAllowance>& allowances) {
  return states_of(allowances) != TRY(stored_states(transaction));
}

Result<> heed_allowances(const Write& write, const std::vector<ProjectAllowance>& allowances) {
  States before = TRY(stored_states(write));
  for (const ProjectAllowance& one : allowances) {
    if (one.state <= before[one.project]) continue;
    const Occasion kind =
        one.state == AllowanceState::spent ? Occasion::allowance_spent : Occasion::allowance_low;
    TRY(notify(write, write.live.news(), TRY(admins_of(write, one.project)),
               {.kind = kind, .text = warning_for(one), .project = one.project}));
  }
  TRY(save_document(write, states_document, to_json_text(states_of(allowances))));
  write.live.news().note("projects");
  scheduler::Site site = write.live.scheduler().site();
  TRY(mark_spent(write, site));
  return write.live.scheduler().refit(std::move(site));
}

Result<> mark_spent(const Transaction& transaction, scheduler::Site& site) {
  const States states = TRY(stored_states(transaction));
  for (scheduler::Project& project : site.projects) {
    const auto state = states.find(project.name);
    project.is_spent = state != states.end() && state->second == AllowanceState::spent;
  }
  return {};
}

}  // namespace tenure::platform
