#include "scheduler/rules/options.hpp"

#include <algorithm>

#include "base/contains.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "scheduler/words.hpp"

namespace tenure::scheduler {
namespace {

using Models = std::vector<std::string>;

// Narrows `usable` to the models that one party allows.
Result<> narrow(std::span<const Device> devices, std::vector<bool>& usable, const Models& allowed,
                std::string_view party) {
  if (allowed.empty()) return {};
  std::set<std::string> before;
  bool any = false;
  for (std::size_t kind = 0; kind < devices.size(); ++kind) {
    if (usable[kind]) before.insert(in_quotes(devices[kind].model));
    usable[kind] = usable[kind] && contains(allowed, devices[kind].model);
    any = any || usable[kind];
  }
  if (any) return {};
  Models quoted;
  for (const std::string& model : allowed) quoted.push_back(in_quotes(model));
  return fail(Fault::refused, "{} only the GPU model {}, and the choice in this pool is {}.", party,
              some_of(quoted, "or"), some_of({before.begin(), before.end()}, "or"));
}

// What a worker takes of one such device, and is charged for it. Zero when it will not do.
MilliGpu share_of(const Device& device, const Ask& ask) {
  const MilliGpu share = std::min(ask.each.gpus, one_gpu);
  if (ask.gpu_memory > device.memory) return {};
  if (device.size < one_gpu) {
    // A MIG instance serves one worker: a fraction that fits it, or one GPU asked for by its model.
    const bool named = ask.each.gpus == one_gpu && contains(ask.models, device.model);
    return share <= device.size || named ? device.size : MilliGpu{};
  }
  if (!device.divisible && (share < one_gpu || ask.gpu_memory)) return {};
  if (!ask.gpu_memory) return share;
  const auto vram = static_cast<__int128>(ask.gpu_memory.value) * one_gpu.value;
  const auto rounded_up = (vram + device.memory.value - 1) / device.memory.value;
  return std::max(share, MilliGpu{static_cast<std::int64_t>(rounded_up)});
}

Result<int> node_for(const Catalog& catalog, const Ask& ask) {
  if (!ask.node) return none;
  const auto at = catalog.node(*ask.node);
  if (at && at->pool == ask.pool) return at->node;
  return fail(Fault::refused, "its volume or claim is on node {}, which is not in pool {}.",
              *ask.node, catalog.site.pools[ask.pool].name);
}

}  // namespace

Result<> check_access(const Catalog& catalog, const Ask& ask) {
  const Site& site = catalog.site;
  const Pool& pool = site.pools[ask.pool];
  if (!catalog.admits(ask.pool, ask.group)) {
    return fail(Fault::refused, "pool {} is dedicated to {}. Choose another pool.", pool.name,
                some_of(pool.groups));
  }
  const auto binds = [&](int project) {
    return catalog.plan_of(project) != none && catalog.binds(catalog.plan_of(project), ask.queue);
  };
  if (catalog.is_bound(ask.queue) && std::ranges::none_of(catalog.lineage(ask.project), binds)) {
    return fail(Fault::refused, "queue {} is only for projects whose plan binds it. Use queue {}.",
                site.queues[ask.queue].name, default_queue);
  }
  if (ask.each.gpus && ask.each.gpus < one_gpu && pool.gpu_sharing == GpuSharing::none) {
    return fail(Fault::refused, "pool {} does not share cards, so ask for 1 GPU instead of {}.",
                pool.name, to_text(ask.each.gpus));
  }
  return {};
}

Result<std::vector<bool>> usable_devices(const Catalog& catalog, std::span<const Device> devices,
                                         const Ask& ask) {
  std::vector<bool> usable;
  for (const Device& device : devices) {
    usable.push_back(!ask.device_class || ask.device_class == device.device_class);
  }
  if (ask.device_class && !contains(usable, true)) {
    return fail(Fault::refused, "device_class is {}, and pool {} has no device of that class.",
                in_quotes(*ask.device_class), catalog.site.pools[ask.pool].name);
  }
  for (const int project : catalog.lineage(ask.project)) {
    if (catalog.plan_of(project) == none) continue;
    const Plan& plan = catalog.site.plans[catalog.plan_of(project)];
    TRY(narrow(devices, usable, plan.models, "plan " + plan.name + " allows"));
  }
  const Queue& queue = catalog.site.queues[ask.queue];
  TRY(narrow(devices, usable, queue.models, "queue " + queue.name + " allows"));
  TRY(narrow(devices, usable, ask.models, "it asks for"));
  return usable;
}

Result<std::vector<Option>> options_for(const Catalog& catalog, const Fleet& fleet,
                                        const Ask& ask) {
  TRY(check_access(catalog, ask));
  const std::span<const Device> devices = fleet.devices();
  Need need{.cpus = ask.each.cpus, .memory = ask.each.memory, .group = ask.group};
  need.node = TRY(node_for(catalog, ask));
  if (!ask.each.gpus) return std::vector{Option{{.charge = ask.each * ask.workers, .need = need}}};
  const std::string& pool = catalog.site.pools[ask.pool].name;
  if (devices.empty()) {
    return fail(Fault::refused, "it asks for {}, and pool {} has no GPUs.",
                in_words(ask.each, Resource::gpus), pool);
  }

  const std::vector<bool> usable = TRY(usable_devices(catalog, devices, ask));
  std::map<MilliGpu, std::vector<bool>> kinds_by_share;
  Bytes most_memory;
  bool any_indivisible = false;
  for (std::size_t kind = 0; kind < devices.size(); ++kind) {
    if (!usable[kind]) continue;
    most_memory = std::max(most_memory, devices[kind].memory);
    any_indivisible |= !devices[kind].divisible;
    if (const MilliGpu share = share_of(devices[kind], ask)) {
      kinds_by_share.try_emplace(share, devices.size()).first->second[kind] = true;
    }
  }
  if (ask.gpu_memory > most_memory) {
    return fail(Fault::refused, "gpu_memory is {}, and the largest card that it may use has {}.",
                to_text(ask.gpu_memory), to_text(most_memory));
  }
  if (kinds_by_share.empty() && any_indivisible) {
    return fail(Fault::refused,
                "the driver of the cards that it may use in pool {} cannot enforce a share or a "
                "cap on memory. Ask for whole GPUs, with no gpu_memory.",
                pool);
  }
  if (kinds_by_share.empty()) {
    return fail(Fault::refused,
                "it asks for {}, and pool {} has only smaller MIG instances for it. Ask for a "
                "smaller share, or for 1 GPU of an instance's model.",
                in_words(ask.each, Resource::gpus), pool);
  }

  need.cards = static_cast<int>(std::max<std::int64_t>(ask.each.gpus.value / one_gpu.value, 1));
  std::vector<Option> options;
  for (auto& [share, kinds] : kinds_by_share) {
    need.share = static_cast<int>(share.value);
    need.kinds = std::move(kinds);
    const Resources each{share * need.cards, need.cpus, need.memory};
    options.push_back({{.charge = each * ask.workers, .need = need}});
  }
  return options;
}

}  // namespace tenure::scheduler
