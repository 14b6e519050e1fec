#include "cli/changes.hpp"

#include "cli/entries.hpp"
#include "site/yaml_text.hpp"

namespace tenure::cli {
namespace {

using Leaves = std::map<std::string, std::string>;

void gather(const json::value& value, const std::string& path, Leaves& leaves) {
  if (const json::object* object = value.if_object()) {
    for (const auto& [key, part] : *object) {
      gather(part, fmt::format("{}{}{}", path, path.empty() ? "" : ".", std::string(key)), leaves);
    }
  } else if (path == "budgets" && value.is_array()) {
    for (json::value budget : value.get_array()) {
      const std::string pool = cell_of(budget.as_object()["pool"]);
      if (budget.as_object().size() > 1) budget.as_object().erase("pool");
      gather(budget, fmt::format("budgets[{}]", pool), leaves);
    }
  } else if (path != "name") {
    leaves[path] = cell_of(value);
  }
}

Leaves leaves_of(const std::optional<json::value>& record) {
  Leaves leaves;
  if (record) gather(site::tidied(*record), "", leaves);
  return leaves;
}

}  // namespace

std::vector<std::string> differences(const platform::Change& change) {
  Leaves before = leaves_of(change.before);
  Leaves after = leaves_of(change.after);
  for (const auto& [path, value] : before) after.try_emplace(path, "-");
  std::vector<std::string> lines;
  for (const auto& [path, value] : after) {
    const std::string& old = before.try_emplace(path, "-").first->second;
    if (old == value) continue;
    lines.push_back(change.before ? fmt::format("{}: {} -> {}", path, old, value)
                                  : fmt::format("{}: {}", path, value));
  }
  return lines;
}

}  // namespace tenure::cli
