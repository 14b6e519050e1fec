#include "backends/kubernetes/configs/dress.hpp"

#include "backends/kubernetes/configs/part.hpp"
#include "backends/kubernetes/device_claims.hpp"
#include "backends/kubernetes/pod_parts.hpp"
#include "backends/local/local.hpp"
#include "base/base64.hpp"

namespace tenure::backends::kubernetes {
namespace {

// For a container that names none.
constexpr std::array<std::pair<const char*, const char*>, 2> usual_amounts{
    {{"cpu", "500m"}, {"memory", "1Gi"}}};

// What it may use is what it is charged, so its limit, or else its request, stands for both.
void fix_amounts(Object& container) {
  Object& resources = object_in(container, "resources");
  for (const auto& [name, usual] : usual_amounts) {
    Json amount = at(resources, fmt::format("/limits/{}", name));
    if (amount.is_null()) amount = at(resources, fmt::format("/requests/{}", name));
    if (amount.is_null()) amount = usual;
    object_in(resources, "limits")[name] = amount;
    object_in(resources, "requests")[name] = amount;
  }
}

// Gives the disks by the pod's names for them.
Result<std::map<std::string, Disk>> name_volumes(Object& spec, const Deployed& deployment) {
  std::map<std::string, Disk> disks;
  if (!spec.contains("volumes")) return disks;
  for (Json& volume : array_in(spec, "volumes")) {
    const SourceLines no_lines;
    const std::string name =
        (Part(volume, no_lines) / "persistentVolumeClaim" / "claimName").text();
    if (name.empty()) continue;
    const auto disk = deployment.volumes.find(name);
    if (disk == deployment.volumes.end()) return fail(Fault::refused, "it has no volume {}", name);
    object_in(volume.as_object(), "persistentVolumeClaim")["claimName"] =
        claim_name_of(disk->second.name);
    disks[(Part(volume, no_lines) / "name").text()] = disk->second;
  }
  return disks;
}

// The image has no entry for the account, and programs look here before they look for one.
void name_user(Object& container, const Account& account) {
  Array& variables = array_in(container, "env");
  for (const auto& [name, value] : {std::pair<std::string, std::string>("USER", account.name),
                                    {"LOGNAME", account.name},
                                    {"HOME", "/tmp"}}) {
    const auto sets_it = [&](const Json& one) { return text_at(one, "/name") == name; };
    if (std::ranges::none_of(variables, sets_it))
      variables.push_back(Object{{"name", name}, {"value", value}});
  }
}

void dress_container(Object& container, const std::map<std::string, Disk>& disks,
                     const Account& account) {
  name_user(container, account);
  confine(container);
  hide_cards(container);
  fix_amounts(container);
  for (Json& mount : array_in(container, "volumeMounts")) {
    const auto disk = disks.find(text_at(mount, "/name"));
    if (disk != disks.end()) mount.as_object()["subPath"] = part_for(disk->second);
  }
}

// An eviction is no failure of a Job's, and must not use up its retries.
void excuse_evictions(Object& job_spec) {
  if (text_at(job_spec, "/template/spec/restartPolicy") != "Never") return;
  const Object rule{{"action", "Ignore"},
                    {"onPodConditions", Array{Object{{"type", "DisruptionTarget"}}}}};
  job_spec.emplace("podFailurePolicy", Object{{"rules", Array{rule}}});
}

// Applying would never take away a key that had come through `stringData`.
void encode_strings(Object& secret) {
  const Json* strings = secret.if_contains("stringData");
  const auto is_text = [](const auto& entry) { return entry.value().is_string(); };
  if (strings == nullptr || !strings->is_object() ||
      !std::ranges::all_of(strings->get_object(), is_text)) {
    return;  // the API server says what is wrong with it
  }
  for (const auto& [key, text] : Object(strings->get_object())) {
    object_in(secret, "data")[key] = to_base64(text.get_string());
  }
  secret.erase("stringData");
}

void add_labels(Object& holder, const Settings& settings, const Deployed& deployment) {
  Object& all = object_in(object_in(holder, "metadata"), "labels");
  all[labels::site] = settings.namespace_;
  all[labels::deployment] = std::to_string(deployment.id);
}

Result<> dress_pod(Object& pod, const Item& item, const Deployed& deployment,
                   const Settings& settings, const Array& pull_secrets) {
  add_labels(pod, settings, deployment);
  std::optional<ClaimId> claim;
  if (!item.slot.empty()) {
    const auto mapped = deployment.claims.find(item.slot);
    if (mapped == deployment.claims.end())
      return fail(Fault::invalid, "slot {} has no claim", item.slot);
    claim = mapped->second;
    object_in(object_in(pod, "metadata"), "labels")[labels::claim] = std::to_string(*claim);
  }
  Object& spec = object_in(pod, "spec");
  const std::map<std::string, Disk> disks = TRY(name_volumes(spec, deployment));
  const Account account = TRY(account_named(deployment.identity, first_work_uid));
  for (const char* list : {"initContainers", "containers"}) {
    for (Json& container : array_in(spec, list))
      dress_container(container.as_object(), disks, account);
  }
  if (claim) use_claim(spec, claim_name_of(*claim));
  spec["schedulingGates"] = Array{Object{{"name", admission_gate}}};
  for (const Json& secret : pull_secrets) array_in(spec, "imagePullSecrets").push_back(secret);
  add_site_terms(spec, settings);
  run_as(spec, account);
  const std::string pattern = digest_of(write_json(pod) + deployment.terms);
  object_in(object_in(pod, "metadata"), "annotations")[labels::pattern] = pattern;
  return {};
}

}  // namespace

Result<std::vector<Item>> dressed(const Deployed& deployment, const Settings& settings,
                                  const std::string& space, Array pull_secrets) {
  std::vector<Item> items = TRY(read_manifest(deployment.config, space)).items;
  if (!deployment.registry_login.empty()) {
    const std::string name = fmt::format("{}deployment-{}-login", own_prefix, deployment.id);
    pull_secrets.push_back(Object{{"name", name}});
    items.insert(items.begin(),
                 {kinds::secret, name,
                  login_secret(settings.namespace_, space, name, deployment.registry_login)});
  }
  for (Item& item : items) {
    Object& object = item.object.as_object();
    add_labels(object, settings, deployment);
    object_in(object, "metadata")["namespace"] = space;
    if (item.kind.name == kinds::secret.name) encode_strings(object);
    if (item.kind.name == kinds::job.name) excuse_evictions(object_in(object, "spec"));
    if (const std::optional<std::string> pointer = item.pod_pointer()) {
      TRY(dress_pod(item.object.at_pointer(*pointer).as_object(), item, deployment, settings,
                    pull_secrets));
    }
  }
  return items;
}

}  // namespace tenure::backends::kubernetes
