#include "platform/site/applied.hpp"

#include "platform/live.hpp"
#include "platform/records.hpp"
#include "platform/site/machines.hpp"
#include "site/compile.hpp"
#include "site/merge.hpp"

namespace tenure::platform {
namespace {

constexpr const char* site_document = "site";

Result<site::SiteFile> stored_site(const Transaction& transaction) {
  return site::from_stored(TRY(load_document(transaction, site_document)).value());
}

std::vector<std::string> notes_on(const scheduler::Site& site) {
  const std::string& home = site.pools.front().name;
  std::vector<std::string> notes;
  if (home != first_name) {
    notes.push_back(
        fmt::format("This machine is in pool '{}', since '{}' has no budgets.", home, first_name));
  }
  for (const scheduler::Pool& pool : site.pools) {
    if (!pool.nodes.empty() || pool.name == first_name) continue;
    notes.push_back(fmt::format(
        "Pool '{}' has no nodes: this machine is in '{}', and `nodes` are for simulation only.",
        pool.name, home));
  }
  return notes;
}

Result<> check_capacity(const scheduler::Site& site, const SourceLines& lines,
                        const backends::Inventory& inventory) {
  Result<> fits = site::check_capacity(site, lines);
  if (fits) return {};
  for (const std::string& note : notes_on(site)) add_sentence(fits.error().message, note);
  add_sentence(fits.error().message, no_gpu_hint(inventory));
  return fits;
}

// Work stays in the pool that it was submitted to, so the machine must not leave it behind.
Result<> check_move(const scheduler::Scheduler& scheduler, const scheduler::Site& site) {
  const std::string& from = scheduler.site().pools.front().name;
  const std::string& to = site.pools.front().name;
  if (from == to || scheduler.workloads().empty()) return {};
  return fail(Fault::conflict,
              "these budgets would move this machine from pool '{0}' to '{1}', but work is live in "
              "'{0}'. Let it end, or give the budgets in '{0}'",
              from, to);
}

}  // namespace

Result<> create_first_site(const Transaction& transaction) {
  if (TRY(load_document(transaction, site_document))) return {};
  const std::string name(first_name);
  const site::SiteFile first{
      .pools = {{{name}}}, .groups = {{{name}}}, .projects = {{{name}, name}}};
  return save_document(transaction, site_document, site::to_stored(first));
}

Result<scheduler::Site> load_site(const Transaction& transaction,
                                  const backends::Inventory& inventory) {
  scheduler::Site site = TRY(site::compile(TRY(stored_site(transaction))));
  place_machines(site, inventory);
  return site;
}

Result<Applied> apply_site(const Write& write, std::string_view text) {
  const site::Merged merged = TRY(site::merge(TRY(stored_site(write)), text));
  scheduler::Site site = TRY(site::compile(merged.file, merged.lines));
  const backends::Inventory inventory = write.backend.inventory();
  place_machines(site, inventory);
  TRY(check_capacity(site, merged.lines, inventory));
  TRY(check_move(write.live.scheduler(), site));
  TRY(save_document(write, site_document, site::to_stored(merged.file)));
  Applied applied{site.pools.size(), site.groups.size(), site.projects.size(), notes_on(site)};
  TRY(write.live.scheduler().reconfigure(std::move(site)));
  return applied;
}

Result<std::int64_t> group_number(const Transaction& transaction, const std::string& group) {
  store::Rows rows =
      TRY(transaction.db.query("SELECT number FROM group_numbers WHERE name = $1", {group}));
  if (rows.empty()) {
    rows = TRY(transaction.db.query(
        "INSERT INTO group_numbers (name, number) "
        "SELECT $1, coalesce(max(number), 0) + 1 FROM group_numbers RETURNING number",
        {group}));
  }
  return rows.at(0).integer(0);
}

}  // namespace tenure::platform
