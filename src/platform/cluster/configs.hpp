#pragma once

// A project's Kubernetes YAML, as versions that never change.

#include "platform/cluster/holdings.hpp"

namespace tenure::platform {

// One step of a config's history. A rollback is a new step that names an old version.
struct Revision {
  std::int64_t number = 0;
  std::string version;  // the SHA-256 of its text
  std::string user;
  Time at{};
  std::vector<std::string> objects;  // "Deployment/web"
  std::vector<std::string> slots;
};
BOOST_DESCRIBE_STRUCT(Revision, (), (number, version, user, at, objects, slots))

struct Config {
  static constexpr std::string_view noun = "config";

  std::int64_t id = 0;
  std::string name;
  std::string project;
  std::vector<Revision> history;  // newest first, and never empty
};
BOOST_DESCRIBE_STRUCT(Config, (), (id, name, project, history))

struct VersionChoice {
  // A revision's number, or at least 7 digits of a version. Left out: the one before the newest.
  std::optional<std::string> version;
};
BOOST_DESCRIBE_STRUCT(VersionChoice, (), (version))

// Makes the config if it is new. A text that it has already changes nothing.
Result<Config> push_config(const Write& write, const InProject& which, std::string_view bytes);
Result<Config> roll_config_back(const Write& write, const InProject& which,
                                const VersionChoice& to);
Result<Config> delete_config(const Write& write, const InProject& which);

// `version` is as in `VersionChoice`, or `latest`.
Result<Revision> revision_of(const Config& config, std::string_view version);
Result<std::string> text_of(const Transaction& transaction, const Config& config,
                            const std::string& version);

// Left out, `to` is the newest, and `from` the one before `to`.
Result<std::string> compare_versions(const Transaction& transaction, const Config& config,
                                     const std::optional<std::string>& from,
                                     const std::optional<std::string>& to);

}  // namespace tenure::platform
