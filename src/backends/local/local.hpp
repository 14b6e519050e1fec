#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "backends/backend.hpp"

namespace tenure::backends {

// Started as root, the server becomes this user id, and group number n works as this plus n.
inline constexpr std::uint32_t first_work_uid = 2'100'000'000;
inline constexpr Bytes usual_log_limit{std::int64_t{256} << 20};  // for each attempt

class Errands;
struct Host;

// Takes a request and the socket that it came on, as root, and gives the answer. See errands.hpp.
using OtherErrand = std::function<Result<std::string>(const std::string&, const Host&, int server)>;

struct LocalOptions {
  std::filesystem::path data;  // the server's data folder; made if missing
  int simulated_gpus = 0;      // up to 1,024; if not zero, real cards are left alone
  std::uint32_t first_uid = first_work_uid;
  Bytes log_limit = usual_log_limit;
  std::string nvml_library = "libnvidia-ml.so.1";
  std::filesystem::path device_folder = "/dev";
  std::filesystem::path driver_folder = "/proc/driver";
  std::filesystem::path mps_program = "/usr/bin/nvidia-cuda-mps-control";  // empty to do without
  bool host_network = false;  // work shares the machine's network, and has none of its own
  // Start even if another server has the data folder. `LocalHost::try_to_lock` must then succeed
  // before the backend's first `reconcile`.
  bool may_stand_by = false;
  OtherErrand other_errand;  // what else the server may have done with root
};

struct LocalHost {
  std::unique_ptr<Backend> backend;
  // How to reach the data folder from now on, while `backend` lives. If a folder above it is closed
  // to the server's new user, this is `/proc/self/fd/N`, which must be used without resolving it.
  std::filesystem::path data;
  // The account that started the server, or that ran `sudo`. Empty for root.
  std::string starter;
  std::filesystem::path known_as;             // the data folder's own path, without links
  std::function<Result<bool>()> try_to_lock;  // false while another server has the folder
  const Errands* errands = nullptr;           // while `backend` lives
};

// Makes the backend that runs work on this machine. It takes the data folder for this server alone
// (mode 0700), forks the launcher and, if the process is root, gives up root for good. So call it
// before starting a thread, listening or opening the store, and after reading root's files.
//
// The backend keeps `work/` in the data folder. Files there named `tenure.*` or `admin.token` are
// handed to the server's user, so that a copy restored by root opens.
Result<LocalHost> start_local(const LocalOptions& options);

struct HeldFolder {
  std::filesystem::path data;  // as in `LocalHost`
  std::filesystem::path known_as;
  std::shared_ptr<void> hold;
};

// Takes the data folder and gives up root as `start_local` does, but makes no backend.
Result<HeldFolder> hold_data_folder(const LocalOptions& options);

// The highest id that has files in the data folder, or 0. Its records would be taken for those of a
// new workload with that id, so a database that is older than the folder must pass over it.
WorkloadId last_workload_in(const std::filesystem::path& data);

// The program runs itself again to supervise each attempt. `main` must begin with:
//   if (const auto code = backends::run_helper(argc, argv)) return *code;
std::optional<int> run_helper(int argc, char** argv);

}  // namespace tenure::backends
