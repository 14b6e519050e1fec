#include "cli/cluster.hpp"

#include "base/table.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "platform/cluster/presence.hpp"

namespace tenure::cli {
namespace {

constexpr std::size_t telling_digits = 12;

std::string cluster_text(const platform::ClusterView& cluster) {
  if (!cluster.present) return "This site runs on one machine, without Kubernetes.\n";
  const auto joined = [](const std::vector<std::string>& words, const char* if_none) {
    return words.empty() ? if_none : fmt::to_string(fmt::join(words, ", "));
  };
  Table table({{""}, {""}});
  table.add({"Kubernetes", cluster.version.value_or("-")});
  table.add({"Device classes", joined(cluster.device_classes, "none")});
  table.add({"Default image", cluster.default_image.value_or("none")});
  table.add({"Registries", joined(cluster.registries, "any")});
  if (cluster.trouble) table.add({"Trouble", *cluster.trouble});
  for (const std::string& warning : cluster.warnings) table.add({"Warning", warning});
  return table.text();
}

Result<int> show_cluster(const Arguments& arguments) {
  return show(arguments, {"GET", "/cluster"}, cluster_text);
}

}  // namespace

std::string path_in_project(const Arguments& arguments, std::string_view kind) {
  const std::string project = path_of("projects", arguments.text("--project", "default"));
  return arguments.has("NAME") ? project + path_of(kind, arguments.text("NAME"))
                               : fmt::format("{}/{}", project, kind);
}

std::string short_version(std::string_view version) {
  return std::string(version.substr(0, telling_digits));
}

Subject cluster_commands() {
  Subject subject{"Kubernetes",
                  {{"cluster",
                    "Show the cluster's version, device classes and allowed images",
                    {json_flag},
                    {"tenure cluster"},
                    show_cluster}}};
  for (const auto commands_of : {claim_commands, config_commands, deployment_commands}) {
    std::ranges::move(commands_of(), std::back_inserter(subject.commands));
  }
  return subject;
}

}  // namespace tenure::cli
