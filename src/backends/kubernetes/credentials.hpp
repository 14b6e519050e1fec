#pragma once

#include "backends/kubernetes/settings.hpp"

namespace tenure::backends::kubernetes {

struct Credentials {
  std::string server;  // a URL, with no slash at its end
  // In PEM:
  std::string authorities;
  std::string certificate;
  std::string key;
  std::string token;
  std::string token_file;  // if the token came from one, which Kubernetes renews
};

// From the settings' kubeconfig, or else those that a pod is given.
Result<Credentials> credentials_for(const Settings& settings);

Result<std::string> read_token(const std::string& file);
}  // namespace tenure::backends::kubernetes
