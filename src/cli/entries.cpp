#include "cli/entries.hpp"

#include <algorithm>

#include "base/nearest.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "site/yaml_text.hpp"

namespace tenure::cli {
namespace {

std::string name_of(const Parameter& option) {
  return option.form.substr(0, option.form.find(' '));
}

json::value& at_key(json::object& entry, std::string_view key) {
  const std::size_t dot = key.find('.');
  if (dot == std::string_view::npos) return entry[key];
  json::value& inner = entry.emplace(key.substr(0, dot), json::object{}).first->value();
  return at_key(inner.as_object(), key.substr(dot + 1));
}

json::value value_of(const Arguments& arguments, const Setting& setting) {
  const std::string name = name_of(setting.option);
  if (setting.option.form.ends_with("...")) return to_json(arguments.all(name));
  const std::string text = arguments.text(name);
  json::value as_text = json::string(text);
  if (!setting.literal) return as_text;
  if (const Result<json::value> number = parse_json(text)) return *number;
  const Result<bool> flag = parse_bool(text);
  return flag ? json::value(*flag) : as_text;
}

Result<int> print_as_json(std::string_view body) {
  TRY(print_json(body));
  return 0;
}

std::string path_of(const Family& family, const Arguments& arguments) {
  return cli::path_of(family.noun + "s", arguments.text("NAME"));
}

Result<int> list(const Family& family, const Arguments& arguments) {
  const std::string path = "/" + family.noun + "s" + query_from(arguments, family.filters);
  return print_table(arguments, TRY(get_all_pages(path)), family.columns);
}

Result<int> show(const Family& family, const Arguments& arguments) {
  return print_entry(arguments, TRY(send({"GET", path_of(family, arguments)})));
}

Result<int> create(const Family& family, const Arguments& arguments) {
  json::object entry = TRY(settings_of(arguments, family.settings));
  entry["name"] = arguments.text("NAME");
  return print_entry(arguments, TRY(send({"POST", "/" + family.noun + "s", write_json(entry)})));
}

Result<int> set(const Family& family, const Arguments& arguments) {
  const json::object patch = TRY(settings_of(arguments, family.settings));
  if (patch.empty()) {
    return fail(Fault::invalid, "nothing to change; see `tenure {} set --help`", family.noun);
  }
  return print_entry(arguments,
                     TRY(send({"PATCH", path_of(family, arguments), write_json(patch)})));
}

Result<int> remove(const Family& family, const Arguments& arguments) {
  const std::string last = TRY(send({"DELETE", path_of(family, arguments)}));
  if (arguments.has("--json")) return print_as_json(last);
  fmt::print("Deleted {} {}.\n", family.noun, printable(arguments.text("NAME")));
  return 0;
}

}  // namespace

std::vector<Command> commands_of(const Family& family) {
  Family whole = family;
  whole.filters.push_back({"--search TEXT", "Only those with this in their name"});
  const auto command = [&](const char* verb, std::string summary, std::vector<Parameter> parameters,
                           const std::string& example,
                           Result<int> (*run)(const Family&, const Arguments&)) {
    const std::string name = family.noun + " " + verb;
    return Command{name,
                   std::move(summary),
                   std::move(parameters),
                   {std::string(trimmed("tenure " + name + " " + example))},
                   [whole, run](const Arguments& arguments) { return run(whole, arguments); }};
  };
  const Parameter name{"NAME", fmt::format("The {}'s name", family.noun)};
  std::vector<Parameter> filters = whole.filters;
  filters.push_back(json_flag);
  const std::vector<Parameter> changing = with_options({name}, family.settings);
  std::vector<Parameter> making = changing;
  std::erase_if(making, [](const Parameter& option) { return name_of(option) == "--unset"; });
  const std::string example = family.name + " " + family.options;
  std::vector<Command> commands{
      command("list", "List those that you may see", filters, "", list),
      command("show", "Show one", {name, json_flag}, family.name, show),
      command("create", "Add one", making, example, create),
      command("set", "Change one; what is not given is kept", changing, example, set),
      command("delete", "Delete one that nothing uses", {name, json_flag}, family.name, remove)};
  if (!family.summary.empty()) {
    commands.insert(commands.begin(), {.name = family.noun, .summary = family.summary});
  }
  return commands;
}

std::vector<Parameter> with_options(std::vector<Parameter> before,
                                    const std::vector<Setting>& settings) {
  for (const Setting& setting : settings) before.push_back(setting.option);
  before.push_back({"--unset OPTION...", "Take an option, named without --, back to its default"});
  before.push_back(json_flag);
  return before;
}

Result<json::object> settings_of(const Arguments& arguments, const std::vector<Setting>& settings) {
  json::object entry;
  std::vector<std::string> names;
  const std::vector<std::string> unset = arguments.all("--unset");
  for (const Setting& setting : settings) {
    const std::string name = name_of(setting.option);
    names.push_back(name.substr(2));
    const bool clear = std::ranges::count(unset, names.back()) != 0;
    if (clear && arguments.has(name)) return fail(Fault::invalid, "{} is both set and unset", name);
    if (clear) at_key(entry, setting.key) = nullptr;
    if (arguments.has(name)) at_key(entry, setting.key) = value_of(arguments, setting);
  }
  for (const std::string& name : unset) {
    if (std::ranges::count(names, name) != 0) continue;
    return fail(Fault::invalid, "--unset: {}", unknown_name("option", name, names));
  }
  return entry;
}

Result<int> print_entry(const Arguments& arguments, std::string_view body) {
  if (arguments.has("--json")) return print_as_json(body);
  auto entry = TRY(read_reply<json::value>(body));
  if (entry.is_object()) entry.get_object().erase("id");
  fmt::print("{}", site::to_yaml(site::tidied(entry)));
  return 0;
}

Result<int> print_table(const Arguments& arguments, std::string_view body,
                        const std::vector<Shown>& columns) {
  if (arguments.has("--json")) return print_as_json(body);
  std::vector<Column> titles;
  titles.reserve(columns.size());
  for (const Shown& column : columns) titles.push_back({column.title});
  Table table(std::move(titles));
  for (const json::value& listed : TRY(read_reply<std::vector<json::value>>(body))) {
    json::value entry = site::tidied(listed);
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    for (const Shown& column : columns) {
      cells.push_back(cell_of(at_key(entry.as_object(), column.key)));
    }
    table.add(std::move(cells));
  }
  fmt::print("{}", table.text());
  return 0;
}

std::string query_from(const Arguments& arguments, const std::vector<Parameter>& options) {
  std::string query;
  for (const Parameter& option : options) {
    const std::string name = name_of(option);
    const std::string pair = query_of(arguments, {name});
    query += query.empty() || pair.empty() ? pair : "&" + pair.substr(1);
  }
  return query;
}

std::string cell_of(const json::value& value) {
  if (value.is_null()) return "-";
  if (value.is_string()) return std::string(value.get_string());
  if (value.is_primitive()) return write_json(value);
  std::string text;
  const auto add = [&](std::string_view key, const json::value& part) {
    const std::string inner = part.is_structured() ? "(" + cell_of(part) + ")" : cell_of(part);
    text += fmt::format("{}{}{}{}", text.empty() ? "" : ", ", key, key.empty() ? "" : " ", inner);
  };
  if (const json::array* list = value.if_array()) {
    for (const json::value& part : *list) add("", part);
  } else {
    for (const auto& [key, part] : value.get_object()) add(key, part);
  }
  return text;
}

}  // namespace tenure::cli
