#include "cli/storage.hpp"
#include "cli/subjects.hpp"
#include "platform/integrity.hpp"

namespace tenure::cli {
namespace {

Result<int> check(const Arguments& arguments) {
  const auto db = TRY(open_existing(arguments));
  platform::Integrity found;
  TRY(db->transaction([&]() -> Result<> {
    found = TRY(platform::check_integrity(*db));
    return {};
  }));
  for (const std::string& fault : found.faults) fmt::print("{}.\n", fault);
  if (!found.faults.empty())
    return fail(Fault::conflict, "the site is not sound. Keep a copy of it, and restore a backup");
  fmt::print("The site and its {} workloads are sound.\n", found.workloads);
  return 0;
}

}  // namespace

Command check_command() {
  return {"check",
          "Verify what a site has stored, while the server runs or not",
          {data_option, database_option},
          {"sudo tenure check --data /var/lib/tenure"},
          check};
}

}  // namespace tenure::cli
