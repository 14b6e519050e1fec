#include "platform/requests/effect.hpp"

#include "base/json_value.hpp"
#include "base/text.hpp"
#include "platform/requests/exchange.hpp"
#include "platform/requests/table.hpp"
#include "platform/site/edits.hpp"

namespace tenure::platform {
namespace {

using Keys = std::vector<std::string_view>;

struct Form {
  Keys needed;
  Keys any_of;
  Keys optional;
};

Form form_of(RequestKind kind) {
  switch (kind) {
    case RequestKind::plan: return {{"project"}, {"plan"}};
    case RequestKind::quota: return {{"project"}, {"gpus", "cpus", "memory"}};
    case RequestKind::storage: return {{"group"}, {"storage"}};
    case RequestKind::exchange: return {{"group", "for"}, {"gpus", "cpus", "storage"}, {"pool"}};
    case RequestKind::min: return {{"group"}, {"gpus", "cpus", "memory"}, {"pool"}};
  }
  return {};
}

template <class T>
Result<T> entry(const Transaction& transaction, List list, const std::optional<std::string>& name) {
  return decode_record<T>(TRY(find_entry(transaction, list, name.value_or(""))).record);
}

// `amounts`, with what they leave out taken from `rest`.
site::Amounts over(const site::Amounts& amounts, const site::Amounts& rest) {
  return {amounts.gpus ? amounts.gpus : rest.gpus, amounts.cpus ? amounts.cpus : rest.cpus,
          amounts.memory ? amounts.memory : rest.memory};
}

Result<Holding> project_holding(const Transaction& transaction, const ResourceRequest& request) {
  auto project = TRY(entry<site::Project>(transaction, lists::projects, request.project));
  if (project.owner) {
    return fail(Fault::refused,
                "{} is personal, and all personal projects have the same plan. Ask an admin for an "
                "ordinary project",
                in_quotes(project.name));
  }
  const site::Amounts own = project.user_quotas[request.user].value_or(site::Amounts{});
  return Holding{over(own, project.per_user.value_or(site::Amounts{})), {}, project.plan};
}

Result<Holding> group_holding(const Transaction& transaction, const Ask& ask) {
  const auto group = TRY(entry<site::Group>(transaction, lists::groups, ask.group));
  site::Amounts min;
  for (const site::Budget& budget : group.budgets) {
    if (budget.pool == ask.pool) min = budget.min.value_or(min);
  }
  return Holding{over(min, {.gpus = MilliGpu{}}), group.storage};
}

// The parts of `held` that `wanted` has.
Holding only(Holding held, const Holding& wanted) {
  if (!wanted.gpus) held.gpus.reset();
  if (!wanted.cpus) held.cpus.reset();
  if (!wanted.memory) held.memory.reset();
  if (!wanted.storage) held.storage.reset();
  if (!wanted.plan) held.plan.reset();
  return held;
}

}  // namespace

Result<> check_form(const Ask& ask) {
  const Form form = form_of(ask.kind);
  const std::string_view kind = to_word(ask.kind);
  json::object given = to_json(ask).as_object();
  for (const std::string_view key : form.needed) {
    if (given.erase(key) == 0) return fail(Fault::invalid, "a request for {} needs {}", kind, key);
  }
  std::size_t amounts = 0;
  for (const std::string_view key : form.any_of) amounts += given.erase(key);
  if (amounts == 0) {
    return fail(Fault::invalid, "a request for {} needs {}", kind, listed(form.any_of, "or"));
  }
  if (amounts > 1 && ask.kind == RequestKind::exchange) {
    return fail(Fault::invalid, "an exchange gives just one of {}", listed(form.any_of, "and"));
  }
  for (const std::string_view key : form.optional) given.erase(key);
  for (const char* key : {"kind", "reason"}) given.erase(key);
  if (given.empty()) return {};
  return fail(Fault::invalid, "a request for {} takes no {}", kind,
              std::string_view(given.begin()->key()));
}

Result<> choose_pool(const Transaction& transaction, Ask& ask) {
  if (ask.pool || form_of(ask.kind).optional.empty()) return {};
  const auto group = TRY(entry<site::Group>(transaction, lists::groups, ask.group));
  if (group.budgets.size() != 1) {
    return fail(Fault::invalid, "name the pool, since {} has a budget in {} pools",
                in_quotes(group.name), group.budgets.size());
  }
  ask.pool = group.budgets.front().pool;
  return {};
}

Result<Effect> effect_of(const Transaction& transaction, const ResourceRequest& request) {
  if (request.pool) TRY(find_entry(transaction, lists::pools, *request.pool));
  if (request.plan) TRY(find_entry(transaction, lists::plans, *request.plan));
  const Holding held = TRY(request.project ? project_holding(transaction, request)
                                           : group_holding(transaction, request));
  if (request.kind != RequestKind::exchange) return Effect{only(held, request), request};

  const std::optional<Entry> rates = TRY(entry_named(transaction, lists::exchange, ""));
  if (!rates) {
    return fail(Fault::refused, "this site allows no exchanges: its site file has no `exchange`");
  }
  return exchange(request, held, TRY(decode_record<site::Exchange>(rates->record)),
                  TRY(budget_requests(transaction, request.group.value_or(""))));
}

Result<> carry_out(const Write& write, const ResourceRequest& request) {
  const Holding& after = request.effect.after;
  const site::Amounts& amounts = after;
  if (request.project) {
    site::ProjectSettings change{{*request.project}};
    change.plan = after.plan;
    if (!after.plan) change.user_quotas[request.user] = amounts;
    return put_entry(write, lists::projects, to_json(change));
  }
  site::GroupSettings change{{request.group.value_or("")}};
  change.storage = after.storage;
  if (request.pool) change.budgets.push_back({.pool = *request.pool, .min = amounts});
  return put_entry(write, lists::groups, to_json(change));
}

}  // namespace tenure::platform
