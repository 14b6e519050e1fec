#pragma once

#include "backends/kubernetes/objects.hpp"
#include "base/source_lines.hpp"

// A config's text, read and held to what a project may do. Nothing here calls the cluster.
namespace tenure::backends::kubernetes {

inline constexpr std::string_view slot_key = "platform-go/dra-claim-name";
inline constexpr std::size_t largest_config = 256 << 10;
inline constexpr std::size_t most_objects = 100;
inline constexpr std::int64_t most_replicas = 1000;

// Something outside the config that it names.
struct Mention {
  std::string name;
  int line = 0;
  bool writes = false;  // of a volume
};

struct Item {
  Kind kind;
  std::string name;
  Json object;  // without its slot, and without what is null
  SourceLines lines;
  std::string slot;  // empty if it has none

  // The JSON pointer to the pod or its template. None for a kind that runs nothing.
  [[nodiscard]] std::optional<std::string> pod_pointer() const;
  [[nodiscard]] std::string title() const { return fmt::format("{}/{}", kind.name, name); }
};

struct Manifest {
  std::vector<Item> items;
  // Each once, in the order written.
  std::vector<Mention> slots;
  std::vector<Mention> volumes;
  std::vector<Mention> images;
};

// `space` is the project's namespace, the only one that it may name. An error gives the line.
Result<Manifest> read_manifest(std::string_view text, std::string_view space);

// What is said to whoever tries to give a claim to only some of a deployment's pods.
inline constexpr std::string_view one_claim_for_all =
    "all replicas of a Deployment share one claim's one allocation. To give only some pods a "
    "claim, "
    "or each another, write separate Deployments, each with its own slot";

}  // namespace tenure::backends::kubernetes
