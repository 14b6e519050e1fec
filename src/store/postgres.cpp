#include "store/postgres.hpp"

#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <charconv>
#include <map>

#include "base/text.hpp"
#include "store/postgres_url.hpp"

namespace tenure::store {
namespace {

using Handle = std::unique_ptr<PGconn, decltype(&PQfinish)>;
using Reply = std::unique_ptr<PGresult, decltype(&PQclear)>;
using std::chrono::milliseconds;

constexpr milliseconds for_ever{-1};
constexpr Oid bool_type = 16;
constexpr Oid bigint_type = 20;
constexpr Oid integer_type = 23;
constexpr Oid text_type = 25;
constexpr Oid numeric_type = 1700;  // what sum() gives

// The keepalives end the session, and so free the lock, of a leader whose machine has gone. The
// idle timeout would end that of a leader that is only quiet.
constexpr std::string_view settings = R"(
  SET default_transaction_isolation = 'repeatable read';
  SET client_min_messages = error;
  SET tcp_keepalives_idle = 3;
  SET tcp_keepalives_interval = 1;
  SET tcp_keepalives_count = 4;
  SET jit = off;
  -- Statements follow a few keys. Planning each afresh, or merging whole indexes, costs far more.
  SET plan_cache_mode = force_generic_plan;
  SET enable_mergejoin = off;
  -- A plan that was made while a table was small must still do once it is large.
  SET enable_seqscan = off;
  SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'idle_session_timeout';
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
)";

std::string first_line(std::string_view text) {
  return std::string(text.substr(0, text.find('\n')));
}

// By the class of an SQLSTATE.
Fault fault_of(std::string_view state) {
  if (state.starts_with("23")) return Fault::conflict;
  if (state.starts_with("22") || state.starts_with("54")) return Fault::invalid;
  if (state.starts_with("42") || state == "25P02") return Fault::internal;
  return Fault::unavailable;
}

// A statement as libpq takes it. NULL is written into the text, since a parameter has one type,
// and NULL must suit a column of either.
struct Statement {
  std::string sql;
  std::vector<Oid> types;
  std::vector<std::string> values;

