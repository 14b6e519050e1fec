#include "site/scratch.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "site/checks.hpp"

namespace tenure::site {
namespace {

constexpr std::size_t longest_word = 253;
constexpr std::size_t most_disks = 4096;
constexpr Duration longest_command = std::chrono::hours{24};

// Letters and digits of ASCII, and after the first of them also `marks`.
bool is_plain(std::string_view word, std::string_view marks) {
  const auto is_alphanumeric = [](unsigned char byte) {
    return byte < 0x80 && std::isalnum(byte) != 0;
  };
  return !word.empty() && word.size() <= longest_word && is_alphanumeric(word.front()) &&
         std::ranges::all_of(
             word, [&](char byte) { return is_alphanumeric(byte) || marks.contains(byte); });
}

Result<> check_servers(const ScratchEnvironment& environment, const At& at) {
  if (environment.servers.empty()) return at.fail("name at least one server");
  TRY(at.at_most(environment.servers.size(), most_listed));
  for (std::size_t i = 0; const std::string& server : environment.servers) {
    TRY(at[i].locate(check_host(server)));
    if (std::ranges::count(environment.servers, server) > 1) {
      return at[i].fail("{} is listed twice", in_quotes(server));
    }
    ++i;
  }
  return {};
}

// Each disk group and each disk may be named once in the whole site.
class Groups {
 public:
  Result<> add(const DiskGroup& group, const Names& servers, const At& at) {
    // Slurm takes the name from a script as it stands, and keeps it in a list with commas.
    if (!is_plain(group.name, "-_.") || group.name.size() > longest_name) {
      return at.fail("a disk group's name has up to {} of a-z, A-Z, 0-9, '.', '_' and '-'",
                     longest_name);
    }
    if (!names.insert(group.name).second) {
      return at.fail("another environment has a disk group of this name");
    }
    for (const auto& [server, paths] : group.disks) {
      const At here = at / "disks" / server;
      TRY(here.known("server", server, servers));
      for (std::size_t i = 0; i < paths.size(); ++i) {
        TRY(here[i].locate(check_device(paths[i])));
        const auto [first, is_new] = homes_.try_emplace({server, paths[i]}, group.name);
        if (!is_new) return here[i].fail("{} is already in {}", paths[i], first->second);
        TRY(here.at_most(homes_.size(), most_disks));
      }
    }
    return {};
  }

  Names names;

 private:
  std::map<std::pair<std::string, std::string>, std::string> homes_;
};

}  // namespace

Result<> check_host(std::string_view name) {
  if (is_plain(name, "-_.")) return {};
  return fail(Fault::invalid, "{} is neither a host's name nor an IPv4 address", in_quotes(name));
}

Result<> check_device(std::string_view path) {
  if (path.starts_with("/dev/") && is_plain(path.substr(1), "-_.:/+=@#") && !path.contains("..")) {
    return {};
  }
  return fail(Fault::invalid, "{} does not name a disk, as /dev/disk/by-id/nvme-eui.0025 does",
              in_quotes(path));
}

Result<> check_method(const ScratchMethod& method, const At& at) {
  if (!method.type) return at.fail("give its type: nfs or lustre");
  for (const auto& [server, address] : method.addresses) {
    TRY((at / "addresses" / server).locate(check_host(address)));
  }
  if (method.nfs_server && method.type != ScratchType::nfs) {
    return (at / "nfs_server").fail("this is only for the type nfs");
  }
  if (method.network && (method.type != ScratchType::lustre || !is_plain(*method.network, ""))) {
    return (at / "network").fail("this names a network of Lustre's, such as tcp or o2ib");
  }
  const At options = at / "mount_options";
  TRY(options.at_most(method.mount_options.size(), most_listed));
  for (std::size_t i = 0; const std::string& option : method.mount_options) {
    if (is_plain(option, "-_.:=,") && !lower_case(option).contains("x-mount")) {
      ++i;
      continue;
    }
    return options[i].fail("{} is not an option such as vers=4.2", in_quotes(option));
  }
  if (!method.command_limit) return {};
  return (at / "command_limit").within(method.command_limit->count(), 1, longest_command.count());
}

void drop_empty_groups(Scratch& scratch) {
  for (ScratchEnvironment& environment : scratch.environments) {
    for (DiskGroup& group : environment.disk_groups) {
      std::erase_if(group.disks, [](const auto& entry) { return entry.second.empty(); });
    }
    std::erase_if(environment.disk_groups, [](const DiskGroup& one) { return one.disks.empty(); });
  }
}

Result<> check_scratch(const Scratch& scratch, const At& at) {
  Groups groups;
  TRY((at / "environments").at_most(scratch.environments.size(), most_listed));
  for (const ScratchEnvironment& environment : scratch.environments) {
    const At here = (at / "environments")[environment.name];
    TRY(here.locate(check_name(environment.name)));
    TRY(check_method(environment, here));
    TRY(check_servers(environment, here / "servers"));
    if (environment.disk_groups.empty()) return here.fail("give it a disk group with disks");
    const Names servers(environment.servers.begin(), environment.servers.end());
    for (const DiskGroup& group : environment.disk_groups) {
      TRY(groups.add(group, servers, (here / "disk_groups")[group.name]));
    }
  }
  if (!scratch.default_pool) return {};
  return (at / "default_pool").known("disk group", *scratch.default_pool, groups.names);
}

}  // namespace tenure::site
