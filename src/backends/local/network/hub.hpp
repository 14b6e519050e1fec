#pragma once

#include "backends/local/network/firewall.hpp"
#include "backends/local/system.hpp"

namespace tenure::backends::network {

// A network namespace with a link to each attempt's own, and the firewall between them. It belongs
// to a user namespace of its own, so it needs no privileges and changes nothing on the machine.
class Hub {
 public:
  // Moves this process, which must have one thread, into a new one. `data` is the data folder.
  static Result<Hub> enter(int data);

  // Makes a workload's network namespace, linked to this one.
  Result<Fd> make_network(WorkloadId workload, std::int64_t group);

  // Brings the firewall up to date with the passages and the machine's addresses.
  Result<> refresh();

  [[nodiscard]] int user_namespace() const { return *user_; }
  // Readable when the machine's addresses have changed.
  [[nodiscard]] int address_changes() const { return *changes_; }

 private:
  Result<> refresh(std::set<std::int64_t> groups);

  int data_ = -1;
  Fd changes_;  // made before the move, so it still sees the machine's network
  Fd user_;
  Fd network_;
  Firewall firewall_;
  int spare_table_ = 0;
  // A new link stays down for up to a second if both its ends have the same index.
  int next_index_ = 100;
};

// Where this backend looks for `ip`, `nft` and `pasta`.
inline constexpr const char* tool_path =
    "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

}  // namespace tenure::backends::network
