#pragma once

// The site in the store: a row for each entry of a site file's lists. Members and users are apart.

#include <array>

#include "platform/context.hpp"
#include "platform/records.hpp"

namespace tenure::platform {

// One of a site file's lists.
struct List {
  std::string_view key;   // "groups"
  std::string_view noun;  // "group"

  friend bool operator==(const List&, const List&) = default;
};

namespace lists {
inline constexpr List pools{"pools", "pool"};
inline constexpr List queues{"queues", "queue"};
inline constexpr List plans{"plans", "plan"};
inline constexpr List groups{"groups", "group"};
inline constexpr List projects{"projects", "project"};
inline constexpr List policy{"policy", "policy_rule"};
inline constexpr List grants{"grants", "grant"};
// These two are no lists, but one entry each, with an empty name.
inline constexpr List exchange{"exchange", "exchange"};
inline constexpr List personal_projects{"personal_projects", "personal_projects"};
inline constexpr std::array all{pools, queues, plans, groups, projects, policy, grants};
}  // namespace lists

struct Entry {
  std::int64_t id = 0;
  std::string record;  // JSON
};

Result<std::optional<Entry>> entry_named(const Transaction& transaction, List list,
                                         const std::string& name);
// `Fault::not_found` if there is none.
Result<Entry> find_entry(const Transaction& transaction, List list, const std::string& name);

struct EntryFilter : Page {
  std::optional<std::string> search;  // a part of the name
};
BOOST_DESCRIBE_STRUCT(EntryFilter, (Page), (search))

struct GroupFilter : EntryFilter {
  std::optional<std::string> member;
};
BOOST_DESCRIBE_STRUCT(GroupFilter, (EntryFilter), (member))

struct ProjectFilter : EntryFilter {
  std::optional<std::string> group;
  std::optional<std::string> under;  // this project, and all that are nested in it
  std::optional<std::string> owner;
};
BOOST_DESCRIBE_STRUCT(ProjectFilter, (EntryFilter), (group, under, owner))

struct GrantFilter : EntryFilter {
  std::optional<std::string> user;
};
BOOST_DESCRIBE_STRUCT(GrantFilter, (EntryFilter), (user))

// Oldest first. Of groups and projects, only those over which the caller holds the request's
// permission.
Result<std::vector<Entry>> list_entries(const Read& read, List list, const EntryFilter& filter);
Result<std::vector<Entry>> list_entries(const Read& read, List list, const GroupFilter& filter);
Result<std::vector<Entry>> list_entries(const Read& read, List list, const ProjectFilter& filter);
Result<std::vector<Entry>> list_entries(const Read& read, List list, const GrantFilter& filter);

// The group that pays for a project.
Result<std::string> group_of(const Transaction& transaction, const std::string& project);

}  // namespace tenure::platform
