#include "store/sqlite.hpp"

#include <sqlite3.h>
#include <sys/stat.h>

#include <mutex>
#include <unordered_map>

namespace tenure::store {
namespace {

using Handle = std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)>;

struct Statement {
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> compiled;
  std::vector<int> places;  // of `$1`, `$2` and so on, which SQLite numbers as they first appear
};

struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
};

// That are kept prepared. Most are fixed, but some have ids in their text.
constexpr std::size_t most_statements = 1000;

constexpr std::string_view settings = R"(
  PRAGMA busy_timeout = 5000;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA foreign_keys = ON;
  PRAGMA temp_store = MEMORY;
)";

// The name of a file system layer that uses paths as given. SQLite's own resolves links, which
// fails for a data folder that the server can reach only through `/proc/self/fd`.
const char* literal_paths() {
  static sqlite3_vfs layer;
  static std::once_flag registered;
  std::call_once(registered, [] {
    // Before all else. To keep count, every allocation in every thread would take one lock.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    layer = *sqlite3_vfs_find(nullptr);
    layer.zName = "literal-paths";
    layer.xFullPathname = [](sqlite3_vfs* /*layer*/, const char* path, int size, char* full) {
      sqlite3_snprintf(size, full, "%s", path);
      return SQLITE_OK;
    };
    sqlite3_vfs_register(&layer, 0);
  });
  return layer.zName;
}

int bind(sqlite3_stmt* statement, int index, const Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *number);
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    return sqlite3_bind_text64(statement, index, text->data(), text->size(), nullptr, SQLITE_UTF8);
  }
  return sqlite3_bind_null(statement, index);
}

Value column_value(sqlite3_stmt* statement, int column) {
  switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER: return std::int64_t{sqlite3_column_int64(statement, column)};
    default:
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
      return std::string(text, static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
  }
}

class Sqlite final : public Connection {
 public:
  explicit Sqlite(Handle handle) : handle_(std::move(handle)) {}

  Result<Rows> query(std::string_view sql, const Values& parameters) override {
    TRY(check_storable(parameters));
    Statement& statement = *TRY(prepared(sql));
    Result<Rows> rows = run(statement, parameters);
    sqlite3_reset(statement.compiled.get());
    sqlite3_clear_bindings(statement.compiled.get());
    return rows;
  }

  Result<> run_script(std::string_view sql) override {
    const std::string script(sql);
    if (sqlite3_exec(handle_.get(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
      return last_error();
    }
    return {};
  }

 private:
  Result<Statement*> prepared(std::string_view sql) {
    if (const auto known = statements_.find(sql); known != statements_.end()) {
      return &known->second;
    }
    if (statements_.size() == most_statements) statements_.clear();
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v3(handle_.get(), sql.data(), static_cast<int>(sql.size()),
                           SQLITE_PREPARE_PERSISTENT, &statement, nullptr) != SQLITE_OK) {
      return last_error();
    }
    return &statements_.emplace(sql, Statement{{statement, sqlite3_finalize}}).first->second;
  }

  Result<Rows> run(Statement& known, const Values& parameters) {
    sqlite3_stmt* statement = known.compiled.get();
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (i == known.places.size()) {
        const std::string name = fmt::format("${}", i + 1);
        known.places.push_back(sqlite3_bind_parameter_index(statement, name.c_str()));
      }
      if (bind(statement, known.places[i], parameters[i]) != SQLITE_OK) return last_error();
    }
    Rows rows;
    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
      Row& row = rows.emplace_back();
      const int columns = sqlite3_column_count(statement);
      row.columns.reserve(columns);
      for (int at = 0; at < columns; ++at) row.columns.push_back(column_value(statement, at));
    }
    if (status != SQLITE_DONE) return last_error();
    return rows;
  }

  [[nodiscard]] std::unexpected<Error> last_error() const {
    const int code = sqlite3_errcode(handle_.get());
    const bool is_bug = code == SQLITE_ERROR || code == SQLITE_RANGE || code == SQLITE_MISUSE;
    const Fault otherwise = is_bug ? Fault::internal : Fault::unavailable;
    return fail(code == SQLITE_CONSTRAINT ? Fault::conflict : otherwise, "the database says: {}",
                sqlite3_errmsg(handle_.get()));
  }

  Handle handle_;
  std::unordered_map<std::string, Statement, TextHash, std::equal_to<>> statements_;
};

Result<std::unique_ptr<Connection>> open(const std::string& name) {
  sqlite3* opened = nullptr;
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  const int status = sqlite3_open_v2(name.c_str(), &opened, flags, literal_paths());
  auto connection = std::make_unique<Sqlite>(Handle(opened, sqlite3_close_v2));
  if (status != SQLITE_OK) {
    return fail(Fault::unavailable, "cannot open {}: {}", name, sqlite3_errstr(status));
  }
  if (const auto set = connection->run_script(settings); !set) {
    return fail(Fault::unavailable, "cannot open {}: {}", name, set.error().message);
  }
  return connection;
}

}  // namespace

Connector sqlite(std::filesystem::path file) {
  return [file = std::move(file)] {
    // Not open() and close(): closing the file would drop the locks of our other connections.
    // SQLite gives its journal the same mode.
    ::mknod(file.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0);
    return open(file);
  };
}

Result<std::unique_ptr<Connection>> sqlite_in_memory() { return open(":memory:"); }

}  // namespace tenure::store
