#include "platform/scratch/environments.hpp"

#include "base/contains.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "platform/audit/audit.hpp"
#include "platform/scratch/stock.hpp"
#include "platform/site/applied.hpp"
#include "platform/site/stored.hpp"
#include "platform/storage/doors.hpp"
#include "scratch/workshop.hpp"
#include "site/merge.hpp"

namespace tenure::platform {
namespace {

using scratch::Disk;
using scratch::Task;
using Pools = std::vector<ScratchPool>;

Result<Stock> stock_for(const Steps& steps) {
  return read_as<Stock>(steps.platform, steps.access, take_stock);
}

Result<Pools> pools_of(const Stock& stock, const std::string& environment) {
  Pools pools = stock.pools;
  std::erase_if(pools, [&](const ScratchPool& one) { return one.environment.name != environment; });
  if (!pools.empty()) return pools;
  return fail(Fault::not_found, "there is no scratch environment {}", in_quotes(environment));
}

// The disks are given by name alone, so that one that has been replaced is taken as it now is.
Result<std::vector<Disk>> have_done(const Steps& steps, Task task,
                                    const site::ScratchEnvironment& environment,
                                    const std::vector<Disk>& disks = {}) {
  const scratch::Workshop* workshop = steps.platform.workshop();
  if (workshop == nullptr) return fail(Fault::refused, "the server was started without --scratch");
  scratch::Order order{task, {.method = environment, .manager = environment.servers.front()}};
  for (const Disk& disk : disks) order.layout.disks.push_back({disk.server, disk.path});
  Result<scratch::Findings> found = workshop->run(order);
  // It is the site's servers that have failed, and not this one.
  if (!found) return fail(Fault::refused, "{}", found.error().message);
  return std::move(found->disks);
}

Result<> check_disks(const Pools& pools) {
  std::map<std::pair<std::string, std::string>, std::string> paths;  // by server and device
  for (const ScratchPool& pool : pools) {
    const Disk* first = nullptr;
    for (const auto& [disk, state, holder] : pool.slots) {
      if (!disk.size) continue;
      const auto [known, is_new] = paths.try_emplace({disk.server, disk.device}, disk.path);
      if (!is_new) {
        return fail(Fault::refused, "{} and {} on {} are the same disk", known->second, disk.path,
                    disk.server);
      }
      if (first == nullptr) first = &disk;
      if (disk.size == first->size) continue;
      return fail(Fault::refused,
                  "the disks of {} must be of one size, but {} on {} has {} and {} on {} has {}. "
                  "Give each size a disk group of its own",
                  pool.name, first->path, first->server, to_text(first->size), disk.path,
                  disk.server, to_text(disk.size));
    }
  }
  return {};
}

// A job may have got a free disk while it was being examined, and its pool is not foreign data. A
// free disk is checked before each use in any case, so an objection to one can wait until then.
Result<> note_disks(const Write& write, std::vector<Disk> found) {
  for (const ScratchPool& pool : TRY(take_stock(write)).pools) {
    if (!pool.is_started) continue;
    for (const Disk& usable : pool.disks({DiskState::free, DiskState::held})) {
      std::erase_if(found, [&](const Disk& disk) { return disk.objection && disk.is(usable); });
    }
  }
  return amend_survey(write, [&](Survey& survey) { survey.note(found); });
}

Result<> note_state(const Write& write, const std::string& name, bool is_started) {
  TRY(amend_survey(write, [&](Survey& survey) {
    std::erase(survey.started, name);
    if (is_started) survey.started.push_back(name);
  }));
  return audit(write, {.kind = "scratch_environment", .name = name});
}

bool needs_manager(const Stock& stock, const std::string& server) {
  const auto has_it = [&](const ScratchRecord& one) {
    return one.layout.method.type == site::ScratchType::lustre && one.layout.manager == server;
  };
  return std::ranges::any_of(stock.built, has_it) ||
         std::ranges::any_of(stock.pools, [&](const ScratchPool& pool) {
           return pool.is_started && pool.type == site::ScratchType::lustre &&
                  pool.environment.servers.front() == server;
         });
}

}  // namespace

Result<> start_environment(const Steps& steps, const std::string& name) {
  const Pools pools = TRY(pools_of(TRY(stock_for(steps)), name));
  std::vector<Disk> idle;
  for (const ScratchPool& pool : pools) {
    std::ranges::move(pool.disks({DiskState::unchecked, DiskState::free, DiskState::refused}),
                      std::back_inserter(idle));
  }
  const auto found = TRY(have_done(steps, Task::start, pools.front().environment, idle));
  return write_as(steps.platform, steps.access, [&](const Write& write) -> Result<> {
    TRY(note_disks(write, found));
    Pools now = TRY(take_stock(write)).pools;
    std::erase_if(now,
                  [&](auto& pool) { return !pool.is_started && pool.environment.name != name; });
    TRY(check_disks(now));
    return note_state(write, name, true);
  });
}

Result<> stop_environment(const Steps& steps, const std::string& name) {
  const site::ScratchEnvironment environment =
      TRY(pools_of(TRY(stock_for(steps)), name)).front().environment;
  TRY(write_as(steps.platform, steps.access,
               [&](const Write& write) { return note_state(write, name, false); }));
  if (environment.type != site::ScratchType::lustre || steps.platform.workshop() == nullptr ||
      needs_manager(TRY(stock_for(steps)), environment.servers.front())) {
    return {};
  }
  const auto stopped = have_done(steps, Task::stop, environment);
  if (stopped) return {};
  return fail(Fault::refused, "{} is stopped, but not its MGS: {}", name, stopped.error().message);
}

Result<> delete_environment(const Write& write, const std::string& name) {
  const Pools pools = TRY(pools_of(TRY(take_stock(write)), name));
  site::SiteFile file = TRY(stored_site(write));
  site::Scratch& settings = file.scratch.emplace(file.scratch.value_or(site::Scratch{}));
  for (const ScratchPool& pool : pools) {
    if (pool.is_started || !pool.disks({DiskState::held}).empty()) {
      return fail(Fault::conflict, "stop {} first, and let its jobs end", name);
    }
    if (settings.default_pool == pool.name) settings.default_pool.reset();
  }
  std::erase_if(settings.environments, [&](const auto& one) { return one.name == name; });
  TRY(change_site(write, {std::move(file)}));
  return {};
}

Result<> wipe_disk(const Steps& steps, const ScratchDisk& which) {
  const Disk wanted{which.server, which.path};
  for (const ScratchPool& pool : TRY(stock_for(steps)).pools) {
    for (const auto& [disk, state, holder] : pool.slots) {
      if (!disk.is(wanted)) continue;
      // So no job can come to have it meanwhile.
      if (state != DiskState::refused) {
        return fail(Fault::conflict, "{} is {}, and only a disk that was refused can be wiped",
                    disk.path, to_word(state));
      }
      const auto found = TRY(have_done(steps, Task::wipe, pool.environment, {disk}));
      return write_as(steps.platform, steps.access, [&](const Write& write) -> Result<> {
        TRY(note_disks(write, found));
        return audit(write, {.kind = "scratch_disk", .name = which.server + ":" + which.path});
      });
    }
  }
  return fail(Fault::not_found, "no disk group lists {} on {}", in_quotes(which.path),
              in_quotes(which.server));
}

}  // namespace tenure::platform
