#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/amounts.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

// The file of `tenure serve --kubernetes`, key for key; docs/kubernetes.md says what each means.
namespace tenure::backends::kubernetes {

// The names of attributes and capacities are the driver's own.
struct DriverProfile {
  std::string driver;
  std::string device_class;
  std::optional<std::string> type;  // only devices whose attribute `type` has this value
  std::string identity = "uuid";
  std::string model = "productName";
  std::string memory = "memory";
  std::optional<std::string> share;        // a capacity in percent of the SMs
  std::optional<std::string> mig_profile;  // an attribute such as "1g.10gb"
  int mig_slices = 7;                      // of a whole card
};

// How the server reaches a pod's ports.
enum class Route : std::uint8_t { direct, api };

struct Patience {
  Duration trouble = std::chrono::minutes{2};
  Duration start = std::chrono::minutes{30};
  Duration node = std::chrono::minutes{1};
};

// Each group's volume for its workloads' private folders.
struct WorkStorage {
  std::string storage_class;
  std::string folder;
  Bytes size{std::int64_t{100} << 30};
};

struct Settings {
  std::optional<std::string> kubeconfig;
  std::optional<std::string> context;
  std::string namespace_ = "tenure";
  std::string image;
  std::vector<std::string> pull_secrets;
  std::optional<Route> route;
  std::vector<std::string> tolerate{"nvidia.com/gpu"};
  std::map<std::string, std::string> porter_nodes;
  WorkStorage work;
  Patience patience;
  std::vector<DriverProfile> drivers;
};

// Adds the shipped profiles, and makes `kubeconfig` relative to the file.
Result<Settings> read_settings(const std::string& file);

std::vector<DriverProfile> shipped_profiles();

}  // namespace tenure::backends::kubernetes
