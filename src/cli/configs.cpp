#include "platform/cluster/configs.hpp"

#include "base/file.hpp"
#include "base/table.hpp"
#include "cli/cluster.hpp"
#include "cli/output.hpp"

namespace tenure::cli {
namespace {

using platform::Config;
using platform::Revision;

constexpr Bytes largest_file{1 << 20};

std::string path(const Arguments& arguments) { return path_in_project(arguments, "configs"); }

std::string revisions_text(const std::string& title,
                           const std::vector<std::pair<std::string, Revision>>& revisions) {
  Table table({{title}, {"VERSION"}, {"PUSHED"}, {"BY"}, {"OBJECTS", Align::right}, {"SLOTS"}});
  for (const auto& [name, one] : revisions) {
    table.add({name, short_version(one.version), local_time(one.at), one.user,
               std::to_string(one.objects.size()), fmt::to_string(fmt::join(one.slots, ", "))});
  }
  return table.text();
}

std::string configs_text(const std::vector<Config>& configs) {
  std::vector<std::pair<std::string, Revision>> newest;
  newest.reserve(configs.size());
  for (const Config& config : configs) newest.emplace_back(config.name, config.history.at(0));
  return revisions_text("NAME", newest);
}

std::string history_text(const Config& config) {
  std::vector<std::pair<std::string, Revision>> all;
  all.reserve(config.history.size());
  for (const Revision& one : config.history) all.emplace_back(std::to_string(one.number), one);
  return revisions_text("REVISION", all);
}

std::string newest_text(const Config& config) {
  const Revision& newest = config.history.at(0);
  return line(fmt::format("Config {} is at revision {}, version {}.", config.name, newest.number,
                          short_version(newest.version)));
}

// As it is, so that it can be saved and pushed again.
Result<int> print_text(const Arguments& arguments, const std::string& from) {
  const std::string text = TRY(send({"GET", from}));
  if (arguments.has("--json")) {
    TRY(print_json(to_json_text(text)));
  } else {
    fmt::print("{}", text);
  }
  return 0;
}

Result<int> list(const Arguments& arguments) {
  return show(arguments, {"GET", path(arguments)}, configs_text);
}

Result<int> push(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  std::string text = TRY(read_file(file == "-" ? "/dev/stdin" : file, largest_file));
  const Result<std::string> reply =
      send({"PUT", path(arguments), std::move(text), "application/yaml"});
  const bool has_line = !reply && reply.error().message.starts_with("line ");
  return present(arguments, TRY(has_line ? in_file(file, reply) : reply), newest_text);
}

Result<int> history(const Arguments& arguments) {
  return show(arguments, {"GET", path(arguments)}, history_text);
}

Result<int> show_text(const Arguments& arguments) {
  return print_text(arguments,
                    path(arguments) + path_of("versions", arguments.text("VERSION", "latest")));
}

Result<int> diff(const Arguments& arguments) {
  return print_text(arguments, path(arguments) + "/diff" + query_of(arguments, {"--from", "--to"}));
}

Result<int> roll_back(const Arguments& arguments) {
  const platform::VersionChoice to{arguments.find("VERSION")};
  return show(arguments, {"POST", path(arguments) + "/rollback", to_json_text(to)}, newest_text);
}

Result<int> remove(const Arguments& arguments) {
  return show(
      arguments, {"DELETE", path(arguments)},
      +[](const Config& gone) { return line("Deleted config " + gone.name + "."); });
}

}  // namespace

std::vector<Command> config_commands() {
  const Parameter name{"NAME", "The config"};
  return {{.name = "config", .summary = "Keep a project's Kubernetes YAML, with its history"},
          {"config list",
           "Show a project's configs",
           {project_option, json_flag},
           {"tenure config list --project llm"},
           list},
          {"config push",
           "Check a file, and store it as a config's newest version",
           {name, {"FILE", "Kubernetes YAML, or - for standard input"}, project_option, json_flag},
           {"tenure config push chat examples/chat.yaml --project llm"},
           push},
          {"config history",
           "Show a config's revisions",
           {name, project_option, json_flag},
           {"tenure config history chat --project llm"},
           history},
          {"config show",
           "Print the text of a version",
           {name,
            {"[VERSION]", "A revision's number or a SHA-256 (default: the newest)"},
            project_option,
            json_flag},
           {"tenure config show chat 2 --project llm"},
           show_text},
          {"config diff",
           "Show what changed between two versions",
           {name,
            project_option,
            {"--from VERSION", "(default: the one before --to)"},
            {"--to VERSION", "(default: the newest)"},
            json_flag},
           {"tenure config diff chat --project llm --from 1"},
           diff},
          {"config rollback",
           "Make an earlier version the newest again; this deploys nothing",
           {name, {"[VERSION]", "(default: the one before the newest)"}, project_option, json_flag},
           {"tenure config rollback chat 2 --project llm"},
           roll_back},
          {"config delete",
           "Delete a config that is not deployed, with all its versions",
           {name, project_option, json_flag},
           {"tenure config delete chat --project llm"},
           remove}};
}

}  // namespace tenure::cli
