#include "cli/storage.hpp"

#include <unistd.h>
#include <cstring>
#include "platform/pairing.hpp"
#include "store/sqlite.hpp"

namespace tenure::cli {

std::filesystem::path data_path(const Arguments& arguments) {
  return std::filesystem::absolute(arguments.text("--data", "tenure-data"));
}

std::filesystem::path sqlite_file(const std::filesystem::path& data) { return data / "tenure.db"; }

Result<store::Connector> connector(const Arguments& arguments, const std::filesystem::path& data,
                                   std::chrono::seconds patience) {
  if (const auto url = arguments.find("--database")) return store::postgres(*url, patience);
  return store::sqlite(sqlite_file(data));
}

Result<std::unique_ptr<store::Connection>> open_existing(const Arguments& arguments) {
  const std::filesystem::path data = data_path(arguments);
  const bool is_sqlite = !arguments.has("--database");
  if (is_sqlite && ::access(sqlite_file(data).c_str(), R_OK) != 0) {
    return fail(Fault::invalid,
                "cannot read {}: {}. Give the server's --data or --database, and run this as the "
                "user who starts the server",
                sqlite_file(data).string(), std::strerror(errno));
  }
  auto db = TRY(TRY(connector(arguments, data))());
  // A site that has moved to PostgreSQL leaves a stale file behind.
  if (is_sqlite) TRY(platform::check_pair(*db, platform::data_folder(data, data)));
  return db;
}

}  // namespace tenure::cli
