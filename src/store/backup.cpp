#include "store/backup.hpp"

#include <sodium.h>

#include <array>
#include <istream>
#include <ostream>

#include "base/json_value.hpp"
#include "store/tables.hpp"

namespace tenure::store {
namespace {

constexpr std::int64_t format_version = 1;
// Every version begins so, and may differ in all that follows its first line.
constexpr std::string_view opening = R"({"format":"tenure-backup",)";

struct Header {
  std::string format = "tenure-backup";
  std::int64_t version = format_version;
  std::vector<std::string> migrations;
};
BOOST_DESCRIBE_STRUCT(Header, (), (format, version, migrations))

class Checksum {
 public:
  Checksum() { crypto_hash_sha256_init(&state_); }

  void add_line(std::string_view line) {
    for (const std::string_view part : {line, std::string_view("\n")}) {
      crypto_hash_sha256_update(&state_, reinterpret_cast<const unsigned char*>(part.data()),
                                part.size());
    }
  }

  [[nodiscard]] std::string last_line() const {
    crypto_hash_sha256_state state = state_;
    std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
    crypto_hash_sha256_final(&state, digest.data());
    std::string hex;
    for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
    return write_json(json::object{{"sha256", hex}});
  }

 private:
  crypto_hash_sha256_state state_{};
};

bool is_last_line(std::string_view line) { return line.starts_with(R"({"sha256":)"); }

std::string heading_of(const Table& table) {
  return write_json(json::object{{"table", table.name}, {"columns", to_json(table.columns)}});
}

std::string line_of(const Row& row) {
  json::array values;
  for (const Value& value : row.columns) {
    json::value& added = values.emplace_back(nullptr);
    if (const auto* number = std::get_if<std::int64_t>(&value)) added = *number;
    if (const auto* text = std::get_if<std::string>(&value)) added = *text;
  }
  return write_json(values);
}

std::unexpected<Error> damaged(std::string_view how) {
  return fail(Fault::invalid, "this backup is damaged: {}", how);
}

Result<Values> row_in(std::string_view line, const Table& table) {
  const Result<json::value> read = parse_json(line);
  if (!read || !read->is_array() || read->get_array().size() != table.columns.size()) {
    return damaged(fmt::format("a row of {} cannot be read", table.name));
  }
  Values values;
  for (const json::value& value : read->get_array()) {
    Value& added = values.emplace_back();
    if (value.is_int64()) added = value.get_int64();
    if (value.is_string()) added = std::string(value.get_string());
  }
  return values;
}

// Gives the migrations that the backup's database had had, and adds the line to `checksum`.
Result<std::vector<Migration>> read_header(std::istream& in, std::span<const Migration> known,
                                           Checksum& checksum) {
  std::string line(opening.size(), '\0');
  if (!in.read(line.data(), std::ssize(line)) || line != opening) {
    return fail(Fault::invalid,
                "this is not a backup that `tenure backup` wrote; unpack it if it is compressed");
  }
  std::string rest;
  std::getline(in, rest);
  checksum.add_line(line += rest);
  const Result<Header> header = from_json_text<Header>(line, as_stored);
  if (!header) return damaged("its first line cannot be read");
  if (header->version > format_version) {
    return fail(Fault::conflict,
                "this backup was written by a newer release of Tenure (its format is version {}, "
                "and this release reads up to {}); run that release or a later one",
                header->version, format_version);
  }
  return migrations_named(header->migrations, known);
}

}  // namespace

Result<RowCounts> write_backup(Connection& database, std::ostream& out,
                               std::span<const Migration> known) {
  Checksum checksum;
  const auto write = [&](const std::string& line) -> Result<> {
    checksum.add_line(line);
    if (out << line << '\n') return {};
    return fail(Fault::unavailable, "the backup could not be written");
  };
  RowCounts counts;
  TRY(database.transaction([&]() -> Result<> {
    const Header header{.migrations = TRY(applied_migrations(database))};
    if (header.migrations.empty()) return fail(Fault::not_found, "this database holds no site");
    TRY(write(to_json_text(header)));
    const std::vector<Migration> applied = TRY(migrations_named(header.migrations, known));
    for (const Table& table : TRY(tables_of(applied))) {
      std::int64_t& count = counts[table.name];
      TRY(write(heading_of(table)));
      TRY(for_each_row(database, table, [&](const Row& row) {
        ++count;
        return write(line_of(row));
      }));
    }
    return write(checksum.last_line());
  }));
  return counts;
}

Result<> check_backup(std::istream& in, std::span<const Migration> known) {
  Checksum checksum;
  TRY(read_header(in, known, checksum));
  std::string line;
  while (std::getline(in, line) && !is_last_line(line)) checksum.add_line(line);
  if (!in) return damaged("it ends before its checksum, so it was cut short");
  if (line != checksum.last_line()) return damaged("it does not match its checksum");
  if (std::getline(in, line)) return damaged("there is more after its checksum");
  return {};
}

Result<RowCounts> load_backup(Connection& database, std::istream& in,
                              std::span<const Migration> known) {
  if (!TRY(applied_migrations(database)).empty()) {
    return fail(Fault::conflict,
                "this database already holds a site, and nothing was changed. Restore into a new, "
                "empty one");
  }
  Checksum unused;
  const std::vector<Migration> applied = TRY(read_header(in, known, unused));
  const std::vector<Table> tables = TRY(tables_of(applied));
  TRY(migrate_within(database, applied));
  // Rows that a migration adds are in the backup too.
  for (std::size_t i = tables.size(); i-- > 0;) {
    TRY(database.execute("DELETE FROM " + tables[i].name));
  }
  TRY(defer_references(database, tables));

  RowCounts counts;
  std::string line;
  std::getline(in, line);
  for (const Table& table : tables) {
    if (line != heading_of(table)) return damaged(fmt::format("it lacks the table {}", table.name));
    const std::string insert = insertion(table);
    std::int64_t& count = counts[table.name];
    for (; std::getline(in, line) && line.starts_with('['); ++count) {
      TRY(database.execute(insert, TRY(row_in(line, table))));
    }
  }
  if (!is_last_line(line)) return damaged("it has a table that its migrations do not make");
  return counts;
}

}  // namespace tenure::store
