#include "backends/local/local.hpp"

#include <sched.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "backends/kubernetes/pod/places.hpp"
#include "backends/local/accounts.hpp"
#include "backends/local/init.hpp"
#include "backends/local/inside/srun.hpp"
#include "backends/local/local_backend.hpp"
#include "backends/local/local_reach.hpp"
#include "backends/local/network/router.hpp"
#include "backends/local/sandbox.hpp"
#include "backends/local/supervisor.hpp"
#include "base/json.hpp"

namespace tenure::backends {
namespace {

constexpr int most_simulated_gpus = 1024;

Machine this_machine(std::vector<Card> cards, bool simulated) {
  utsname names{};
  uname(&names);
  cpu_set_t allowed;
  const long cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : sysconf(_SC_NPROCESSORS_ONLN);
  return {.name = names.nodename,
          .cpus = one_cpu * cpus,
          .memory = Bytes{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE),
          .cards = std::move(cards),
          .simulated = simulated};
}

std::vector<Unenforced> limits_of(const Host& host, const FoundCards& found) {
  std::vector<Unenforced> limits = found.problems;
  const bool has_real_cards =
      std::ranges::any_of(found.devices, [](const Device& one) { return !one.files.empty(); });
  if (has_real_cards && !fs::exists(host.device_folder / "nvidia-uvm")) {
    limits.push_back({"gpus",
                      "CUDA needs /dev/nvidia-uvm, which is missing and which work cannot make "
                      "from its sandbox. Run `nvidia-modprobe -u -c 0` at each boot."});
  }
  if (host.mps_program.empty() && std::ranges::any_of(found.devices, &Device::has_mps_limits)) {
    limits.push_back({"shares",
                      "Nothing holds work to its share of a card without MPS, which is turned off "
                      "or not installed (nvidia-cuda-mps-control)."});
  }
  if (geteuid() != 0) {
    limits.push_back({"identity",
                      "All work runs as the user who started the server, so only the sandbox keeps "
                      "groups apart. Start the server as root to give each its own user id."});
  }
  for (auto& limit : unenforced_by(host.hierarchies)) limits.push_back(std::move(limit));
  return limits;
}

// Gives a closed descriptor, and says why, if work must share the machine's network.
Fd find_networks(const LocalOptions& options, const Host& host, int work, Inventory& inventory) {
  std::string cause = "The server was started with --host-network.";
  if (!options.host_network) {
    Result<Fd> router = network::hold_router(host, work);
    if (router) return *std::move(router);
    cause = "Keeping it apart takes passt, nftables, iproute2 and /dev/net/tun. A trial said: " +
            router.error().message;
  }
  inventory.unenforced.push_back(
      {"network", "Work shares this machine's network, and can reach any open port. " + cause});
  return {};
}

Result<Host> describe_host(const LocalOptions& options, const DataFolder& data,
                           const FoundCards& found) {
  struct stat work{};
  TRY(check(fstat(*data.work, &work), "examine", data.path.native()));
  return Host{.data = data.path,
              .first_uid = options.first_uid,
              .log_limit = options.log_limit,
              .device_folder = options.device_folder,
              .devices = found.devices,
              .mps_program = fs::exists(options.mps_program) ? options.mps_program : "",
              .hierarchies = TRY(claim_own_hierarchies()),
              .cgroup_prefix = fmt::format("tenure-{:x}.{:x}", work.st_dev, work.st_ino)};
}

}  // namespace

Result<LocalHost> start_local(const LocalOptions& options) {
  if (options.simulated_gpus < 0 || options.simulated_gpus > most_simulated_gpus) {
    return fail(Fault::invalid, "--simulated-gpus is {}, and must be from 0 to {}.",
                options.simulated_gpus, most_simulated_gpus);
  }
  const bool simulated = options.simulated_gpus > 0;
  const std::string starter = starting_account();
  DataFolder data = TRY(claim_data_folder(options.data, options.first_uid, options.may_stand_by));
  const FoundCards found = simulated ? simulate_cards(options.simulated_gpus)
                                     : find_cards(options.nvml_library, options.driver_folder);
  Host host = TRY(describe_host(options, data, found));
  Inventory inventory{{this_machine(found.cards, simulated)}, limits_of(host, found)};
  Fd router = find_networks(options, host, *data.work, inventory);
  host.own_networks = static_cast<bool>(router);

  std::unique_ptr<Errands> errands = TRY(Errands::start(host, *data.work, options.other_errand));
  LauncherProcess launcher = TRY(start_launcher(host, *data.work));
  TRY(become({.uid = options.first_uid, .gid = options.first_uid}));

  if (const auto works = probe_sandbox(); !works) {
    inventory.unenforced.push_back(
        {"sandbox",
         "No work can start until bubblewrap is installed and ordinary users may make "
         "user namespaces. A trial said: " +
             works.error().message});
  }
  LocalHost local{.data = way_into(data), .starter = starter, .known_as = data.path};
  local.errands = errands.get();
  local.try_to_lock = [work = *data.work] { return try_to_lock(work); };
  auto reach = make_local_reach(data, std::move(router));
  auto watch = std::make_unique<CardWatch>(options.nvml_library, inventory.machines.front().name,
                                           simulated ? std::vector<Device>() : found.devices);
  local.backend = make_local_backend(std::move(inventory), std::move(watch), std::move(data),
                                     std::move(launcher), std::move(errands), std::move(reach));
  return local;
}

Result<HeldFolder> hold_data_folder(const LocalOptions& options) {
  const auto data =
      std::make_shared<DataFolder>(TRY(claim_data_folder(options.data, options.first_uid, false)));
  TRY(become({.uid = options.first_uid, .gid = options.first_uid}));
  return HeldFolder{way_into(*data), data->path, data};
}

WorkloadId last_workload_in(const fs::path& data) {
  WorkloadId last{0};
  std::error_code ignored;
  for (const char* folder : {"work/workloads", "work/cluster/workloads"}) {
    for (const auto& entry : fs::directory_iterator(data / folder, ignored)) {
      last =
          std::max(last, WorkloadId{parse_integer(entry.path().filename().native()).value_or(0)});
    }
  }
  return last;
}

std::optional<int> run_helper(int argc, char** argv) {
  const std::string_view flag = argc > 1 ? argv[1] : "";
  if (flag == init_flag) run_init();
  if (flag == supervisor_flag) return run_supervisor();
  if (flag == network::router_flag && argc > 2) return network::run_router(argv[2]);
  if (flag == srun_flag && argc > 2) return run_srun({argv + 2, argv + argc});
  return kubernetes::run_in_pod(std::vector<std::string>(argv + 1, argv + argc));
}

}  // namespace tenure::backends
