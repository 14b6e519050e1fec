#pragma once

#include <boost/json/value.hpp>
#include <span>

#include "backends/backend.hpp"
#include "base/json_value.hpp"

// Kubernetes' objects as JSON, and the names and labels that Tenure gives its own.
namespace tenure::backends::kubernetes {

using Json = json::value;
using Object = json::object;
using Array = json::array;

// These take a JSON pointer, and give null, nothing or zero for what is not there.
const Json& at(const Json& root, std::string_view pointer);
std::string text_at(const Json& root, std::string_view pointer);
std::int64_t number_at(const Json& root, std::string_view pointer);
bool is_true_at(const Json& root, std::string_view pointer);
std::optional<Time> time_at(const Json& root, std::string_view pointer);
const Array& items_at(const Json& root, std::string_view pointer);
const Object& fields_at(const Json& root, std::string_view pointer);

// The API server writes 1.2Gi in thousandths of a byte, which no person means.
Result<Bytes> bytes_in(std::string_view quantity);

std::string label_of(const Json& object, std::string_view key);
std::string annotation_of(const Json& object, std::string_view key);

// These make what is missing.
Object& object_in(Object& parent, std::string_view key);
Array& array_in(Object& parent, std::string_view key);

struct Kind {
  std::string_view name;
  std::string_view version;  // with its group
  std::string_view plural;

  // With no namespace, those of the whole cluster; with no name, the collection.
  [[nodiscard]] std::string path(std::string_view space = {}, std::string_view one = {}) const;
};

namespace kinds {
inline constexpr Kind config_map{"ConfigMap", "v1", "configmaps"};
inline constexpr Kind deployment{"Deployment", "apps/v1", "deployments"};
inline constexpr Kind device_claim{"ResourceClaim", "resource.k8s.io/v1", "resourceclaims"};
inline constexpr Kind event{"Event", "v1", "events"};
inline constexpr Kind job{"Job", "batch/v1", "jobs"};
inline constexpr Kind network_policy{"NetworkPolicy", "networking.k8s.io/v1", "networkpolicies"};
inline constexpr Kind node{"Node", "v1", "nodes"};
inline constexpr Kind pod{"Pod", "v1", "pods"};
inline constexpr Kind queue{"Queue", "scheduling.volcano.sh/v1beta1", "queues"};
inline constexpr Kind secret{"Secret", "v1", "secrets"};
inline constexpr Kind service{"Service", "v1", "services"};
inline constexpr Kind slice{"ResourceSlice", "resource.k8s.io/v1", "resourceslices"};
inline constexpr Kind space{"Namespace", "v1", "namespaces"};
inline constexpr Kind volume{"PersistentVolume", "v1", "persistentvolumes"};
inline constexpr Kind volume_claim{"PersistentVolumeClaim", "v1", "persistentvolumeclaims"};
}  // namespace kinds

namespace labels {
inline constexpr std::string_view prefix = "tenure/";
inline constexpr std::string_view site = "tenure/site";  // on all that Tenure makes
inline constexpr std::string_view role = "tenure/role";
inline constexpr std::string_view group = "tenure/group";
inline constexpr std::string_view pool = "tenure/pool";  // an admin puts it on nodes
inline constexpr std::string_view attempt = "tenure/attempt";
inline constexpr std::string_view rank = "tenure/rank";
inline constexpr std::string_view deployment = "tenure/deployment";
inline constexpr std::string_view claim = "tenure/claim";
inline constexpr std::string_view disk = "tenure/disk";
// Annotations:
inline constexpr std::string_view peers = "tenure/peers";
inline constexpr std::string_view made_on = "tenure/made-on";
inline constexpr std::string_view pattern = "tenure/pattern";
}  // namespace labels

inline constexpr std::string_view admission_gate = "tenure/admission";
// Of the objects that Tenure makes in a project's namespace. No config may use it.
inline constexpr std::string_view own_prefix = "tenure-";
inline constexpr std::string_view plugin_resource = "nvidia.com/gpu";

// An object that carries the site's label, and `labels`.
Object new_object(const Kind& kind, std::string_view site, std::string_view space,
                  std::string_view name, Object labels = {});

// The query for the objects that have this label.
std::string selecting(std::string_view label, std::string_view value);

// `name` itself if that will do as a DNS label of up to `most` bytes, else one that only it gets.
std::string dns_label(std::string_view name, std::size_t most);

std::string digest_of(std::string_view text, std::string_view key = {});  // 64 hexadecimal digits

std::string attempt_label(AttemptId id);  // "7.2"
std::optional<AttemptId> attempt_in(std::string_view label);

// The affinity of a pod that only this node will do for.
Object pinned_to(const std::string& node);

}  // namespace tenure::backends::kubernetes
