#pragma once

#include "backends/kubernetes/client.hpp"
#include "backends/kubernetes/pod/door.hpp"
#include "backends/kubernetes/pods.hpp"
#include "backends/reach.hpp"

namespace tenure::backends::kubernetes {

// The server's ways into pods. Any thread may use it.
class Doors {
 public:
  Doors(const Client& client, Route route, std::string key)
      : client_(client), route_(route), key_(std::move(key)) {}

  // What opens the doors of an attempt, or of a namespace's porters. It follows from the server's
  // key, so nothing is stored for it.
  [[nodiscard]] std::string token_of(std::string_view whose) const {
    return digest_of(whose, key_);
  }

  // Through the door of a pod of Tenure's making.
  [[nodiscard]] Result<Fd> enter(const Pod& pod, std::string_view whose, Purpose purpose,
                                 int port = 0) const;

  // These two are Kubernetes' own, for a deployment's pods, which have no door.
  [[nodiscard]] Result<Fd> forward(const Pod& pod, int port) const;
  [[nodiscard]] Result<Fd> execute(const Pod& pod, const Execution& execution) const;

 private:
  const Client& client_;
  const Route route_;
  const std::string key_;
};

}  // namespace tenure::backends::kubernetes
