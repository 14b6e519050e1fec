#include "platform/leader.hpp"

#include <thread>

#include "platform/log.hpp"
#include "store/migrations.hpp"
#include "store/postgres.hpp"

namespace tenure::platform {
namespace {

using Session = std::unique_ptr<store::Connection>;

// Connects if `db` is empty or broken.
Result<bool> try_to_become_leader(const Candidacy& candidacy, Session& db) {
  if (!db || !db->is_open()) db = TRY(candidacy.connect());
  const bool leads = TRY(candidacy.try_to_lock_folder()) && TRY(store::try_to_lead(*db));
  TRY(check_pair(*db, candidacy.folder));
  if (!leads) {
    TRY(check_leaders_folder(*db, candidacy.folder));
    return false;
  }
  TRY(store::migrate(*db));
  TRY(pair(*db, candidacy.folder));
  return true;
}

// While the lock was free, a server with a copy of the folder may have taken the site over.
Result<Session> lead_again(const store::Connector& connect, const DataFolder& folder) {
  Session db = TRY(connect());
  // Our own last session may need a moment to end.
  for (int tries = 10; !TRY(store::try_to_lead(*db)); --tries) {
    if (tries == 0) return fail(Fault::unavailable, "another session holds the leader's lock");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  TRY(check_pair(*db, folder));
  TRY(check_leaders_folder(*db, folder));
  return db;
}

}  // namespace

Result<store::Connector> become_leader(const Candidacy& candidacy) {
  const auto first = std::make_shared<Session>();
  Result<bool> leads = TRY(try_to_become_leader(candidacy, *first));
  while (!leads.value_or(false)) {
    if (!candidacy.wait()) return store::Connector{};
    const bool was_well = leads.has_value();
    leads = try_to_become_leader(candidacy, *first);
    if (leads) continue;
    if (leads.error().fault != Fault::unavailable) return std::unexpected(leads.error());
    if (was_well) log(fmt::format("Still standing by: {}.", leads.error().message));
  }
  return [first, connect = candidacy.connect, folder = candidacy.folder]() -> Result<Session> {
    if (*first) return std::move(*first);
    return lead_again(connect, folder);
  };
}

}  // namespace tenure::platform
