#include "backends/local/network/hub.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/rtnetlink.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>

#include "backends/local/network/addresses.hpp"

namespace tenure::backends::network {
namespace {

constexpr int largest_packet = 65'520;  // pasta's

// Runs a program on `input`, inside the network namespace `within`, with `extra` as descriptor 3.
Result<> run_tool(const std::vector<std::string>& words, std::string_view input, int within,
                  int extra) {
  const Fd script = TRY(make_memory_file(input));
  Ends output = TRY(make_pipe());
  const pid_t pid = fork();
  TRY(check(pid, "start", words.front()));
  if (pid == 0) {
    if (setns(within, CLONE_NEWNET) == 0 &&
        start_afresh({*script, *output.theirs, *output.theirs, extra})) {
      execvp(words.front().c_str(), c_strings(words).data());
    }
    fmt::print(stderr, "{}", cannot("run it").error().message);
    _exit(1);
  }
  output.theirs = Fd();
  const std::string said = read_all(*output.ours).value_or("");
  int status = 0;
  waitpid(pid, &status, 0);
  if (status == 0) return {};
  return fail(Fault::unavailable, "{}: {}", words.front(), said.substr(0, said.find('\n')));
}

Result<Fd> watch_addresses() {
  Fd changes(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE));
  const sockaddr_nl topics{.nl_family = AF_NETLINK, .nl_groups = RTMGRP_IPV4_IFADDR};
  TRY(check(bind(*changes, reinterpret_cast<const sockaddr*>(&topics), sizeof topics),
            "watch the machine's addresses"));
  return changes;
}

// The user keeps its id there, because an ordinary user's sandboxes are made beneath it.
Result<> enter_namespaces() {
  const uid_t uid = geteuid();
  const gid_t gid = getegid();
  TRY(check(unshare(CLONE_NEWUSER | CLONE_NEWNET), "make a network namespace"));
  TRY(write_setting("/proc/self/setgroups", "deny"));
  TRY(write_setting("/proc/self/uid_map", fmt::format("{0} {0} 1", uid)));
  TRY(write_setting("/proc/self/gid_map", fmt::format("{0} {0} 1", gid)));

  // So `ip` and `nft` are not root, and must be handed the right to change the network.
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, 2> rights{};
  syscall(SYS_capget, &header, rights.data());
  rights[0].inheritable = CAP_TO_MASK(CAP_NET_ADMIN);
  syscall(SYS_capset, &header, rights.data());
  return check(prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_NET_ADMIN, 0, 0),
               "pass on the right to change a network");
}

}  // namespace

Result<Hub> Hub::enter(int data) {
  Hub hub;
  hub.data_ = data;
  hub.changes_ = TRY(watch_addresses());
  TRY(enter_namespaces());
  hub.user_ = TRY(open_file("/proc/self/ns/user", O_RDONLY));
  hub.network_ = TRY(open_file("/proc/self/ns/net", O_RDONLY));
  TRY(hub.refresh({0}));
  TRY(write_setting("/proc/sys/net/ipv4/ip_forward", "1"));
  // A trial, so that a machine that cannot make links says so before any work fails.
  TRY(hub.make_network(WorkloadId{0}, 0));
  return hub;
}

Result<Fd> Hub::make_network(WorkloadId workload, std::int64_t group) {
  if (std::set groups = firewall_.groups; groups.insert(group).second) TRY(refresh(groups));

  TRY(check(unshare(CLONE_NEWNET), "make a network namespace"));
  Result<Fd> made = open_file("/proc/self/ns/net", O_RDONLY);
  std::ignore = write_setting("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0");
  // Going on in the wrong namespace would put the next link in another group's network.
  if (setns(*network_, CLONE_NEWNET) < 0) _exit(1);
  Fd inner = TRY(std::move(made));

  // The link goes when the namespace does, which may be after the workload's next attempt starts.
  const std::string address = address_of(workload);
  const std::string near_end = fmt::format(
      "link add w{0} index {0} group {1} mtu {2} up type veth peer name eth0 mtu {2} netns "
      "/proc/self/fd/3\n"
      "address add {3}/32 dev w{0}\n"
      "route replace {4}/32 dev w{0}\n",
      next_index_++, group, largest_packet, router_address, address);
  const std::string far_end = fmt::format(
      "link set lo up\n"
      "address add {0}/32 dev eth0\n"
      "link set eth0 up\n"
      "route add default via {1} dev eth0 onlink\n",
      address, router_address);
  TRY(run_tool({"ip", "-batch", "-"}, near_end, *network_, *inner));
  TRY(run_tool({"ip", "-batch", "-"}, far_end, *inner, *inner));
  return inner;
}

Result<> Hub::refresh() { return refresh(firewall_.groups); }

Result<> Hub::refresh(std::set<std::int64_t> groups) {
  while (recv(*changes_, nullptr, 0, MSG_TRUNC) > 0 || errno == ENOBUFS) errno = 0;
  const std::string passages =
      read_file(fmt::format("/proc/self/fd/{}/{}", data_, passages_file)).value_or("[]");
  Firewall wanted{.groups = std::move(groups),
                  .passages = decode_passages(passages).value_or(std::vector<Passage>{}),
                  .machine = addresses_around(*changes_),
                  .resolvers = resolvers_in(read_file("/etc/resolv.conf").value_or(""))};
  if (wanted == firewall_) return {};
  for (const std::string& script : scripts_for(wanted, spare_table_)) {
    TRY(run_tool({"nft", "-f", "-"}, script, *network_, *network_));
  }
  spare_table_ = 1 - spare_table_;
  firewall_ = std::move(wanted);
  return {};
}

}  // namespace tenure::backends::network
