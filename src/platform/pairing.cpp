#include "platform/pairing.hpp"

#include <sys/utsname.h>

#include <random>

#include "backends/local/local.hpp"
#include "base/file.hpp"
#include "platform/records.hpp"
#include "platform/secret_file.hpp"
#include "store/migrations.hpp"

namespace tenure::platform {
namespace {

constexpr const char* mark_file = "tenure.id";
constexpr const char* mark_document = "data_folder";

struct Mark {
  std::string site;     // lasts through restores
  std::string pairing;  // new with each restore
  std::string host;     // these two are in the database only
  std::string path;

  [[nodiscard]] bool is_at(const DataFolder& folder) const {
    return host == folder.host && path == folder.path;
  }
};
BOOST_DESCRIBE_STRUCT(Mark, (), (site, pairing, host, path))

std::string random_word() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

Result<std::optional<Mark>> mark_in(const DataFolder& folder) {
  std::error_code ignored;
  if (!std::filesystem::exists(folder.reach / mark_file, ignored)) return std::nullopt;
  const std::string text = TRY(read_file(folder.reach / mark_file, Bytes{4096}));
  return TRY(in_file(fmt::format("{}/{}", folder.path, mark_file), decode_record<Mark>(text)));
}

Result<std::optional<Mark>> mark_in(store::Connection& db) {
  if (TRY(store::applied_migrations(db)).empty()) return std::nullopt;
  const std::optional<std::string> text = TRY(load_document({db}, mark_document));
  if (!text) return std::nullopt;
  return TRY(decode_record<Mark>(*text));
}

Result<> mark_folder(const DataFolder& folder, const Mark& mark) {
  return write_secret_file(folder.reach / mark_file,
                           to_json_text(Mark{mark.site, mark.pairing}) + "\n");
}

Result<> mark_database(store::Connection& db, const DataFolder& folder, const Mark& mark) {
  return save_document({db}, mark_document,
                       to_json_text(Mark{mark.site, mark.pairing, folder.host, folder.path}));
}

Result<> wrong_folder(const Mark& stored, const DataFolder& folder) {
  return fail(
      Fault::conflict,
      "this database's data folder is {} on {}, not {} on {}. Only that folder knows what "
      "has run, so a second server must be on that machine, with the same --data. To move "
      "the site, stop its servers and move the folder, or use `tenure backup` and `restore`",
      stored.path, stored.host, folder.path, folder.host);
}

}  // namespace

DataFolder data_folder(std::filesystem::path reach, const std::filesystem::path& path) {
  utsname names{};
  ::uname(&names);
  return {std::move(reach), path, names.nodename};
}

Result<> check_pair(store::Connection& db, const DataFolder& folder) {
  // In this order, since `pair` writes them in the other.
  const std::optional<Mark> own = TRY(mark_in(folder));
  const std::optional<Mark> stored = TRY(mark_in(db));
  const bool is_in_folder = db.dialect() == store::Dialect::sqlite;
  if (!own) {
    if (!stored || is_in_folder) return {};
    if (!stored->is_at(folder)) return wrong_folder(*stored, folder);
    // A first start may have been cut short between the two marks.
    if (TRY(db.query("SELECT 1 FROM attempts LIMIT 1", {})).empty()) return {};
    return fail(Fault::conflict,
                "{} has lost its contents, which say what work has run. Put them back or mount its "
                "disk. If they are gone for good, use `tenure backup` and `restore`",
                folder.path);
  }
  if (stored && stored->pairing == own->pairing) return {};
  return fail(Fault::conflict,
              "{} is the data folder of another database than {}. Give the --database that it was "
              "last used or restored with, or another --data. To move a site between databases, "
              "use `tenure backup` and `restore`",
              folder.path, is_in_folder ? "the SQLite file in it" : "this one");
}

Result<> check_leaders_folder(store::Connection& db, const DataFolder& folder) {
  const std::optional<Mark> stored = TRY(mark_in(db));
  return !stored || stored->is_at(folder) ? Result<>{} : wrong_folder(*stored, folder);
}

Result<> pair(store::Connection& db, const DataFolder& folder) {
  const Mark mark = TRY(mark_in(db)).value_or(Mark{random_word(), random_word()});
  TRY(mark_database(db, folder, mark));
  TRY(save_document({db}, "last_workload_in_folder",
                    std::to_string(backends::last_workload_in(folder.reach).value)));
  return TRY(mark_in(folder)) ? Result<>{} : mark_folder(folder, mark);
}

Result<> pair_anew(store::Connection& db, const DataFolder& folder) {
  Mark mark = TRY(mark_in(db)).value_or(Mark{random_word()});
  if (const std::optional<Mark> own = TRY(mark_in(folder)); own && own->site != mark.site) {
    return fail(Fault::conflict, "{} is the data folder of another site. Give another --data",
                folder.path);
  }
  mark.pairing = random_word();
  TRY(mark_database(db, folder, mark));
  // Before the commit: a restore that is cut short in between can then be run again.
  return mark_folder(folder, mark);
}

}  // namespace tenure::platform
