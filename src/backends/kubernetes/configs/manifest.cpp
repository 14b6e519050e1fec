#include "backends/kubernetes/configs/manifest.hpp"

#include "backends/kubernetes/configs/slots.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace tenure::backends::kubernetes {
namespace {

// In the order in which they are applied, so that what a pod needs is there before it.
constexpr std::array allowed_kinds{kinds::config_map, kinds::secret, kinds::service,
                                   kinds::deployment, kinds::job,    kinds::pod};

// Runtimes and network plugins obey annotations that begin so.
constexpr std::array<std::string_view, 8> reserved_keys{
    labels::prefix,       "cdi.k8s.io/",    "container.apparmor.", "container.seccomp.",
    "cni.projectcalico.", "io.kubernetes.", "k8s.v1.cni.",         "seccomp.security."};

// As `kubectl create -o yaml` writes `creationTimestamp: null`.
void drop_nulls(Json& value) {
  if (Object* fields = value.if_object()) {
    Object kept;
    for (auto& field : *fields) {
      drop_nulls(field.value());
      if (!field.value().is_null()) kept.emplace(field.key(), std::move(field.value()));
    }
    *fields = std::move(kept);
  } else if (Array* items = value.if_array()) {
    for (Json& item : *items) drop_nulls(item);
  }
}

Result<Kind> kind_of(const Part& object) {
  const Part written = object / "kind";
  const auto* kind = std::ranges::find(allowed_kinds, written.text(), &Kind::name);
  if (kind == allowed_kinds.end()) {
    return (written ? written : object)
        .refuse(fmt::format(
            "{}; a config may hold Pods, Deployments, Jobs, ConfigMaps, Secrets and Services",
            written ? in_quotes(written.text()) + " is not allowed" : "this has no kind"));
  }
  if ((object / "apiVersion").text() == kind->version) return *kind;
  return (object / "apiVersion")
      .refuse(fmt::format("a {} has apiVersion {}", kind->name, kind->version));
}

Result<> check_metadata(const Part& metadata, std::string_view space) {
  TRY(metadata.allow_only("name namespace labels annotations"));
  TRY((metadata / "namespace")
          .forbid(
              fmt::format("a config stays in its project's namespace, {}; leave this out", space),
              json::string_view(space)));
  for (const Part& list : {metadata / "labels", metadata / "annotations"}) {
    TRY(list.expect_keys());
    for (const std::string_view key : list.keys()) {
      const auto begins_it = [&](std::string_view start) { return key.starts_with(start); };
      if (std::ranges::none_of(reserved_keys, begins_it)) continue;
      return (list / key).refuse("this key steers Tenure or the node, so a config may not set it");
    }
  }
  return {};
}

Result<> check_by_kind(const Kind& kind, const Part& object) {
  const Part spec = object / "spec";
  if (kind.name == kinds::service.name) {
    constexpr std::string_view why = "a config's Services are of type ClusterIP";
    TRY((spec / "type").forbid(why, "ClusterIP"));
    return (spec / "externalIPs").forbid(why);
  }
  if (kind.name == kinds::secret.name && (object / "type").text().contains("service-account")) {
    return (object / "type").refuse("a config gets no credentials for the cluster");
  }
  TRY((spec / "ttlSecondsAfterFinished")
          .forbid("Tenure makes again what is missing, so the Job would run for ever"));
  if (kind.name == kinds::job.name) {
    constexpr std::string_view why = "a Job with a selector of its own could take others' pods";
    TRY((spec / "manualSelector").forbid(why, false));
    TRY((spec / "selector").forbid(why));
  }
  TRY((spec / "managedBy").forbid("a config's Jobs are run by Kubernetes' own controller"));
  for (const Part& count : {spec / "replicas", spec / "parallelism"}) {
    if (number_at(*count, "") <= most_replicas) continue;
    return count.refuse(fmt::format("{} is over the limit of {}", count.text(), most_replicas));
  }
  return {};
}

// Takes the slot out of the object, and of its pods' template.
Result<> take_slot(Item& item, const std::string& pointer, const Part& holder, Manifest& manifest) {
  const std::optional<Mention> slot = TRY(slot_in(holder / "metadata"));
  if (!slot) return {};
  if (!item.slot.empty() && item.slot != slot->name) {
    return SourceLines::fail(slot->line, "", one_claim_for_all);
  }
  item.slot = slot->name;
  mention(manifest.slots, *slot);
  for (const char* list : {"/metadata/labels", "/metadata/annotations"}) {
    json::error_code missing;
    Json* keys = item.object.find_pointer(pointer + list, missing);
    if (keys != nullptr && keys->is_object()) keys->get_object().erase(slot_key);
  }
  return {};
}

Result<Item> read_item(YamlDocument document, std::string_view space, Manifest& manifest) {
  Item item{.object = std::move(document.root), .lines = std::move(document.lines)};
  drop_nulls(item.object);
  if (item.object.is_object()) item.object.get_object().erase("status");
  const Part object(item.object, item.lines);
  item.kind = TRY(kind_of(object));
  TRY(check_metadata(object / "metadata", space));
  const Part name = object / "metadata" / "name";
  item.name = text_at(*name, "");
  if (item.name.empty() || item.name.starts_with('.')) {
    return name.refuse("each object needs a name, in quotes if it looks like a number");
  }
  TRY(check_not_reserved(name));
  TRY(check_by_kind(item.kind, object));
  if (const std::optional<std::string> pointer = item.pod_pointer()) {
    const Part pod = pointer->empty() ? object : object / "spec" / "template";
    TRY(check_metadata(pod / "metadata", space));
    TRY(check_pod(pod / "spec", manifest));
    TRY(take_slot(item, "", object, manifest));
    TRY(take_slot(item, *pointer, pod, manifest));
  }
  TRY(check_no_slots(object));
  return item;
}

}  // namespace

std::optional<std::string> Item::pod_pointer() const {
  if (kind.name == kinds::pod.name) return "";
  const bool has_template = kind.name == kinds::deployment.name || kind.name == kinds::job.name;
  return has_template ? std::optional<std::string>("/spec/template") : std::nullopt;
}

Result<Manifest> read_manifest(std::string_view text, std::string_view space) {
  if (text.size() > largest_config) {
    return fail(Fault::too_large, "the config has {} bytes, and may have {}", text.size(),
                largest_config);
  }
  std::vector<YamlDocument> documents = TRY(parse_manifests(mark_slots(text)));
  if (documents.empty() || documents.size() > most_objects) {
    return fail(Fault::invalid, "the config has {} objects, and must have from 1 to {}",
                documents.size(), most_objects);
  }
  Manifest manifest;
  std::map<std::string, int> lines;
  for (YamlDocument& document : documents) {
    Item item = TRY(read_item(std::move(document), space, manifest));
    const int line = item.lines.line_of("metadata.name");
    if (const auto [first, is_new] = lines.emplace(item.title(), line); !is_new) {
      return SourceLines::fail(
          line, "",
          fmt::format("{} is already on line {}", in_quotes(item.title()), first->second));
    }
    manifest.items.push_back(std::move(item));
  }
  std::ranges::stable_sort(manifest.items, {}, [](const Item& item) {
    return std::ranges::find(allowed_kinds, item.kind.name, &Kind::name);
  });
  return manifest;
}

}  // namespace tenure::backends::kubernetes
