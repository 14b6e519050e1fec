#pragma once

// What the server asks of the process that keeps root for scratch, and what it hears back.

#include "backends/files.hpp"
#include "backends/launch.hpp"
#include "scratch/layout.hpp"
#include "scratch/life.hpp"
#include "scratch/progress.hpp"
#include "scratch/wish.hpp"

namespace tenure::scratch {

// Whose files they are.
struct Owner {
  std::string account;              // a Unix account; empty for work that runs as its group
  std::int64_t group_number = 1;    // for that
  std::optional<std::int64_t> gid;  // one of the account's, in place of its first
};
BOOST_DESCRIBE_STRUCT(Owner, (), (account, group_number, gid))

// One of Tenure's volumes, which a transfer names by its path.
struct Volume {
  backends::Disk disk;
  std::string path;
};
BOOST_DESCRIBE_STRUCT(Volume, (), (disk, path))

enum class Task : std::uint8_t { start, stop, wipe, step };
BOOST_DESCRIBE_ENUM(Task, start, stop, wipe, step)

struct Order {
  Task task = Task::step;
  Layout layout;  // of an environment or a single disk, unless it is for a step
  Phase phase = Phase::waiting;
  Owner owner;
  std::vector<std::string> clients;
  std::string job;  // names the folder on which they mount it
  std::vector<Transfer> transfers;
  std::vector<Volume> volumes;
};
BOOST_DESCRIBE_STRUCT(Order, (), (task, layout, phase, owner, clients, job, transfers, volumes))

struct Findings {
  std::vector<Disk> disks;  // those that were examined
  std::vector<std::string> notes;
};
BOOST_DESCRIBE_STRUCT(Findings, (), (disks, notes))

}  // namespace tenure::scratch
