#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "backends/kubernetes/kubernetes.hpp"
#include "backends/local/local.hpp"
#include "backends/local/system.hpp"
#include "cli/squeue.hpp"
#include "cli/storage.hpp"
#include "cli/subjects.hpp"
#include "store/migrations.hpp"

namespace tenure::cli {
namespace {

namespace fs = std::filesystem;

// Gives whether all is well.
bool report(std::string_view part, const Result<std::string>& found) {
  fmt::print("{:5} {:11} {}\n", found ? "ok" : "MEND", part,
             found ? *found : found.error().message);
  return found.has_value();
}

// By starting a backend, so that it finds just what a server would.
bool try_machine(const fs::path& folder) {
  const Result<backends::LocalHost> host = backends::start_local({.data = folder / "data"});
  if (!host) return report("machine", std::unexpected(host.error()));
  const auto inventory = host->backend->inventory();
  const std::size_t cards = inventory->machines.front().cards.size();
  std::map<std::string, std::string> sound{
      {"gpus", cards == 0 ? "None were found. To try Tenure without, use --simulated-gpus."
                          : fmt::format("NVIDIA's driver shows {}.", cards)},
      {"sandbox", "bubblewrap starts."},
      {"network", "Each attempt gets its own."},
      {"cpu", "A cgroup limits it."},
      {"memory", "A cgroup limits it."}};
  for (const auto& [limit, reason] : inventory->unenforced) sound.erase(limit);
  for (const auto& [part, text] : sound) report(part, text);
  for (const auto& [limit, reason] : inventory->unenforced)
    report(limit, fail(Fault::refused, "{}", reason));
  return inventory->unenforced.empty();
}

// In a child, since a backend gives up root.
Result<bool> examine_machine() {
  std::string folder = fs::temp_directory_path() / "tenure-doctor-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return fail(Fault::unavailable, "cannot make {}", folder);
  const pid_t child = fork();
  TRY(backends::check(child, "start a process"));
  if (child == 0) {
    const bool is_well = try_machine(folder);
    std::fflush(stdout);
    _exit(is_well ? 0 : 1);
  }
  int status = 0;
  waitpid(child, &status, 0);
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  return status == 0;
}

Result<std::string> examine_cluster(const std::string& settings) {
  const Result<std::string> version = backends::probe_kubernetes(settings);
  if (version) return fmt::format("{} answers, and shows its nodes and pods.", *version);
  return fail(
      Fault::refused,
      "{}. Check the kubeconfig, and that it has the rights of the chart's service account.",
      version.error().message);
}

Result<std::string> examine_database(const Arguments& arguments) {
  std::error_code unknown;
  const fs::path data = data_path(arguments);
  if (!arguments.has("--database") && !fs::exists(sqlite_file(data), unknown) && !unknown) {
    return fmt::format("There is none in {}; the first start makes it.", data.native());
  }
  const auto db = TRY(open_existing(arguments));
  const std::vector<std::string> applied = TRY(store::applied_migrations(*db));
  const bool is_current = TRY(store::migrations_named(applied, store::migrations())).size() ==
                          store::migrations().size();
  return is_current ? "It opens. `tenure check` reads all of it."
                    : "It opens, and the next start brings it up to date.";
}

Result<std::string> examine_slurm() {
  const std::string config = TRY(ask_slurm({"scontrol", "show", "config"}));
  for (const auto& [key, value] :
       {std::pair("BurstBufferType", "burst_buffer/lua"), {"JobSubmitPlugins", "lua"}}) {
    const std::string_view rest =
        std::string_view(config).substr(std::min(config.find(key), config.size()));
    if (rest.substr(0, rest.find('\n')).contains(value)) continue;
    return fail(Fault::refused,
                "Its {} lacks {}. Add what `tenure slurm config` prints, and restart slurmctld.",
                key, value);
  }
  const std::string status = TRY(ask_slurm({"scontrol", "show", "bbstat", "disks"}));
  if (TRY(ask_slurm({"scontrol", "show", "burst"})).contains("PoolName") &&
      status.contains("disk group"))
    return "Its hooks reach Tenure, and it has pools.";
  return fail(Fault::refused,
              "It has no pools, or its hooks do not reach Tenure. Check /etc/slurm/tenure.token "
              "and `tenure scratch topology`. They say: {}",
              status.substr(0, status.find('\n')));
}

Result<int> doctor(const Arguments& arguments) {
  const std::optional<std::string> cluster = arguments.find("--kubernetes");
  bool is_well = true;
  if (cluster) is_well = report("kubernetes", examine_cluster(*cluster));
  if (arguments.has("--slurm")) is_well &= report("slurm", examine_slurm());
  if (!cluster && !arguments.has("--slurm")) is_well = TRY(examine_machine());
  is_well &= report("database", examine_database(arguments));
  return is_well ? 0 : 1;
}

}  // namespace

Command doctor_command() {
  return {"doctor",
          "Check what a server needs, and say how to mend what is missing",
          {data_option,
           database_option,
           {"--kubernetes FILE", "Check this cluster, in place of this machine"},
           {"--slurm", "Check Slurm's hooks, in place of this machine"}},
          {"sudo tenure doctor --data /var/lib/tenure", "tenure doctor --slurm"},
          doctor};
}

}  // namespace tenure::cli
