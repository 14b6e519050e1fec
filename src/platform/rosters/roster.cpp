#include "platform/rosters/roster.hpp"

#include <algorithm>
#include <array>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "platform/identity/unix_accounts.hpp"
#include "platform/rosters/cells.hpp"

namespace tenure::platform {
namespace {

using site::MemberRole;

constexpr auto titles =
    std::to_array<std::string_view>({"user", "username", "user_name", "login", "full_name", "name",
                                     "email", "e_mail", "email_address", "group", "project", "role",
                                     "expires_at", "expires", "expiry", "unix_account"});

// The cell under any of these titles, which all mean the same.
Result<std::optional<std::string>> cell(const CsvRow& row,
                                        std::initializer_list<std::string_view> synonyms) {
  std::optional<std::string> found;
  for (const std::string_view title : synonyms) {
    const std::string text =
        on_one_line(row.cells.at(std::ranges::find(titles, title) - titles.begin()));
    if (text.empty()) continue;
    if (found && found != text) {
      return fail(Fault::invalid, "two columns give the {}, as {} and {}; keep one of them",
                  *synonyms.begin(), in_quotes(*found), in_quotes(text));
    }
    found = text;
  }
  return found;
}

Result<RosterEntry> entry_of(const CsvRow& row, const RosterOptions& options) {
  const auto user = TRY(cell(row, {"user", "username", "user_name", "login"}));
  if (!user) return fail(Fault::invalid, "there is no name in a column 'user' or 'username'");
  RosterEntry entry{.line = row.line, .user = lower_case(*user)};
  TRY(check_user_name(entry.user));
  UserChange& details = entry.details;
  details.full_name = TRY(cell(row, {"full_name", "name"}));
  details.email = TRY(cell(row, {"email", "e_mail", "email_address"}));
  details.expires_at = TRY(cell(row, {"expires_at", "expires", "expiry"})).transform(year_first);
  details.unix_account = TRY(cell(row, {"unix_account"}));
  TRY(changed({.name = entry.user}, details, {}));
  if (details.unix_account) TRY(check_unix_account(*details.unix_account));

  const std::string group = TRY(cell(row, {"group"})).value_or(options.group.value_or(""));
  const std::string project = TRY(cell(row, {"project"})).value_or(options.project.value_or(""));
  const Result<MemberRole> role =
      parse_word<MemberRole>(lower_case(TRY(cell(row, {"role"})).value_or("member")));
  if (!role) return fail(Fault::invalid, "role: {}", role.error().message);
  if (project.empty() &&
      (group.empty() ? role != MemberRole::member : role == MemberRole::manager)) {
    return fail(Fault::invalid, "the role {} needs a project to hold it in", to_word(*role));
  }
  // With both, the role is the project's: a course's admin does not run the department.
  if (!group.empty()) {
    entry.groups.push_back({row.line, group, project.empty() ? *role : MemberRole::member});
  }
  if (!project.empty()) entry.projects.push_back({row.line, project, *role});
  return entry;
}

Result<> merge(RosterEntry& first, const RosterEntry& again) {
  for (const auto field : {&UserChange::full_name, &UserChange::email, &UserChange::expires_at,
                           &UserChange::unix_account}) {
    std::optional<std::string>& kept = first.details.*field;
    const std::optional<std::string>& other = again.details.*field;
    if (kept && other && kept != other) {
      return fail(Fault::invalid, "{} is also on line {}, with {} where this has {}", first.user,
                  first.line, in_quotes(*kept), in_quotes(*other));
    }
    if (!kept) kept = other;
  }
  for (const auto list : {&RosterEntry::groups, &RosterEntry::projects}) {
    for (const Seat& seat : again.*list) {
      const auto same = std::ranges::find(first.*list, seat.name, &Seat::name);
      if (same == (first.*list).end()) {
        (first.*list).push_back(seat);
      } else {
        same->role = std::max(same->role, seat.role);
      }
    }
  }
  return {};
}

}  // namespace

Result<std::vector<RosterEntry>> read_roster(std::string_view bytes, const RosterOptions& options) {
  TRY(changed({}, {.expires_at = options.expires}, {}));
  std::vector<RosterEntry> entries;
  std::map<std::string, std::size_t> positions;
  std::size_t rows = 0;
  TRY(read_csv(bytes, {.known = titles, .ignore_unknown = true},
               [&](const CsvRow& row) -> Result<> {
                 if (++rows > most_roster_rows) {
                   return fail(Fault::too_large, "a roster has {} rows at most", most_roster_rows);
                 }
                 RosterEntry entry = TRY(entry_of(row, options));
                 const auto [position, is_new] = positions.try_emplace(entry.user, entries.size());
                 if (!is_new) return merge(entries[position->second], entry);
                 entries.push_back(std::move(entry));
                 return {};
               }));
  if (entries.empty()) return fail(Fault::invalid, "the roster has a header, but nobody under it");
  for (RosterEntry& entry : entries) {
    entry.details.source = options.source;
    if (!entry.details.expires_at) entry.details.expires_at = options.expires;
  }
  return entries;
}

}  // namespace tenure::platform
