#pragma once

#include "backends/kubernetes/configs/deployments.hpp"
#include "backends/kubernetes/runs.hpp"

namespace tenure::backends::kubernetes {

// Keeps all that is not an attempt as the `Arrangement` says, on a thread of its own: at once after
// a change, and now and then in case someone has meddled.
class Housekeeper {
 public:
  Housekeeper(const Means& means, Deployments& deployments, Porters& porters, const Runs& runs,
              Client::Log log);

  void arrange(Arrangement arrangement);
  // Has it look again soon.
  void wake();
  // It does nothing until this and `arrange` have been called.
  void have_heard_all();

 private:
  void run(const std::stop_token& stop);
  Result<> tidy(const Arrangement& arrangement, const std::stop_token& stop);

  const Means means_;
  Deployments& deployments_;
  Porters& porters_;
  const Runs& runs_;
  const Client::Log log_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const Arrangement> arrangement_;
  bool has_heard_all_ = false;
  bool is_woken_ = false;
  std::jthread thread_;
};

}  // namespace tenure::backends::kubernetes
