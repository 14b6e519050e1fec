#include "platform/site/entries.hpp"

#include "base/text.hpp"
#include "store/tree.hpp"

namespace tenure::platform {
namespace {

// LIKE's pattern for any text that has `part` in it.
std::string containing(std::string_view part) {
  std::string pattern = "%";
  for (const char byte : part) {
    if (std::string_view("%_!").contains(byte)) pattern += '!';
    pattern += byte;
  }
  return pattern + "%";
}

// `from` gives the entries as `e`. It and `where` take `more` as $5 and on. `id` is the entries' id
// in the table that `where` filters.
Result<std::vector<Entry>> select(const Read& read, List list, const EntryFilter& filter,
                                  std::string_view from, std::string_view where,
                                  const store::Values& more, const std::string& id = "e.id") {
  const std::int64_t size = TRY(filter.size());
  store::Values values{std::string(list.key), filter.after.value_or(0), size,
                       containing(filter.search.value_or(""))};
  values.insert(values.end(), more.begin(), more.end());
  // Someone who sees few entries should start from their memberships. A sum has no index, so it
  // keeps the database from going through every entry in order instead.
  const bool sees_all = TRY(holds(read, read.caller, {read.access.permission.name}));
  const std::string sql = fmt::format(
      "SELECT e.id, e.record FROM {0} WHERE e.list = $1 AND {1} > $2 "
      "AND lower(e.name) LIKE lower($4) ESCAPE '!' {2} ORDER BY {1} LIMIT $3",
      from, sees_all ? id : id + " + 0", where);
  std::vector<Entry> entries;
  for (const store::Row& row : TRY(read.db.query(sql, values))) {
    entries.push_back({row.integer(0), row.text(1)});
  }
  return entries;
}

}  // namespace

Result<std::optional<Entry>> entry_named(const Transaction& transaction, List list,
                                         const std::string& name) {
  const store::Rows rows =
      TRY(transaction.db.query("SELECT id, record FROM site_entries WHERE list = $1 AND name = $2",
                               {std::string(list.key), name}));
  return rows.empty() ? std::nullopt : std::optional(Entry{rows[0].integer(0), rows[0].text(1)});
}

Result<Entry> find_entry(const Transaction& transaction, List list, const std::string& name) {
  std::optional<Entry> entry = TRY(entry_named(transaction, list, name));
  if (!entry) return fail(Fault::not_found, "there is no {} {}", list.noun, in_quotes(name));
  return *std::move(entry);
}

Result<std::vector<Entry>> list_entries(const Read& read, List list, const EntryFilter& filter) {
  return select(read, list, filter, "site_entries e", "", {});
}

Result<std::vector<Entry>> list_entries(const Read& read, List list, const GroupFilter& filter) {
  const std::string where =
      "AND ($6 = '' OR e.name IN (SELECT holder FROM members m "
      "WHERE m.kind = 'group_member' AND m.name = $6)) AND " +
      TRY(within_reach(read, read.caller, read.access.permission, {.group = "e.name"}, "$5"));
  return select(read, list, filter, "site_entries e", where,
                {read.caller.name, filter.member.value_or("")});
}

Result<std::vector<Entry>> list_entries(const Read& read, List list, const ProjectFilter& filter) {
  const std::string reach = TRY(within_reach(read, read.caller, read.access.permission,
                                             {.project = "j.name", .group = "j.group_name"}, "$5"));
  const std::string where = fmt::format(
      "AND j.id = e.id AND {} AND $6 IN ('', j.group_name) AND $7 IN ('', j.owner) AND ($8 = '' OR "
      "j.id IN (SELECT p.id FROM projects a JOIN projects p ON {} WHERE a.name = $8))",
      reach, store::at_or_under(read.db, "p", "a"));
  return select(read, list, filter, "projects j CROSS JOIN site_entries e", where,
                {read.caller.name, filter.group.value_or(""), filter.owner.value_or(""),
                 filter.under.value_or("")},
                "j.id");
}

Result<std::vector<Entry>> list_entries(const Read& read, List list, const GrantFilter& filter) {
  return select(read, list, filter, "site_entries e JOIN grants g ON g.name = e.name",
                "AND $5 IN ('', g.user_name)", {filter.user.value_or("")});
}

Result<std::string> group_of(const Transaction& transaction, const std::string& project) {
  TRY(find_entry(transaction, lists::projects, project));
  return TRY(transaction.db.query("SELECT group_name FROM projects WHERE name = $1", {project}))
      .at(0)
      .text(0);
}

}  // namespace tenure::platform
