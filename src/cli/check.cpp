#include "cli/output.hpp"
#include "cli/storage.hpp"
#include "cli/subjects.hpp"
#include "platform/integrity.hpp"

namespace tenure::cli {
namespace {

std::string integrity_text(const platform::Integrity& found) {
  if (!found.faults.empty()) return fmt::format("{}.\n", fmt::join(found.faults, ".\n"));
  return fmt::format("The site and its {} workloads are sound.\n", found.workloads);
}

Result<int> check(const Arguments& arguments) {
  const auto db = TRY(open_existing(arguments));
  platform::Integrity found;
  TRY(db->transaction([&]() -> Result<> {
    found = TRY(platform::check_integrity(*db));
    return {};
  }));
  TRY(present(arguments, to_json_text(found), integrity_text));
  if (found.faults.empty()) return 0;
  return fail(Fault::conflict, "the site is not sound. Keep a copy of it, and restore a backup");
}

}  // namespace

Command check_command() {
  return {"check",
          "Verify what a site has stored, while the server runs or not",
          {data_option, database_option, json_flag},
          {"sudo tenure check --data /var/lib/tenure"},
          check};
}

}  // namespace tenure::cli
