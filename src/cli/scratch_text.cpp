#include "cli/scratch_text.hpp"

#include "base/table.hpp"
#include "cli/output.hpp"

namespace tenure::cli {
namespace {

using platform::ScratchSummary;

std::string job_of(const ScratchSummary& one) {
  return one.workload ? fmt::format("job {}", one.workload->value)
                      : fmt::format("Slurm's job {}", one.slurm_job.value_or(0));
}

std::string progress_text(const std::optional<scratch::StagingProgress>& progress) {
  if (!progress) return "";
  return fmt::format("{} of {}, {} of {} files", rounded(progress->bytes),
                     rounded(progress->all_bytes), progress->files, progress->all_files);
}

std::string phase_text(const ScratchSummary& one) {
  const std::string progress = one.phase == scratch::Phase::staging_in ? progress_text(one.stage_in)
                               : one.phase == scratch::Phase::staging_out
                                   ? progress_text(one.stage_out)
                                   : "";
  return fmt::format("{}{}{}", to_word(one.phase), progress.empty() ? "" : ": ", progress);
}

std::string state_text(const platform::Topology& topology, const platform::TopologyDisk& disk) {
  const auto holder = std::ranges::find(topology.holders, disk.holder, &ScratchSummary::id);
  if (holder != topology.holders.end()) {
    return fmt::format("{} of {} ({})", job_of(*holder), holder->user, phase_text(*holder));
  }
  return fmt::format("{}{}", to_word(disk.state), disk.objection ? ": " + *disk.objection : "");
}

}  // namespace

std::string topology_text(const platform::Topology& topology) {
  if (topology.environments.empty()) return "The site file has no scratch environments.\n";
  std::string text;
  for (const platform::TopologyEnvironment& environment : topology.environments) {
    text += line(fmt::format("{} ({}, {})", environment.name, to_word(environment.type),
                             environment.started ? "started" : "stopped"));
    text += line(fmt::format("  server group {}: {}", environment.server_group.name,
                             fmt::join(environment.server_group.servers, ", ")));
    for (const platform::TopologyGroup& group : environment.disk_groups) {
      text +=
          line(fmt::format("  disk group {}{}: {} of {} disks free{}", group.name,
                           group.name == topology.default_pool ? " (the default)" : "",
                           std::ranges::count(group.disks, platform::DiskState::free,
                                              &platform::TopologyDisk::state),
                           group.disks.size(),
                           group.granularity ? ", " + rounded(*group.granularity) + " each" : ""));
      Table table({{""}, {""}, {""}});
      for (const platform::TopologyDisk& disk : group.disks) {
        table.add({"    " + disk.server, disk.path, state_text(topology, disk)});
      }
      text += table.text();
    }
  }
  return topology.enabled ? text : text + "The server was started without --scratch.\n";
}

std::string scratch_table(const std::vector<platform::JobScratch>& list) {
  if (list.empty()) return "No job has scratch.\n";
  Table table(
      {{"ID", Align::right}, {"FOR"}, {"USER"}, {"POOL"}, {"DISKS", Align::right}, {"PHASE"}});
  std::string troubles;
  for (const platform::JobScratch& one : list) {
    table.add({std::to_string(one.id), job_of(one), one.user, one.pool,
               std::to_string(one.ended_at ? 0 : one.disks.size()), phase_text(one)});
    if (one.failure || one.trouble || one.phase == scratch::Phase::waiting) {
      troubles += line(fmt::format("{}: {}", job_of(one), one.status));
    }
  }
  return table.text() + troubles;
}

std::string scratch_text(const platform::JobScratch& one) {
  Table table({{""}, {""}});
  const auto add = [&](const char* title, std::string value) {
    if (!value.empty()) table.add({title, std::move(value)});
  };
  add("Scratch", fmt::format("{}, for {} of {}", one.id, job_of(one), one.user));
  add("Phase", std::string(to_word(one.phase)));
  add("Asked for", fmt::format("{} of {}", to_text(one.capacity), one.pool));
  add("File system", one.type ? fmt::format("{} ({})", one.name, to_word(*one.type)) : "");
  for (const platform::ScratchDisk& disk : one.disks) add("Disk", disk.server + " " + disk.path);
  add("Nodes", fmt::to_string(fmt::join(one.clients, ", ")));
  add("Staged in", progress_text(one.stage_in));
  add("Staged out", progress_text(one.stage_out));
  for (const std::string& note : one.notes) add("Note", note);
  return table.text() + line(one.status);
}

}  // namespace tenure::cli
