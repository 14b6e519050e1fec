#include "platform/cluster/holdings.hpp"

#include "platform/identity/counters.hpp"
#include "site/checks.hpp"

namespace tenure::platform {
namespace {

constexpr std::size_t most_in_project = 200;

}  // namespace

Result<std::int64_t> id_for_new(const Transaction& transaction, std::string_view noun,
                                const InProject& which) {
  TRY(site::check_name(which.name));
  const std::string table = fmt::format("{}s", noun);
  const store::Rows rows = TRY(transaction.db.query(
      fmt::format("SELECT id FROM {} WHERE project = $1", table), {which.project}));
  if (rows.size() < most_in_project) return next_id(transaction, table);
  return fail(Fault::refused, "project {} has {} {}, which is the limit", which.project,
              most_in_project, table);
}

}  // namespace tenure::platform
