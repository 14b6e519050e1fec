#include "store/backup.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "backends/local/local.hpp"
#include "base/file.hpp"
#include "cli/storage.hpp"
#include "cli/subjects.hpp"
#include "platform/pairing.hpp"
#include "platform/secrets/seal.hpp"

namespace tenure::cli {
namespace {

namespace fs = std::filesystem;

std::unexpected<Error> cannot(std::string_view action, const std::string& file) {
  return fail(Fault::unavailable, "cannot {} {}: {}", action, file, std::strerror(errno));
}

std::string summary(const store::RowCounts& counts) {
  std::int64_t rows = 0;
  for (const auto& [table, count] : counts) rows += count;
  return fmt::format("{} rows of {} tables", rows, counts.size());
}

bool sync_to_disk(const fs::path& path) {
  const int opened = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = opened >= 0 && ::fsync(opened) == 0;
  if (opened >= 0) ::close(opened);
  return synced;
}

// The file appears whole or not at all, and only its owner can read it.
Result<store::RowCounts> write_file(store::Connection& db, const std::string& file) {
  std::string draft = file + ".XXXXXX";
  const int made = ::mkstemp(draft.data());
  if (made < 0) return cannot("write", file);
  ::close(made);
  std::ofstream out(draft, std::ios::binary);
  Result<store::RowCounts> counts = store::write_backup(db, out);
  out.close();
  if (!out || (counts && !(sync_to_disk(draft) && ::rename(draft.c_str(), file.c_str()) == 0))) {
    counts = cannot("write", file);
  }
  if (!counts) ::unlink(draft.c_str());
  sync_to_disk(fs::absolute(file).parent_path());
  return counts;
}

// The backup holds secrets only encrypted, and their key goes in a file of its own beside it.
Result<> save_key(const fs::path& data, const std::string& file) {
  const Result<std::string> keys = read_file(platform::key_file(data), platform::largest_key_file);
  if (!keys) {
    fmt::print("To restore secrets and jobs' variables, you also need the server's tenure.key.\n");
    return {};
  }
  TRY(platform::add_keys(file + ".key", *keys));
  fmt::print("Its secrets open with {}.key. Store that apart from it.\n", file);
  return {};
}

Result<int> backup(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  const fs::path data = data_path(arguments);
  if (std::error_code ignored; fs::exists(fs::symlink_status(file, ignored))) {
    return fail(Fault::conflict, "{} exists, and a backup never replaces a file", file);
  }
  const auto db = TRY(open_existing(arguments));
  std::signal(SIGXFSZ, SIG_IGN);
  fmt::print("Saved {} in {}.\n", summary(TRY(write_file(*db, file))), file);
  TRY(save_key(data, file));
  return 0;
}

Result<int> restore(const Arguments& arguments) {
  const std::string file = arguments.text("FILE");
  std::ifstream in(file, std::ios::binary);
  if (!in) return cannot("read", file);
  if (const Result<> checked = store::check_backup(in); !checked) {
    return fail(checked.error().fault, "{}: {}", file, checked.error().message);
  }
  in.clear();
  if (!in.seekg(0)) return fail(Fault::invalid, "{} is read twice, so it cannot be a pipe", file);

  const Result<std::string> keys = read_file(file + ".key", platform::largest_key_file);
  const backends::HeldFolder host = TRY(backends::hold_data_folder({.data = data_path(arguments)}));
  // The commit checks every reference, which takes long on a large site.
  const auto db = TRY(TRY(connector(arguments, host.data, std::chrono::hours(1)))());
  store::RowCounts counts;
  TRY(db->transaction([&]() -> Result<> {
    counts = TRY(store::load_backup(*db, in));
    if (keys) TRY(in_file(file + ".key", platform::add_keys(platform::key_file(host.data), *keys)));
    return platform::pair_anew(*db, platform::data_folder(host.data, host.known_as));
  }));
  fmt::print("Restored {}. Start the server with the same --data{}.\n", summary(counts),
             arguments.has("--database") ? " and --database" : "");
  if (std::error_code ignored; !fs::exists(platform::key_file(host.data), ignored)) {
    fmt::print(
        "There is no {}.key. First copy it to {}, or secrets must be set again, and waiting work "
        "submitted again.\n",
        file, platform::key_file(host.known_as).string());
  }
  if (backends::last_workload_in(host.data).value == 0 && counts["attempts"] > 0) {
    fmt::print(
        "The data folder is new: it has no logs, no files of earlier work and no volumes, but "
        "those of lanes that are mapped elsewhere. Work that was running at the backup will start "
        "again.\n");
  }
  return 0;
}

}  // namespace

Command backup_command() {
  return {"backup",
          "Save the site's database in a file, while the server runs",
          {{"FILE", "The file to make"}, data_option, database_option},
          {"sudo tenure backup monday.backup --data /var/lib/tenure",
           "tenure backup monday.backup --database postgresql://tenure@localhost/tenure"},
          backup};
}

Command restore_command() {
  return {"restore",
          "Fill an empty database from a backup of either kind",
          {{"FILE", "What `tenure backup` made"}, data_option, database_option},
          {"sudo tenure restore monday.backup --data /var/lib/tenure",
           "tenure restore monday.backup --database postgresql://tenure@localhost/tenure"},
          restore};
}

}  // namespace tenure::cli
