#pragma once

#include "backends/cluster.hpp"
#include "backends/kubernetes/objects.hpp"

// The little that Tenure keeps of each pod and claim that it hears of.
namespace tenure::backends::kubernetes {

struct Exit {
  int code = 0;
  std::string reason;
  std::string message;
  Time at{};
};

struct Container {
  std::string name;
  bool is_init = false;
  bool is_running = false;
  bool has_run = false;  // so that it has a log
  std::optional<Time> running_since;
  std::optional<Exit> exit;  // its present state, or else its last
  std::string waits_for;     // a reason, such as "ImagePullBackOff"
  std::string waiting_message;
  int restarts = 0;
};

struct Pod {
  std::string uid;
  std::string version;
  std::string space;
  std::string name;
  std::string node;
  std::string address;
  Time created{};

  std::string site;
  std::optional<AttemptId> attempt;
  int rank = 0;
  bool is_porter = false;
  bool knows_peers = false;
  std::optional<DeployedPod> deployed;
  Resources demand;  // its GPUs are the device plugin's

  std::vector<Container> containers;  // those that have a status
  std::string unschedulable;          // the scheduler's words
  bool is_over = false;               // its phase is Succeeded or Failed
  std::string reason;                 // why the kubelet ended it, or would not take it
  std::string message;
  bool is_disrupted = false;
  std::optional<Time> deleted_by;  // the end of its grace
  Time deleted_at{};               // and its start
  bool is_gone = false;

  [[nodiscard]] bool has_ended() const { return is_over || is_gone; }
  // When all but its init containers had started, if they have.
  [[nodiscard]] std::optional<Time> started() const;
  [[nodiscard]] std::string path() const { return kinds::pod.path(space, name); }
};

Pod read_pod(const Json& object);

struct DeviceClaim {
  std::string space;
  std::string name;
  std::string site;
  std::optional<AttemptId> attempt;
  std::vector<std::string> devices;  // that it has been given, as `device_key` names them
  bool is_deleted = false;
};

DeviceClaim read_claim(const Json& object);

std::string device_key(std::string_view driver, std::string_view pool, std::string_view device);

// The amounts in a list such as a container's `requests`.
Resources amounts_in(const Object& list);

}  // namespace tenure::backends::kubernetes
