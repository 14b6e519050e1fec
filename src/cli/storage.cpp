#include "cli/storage.hpp"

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

}  // namespace tenure::cli
