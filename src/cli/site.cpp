#include "api/site.hpp"
#include "base/file.hpp"
#include "base/yaml.hpp"
#include "cli/changes.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "http/server.hpp"
#include "site/site_file.hpp"
#include "site/yaml_text.hpp"

namespace tenure::cli {
namespace {

std::string difference_text(const api::SiteChanges& trial) {
  std::string text;
  for (const platform::Change& change : trial.changes) {
    const char sign = change.after ? '+' : '-';
    text += line(fmt::format("{} {} {}", change.before && change.after ? '~' : sign, change.kind,
                             change.name));
    if (!change.after) continue;
    for (const std::string& difference : differences(change)) text += line("    " + difference);
  }
  for (const std::string& note : trial.notes) text += line(note);
  if (trial.changes.empty()) return text + "The site already matches the file.\n";
  return text + fmt::format("Changes: {}. Nothing was applied.\n", trial.changes.size());
}

std::string applied_text(const api::SiteChanges& applied) {
  std::string text = fmt::format("Applied. The site has pools: {}, groups: {}, projects: {}.\n",
                                 applied.pools, applied.groups, applied.projects);
  for (const std::string& note : applied.notes) text += line(note);
  return text;
}

Result<int> apply(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  const Bytes limit{static_cast<std::int64_t>(http::Limits{}.body_bytes)};
  std::string text = TRY(read_file(file == "-" ? "/dev/stdin" : file, limit));
  const bool dry = arguments.has("--dry-run");
  Result<std::string> reply = send({dry ? "POST" : "PATCH", dry ? "/site/dry-runs" : "/site",
                                    std::move(text), "application/yaml"});
  const bool files_fault = !reply && reply.error().fault == Fault::refused;
  return present(arguments, TRY(files_fault ? in_file(file, reply) : reply),
                 dry ? difference_text : applied_text);
}

Result<int> export_site(const Arguments& arguments) {
  const std::string text = TRY(send({"GET", "/site"}));
  if (!arguments.has("--json")) {
    fmt::print("{}", text);
    return 0;
  }
  const YamlDocument document = TRY(parse_yaml(text));
  const auto file = TRY(document.as<site::SiteFile>());
  TRY(print_json(write_json(site::tidied(to_json(file)))));
  return 0;
}

}  // namespace

Subject site_commands() {
  return {"Site",
          {serve_command(),
           backup_command(),
           restore_command(),
           check_command(),
           doctor_command(),
           manual_command(),
           completions_command(),
           openapi_command(),
           {"apply",
            "Make the site match a site file, all or nothing; what it omits is kept",
            {{"FILE", "A site file in YAML or JSON, or - for standard input"},
             {"--dry-run", "Only show what would change"},
             json_flag},
            {"tenure apply examples/site.yaml", "tenure apply --dry-run examples/site.yaml"},
            apply},
           {"export",
            "Print the whole site as a file that `apply` reads back",
            {json_flag},
            {"tenure export > site.yaml"},
            export_site}}};
}

}  // namespace tenure::cli
