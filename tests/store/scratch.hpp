#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "store/postgres.hpp"
#include "store/sqlite.hpp"

namespace tenure::store {

// The tests run on PostgreSQL if this gives a server's URL, less the database's name.
inline const char* postgres_server() { return std::getenv("TENURE_TEST_POSTGRES"); }

// An empty database that lasts as long as this does.
class Scratch {
 public:
  explicit Scratch(Dialect dialect = postgres_server() ? Dialect::postgres : Dialect::sqlite)
      : dialect_(dialect) {
    std::filesystem::create_directory(folder_);
    if (dialect_ == Dialect::postgres) administer("CREATE DATABASE " + name_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::filesystem::remove_all(folder_);
    if (dialect_ == Dialect::postgres) administer("DROP DATABASE " + name_ + " (FORCE)");
  }

  [[nodiscard]] std::filesystem::path file() const { return folder_ / "test.db"; }
  [[nodiscard]] std::string url() const { return postgres_server() + name_; }
  [[nodiscard]] Connector connector() const {
    return dialect_ == Dialect::sqlite ? sqlite(file()) : postgres(url()).value();
  }

 private:
  static void administer(const std::string& sql) {
    const auto session = postgres(postgres_server() + std::string("postgres")).value()();
    ASSERT_TRUE(session) << session.error().message;
    EXPECT_TRUE((*session)->run_script(sql));
  }

  Dialect dialect_;
  std::string name_ = fmt::format("store_{}", std::random_device()());
  std::filesystem::path folder_ = testing::TempDir() + name_;
};

inline std::int64_t rows_in(Connection& database, const std::string& table) {
  return database.query("SELECT count(*) FROM " + table, {}).value().at(0).integer(0);
}

}  // namespace tenure::store
