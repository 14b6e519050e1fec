#pragma once

#include <filesystem>

#include "store/sql.hpp"

namespace tenure::store {

// Connects to the SQLite database in `file`, which is made, for its owner's eyes only, if it is
// missing. A commit returns once it is on disk, and readers never wait for the writer.
Connector sqlite(std::filesystem::path file);

// An empty database that lasts as long as the connection.
Result<std::unique_ptr<Connection>> sqlite_in_memory();

}  // namespace tenure::store
