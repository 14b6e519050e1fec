#pragma once

#include <filesystem>

#include "cli/command.hpp"
#include "store/postgres.hpp"

// Where a site is kept, for the commands that open it themselves.
namespace tenure::cli {

inline const Parameter data_option{"--data DIR", "The site's data folder (default: tenure-data)"};
inline const Parameter database_option{
    "--database URL", "Its PostgreSQL database (default: an SQLite file in the data folder)"};

std::filesystem::path data_path(const Arguments& arguments);

std::filesystem::path sqlite_file(const std::filesystem::path& data);

// For the database that `--database` names, or else the one in `data`.
Result<store::Connector> connector(const Arguments& arguments, const std::filesystem::path& data,
                                   std::chrono::seconds patience = store::usual_patience);

// The database of a site that is there already. Its server may be running.
Result<std::unique_ptr<store::Connection>> open_existing(const Arguments& arguments);

}  // namespace tenure::cli
