#pragma once

// Environments, their servers, disk groups and disks, and the job that holds each.

#include "platform/scratch/stock.hpp"
#include "platform/scratch/view.hpp"

namespace tenure::platform {

struct TopologyDisk : ScratchDisk {
  DiskState state = DiskState::unchecked;
  std::optional<std::string> objection;
  std::optional<std::int64_t> holder;  // the id of a file system
};
BOOST_DESCRIBE_STRUCT(TopologyDisk, (ScratchDisk), (state, objection, holder))

struct TopologyGroup {
  std::string name;
  std::optional<Bytes> granularity;
  std::vector<TopologyDisk> disks;
};
BOOST_DESCRIBE_STRUCT(TopologyGroup, (), (name, granularity, disks))

struct ServerGroup {
  std::string name = "default";
  std::vector<std::string> servers;
};
BOOST_DESCRIBE_STRUCT(ServerGroup, (), (name, servers))

struct TopologyEnvironment {
  std::string name;
  site::ScratchType type = site::ScratchType::nfs;
  bool started = false;
  ServerGroup server_group;
  std::vector<TopologyGroup> disk_groups;
};
BOOST_DESCRIBE_STRUCT(TopologyEnvironment, (), (name, type, started, server_group, disk_groups))

struct Topology {
  bool enabled = false;  // the server was started with --scratch
  std::optional<std::string> default_pool;
  std::vector<TopologyEnvironment> environments;
  std::vector<ScratchSummary> holders;
};
BOOST_DESCRIBE_STRUCT(Topology, (), (enabled, default_pool, environments, holders))

Result<Topology> topology(const Transaction& transaction);

}  // namespace tenure::platform
