#include "platform/site/stored.hpp"

#include <algorithm>
#include <unordered_map>

#include "platform/site/entries.hpp"
#include "site/yaml_text.hpp"

namespace tenure::platform {
namespace {

std::string_view noun_of(std::string_view key) {
  const auto* list = std::ranges::find(lists::all, key, &List::key);
  return list == lists::all.end() ? key : list->noun;
}

// Writes only the rows that differ. A key that is no list, such as `personal_projects`, is one
// row with an empty name.
class Rewriter {
 public:
  Rewriter(const Transaction& transaction, const Actor* actor, const store::Rows& rows)
      : transaction_(transaction), actor_(actor) {
    for (const store::Row& row : rows) {
      unseen_.emplace(Key{row.text(0), row.text(1)}, row.text(2));
      last_id_ = std::max(last_id_, row.integer(3));
    }
  }

  Result<> put(const std::string& list, const std::string& name, const std::string& record) {
    std::optional<std::string> before;
    if (auto old = unseen_.extract({list, name})) before = std::move(old.mapped());
    if (before == record) return {};
    TRY(transaction_.db.execute(
        "INSERT INTO site_entries (id, list, name, record) VALUES ($1, $2, $3, $4) "
        "ON CONFLICT (list, name) DO UPDATE SET record = excluded.record",
        {++last_id_, list, name, record}));
    return note(list, {noun_of(list), name, before, record});
  }

  Result<std::vector<std::string>> finish() {
    for (const auto& [key, record] : unseen_) {
      TRY(transaction_.db.execute("DELETE FROM site_entries WHERE list = $1 AND name = $2",
                                  {key.first, key.second}));
      TRY(note(key.first, {noun_of(key.first), key.second, record}));
    }
    return changed_;
  }

 private:
  using Key = std::pair<std::string, std::string>;

  Result<> note(const std::string& list, const Event& event) {
    if (std::ranges::count(changed_, list) == 0) changed_.push_back(list);
    return actor_ == nullptr ? Result<>{} : audit(transaction_, *actor_, event);
  }

  const Transaction& transaction_;
  const Actor* actor_;
  std::map<Key, std::string> unseen_;
  std::int64_t last_id_ = 0;
  std::vector<std::string> changed_;
};

struct TreeNode {
  std::int64_t id = 0;
  std::string parent;
};
using Tree = std::unordered_map<std::string, TreeNode>;

std::string path_of(const Tree& tree, const std::string& project) {
  const auto& [id, parent] = tree.at(project);
  return parent.empty() ? std::to_string(id) : fmt::format("{}.{}", path_of(tree, parent), id);
}

Result<> index_projects(const Transaction& transaction, const site::SiteFile& file) {
  Tree tree;
  for (const store::Row& row :
       TRY(transaction.db.query("SELECT name, id FROM site_entries WHERE list = 'projects'", {}))) {
    tree[row.text(0)].id = row.integer(1);
  }
  for (const site::Project& project : file.projects) {
    tree[project.name].parent = project.parent.value_or("");
  }
  std::unordered_map<std::string, store::Values> old;
  for (store::Row& row : TRY(transaction.db.query(
           "SELECT id, name, group_name, parent, owner, path FROM projects", {}))) {
    std::string name = row.text(1);
    if (!tree.contains(name)) {
      TRY(transaction.db.execute("DELETE FROM projects WHERE name = $1", {name}));
    }
    old.emplace(std::move(name), std::move(row.columns));
  }
  const std::string personal_group =
      file.personal_projects.value_or(site::PersonalProjects{}).group.value_or("");
  for (const site::Project& project : file.projects) {
    const store::Values row{tree[project.name].id,
                            project.name,
                            project.group.value_or(personal_group),
                            project.parent.value_or(""),
                            project.owner ? store::Value{*project.owner} : store::Value{},
                            path_of(tree, project.name)};
    if (old[project.name] == row) continue;
    TRY(transaction.db.execute(
        "INSERT INTO projects (id, name, group_name, parent, owner, path) "
        "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (name) DO UPDATE SET "
        "group_name = excluded.group_name, parent = excluded.parent, owner = excluded.owner, "
        "path = excluded.path",
        row));
  }
  return {};
}

Result<> index_grants(const Transaction& transaction, const site::SiteFile& file) {
  TRY(transaction.db.execute("DELETE FROM grants"));
  for (const site::Grant& grant : file.grants) {
    TRY(transaction.db.execute(
        "INSERT INTO grants (name, user_name, permission, project, group_name, pool) "
        "VALUES ($1, $2, $3, $4, $5, $6)",
        {grant.name, grant.user.value_or(""), grant.permission.value_or(""),
         grant.project.value_or(""), grant.group.value_or(""), grant.pool.value_or("")}));
  }
  return {};
}

}  // namespace

Result<site::SiteFile> stored_site(const Transaction& transaction) {
  json::object whole;
  for (const store::Row& row :
       TRY(transaction.db.query("SELECT list, name, record FROM site_entries ORDER BY id", {}))) {
    json::value record = TRY(decode_record<json::value>(row.text(2)));
    if (row.text(1).empty()) {
      whole[row.text(0)] = std::move(record);
    } else {
      json::value& list = whole.emplace(row.text(0), json::array{}).first->value();
      list.as_array().push_back(std::move(record));
    }
  }
  return from_json<site::SiteFile>(std::move(whole), as_stored);
}

Result<std::vector<std::string>> store_site(const Transaction& transaction, const Actor* actor,
                                            const site::SiteFile& file) {
  Rewriter rewriter(
      transaction, actor,
      TRY(transaction.db.query("SELECT list, name, record, id FROM site_entries", {})));
  const json::value whole = site::tidied(to_json(file));
  for (const auto& [list, value] : whole.as_object()) {
    if (!value.is_array()) {
      TRY(rewriter.put(list, "", write_json(value)));
      continue;
    }
    for (const json::value& entry : value.get_array()) {
      TRY(rewriter.put(list, std::string(entry.at("name").as_string()), write_json(entry)));
    }
  }
  std::vector<std::string> changed = TRY(rewriter.finish());
  const auto has = [&](std::string_view list) { return std::ranges::count(changed, list) != 0; };
  if (has(lists::projects.key) || has(lists::personal_projects.key))
    TRY(index_projects(transaction, file));
  if (has(lists::grants.key)) TRY(index_grants(transaction, file));
  return changed;
}

}  // namespace tenure::platform
