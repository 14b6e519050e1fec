#pragma once

#include "backends/kubernetes/pods.hpp"

namespace tenure::backends::kubernetes {

// Something that keeps a pod from running.
struct Hindrance {
  enum class Outlook : std::uint8_t {
    may_pass,
    elsewhere,  // it may run if it is placed again
    hopeless,
  };

  std::string sentence;
  Outlook outlook = Outlook::may_pass;
};

std::optional<Hindrance> hindrance_of(const Pod& pod);

// Only a pod's events tell of some troubles, such as a folder that its node lacks.
struct PodEvent {
  std::string pod;  // its uid
  Time at{};
  std::optional<Hindrance> warning;
};

PodEvent read_event(const Json& object);

}  // namespace tenure::backends::kubernetes
