#include "backends/kubernetes/pod_parts.hpp"

#include "backends/local/disks.hpp"
#include "base/quantity.hpp"

namespace tenure::backends::kubernetes {

void add_site_terms(Object& spec, const Settings& settings) {
  spec["automountServiceAccountToken"] = false;
  spec.emplace("enableServiceLinks", false);
  for (const std::string& key : settings.tolerate) {
    array_in(spec, "tolerations").push_back(Object{{"key", key}, {"operator", "Exists"}});
  }
}

void run_as(Object& spec, const Account& account) {
  spec["securityContext"] =
      Object{{"runAsNonRoot", true},
             {"runAsUser", account.uid},
             {"runAsGroup", account.gid},
             {"supplementalGroups", Array(account.groups.begin(), account.groups.end())}};
}

void confine(Object& container, Array capabilities) {
  Object& security = object_in(container, "securityContext");
  security["allowPrivilegeEscalation"] = false;
  security["capabilities"] = Object{{"drop", Array{"ALL"}}};
  if (!capabilities.empty()) object_in(security, "capabilities")["add"] = std::move(capabilities);
  security["seccompProfile"] = Object{{"type", "RuntimeDefault"}};
}

void hide_cards(Object& container) {
  array_in(container, "env")
      .push_back(Object{{"name", "NVIDIA_VISIBLE_DEVICES"}, {"value", "void"}});
}

Object field_variable(std::string_view name, std::string_view field) {
  return {{"name", name}, {"valueFrom", Object{{"fieldRef", Object{{"fieldPath", field}}}}}};
}

Object fixed_resources(const Resources& amounts) {
  Object list;
  if (amounts.gpus) list[plugin_resource] = to_text(amounts.gpus);
  if (amounts.cpus) list["cpu"] = to_text(amounts.cpus);
  if (amounts.memory) list["memory"] = to_text(amounts.memory);
  return {{"requests", list}, {"limits", list}};
}

Object mount(std::string_view volume, std::string_view path, bool writable, std::string_view part) {
  return {{"name", volume}, {"mountPath", path}, {"readOnly", !writable}, {"subPath", part}};
}

Object empty_volume(std::string_view name) { return {{"name", name}, {"emptyDir", Object{}}}; }

Object claimed_volume(std::string_view name, const Disk& disk) {
  return {{"name", name},
          {"persistentVolumeClaim", Object{{"claimName", claim_name_of(disk.name)}}}};
}

std::string claim_name_of(const std::string& disk) { return std::string(own_prefix) + disk; }

std::string part_for(const Disk& disk) { return fs::path(shelf_name) / disk.name; }

Disk work_disk(const Settings& settings, std::int64_t group_number) {
  return {.name = fmt::format("work-{}", group_number),
          .lane_folder = settings.work.folder,
          .group_number = group_number,
          .storage_class = settings.work.storage_class,
          .size = settings.work.size};
}

Object login_secret(const std::string& site, const std::string& space, const std::string& name,
                    const std::string& login) {
  Object secret = new_object(kinds::secret, site, space, name);
  secret["type"] = "kubernetes.io/dockerconfigjson";
  secret["stringData"] = Object{{".dockerconfigjson", login}};
  return secret;
}

}  // namespace tenure::backends::kubernetes
