#pragma once

#include "base/ids.hpp"
#include "base/json.hpp"

namespace tenure::platform {

enum class Occasion : std::uint8_t {
  started,  // after a wait
  notice,
  failed,
  window_closing,
  request_decided,
  allowance_low,
  allowance_spent,
  stage_out_failed,
  review,
};
BOOST_DESCRIBE_ENUM(Occasion, started, notice, failed, window_closing, request_decided,
                    allowance_low, allowance_spent, stage_out_failed, review)

struct Notification {
  std::int64_t id = 0;
  Occasion kind = Occasion::started;
  Time at{};
  std::string text;                // in sentences
  std::vector<std::string> users;  // who are told
  std::optional<WorkloadId> workload;
  std::optional<std::int64_t> request;
  std::optional<std::string> project;
  std::optional<std::string> group;
  bool read = false;
};
BOOST_DESCRIBE_STRUCT(Notification, (),
                      (id, kind, at, text, users, workload, request, project, group, read))

struct NotificationSettings {
  std::vector<Occasion> no_mail;
};
BOOST_DESCRIBE_STRUCT(NotificationSettings, (), (no_mail))

}  // namespace tenure::platform
