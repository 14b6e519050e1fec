#pragma once

// A whole site, with simulated machines and a clock that the test moves.

#include <gmock/gmock.h>

#include <filesystem>

#include "api/service.hpp"
#include "base/file.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "demo/machines.hpp"
#include "platform/clock.hpp"
#include "platform/identity/steps.hpp"
#include "platform/platform.hpp"
#include "store/migrations.hpp"
#include "store/sqlite.hpp"

namespace tenure {

class ClockedSite {
 public:
  // Two nodes of 8 GPUs.
  ClockedSite(std::string_view start, const std::string& site_file) {
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directories(folder_);
    platform::set_clock_back(platform::machine_clock() - parse_time(start).value());
    std::ignore = store::migrate(*store::sqlite(folder_ / "tenure.db")().value());
    restart();
    token_ = trimmed(read_file(folder_ / "admin.token", Bytes{4096}).value());
    call("PATCH", "/site", site_file);
  }
  ClockedSite(const ClockedSite&) = delete;
  ~ClockedSite() {
    platform_.reset();
    platform::set_clock_back({});
    std::filesystem::remove_all(folder_);
  }

  // The machines go on meanwhile.
  void restart(Duration away = {}) {
    platform_.reset();
    move_clock(away);
    const store::Connector connect = store::sqlite(folder_ / "tenure.db");
    platform_ =
        platform::Platform::open({connect, connect, folder_ / "admin.token"}, machines_).value();
    service_ = api::service(*platform_);
  }

  void pass(Duration time) {
    move_clock(time);
    ASSERT_TRUE(platform::write_step<bool>(
        {*platform_}, [](const platform::Write& /*nothing*/) { return true; }));
    machines_.advance();
  }

  http::Response ask(const char* method, const std::string& path, const std::string& body = "") {
    return service_.answer(
        {method, "/api/v1" + path, {{"authorization", "Bearer " + token_}}, body, "test"});
  }

  std::string call(const char* method, const std::string& path, const std::string& body = "") {
    const http::Response reply = ask(method, path, body);
    EXPECT_LT(reply.status, 300) << path << reply.body;
    return reply.body;
  }

  template <class Reply>
  Reply get(const std::string& path) {
    return from_json_text<Reply>(call("GET", path), as_stored).value();
  }

  platform::Platform& platform() { return *platform_; }

 private:
  void move_clock(Duration by) {
    platform::set_clock_back(platform::machine_clock() - platform::wall_clock() - by);
    machines_.advance();
  }

  std::filesystem::path folder_ = fmt::format("{}tenure-clocked-{}", testing::TempDir(), getpid());
  demo::Machines machines_{2};
  std::unique_ptr<platform::Platform> platform_;
  http::Service service_;
  std::string token_;
};

inline const std::string two_labs = R"(
pools: [{name: default, lending: open, grace: 30s, prices: {spot: 0.5, on_demand: 2}}]
groups:
  - {name: a, budgets: [{pool: default, min: {gpus: 6}}]}
  - {name: b, budgets: [{pool: default, min: {gpus: 6}}]}
projects: [{name: pa, group: a}, {name: pb, group: b}]
)";

inline std::string job(std::string_view project, double gpus, Duration length,
                       std::string_view more = "") {
  return fmt::format(R"({{"project": "{}", "gpus": {}, "command": ["sleep", "{}"]{}}})", project,
                     gpus, length.count(), more);
}

}  // namespace tenure
