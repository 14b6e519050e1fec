#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "backends/kubernetes/kubernetes.hpp"
#include "backends/local/cgroups.hpp"
#include "backends/local/local.hpp"
#include "backends/local/system.hpp"
#include "cli/output.hpp"
#include "cli/squeue.hpp"
#include "cli/storage.hpp"
#include "cli/subjects.hpp"
#include "store/migrations.hpp"

namespace tenure::cli {
namespace {

namespace fs = std::filesystem;

struct Finding {
  std::string part;
  bool ok = false;
  std::string detail;
};
BOOST_DESCRIBE_STRUCT(Finding, (), (part, ok, detail))
using Findings = std::vector<Finding>;

Finding finding(std::string part, const Result<std::string>& found) {
  return {std::move(part), found.has_value(), found ? *found : found.error().message};
}

std::string findings_text(const Findings& findings) {
  std::string text;
  for (const auto& [part, ok, detail] : findings) {
    text += fmt::format("{:5} {:11} {}\n", ok ? "ok" : "MEND", part, detail);
  }
  return text;
}

// By starting a backend, so that it finds just what a server would.
Findings try_machine(const fs::path& folder) {
  const Result<backends::LocalHost> host = backends::start_local({.data = folder / "data"});
  if (!host) return {{"machine", false, host.error().message}};
  const auto inventory = host->backend->inventory();
  const std::size_t cards = inventory->machines.front().cards.size();
  Findings findings{{"cpu", true, "A cgroup limits it."},
                    {"gpus", true,
                     cards == 0 ? "None were found. To try Tenure without, use --simulated-gpus."
                                : fmt::format("NVIDIA's driver shows {}.", cards)},
                    {"memory", true, "A cgroup limits it."},
                    {"network", true, "Each attempt gets its own."},
                    {"sandbox", true, "bubblewrap starts."}};
  for (const backends::Unenforced& missing : inventory->unenforced) {
    std::erase_if(findings,
                  [&](const Finding& one) { return one.ok && one.part == missing.limit; });
    findings.push_back({missing.limit, false, missing.reason});
  }
  return findings;
}

// In a child, since a backend gives up root.
Result<Findings> examine_machine() {
  TRY(backends::claim_own_hierarchies());  // the child could not, with us in its cgroup
  const Fd report = TRY(backends::make_memory_file(""));
  std::string folder = fs::temp_directory_path() / "tenure-doctor-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return fail(Fault::unavailable, "cannot make {}", folder);
  const pid_t child = fork();
  TRY(backends::check(child, "start a process"));
  if (child == 0) _exit(backends::write_all(*report, to_json_text(try_machine(folder))) ? 0 : 1);
  int status = 0;
  waitpid(child, &status, 0);
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  if (status != 0) return Findings{{"machine", false, "A trial start of the server died."}};
  lseek(*report, 0, SEEK_SET);
  return from_json_text<Findings>(TRY(backends::read_all(*report)));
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
  Findings findings;
  if (cluster) findings.push_back(finding("kubernetes", examine_cluster(*cluster)));
  if (arguments.has("--slurm")) findings.push_back(finding("slurm", examine_slurm()));
  if (findings.empty()) findings = TRY(examine_machine());
  findings.push_back(finding("database", examine_database(arguments)));
  TRY(present(arguments, to_json_text(findings), findings_text));
  return std::ranges::all_of(findings, &Finding::ok) ? 0 : 1;
}

}  // namespace

Command doctor_command() {
  return {"doctor",
          "Check what a server needs, and say how to mend what is missing",
          {data_option,
           database_option,
           {"--kubernetes FILE", "Check this cluster, in place of this machine"},
           {"--slurm", "Check Slurm's hooks, in place of this machine"},
           json_flag},
          {"sudo tenure doctor --data /var/lib/tenure", "tenure doctor --slurm"},
          doctor};
}

}  // namespace tenure::cli
