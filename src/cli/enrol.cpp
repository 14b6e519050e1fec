#include <fmt/format.h>

#include <array>

#include "base/file.hpp"
#include "base/table.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "http/server.hpp"
#include "platform/audit/spreadsheet.hpp"
#include "platform/rosters/enrolment.hpp"
#include "platform/secret_file.hpp"

namespace tenure::cli {
namespace {

using platform::Enrolled;
using platform::Enrolling;
using People = std::vector<Enrolled>;

std::string roles_text(const std::map<std::string, site::MemberRole>& roles) {
  std::vector<std::string> parts;
  parts.reserve(roles.size());
  for (const auto& [name, role] : roles) {
    parts.push_back(role == site::MemberRole::member ? name
                                                     : fmt::format("{} ({})", name, to_word(role)));
  }
  return parts.empty() ? "-" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string people_text(const People& people) {
  const bool invited =
      std::ranges::any_of(people, [](const Enrolled& one) { return one.invitation.has_value(); });
  Table table({{"ACTION"},
               {"USER"},
               {"FULL NAME"},
               {"EMAIL"},
               {"JOINS GROUPS"},
               {"JOINS PROJECTS"},
               {"STATE"},
               {"EXPIRES"},
               {invited ? "INVITATION" : ""}});
  for (const Enrolled& one : people) {
    table.add(
        {std::string(to_word(one.action)),
         one.unix_account ? fmt::format("{} (runs as {})", one.user, *one.unix_account) : one.user,
         one.full_name.value_or("-"), one.email.value_or("-"), roles_text(one.groups),
         roles_text(one.projects), std::string(to_word(one.state)), local_time(one.expires_at),
         one.invitation.value_or("")});
  }
  const auto count = [&](Enrolling action) {
    return std::ranges::count(people, action, &Enrolled::action);
  };
  return fmt::format("{}New: {}, updated: {}, unchanged: {}.\n", table.text(),
                     count(Enrolling::create), count(Enrolling::update), count(Enrolling::keep));
}

std::string preview_text(const People& people) {
  return people_text(people) + "This is a preview. Add --apply to enrol them.\n";
}

Result<> write_invitations(const std::string& file, const People& people) {
  std::string csv(platform::byte_order_mark);
  csv += platform::csv_line(std::array<std::string, 4>{"user", "full_name", "email", "invitation"});
  for (const Enrolled& one : people) {
    if (!one.invitation) continue;
    csv += platform::csv_line(
        std::array{one.user, one.full_name.value_or(""), one.email.value_or(""), *one.invitation});
  }
  return platform::write_secret_file(std::filesystem::absolute(file), csv);
}

Result<int> enrol(const Arguments& arguments) {
  const bool apply = arguments.has("--apply");
  const std::optional<std::string> invitations = arguments.find("--invitations");
  if (std::error_code ignored; invitations && std::filesystem::exists(*invitations, ignored)) {
    return fail(Fault::invalid, "{} exists, and may hold codes that cannot be shown again",
                *invitations);
  }
  const std::string file = arguments.text("FILE");
  const Bytes limit{static_cast<std::int64_t>(http::Limits{}.body_bytes)};
  std::string roster = TRY(read_file(file == "-" ? "/dev/stdin" : file, limit));
  const std::string path = (apply ? "/rosters" : "/rosters/preview") +
                           query_of(arguments, {"--group", "--project", "--expires", "--source"});
  const Result<std::string> reply = send({"POST", path, std::move(roster), "text/csv"});
  const bool files_fault = !reply && reply.error().fault == Fault::refused;
  const std::string body = TRY(files_fault ? in_file(file, reply) : reply);
  if (!apply) return present(arguments, body, preview_text);
  // First, so that the codes are not lost if their file cannot be written.
  TRY(present(arguments, body, people_text));
  if (invitations) TRY(write_invitations(*invitations, TRY(read_reply<People>(body))));
  return 0;
}

}  // namespace

Command enrol_command() {
  return {"enrol",
          "Preview a roster, or enrol its people, all or none",
          {{"FILE", "A CSV file with a column 'user', or - for standard input"},
           {"--group NAME", "The group of rows that name none"},
           {"--project NAME", "The project of rows that name none"},
           {"--expires WHEN", "The expiry of rows that give none: 2027-06-30"},
           {"--source SOURCE", "How new users sign in: local (the default), ldap or oidc"},
           {"--apply", "Enrol them; without it, nothing changes"},
           {"--invitations FILE", "Also write new local users' codes to this CSV file"},
           json_flag},
          {"tenure enrol class.csv --project ml-course --expires 2027-06-30",
           "tenure enrol class.csv --project ml-course --apply --invitations codes.csv"},
          enrol};
}

}  // namespace tenure::cli
