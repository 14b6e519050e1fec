#pragma once

// A site is a database and a data folder. The folder records which attempts have run, so with any
// other folder work could run twice, and with any other database it would be killed as unknown.
// The two therefore hold the same random mark, and a server opens only a pair that match.

#include <filesystem>

#include "store/sql.hpp"

namespace tenure::platform {

struct DataFolder {
  std::filesystem::path reach;  // how this process gets to it
  std::string path;             // as people know it, without links
  std::string host;
};

// The folder at `path` on this machine.
DataFolder data_folder(std::filesystem::path reach, const std::filesystem::path& path);

// Refuses a folder and a database that belong to others. It changes nothing.
Result<> check_pair(store::Connection& db, const DataFolder& folder);

// Refuses any folder but the one, on the machine and at the path, that the last leader used.
Result<> check_leaders_folder(store::Connection& db, const DataFolder& folder);

// Marks a new pair, or notes where a known folder now is. They must have passed `check_pair`.
// New workloads get ids above any in the folder, even if the database is from an older backup.
Result<> pair(store::Connection& db, const DataFolder& folder);

// Pairs a database that has just been restored, within the same transaction. The folder must be
// new or that site's own, and its former database no longer opens with it.
Result<> pair_anew(store::Connection& db, const DataFolder& folder);

}  // namespace tenure::platform
