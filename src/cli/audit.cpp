#include <fmt/format.h>

#include "base/table.hpp"
#include "cli/changes.hpp"
#include "cli/entries.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"

namespace tenure::cli {
namespace {

using platform::AuditEntry;

const std::vector<Parameter> filters{{"--user USER", "Only what this user did"},
                                     {"--action ACTION", "Only this operation, such as applySite"},
                                     {"--kind KIND", "Only this kind of thing, such as project"},
                                     {"--name NAME", "Only the thing with this name"},
                                     {"--outcome OUTCOME", "done or refused"},
                                     {"--since TIME", "From this time, in RFC 3339"},
                                     {"--until TIME", "Up to this time"}};

std::string entries_text(const std::vector<AuditEntry>& entries) {
  Table table({{"TIME"}, {"USER"}, {"ACTION"}, {"ON"}, {"WHAT"}});
  for (const AuditEntry& entry : entries) {
    std::string what;
    if (entry.before && entry.after) what = fmt::format("{}", fmt::join(differences(entry), "; "));
    if (entry.before.has_value() != entry.after.has_value())
      what = entry.after ? "added" : "removed";
    table.add({local_time(entry.time), entry.user.empty() ? "-" : entry.user, entry.action,
               entry.kind + " " + entry.name, entry.reason ? "refused: " + *entry.reason : what});
  }
  return table.text();
}

Result<int> export_csv(const std::string& query) {
  TRY(send({"GET", "/audit.csv" + query}, [](std::string_view piece) { fmt::print("{}", piece); }));
  return 0;
}

Result<int> audit(const Arguments& arguments) {
  const std::string query = query_from(arguments, filters);
  if (arguments.has("--csv")) {
    if (arguments.has("--json") || arguments.has("--last")) {
      return fail(Fault::invalid,
                  "--csv gives every entry, and goes with neither --json nor --last");
    }
    return export_csv(query);
  }
  if (arguments.has("--all")) {
    return present(arguments, TRY(get_all_pages("/audit" + query)), entries_text);
  }
  std::int64_t last = 50;
  TRY(read_option(arguments, "--last", last));
  const std::string path =
      fmt::format("/audit{}{}newest_first=true&limit={}", query, query.empty() ? '?' : '&', last);
  auto newest = TRY(read_reply<std::vector<json::value>>(TRY(send({"GET", path}))));
  std::ranges::reverse(newest);
  return present(arguments, to_json_text(newest), entries_text);
}

}  // namespace

Subject audit_commands() {
  std::vector<Parameter> parameters = filters;
  parameters.insert(parameters.end(),
                    {{"--last N", "How many of the newest, up to 1000 (default: 50)"},
                     {"--all", "Or all of them"},
                     {"--csv", "All of them, for a spreadsheet"},
                     json_flag});
  return {"People",
          {{"audit",
            "Show who changed what, and who was refused",
            parameters,
            {"tenure audit --kind project --name llm",
             "tenure audit --since 2027-01-01T00:00:00Z --csv > audit.csv"},
            audit}}};
}

}  // namespace tenure::cli
