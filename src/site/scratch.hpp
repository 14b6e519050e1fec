#pragma once

// The site file's `scratch`; docs/scratch.md says what each key means.

#include <map>

#include "base/json.hpp"

namespace tenure::site {

class At;

enum class ScratchType : std::uint8_t { nfs, lustre };
BOOST_DESCRIBE_ENUM(ScratchType, nfs, lustre)

enum class NfsServer : std::uint8_t { kernel, ganesha };
BOOST_DESCRIBE_ENUM(NfsServer, kernel, ganesha)

enum class Erasure : std::uint8_t { zero, discard };
BOOST_DESCRIBE_ENUM(Erasure, zero, discard)

struct DiskGroup {
  std::string name;
  std::map<std::string, std::vector<std::string>> disks;  // by server
};
BOOST_DESCRIBE_STRUCT(DiskGroup, (), (name, disks))

// How an environment's file systems are built.
struct ScratchMethod {
  std::optional<ScratchType> type;
  std::map<std::string, std::string> addresses;  // at which clients reach servers; else their names
  std::optional<NfsServer> nfs_server;
  std::optional<std::string> network;  // LNet's
  std::vector<std::string> mount_options;
  std::optional<Erasure> erase;
  std::optional<Duration> command_limit;

  [[nodiscard]] std::string address_of(const std::string& server) const {
    return addresses.contains(server) ? addresses.at(server) : server;
  }
};
BOOST_DESCRIBE_STRUCT(ScratchMethod, (),
                      (type, addresses, nfs_server, network, mount_options, erase, command_limit))

struct ScratchEnvironment : ScratchMethod {
  std::string name;
  std::vector<std::string> servers;
  std::vector<DiskGroup> disk_groups;
};
BOOST_DESCRIBE_STRUCT(ScratchEnvironment, (ScratchMethod), (name, servers, disk_groups))

struct Scratch {
  std::optional<std::string> default_pool;
  std::vector<ScratchEnvironment> environments;
};
BOOST_DESCRIBE_STRUCT(Scratch, (), (default_pool, environments))

// A disk group that has been left with no disks is gone.
void drop_empty_groups(Scratch& scratch);

Result<> check_scratch(const Scratch& scratch, const At& at);

// What passes these can be given to a command that root runs.
Result<> check_host(std::string_view name);
Result<> check_device(std::string_view path);
Result<> check_method(const ScratchMethod& method, const At& at);

}  // namespace tenure::site