  Statement(std::string_view text, const Values& parameters) {
    for (const Value& value : parameters) {
      const auto* number = std::get_if<std::int64_t>(&value);
      const auto* words = std::get_if<std::string>(&value);
      types.push_back(number ? bigint_type : text_type);
      values.push_back(words ? *words : std::to_string(number ? *number : 0));
    }
    for (std::size_t at = 0; (at = text.find('$')) != std::string_view::npos;) {
      std::size_t n = 0;
      const char* end = std::from_chars(text.begin() + at + 1, text.end(), n).ptr;
      const bool is_null = n >= 1 && n <= parameters.size() && parameters[n - 1].index() == 0;
      sql += text.substr(0, at);
      sql += is_null ? "NULL" : std::string_view(text.begin() + at, end);
      text = std::string_view(end, text.end());
    }
    sql += text;
  }
};

Value value_at(const PGresult* reply, int row, int column) {
  if (PQgetisnull(reply, row, column) != 0) return {};
  const std::string_view text = PQgetvalue(reply, row, column);
  const Oid type = PQftype(reply, column);
  if (type == bool_type) return std::int64_t{text == "t" ? 1 : 0};
  if (type != bigint_type && type != integer_type && type != numeric_type) return std::string(text);
  std::int64_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

class Postgres final : public Connection {
 public:
  Postgres(Handle handle, milliseconds patience)
      : handle_(std::move(handle)), patience_(patience) {}

  Result<Rows> query(std::string_view sql, const Values& parameters) override {
    TRY(check_storable(parameters));
    const Statement statement(sql, parameters);
    const std::string name = TRY(prepared(statement));
    std::vector<const char*> values;
    values.reserve(parameters.size());
    for (const std::string& value : statement.values) values.push_back(value.c_str());
    const int sent =
        PQsendQueryPrepared(handle_.get(), name.c_str(), static_cast<int>(values.size()),
                            values.data(), nullptr, nullptr, 0);
    const Reply reply = TRY(receive(sent, patience_));
    // PostgreSQL calls it a success when it answers COMMIT by rolling back.
    if (sql == "COMMIT" && sql != PQcmdStatus(reply.get())) {
      return fail(Fault::internal, "the transaction was undone, as a statement in it had failed");
    }
    Rows rows(static_cast<std::size_t>(PQntuples(reply.get())));
    for (int index = 0; Row & row : rows) {
      for (int column = 0; column < PQnfields(reply.get()); ++column) {
        row.columns.push_back(value_at(reply.get(), index, column));
      }
      ++index;
    }
    return rows;
  }

  // A migration takes as long as its tables need.
  Result<> run_script(std::string_view sql) override { return run_script(sql, for_ever); }

  Result<> run_script(std::string_view sql, milliseconds patience) {
    TRY(receive(PQsendQuery(handle_.get(), std::string(sql).c_str()), patience));
    return {};
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::postgres; }

  // Twice, as the database says why before it hangs up.
  bool is_open() override {
    return PQconsumeInput(handle_.get()) != 0 && PQconsumeInput(handle_.get()) != 0;
  }

 private:
  // The program has a fixed set of statements, so the cache needs no bound of its own.
  Result<std::string> prepared(const Statement& statement) {
    std::pair key(statement.sql, statement.types);
    if (const auto known = names_.find(key); known != names_.end()) return known->second;
    std::string name = fmt::format("s{}", names_.size());
    TRY(receive(PQsendPrepare(handle_.get(), name.c_str(), statement.sql.c_str(),
                              static_cast<int>(statement.types.size()), statement.types.data()),
                patience_));
    names_.emplace(std::move(key), name);
    return name;
  }

  // Reads every reply to what was sent, and gives the last, or the first that is an error.
  Result<Reply> receive(int sent, milliseconds patience) {
    if (sent == 0) return link_error();
    Result<Reply> outcome = Reply(nullptr, PQclear);
    for (;;) {
      if (const Result<> ready = wait(patience); !ready) {
        return std::unexpected(outcome ? ready.error() : outcome.error());
      }
      Reply reply(PQgetResult(handle_.get()), PQclear);
      if (!reply) return outcome;
      if (!outcome) continue;
      if (PQresultStatus(reply.get()) != PGRES_FATAL_ERROR) {
        outcome = std::move(reply);
      } else if (const char* state = PQresultErrorField(reply.get(), PG_DIAG_SQLSTATE)) {
        // Not the detail, which can quote a row with a secret in it.
        outcome = fail(fault_of(state), "the database says: {}",
                       PQresultErrorField(reply.get(), PG_DIAG_MESSAGE_PRIMARY));
      } else {
        outcome = link_error();
      }
    }
  }

  // Returns once a reply can be taken without blocking.
  Result<> wait(milliseconds patience) {
    for (;;) {
      const int unsent = PQflush(handle_.get());
      if (unsent < 0) return link_error();
      if (unsent == 0 && PQisBusy(handle_.get()) == 0) return {};
      pollfd socket{PQsocket(handle_.get()), unsent == 0 ? short{POLLIN} : short{POLLIN | POLLOUT}};
      if (::poll(&socket, 1, static_cast<int>(patience.count())) == 0) {
        handle_.reset();  // libpq takes a null handle as a closed connection
        return fail(Fault::unavailable, "the database has not answered for {} ms",
                    patience.count());
      }
      if (PQconsumeInput(handle_.get()) == 0) return link_error();
    }
  }

  static std::unexpected<Error> link_error() {
    return fail(Fault::unavailable, "the connection to the database was lost");
  }

  Handle handle_;
  milliseconds patience_;
  std::map<std::pair<std::string, std::vector<Oid>>, std::string> names_;
};

Result<std::unique_ptr<Connection>> connect(const std::string& url, milliseconds patience) {
  // Those before the URL are defaults that it may replace.
  const std::array<const char*, 5> keys{"connect_timeout", "application_name", "dbname",
                                        "client_encoding"};
  const std::array<const char*, 5> values{"5", "tenure", url.c_str(), "UTF8"};
  Handle handle(PQconnectdbParams(keys.data(), values.data(), 1), PQfinish);
  if (PQstatus(handle.get()) != CONNECTION_OK || PQsetnonblocking(handle.get(), 1) != 0) {
    return fail(Fault::unavailable, "cannot reach the database: {}",
                repaired_utf8(first_line(PQerrorMessage(handle.get()))));
  }
  const char* said = PQparameterStatus(handle.get(), "server_encoding");
  if (const std::string_view encoding = said ? said : "UTF8";
      encoding != "UTF8" && encoding != "SQL_ASCII") {
    return fail(Fault::invalid,
                "the database's encoding is {}, which cannot hold every name. Make one with: "
                "createdb --template=template0 --encoding=UTF8 --locale=C",
                encoding);
  }
  PQsetNoticeProcessor(handle.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  auto connection = std::make_unique<Postgres>(std::move(handle), patience);
  TRY(connection->run_script(settings, patience));
  return connection;
}

}  // namespace

Result<Connector> postgres(const std::string& url, milliseconds patience) {
  TRY(check_postgres_url(url));
  return [url, patience] { return connect(url, patience); };
}

Result<bool> try_to_lead(Connection& database) {
  if (database.dialect() == Dialect::sqlite) return true;
  constexpr std::int64_t lock = 0x74656e757265;  // "tenure"
  return TRY(database.query("SELECT pg_try_advisory_lock($1)", {lock})).at(0).integer(0) == 1;
}

}  // namespace tenure::store
