#include <set>

#include "scratch/file_system.hpp"
#include "scratch/mounts.hpp"
#include "scratch/parallel.hpp"
#include "scratch/zfs.hpp"

namespace tenure::scratch {
namespace {

struct Kind {
  std::string_view name;
  int percent;  // of the disk; ZFS keeps the rest for itself
};
constexpr Kind mdt{"mdt", 5};
constexpr Kind ost{"ost", 90};

// A node can run only one MGS, so all file systems share that of their first server. It keeps
// nothing but their configurations, for which a file will do.
constexpr const char* mgs_file = "/var/lib/tenure-mgs/pool";
constexpr const char* mgs_size = "1G";
constexpr const char* mgs_dataset = "tenure-mgs/mgt";

// A pool on each disk, with an MDT and an OST.
class Lustre final : public FileSystem {
 public:
  Lustre(const Shell& shell, const Layout& layout) : shell_(shell), layout_(layout) {}

  Result<> create(const std::string& owner) override {
    TRY(for_each_disk([&](std::size_t index) -> Result<> {
      TRY(pool(index).create(shell_));
      TRY(format(mdt, index));
      return format(ost, index);
    }));
    TRY(serve({}));
    // Only a client can reach its top folder.
    const MountPoint top{this_host, client_folder(layout_.name)};
    TRY(top.mount(shell_, source_for(this_host)));
    TRY(shell_.run(this_host, {"lfs", "setstripe", "--stripe-count", "-1", top.folder}));
    TRY(shell_.run(this_host, {"chmod", "700", top.folder}));
    TRY(shell_.run(this_host, {"chown", owner, top.folder}));
    return top.unmount(shell_);
  }

  // Lustre has no list of clients for one file system. The order is that of its manual.
  Result<> serve(const std::vector<std::string>& /*clients*/) override {
    TRY(raise_mgs());
    TRY(for_each_disk([&](std::size_t index) { return pool(index).import(shell_); }));
    TRY(raise(mdt, 0));
    TRY(for_each_disk([&](std::size_t index) { return raise(mdt, index); }));
    return for_each_disk([&](std::size_t index) { return raise(ost, index); });
  }

  Result<> withdraw() override { return {}; }

  [[nodiscard]] Words source_for(const std::string& /*client*/) const override {
    return {"-t", "lustre", "-o", mount_options_of(layout_),
            fmt::format("{}:/{}", mgs_nid(), layout_.name)};
  }

  Result<> dismantle() override {
    for (const Kind kind : {mdt, ost}) {
      TRY(for_each_disk([&](std::size_t index) { return target(kind, index).unmount(shell_); }));
    }
    TRY(forget_configuration());
    return for_each_disk([&](std::size_t index) { return pool(index).destroy(shell_); });
  }

  Result<> start() override {
    std::set<std::string> servers;
    for (const Disk& disk : layout_.disks) servers.insert(disk.server);
    for (const std::string& server : servers) {
      TRY(Zpool{server}.is_imported(shell_));
      TRY(shell_.run(server, {"mkfs.lustre", "--version"}));
    }
    TRY(shell_.run(this_host, {"lfs", "--version"}));
    if (!TRY(shell_.ask(layout_.manager, {"test", "-e", fmt::format("{}.made", mgs_file)}))
             .succeeded) {
      TRY(create_mgs());
    }
    return raise_mgs();
  }

  Result<> stop() override { return mgt_.unmount(shell_); }

 private:
  Result<> for_each_disk(const std::function<Result<>(std::size_t)>& work) const {
    return in_parallel(layout_.disks.size(), [&](std::size_t index) {
      return layout_.disks[index].server.empty() ? Result<>{} : work(index);
    });
  }

  [[nodiscard]] std::string mgs_nid() const {
    return fmt::format("{}@{}", layout_.method.address_of(layout_.manager),
                       layout_.method.network.value_or("tcp"));
  }

  [[nodiscard]] Zpool pool(std::size_t index) const {
    const Disk& disk = layout_.disks[index];
    return {disk.server, fmt::format("{}-{}", layout_.name, index), {disk.path}};
  }

  [[nodiscard]] std::string dataset(Kind kind, std::size_t index) const {
    return fmt::format("{}/{}", pool(index).name, kind.name);
  }

  [[nodiscard]] MountPoint target(Kind kind, std::size_t index) const {
    return {layout_.disks[index].server,
            fmt::format("{}/{}-{}{}", server_folders, layout_.name, kind.name, index)};
  }

  [[nodiscard]] Result<> format(Kind kind, std::size_t index) const {
    const Disk& disk = layout_.disks[index];
    Words words{"mkfs.lustre",
                fmt::format("--{}", kind.name),
                "--backfstype=zfs",
                "--fsname=" + layout_.name,
                fmt::format("--index={}", index),
                "--mgsnode=" + mgs_nid(),
                fmt::format("--mkfsoptions=quota={}", disk.size.value / 100 * kind.percent),
                dataset(kind, index)};
    // Or it would turn away those whose accounts its server lacks.
    if (kind.name == mdt.name) words.insert(words.end() - 1, "--param=mdt.identity_upcall=NONE");
    return shell_.run(disk.server, words);
  }

  [[nodiscard]] Result<> raise(Kind kind, std::size_t index) const {
    return target(kind, index).mount(shell_, {"-t", "lustre", dataset(kind, index)});
  }

  // Until the mark is there, what an earlier try has left holds nothing.
  [[nodiscard]] Result<> create_mgs() const {
    const std::string& server = layout_.manager;
    TRY(mgs_pool_.destroy(shell_));
    TRY(shell_.write(server, mgs_file, ""));
    TRY(shell_.run(server, {"chmod", "600", mgs_file}));
    TRY(shell_.run(server, {"truncate", "--size", mgs_size, mgs_file}));
    TRY(mgs_pool_.create(shell_));
    TRY(shell_.run(server, {"mkfs.lustre", "--mgs", "--backfstype=zfs", mgs_dataset}));
    return shell_.write(server, fmt::format("{}.made", mgs_file), "");
  }

  [[nodiscard]] Result<> raise_mgs() const {
    TRY(mgs_pool_.import(shell_));
    return mgt_.mount(shell_, {"-t", "lustre", mgs_dataset});
  }

  // Or the MGS would refuse the same indexes to a second try at building it.
  [[nodiscard]] Result<> forget_configuration() const {
    if (layout_.manager.empty()) return {};
    TRY(raise_mgs());
    const Shell::Ran erased =
        TRY(shell_.ask(layout_.manager, {"lctl", "erase_lcfg", layout_.name}));
    if (erased.succeeded || erased.complaint.contains("No such file")) return {};
    return fail(Fault::unavailable, "{}", erased.complaint);
  }

  const Shell& shell_;
  const Layout& layout_;
  const Zpool mgs_pool_{layout_.manager, "tenure-mgs", {mgs_file}};
  const MountPoint mgt_{layout_.manager, fmt::format("{}/mgt", server_folders)};
};

}  // namespace

std::unique_ptr<FileSystem> make_lustre(const Shell& shell, const Layout& layout) {
  return std::make_unique<Lustre>(shell, layout);
}

}  // namespace tenure::scratch
