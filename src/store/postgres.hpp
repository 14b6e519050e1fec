#pragma once

#include <chrono>

#include "store/sql.hpp"

namespace tenure::store {

inline constexpr std::chrono::seconds usual_patience{10};

// Connects to the PostgreSQL database at `url`, to which libpq's variables (`PGPASSWORD`) add. No
// error repeats the URL or its password. A commit returns once it is on the database's disk, and
// a transaction sees one moment.
//
// A connection whose `query` has had no answer for `patience` gives up, and is closed.
Result<Connector> postgres(const std::string& url,
                           std::chrono::milliseconds patience = usual_patience);

// Tries for the lock that only one session of a database can hold: the leader's. It lasts as long
// as the session, so a commit that succeeds on this connection was made by the leader. SQLite has
// no such lock and always agrees, as its one server holds the data folder.
Result<bool> try_to_lead(Connection& database);

}  // namespace tenure::store
