#pragma once

// The commands that all lists of the site share: list, show, create, set and delete. They pass
// users' words on as they are, and the server checks them as it would a site file.

#include "base/json_value.hpp"
#include "cli/command.hpp"

namespace tenure::cli {

// An option that sets one key of an entry.
struct Setting {
  Parameter option;
  std::string key;       // "min.gpus"
  bool literal = false;  // a number or boolean, which JSON does not quote
};

struct Shown {
  std::string title;
  std::string key;
};

struct Family {
  std::string noun;     // "group", whose routes are under "/groups"
  std::string summary;  // empty if the noun is already a command
  std::vector<Setting> settings;
  std::vector<Parameter> filters;  // of `list`, beside --search
  std::vector<Shown> columns;
  std::string name;     // for examples: "vision"
  std::string options;  // the same: "--funding 3"
};

std::vector<Command> commands_of(const Family& family);

// `before`, then an option for each setting, --unset and --json.
std::vector<Parameter> with_options(std::vector<Parameter> before,
                                    const std::vector<Setting>& settings);

// The settings that were given, with null for those that --unset names.
Result<json::object> settings_of(const Arguments& arguments, const std::vector<Setting>& settings);

// These print a reply: as it came under --json, else as YAML or as a table.
Result<int> print_entry(const Arguments& arguments, std::string_view body);
Result<int> print_table(const Arguments& arguments, std::string_view body,
                        const std::vector<Shown>& columns);

// `?name=value&...`, from those of the options that were given.
std::string query_from(const Arguments& arguments, const std::vector<Parameter>& options);

// A value on one line: `4`, `A100, H100`, `gpus 2, cpus 8`, or `-` for none.
std::string cell_of(const json::value& value);

}  // namespace tenure::cli
