#include "cli/output.hpp"
#include "cli/scratch_text.hpp"
#include "cli/subjects.hpp"
#include "platform/scratch/steering.hpp"

namespace tenure::cli {
namespace {

const Parameter scratch_argument{"ID", "The file system, as `tenure scratch list` numbers it"};
const Parameter environment_argument{"ENVIRONMENT", "Its name in the site file"};

std::string scratch_path(const Arguments& arguments) {
  return path_of("scratch/file-systems", arguments.text("ID"));
}

Result<int> topology(const Arguments& arguments) {
  return show(arguments, {"GET", "/scratch"}, topology_text);
}

Result<int> list(const Arguments& arguments) {
  const std::string path = "/scratch/file-systems" + query_of(arguments, {"--all"});
  return present(arguments, TRY(get_all_pages(path)), scratch_table);
}

Result<int> wipe(const Arguments& arguments) {
  const platform::ScratchDisk disk{arguments.text("SERVER"), arguments.text("DISK")};
  return show(arguments, {"POST", "/scratch/wipes", to_json_text(disk)}, topology_text);
}

Result<int> salvage(const Arguments& arguments) {
  const platform::Salvage asked{arguments.text("FOLDER")};
  return show(arguments, {"POST", scratch_path(arguments) + "/salvage", to_json_text(asked)},
              scratch_text);
}

Command on_scratch(const std::string& verb, std::string summary) {
  return {"scratch " + verb,
          std::move(summary),
          {scratch_argument, json_flag},
          {fmt::format("tenure scratch {} 7", verb)},
          [verb](const Arguments& arguments) {
            const std::string path = scratch_path(arguments);
            return show(arguments,
                        verb == "show" ? Call{"GET", path} : Call{"POST", path + "/" + verb},
                        scratch_text);
          }};
}

Command on_environment(const std::string& verb, std::string summary) {
  return {"scratch " + verb,
          std::move(summary),
          {environment_argument, json_flag},
          {fmt::format("tenure scratch {} fast", verb)},
          [verb](const Arguments& arguments) {
            const std::string path = path_of("scratch/environments", arguments.text("ENVIRONMENT"));
            return show(arguments,
                        verb == "delete" ? Call{"DELETE", path} : Call{"POST", path + "/" + verb},
                        topology_text);
          }};
}

}  // namespace

Subject scratch_commands() {
  return {
      "Scratch",
      {{"scratch", "Follow the file systems that are built for jobs, and keep their disks"},
       {"scratch list",
        "List jobs' file systems",
        {{"--all", "Destroyed ones too"}, json_flag},
        {"tenure scratch list"},
        list},
       on_scratch("show", "Show a file system, and how far its staging is"),
       on_scratch("retry", "Try a failed stage-out again"),
       {"scratch salvage",
        "After a failed stage-out, copy all that it holds to a folder",
        {scratch_argument, {"FOLDER", "An absolute path, as in a stage line"}, json_flag},
        {"tenure scratch salvage 7 /volumes/results/run-7"},
        salvage},
       on_scratch("release", "Destroy an ended job's file system, and lose what is not staged out"),
       {"scratch topology",
        "Show the environments, their disks, and the job that holds each",
        {json_flag},
        {"tenure scratch topology"},
        topology},
       on_environment("start",
                      "Examine an environment's servers and disks, and let jobs have them"),
       on_environment("stop", "Build no more file systems in an environment"),
       on_environment("delete", "Take a stopped environment out of the site"),
       {"scratch wipe",
        "Give up what is on a disk that was refused, so that jobs can have it",
        {{"SERVER", "Its server"}, {"DISK", "Its path, as the site file has it"}, json_flag},
        {"tenure scratch wipe store1 /dev/disk/by-id/nvme-eui.0025"},
        wipe},
       {"slurm", "Give Slurm's jobs scratch"},
       slurm_config_command(),
       slurm_hook_command()}};
}

}  // namespace tenure::cli
