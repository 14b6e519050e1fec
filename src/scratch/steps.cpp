#include "scratch/steps.hpp"

#include <algorithm>
#include <mutex>

#include "base/contains.hpp"
#include "scratch/disks.hpp"
#include "scratch/file_system.hpp"
#include "scratch/mounts.hpp"
#include "scratch/parallel.hpp"
#include "site/checks.hpp"

namespace tenure::scratch {
namespace {

constexpr Duration usual_command_limit = std::chrono::minutes{2};

Result<> check_order(const Order& order) {
  const Layout& layout = order.layout;
  const SourceLines no_lines;
  TRY(site::check_method(layout.method, site::At(no_lines)));
  for (const Disk& disk : layout.disks) {
    if (!disk.server.empty()) TRY(site::check_host(disk.server));
    TRY(site::check_device(disk.path));
  }
  if (!layout.manager.empty()) TRY(site::check_host(layout.manager));
  if (order.task != Task::step) return {};
  for (const std::string& client : order.clients) TRY(site::check_host(client));
  TRY(site::check_host(order.job));
  // So that no order can name one of the site's own pools.
  if (is_scratch_name(layout.name)) return {};
  return fail(Fault::invalid, "no file system of Tenure's has that name");
}

class Steps {
 public:
  Steps(const Order& order, const backends::Host& host, int server, const Reporter& report)
      : order_(order), host_(host), server_(server), report_(report) {}

  Result<Findings> run() {
    switch (order_.task) {
      case Task::start:
        TRY(look());
        TRY(system_->start());
        break;
      case Task::stop: TRY(system_->stop()); break;
      case Task::wipe:
        for (const Disk& disk : layout_.disks) TRY(wipe_foreign(shell_, disk));
        TRY(look());
        break;
      case Task::step: TRY(take_step()); break;
    }
    return std::move(findings_);
  }

 private:
  Result<> take_step() {
    switch (order_.phase) {
      case Phase::checking: return look();
      case Phase::creating: return create();
      case Phase::staging_in:
      case Phase::staging_out: return transfer();
      case Phase::mounting: return mount();
      case Phase::unmounting: return unmount();
      case Phase::destroying: return dismantle();
      case Phase::erasing: findings_.disks = TRY(erase(shell_, layout_)); return {};
      default: return fail(Fault::invalid, "{} is no step", to_word(order_.phase));
    }
  }

  Result<> look() {
    findings_.disks = TRY(examine(shell_, layout_.disks));
    return {};
  }

  [[nodiscard]] Result<backends::Account> account() const {
    const Owner& owner = order_.owner;
    backends::Account found =
        TRY(backends::account_named({owner.account, owner.group_number}, host_.first_uid));
    if (owner.gid && contains(found.groups, static_cast<gid_t>(*owner.gid))) found.gid = *owner.gid;
    return found;
  }

  // What an earlier try has left holds nothing yet. A long time may have passed since the check.
  Result<> create() {
    const backends::Account owner = TRY(account());
    TRY(dismantle());
    for (const Disk& disk : TRY(examine(shell_, layout_.disks, layout_.name))) {
      if (!disk.objection) continue;
      return fail(Fault::conflict, "{} on {}: {}", disk.path, disk.server, *disk.objection);
    }
    return system_->create(fmt::format("{}:{}", owner.uid, owner.gid));
  }

  // A mount that a crash has left may be stale, so this begins and ends without one.
  Result<> transfer() {
    if (order_.transfers.empty()) return {};
    const Staging staging{order_, TRY(account()), host_, here_.folder, server_, report_};
    TRY(here_.unmount(shell_, true));
    TRY(system_->serve({this_host}));
    TRY(here_.mount(shell_, system_->source_for(this_host)));
    const Result<> staged = stage(staging);
    Result<> left = here_.unmount(shell_, true);
    if (left) left = system_->withdraw();
    return staged ? left : staged;
  }

  [[nodiscard]] MountPoint on_client(std::size_t index) const {
    return {order_.clients[index], client_folder(order_.job)};
  }

  // A node that was down when an earlier run of the job ended may still have that one's mount.
  Result<> mount() {
    TRY(system_->serve(order_.clients));
    return in_parallel(order_.clients.size(), [&](std::size_t i) -> Result<> {
      TRY(on_client(i).unmount(shell_, true));
      return on_client(i).mount(shell_, system_->source_for(order_.clients[i]));
    });
  }

  // A job often ends because a node has died, which must not keep its results from being saved.
  Result<> unmount() {
    std::mutex noting;
    TRY(in_parallel(order_.clients.size(), [&](std::size_t i) {
      if (const Result<> unmounted = on_client(i).unmount(shell_, true); !unmounted) {
        const std::scoped_lock lock(noting);
        findings_.notes.push_back(
            fmt::format("A node may still have it mounted: {}.", unmounted.error().message));
      }
      return Result<>{};
    }));
    return system_->withdraw();
  }

  Result<> dismantle() {
    TRY(here_.unmount(shell_, true));
    return system_->dismantle();
  }

  const Order& order_;
  const backends::Host& host_;
  const int server_;
  const Reporter& report_;
  const Layout& layout_ = order_.layout;
  const Shell shell_{server_, layout_.method.command_limit.value_or(usual_command_limit)};
  const MountPoint here_{this_host, client_folder(layout_.name)};
  const std::unique_ptr<FileSystem> system_ =
      (layout_.method.type == site::ScratchType::lustre ? make_lustre : make_nfs)(shell_, layout_);
  Findings findings_;
};

}  // namespace

Result<Findings> carry_out(const Order& order, const backends::Host& host, int server,
                           const Reporter& report) {
  TRY(check_order(order));
  return Steps(order, host, server, report).run();
}

}  // namespace tenure::scratch
