#include "site/merge.hpp"

#include <unordered_map>

#include "base/text.hpp"
#include "base/yaml.hpp"
#include "site/checks.hpp"

namespace tenure::site {
namespace {

// What tells an entry of a list from the others. Empty for words, and entries with no such key.
std::optional<std::string> identity(const json::value& entry) {
  if (!entry.is_object()) return {};
  for (const char* key : {"name", "pool"}) {
    const json::value* name = entry.get_object().if_contains(key);
    if (name != nullptr && name->is_string()) return std::string(name->get_string());
  }
  return {};
}

bool has_entries(const json::value& list) {
  return list.is_array() && !list.get_array().empty() && identity(list.get_array().front());
}

void overlay(json::value& base, const json::value& change);

void overlay_entries(json::array& base, const json::array& changes) {
  std::unordered_map<std::optional<std::string>, std::size_t> positions;
  for (const json::value& entry : base) positions.emplace(identity(entry), positions.size());
  for (const json::value& change : changes) {
    const auto [position, is_new] = positions.try_emplace(identity(change), base.size());
    if (is_new) base.emplace_back(nullptr);
    overlay(base[position->second], change);
  }
}

void overlay(json::value& base, const json::value& change) {
  if (has_entries(base)) {
    // `groups:` with nothing under it omits the groups, and does not remove them.
    if (change.is_array()) overlay_entries(base.get_array(), change.get_array());
  } else if (base.is_object() && change.is_object()) {
    for (const auto& [key, value] : change.get_object()) overlay(base.get_object()[key], value);
  } else {
    base = change;
  }
}

Result<> rename_lines(const json::value& value, const std::string& path, const std::string& renamed,
                      const SourceLines& from, SourceLines& into) {
  into.add(renamed, from.line_of(path));
  if (value.is_object()) {
    for (const auto& [key, part] : value.get_object()) {
      TRY(rename_lines(part, path_to(path, key), path_to(renamed, key), from, into));
    }
  } else if (value.is_array()) {
    std::unordered_map<std::string, int> first_lines;
    for (std::size_t i = 0; const json::value& entry : value.get_array()) {
      const std::string place = path_to(path, i);
      const auto name = identity(entry);
      if (name && !first_lines.try_emplace(*name, from.line_of(place)).second) {
        return SourceLines::fail(
            from.line_of(place), renamed,
            fmt::format("{} is already listed on line {}", in_quotes(*name), first_lines[*name]));
      }
      TRY(rename_lines(entry, place, name ? entry_path(renamed, *name) : path_to(renamed, i), from,
                       into));
      ++i;
    }
  }
  return {};
}

}  // namespace

Result<SourceLines> lines_by_name(const YamlDocument& document) {
  SourceLines lines;
  for (const std::string_view key : keys_of<SiteFile>()) {
    const std::string list(key);
    // An entry that the document lacks has no line, rather than that of the list.
    lines.add(list, 0);
    if (const json::value* entries = document.root.as_object().if_contains(list)) {
      TRY(rename_lines(*entries, list, list, document.lines, lines));
    }
  }
  return lines;
}

Result<Merged> merge(const SiteFile& current, std::string_view text) {
  return merge(current, TRY(parse_yaml(text)));
}

Result<Merged> merge(const SiteFile& current, const YamlDocument& document) {
  TRY(document.as<SiteFile>());
  SourceLines lines = TRY(lines_by_name(document));

  json::value whole = to_json(current);
  overlay(whole, document.root);
  SiteFile file = TRY(from_json<SiteFile>(whole, {.scalars_as_text = true}));
  for (Pool& pool : file.pools) pool.nodes.clear();
  for (Project& project : file.projects) {
    std::erase_if(project.user_quotas, [](const auto& quota) { return !quota.second; });
  }
  if (file.scratch) drop_empty_groups(*file.scratch);
  return Merged{std::move(file), std::move(lines)};
}

}  // namespace tenure::site
