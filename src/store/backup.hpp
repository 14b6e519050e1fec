#pragma once

// A backup is JSON, one value to a line, and is the same from either database:
//
//   {"format":"tenure-backup","version":1,"migrations":["0001_identity",...]}
//   {"table":"users","columns":["name",...]}       for each table, followed by its rows
//   ["admin",...]
//   {"sha256":"..."}                               of every byte before this line

#include <iosfwd>
#include <map>

#include "store/migrations.hpp"

namespace tenure::store {

using RowCounts = std::map<std::string, std::int64_t, std::less<>>;  // by table

// Writes every table as it was at one moment. Writers go on meanwhile.
Result<RowCounts> write_backup(Connection& database, std::ostream& out,
                               std::span<const Migration> known = migrations());

// Refuses a file that is no backup, is damaged or cut short, or is from a newer release.
Result<> check_backup(std::istream& in, std::span<const Migration> known = migrations());

// Fills an empty database from a backup that has passed that check, within a transaction that the
// caller has opened. The schema is then the backup's, and `migrate` brings it up to date.
Result<RowCounts> load_backup(Connection& database, std::istream& in,
                              std::span<const Migration> known = migrations());

}  // namespace tenure::store
