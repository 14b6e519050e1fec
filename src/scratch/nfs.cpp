#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "scratch/exports.hpp"
#include "scratch/file_system.hpp"
#include "scratch/mounts.hpp"
#include "scratch/parallel.hpp"
#include "scratch/zfs.hpp"

namespace tenure::scratch {
namespace {

struct Route {
  std::string prefsrc;
};
BOOST_DESCRIBE_STRUCT(Route, (), (prefsrc))

// The address that the server will see. A node has several, and its name may lead to another.
Result<std::string> address_towards(const Shell& shell, const std::string& client,
                                    const std::string& server) {
  const std::string found = TRY(shell.read(client, {"getent", "ahostsv4", server}));
  const std::string route =
      TRY(shell.read(client, {"ip", "-json", "route", "get", found.substr(0, found.find(' '))}));
  const auto routes = TRY(from_json_text<std::vector<Route>>(route, as_stored));
  std::string address = routes.empty() ? "" : routes.front().prefsrc;
  TRY(site::check_host(address));
  return address;
}

// One pool over all the disks, with one dataset.
class Nfs final : public FileSystem {
 public:
  Nfs(const Shell& shell, const Layout& layout)
      : shell_(shell),
        layout_(layout),
        server_(layout.disks.empty() ? "" : layout.disks.front().server),
        pool_{server_, layout.name},
        export_{layout.method.nfs_server.value_or(site::NfsServer::kernel), server_, layout.name,
                files_.folder, layout.export_id} {
    for (const Disk& disk : layout.disks) pool_.devices.push_back(disk.path);
  }

  Result<> create(const std::string& owner) override {
    TRY(pool_.create(shell_));
    TRY(shell_.run(server_, {"zfs", "create", "-o", "mountpoint=" + files_.folder, "-o",
                             "atime=off", dataset_}));
    TRY(shell_.run(server_, {"chmod", "700", files_.folder}));
    return shell_.run(server_, {"chown", owner, files_.folder});
  }

  Result<> serve(const std::vector<std::string>& clients) override {
    TRY(pool_.import(shell_));
    if (!TRY(files_.is_mounted(shell_))) TRY(shell_.run(server_, {"zfs", "mount", dataset_}));
    std::vector<std::string> addresses(clients.size());
    TRY(in_parallel(clients.size(), [&](std::size_t i) -> Result<> {
      if (is_server(clients[i])) return {};
      addresses[i] = TRY(address_towards(shell_, clients[i], layout_.method.address_of(server_)));
      return {};
    }));
    const std::set<std::string> distinct(addresses.begin(), addresses.end());
    addresses.assign(distinct.upper_bound(""), distinct.end());
    TRY(withdraw());
    return addresses.empty() ? Result<>{} : export_.add(shell_, addresses);
  }

  Result<> withdraw() override { return server_.empty() ? Result<>{} : export_.remove(shell_); }

  // NFS from a machine to itself is slower, and can deadlock when memory is short.
  [[nodiscard]] Words source_for(const std::string& client) const override {
    if (is_server(client)) return {"--bind", "-o", "nosuid,nodev", files_.folder};
    return {"-t", "nfs", "-o", mount_options_of(layout_),
            fmt::format("{}:{}", layout_.method.address_of(server_), files_.folder)};
  }

  Result<> dismantle() override {
    if (server_.empty()) return {};
    TRY(withdraw());
    TRY(files_.unmount(shell_, true));
    return pool_.destroy(shell_);
  }

  Result<> start() override {
    std::set<std::string> servers;
    for (const Disk& disk : layout_.disks) servers.insert(disk.server);
    for (const std::string& server : servers) {
      TRY(Zpool{server}.is_imported(shell_));
      // This machine may have no client but itself.
      if (!is_this_host(server)) TRY(Export{export_.by, server}.check_server(shell_));
    }
    return {};
  }

  Result<> stop() override { return {}; }

 private:
  [[nodiscard]] bool is_server(const std::string& client) const {
    return client == server_ || (is_this_host(client) && is_this_host(server_));
  }

  const Shell& shell_;
  const Layout& layout_;
  const std::string server_;  // empty if it has been taken out of the site
  const std::string dataset_ = layout_.name + "/files";
  const MountPoint files_{server_, fmt::format("{}/{}", server_folders, layout_.name)};
  Zpool pool_;
  const Export export_;
};

}  // namespace

std::unique_ptr<FileSystem> make_nfs(const Shell& shell, const Layout& layout) {
  return std::make_unique<Nfs>(shell, layout);
}

}  // namespace tenure::scratch
