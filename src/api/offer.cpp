#include "api/offer.hpp"

#include "api/subjects.hpp"
#include "platform/site/entries.hpp"
#include "platform/site/machines.hpp"
#include "platform/workloads/actions.hpp"
#include "site/site_file.hpp"

namespace tenure::api {
namespace {

namespace lists = platform::lists;
using platform::submit_workloads;

struct OfferPath {
  std::string project;
};
BOOST_DESCRIBE_STRUCT(OfferPath, (), (project))

// The site's settings that are no list.
struct SiteSettings {
  std::optional<site::PersonalProjects> personal_projects;
  std::optional<site::Exchange> exchange;
};
BOOST_DESCRIBE_STRUCT(SiteSettings, (), (personal_projects, exchange))

Result<Offer> offer(const View& view, const OfferPath& path) {
  TRY(find_entry(view, lists::projects, path.project));
  auto pools = TRY(pools_on_offer(view.scheduler, path.project));
  Offer offered{quotas_of(view.scheduler, view.caller.name, {path.project}).at(0), std::move(pools),
                platform::is_simulated(*view.backend.inventory())};
  for (scheduler::PoolOffer& pool : offered.pools) {
    const Target budget{.group = offered.group, .pool = pool.name};
    if (!TRY(holds(view, view.caller, {"loans.read"}, budget))) pool.balance.reset();
  }
  return offered;
}

Result<std::vector<MyQuotas>> quotas(const View& view, const platform::ProjectFilter& filter) {
  std::vector<std::string> names;
  std::map<std::string, std::int64_t> ids;
  for (const platform::Entry& entry : TRY(list_entries(view, lists::projects, filter))) {
    names.push_back(TRY(platform::decode_record<site::Named>(entry.record)).name);
    ids[names.back()] = entry.id;
  }
  std::vector<MyQuotas> all;
  for (const auto& project : quotas_of(view.scheduler, view.caller.name, names)) {
    all.push_back({project, ids[project.project]});
  }
  return all;
}

template <class Setting>
Result<> load(const Read& read, platform::List list, std::optional<Setting>& into) {
  if (const auto entry = TRY(entry_named(read, list, ""))) {
    into = TRY(platform::decode_record<Setting>(entry->record));
  }
  return {};
}

Result<SiteSettings> settings(const Read& read) {
  SiteSettings found;
  TRY(load(read, lists::personal_projects, found.personal_projects));
  TRY(load(read, lists::exchange, found.exchange));
  return found;
}

}  // namespace

Routes offer_routes() {
  return {
      route({"GET", "/api/v1/projects/{project}/offer", "getOffer", submit_workloads,
             "The pools, models and queues that a project may use, with stock, prices and quotas"},
            offer),
      route({"GET", "/api/v1/me/quotas", "listMyQuotas", filtered(submit_workloads),
             "The projects that the caller may launch work in, with their quotas and use"},
            quotas),
      route({"GET", "/api/v1/settings", "getSettings", platform::signed_in,
             "The site's rates of exchange, and its terms for personal projects"},
            settings),
  };
}

}  // namespace tenure::api
