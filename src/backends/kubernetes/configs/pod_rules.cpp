// What a config's pods may have. Keys are allowed by name, so that one which a later Kubernetes
// adds is refused until someone has thought about it.

#include "backends/kubernetes/configs/part.hpp"
#include "base/quantity.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr std::string_view leaves_project = "a pod may not share its node's namespaces or ports";
constexpr std::string_view tenure_places = "Tenure chooses a pod's node and its priority";
constexpr std::string_view no_privileges = "a pod may not be privileged, or gain privileges";
constexpr std::string_view no_credentials = "a pod gets no credentials for the cluster";
constexpr std::string_view own_identity =
    "a pod runs as whoever deploys it, and never as root; leave this out";
constexpr std::string_view by_slot =
    "a pod gets a GPU through a slot: the label platform-go/dra-claim-name: '{{ gpuClaimName "
    "\"NAME\" }}'";

Result<> forbid_all(const Part& part, std::initializer_list<const char*> keys, std::string_view why,
                    const Json& harmless = nullptr) {
  for (const char* key : keys) TRY((part / key).forbid(why, harmless));
  return {};
}

Result<> check_security(const Part& context) {
  TRY(forbid_all(context, {"runAsUser", "runAsGroup", "fsGroup", "supplementalGroups"},
                 own_identity));
  TRY((context / "runAsNonRoot").forbid(own_identity, true));
  TRY(forbid_all(context, {"privileged", "allowPrivilegeEscalation"}, no_privileges, false));
  TRY((context / "capabilities").allow_only("drop", no_privileges));
  TRY((context / "seccompProfile" / "type").forbid(no_privileges, "RuntimeDefault"));
  return context.allow_only(
      "runAsNonRoot privileged allowPrivilegeEscalation capabilities seccompProfile "
      "readOnlyRootFilesystem",
      no_privileges);
}

Result<> check_resources(const Part& resources) {
  TRY((resources / "claims").forbid(by_slot));
  TRY(resources.allow_only("requests limits"));
  for (const Part& list : {resources / "requests", resources / "limits"}) {
    TRY(list.allow_only("cpu memory ephemeral-storage", by_slot));
    const auto check = [&]<class Amount>(const char* key,
                                         Result<Amount> (*parse)(std::string_view)) -> Result<> {
      const Part written = list / key;
      const Result<Amount> amount = written ? parse(written.text()) : Amount{1};
      if (!amount) return written.refuse(amount.error().message);
      if (written.text().contains(' '))
        return written.refuse("Kubernetes takes no space in an amount");
      if (!*amount) return written.refuse("0 would mean no limit; leave it out for a default");
      return {};
    };
    TRY(check("cpu", parse_cpus));
    TRY(check("memory", parse_bytes));
  }
  return {};
}

Result<> check_variables(const Part& container) {
  for (const Part& variable : (container / "env").items()) {
    if ((variable / "name").text() == "NVIDIA_VISIBLE_DEVICES") return variable.refuse(by_slot);
    if (const Part value = variable / "value"; value && !(*value).is_string()) {
      return value.refuse("a variable's value is text, so put it in quotes");
    }
    for (const char* source : {"secretKeyRef", "configMapKeyRef"}) {
      TRY(check_not_reserved(variable / "valueFrom" / source / "name"));
    }
  }
  for (const Part& all_of : (container / "envFrom").items()) {
    for (const char* source : {"secretRef", "configMapRef"}) {
      TRY(check_not_reserved(all_of / source / "name"));
    }
  }
  return {};
}

// The kubelet makes these connections itself, from outside the pod's NetworkPolicy.
Result<> check_probes(const Part& container) {
  const Part hooks = container / "lifecycle";
  for (const Part& probe : {container / "livenessProbe", container / "readinessProbe",
                            container / "startupProbe", hooks / "postStart", hooks / "preStop"}) {
    for (const char* kind : {"httpGet", "tcpSocket"}) {
      TRY((probe / kind / "host").forbid("a probe may reach only its own pod", ""));
    }
  }
  return {};
}

Result<> check_mounts(const Part& container, const std::map<std::string, Mention>& volumes,
                      Manifest& manifest) {
  for (const Part& mount : (container / "volumeMounts").items()) {
    TRY((mount / "mountPropagation").forbid(leaves_project, "None"));
    const auto volume = volumes.find((mount / "name").text());
    if (volume == volumes.end()) continue;
    // The kubelet would follow a link there to the other volumes of the same export.
    TRY(forbid_all(mount, {"subPath", "subPathExpr"}, "a project's volume is mounted whole", ""));
    Mention use = volume->second;
    use.writes &= *(mount / "readOnly") != true;
    mention(manifest.volumes, std::move(use));
  }
  return {};
}

Result<> check_container(const Part& container, const std::map<std::string, Mention>& volumes,
                         Manifest& manifest) {
  if (!container) return container.refuse("a container needs a name and an image");
  TRY(container.allow_only(
      "name image imagePullPolicy command args workingDir ports env envFrom resources "
      "restartPolicy volumeMounts livenessProbe readinessProbe startupProbe lifecycle "
      "terminationMessagePath terminationMessagePolicy securityContext stdin stdinOnce tty"));
  for (const char* list : {"env", "envFrom", "ports", "volumeMounts"})
    TRY((container / list).expect_entries());
  const Part image = container / "image";
  if (image.text().empty()) return container.refuse("a container needs an image");
  mention(manifest.images, {image.text(), image.line()});
  for (const Part& port : (container / "ports").items()) {
    TRY(forbid_all(port, {"hostPort", "hostIP"}, leaves_project));
  }
  TRY(check_security(container / "securityContext"));
  TRY(check_resources(container / "resources"));
  TRY(check_variables(container));
  TRY(check_probes(container));
  return check_mounts(container, volumes, manifest);
}

// Gives the project's volumes among them, by the pod's names for them.
Result<std::map<std::string, Mention>> check_volumes(const Part& spec, Manifest& manifest) {
  std::map<std::string, Mention> claimed;
  for (const Part& volume : (spec / "volumes").items()) {
    TRY((volume / "hostPath").forbid("a pod may not mount a folder of its node; use a volume"));
    TRY(volume.allow_only(
        "name emptyDir configMap secret downwardAPI projected persistentVolumeClaim",
        "a pod may mount only its project's volumes, by persistentVolumeClaim, and emptyDir, "
        "configMap, secret, downwardAPI and projected ones"));
    TRY(check_not_reserved(volume / "secret" / "secretName"));
    TRY(check_not_reserved(volume / "configMap" / "name"));
    for (const Part& source : (volume / "projected" / "sources").items()) {
      TRY(source.allow_only("secret configMap downwardAPI", no_credentials));
      for (const char* kind : {"secret", "configMap"})
        TRY(check_not_reserved(source / kind / "name"));
    }
    const Part claim = volume / "persistentVolumeClaim";
    if (!claim) continue;
    const Part name = claim / "claimName";
    if (name.text().empty())
      return claim.refuse("claimName must name one of the project's volumes");
    mention(manifest.volumes, {name.text(), name.line()});
    const Mention use{name.text(), name.line(), *(claim / "readOnly") != true};
    if (!claimed.emplace((volume / "name").text(), use).second) {
      return volume.refuse("another volume of the pod has this name");
    }
  }
  return claimed;
}

}  // namespace

Result<> check_pod(const Part& spec, Manifest& manifest) {
  TRY(forbid_all(spec, {"hostNetwork", "hostPID", "hostIPC"}, leaves_project, false));
  TRY(forbid_all(spec,
                 {"nodeName", "nodeSelector", "affinity", "tolerations", "schedulerName",
                  "schedulingGates", "topologySpreadConstraints", "priority", "priorityClassName",
                  "preemptionPolicy", "runtimeClassName"},
                 tenure_places));
  TRY(forbid_all(spec, {"serviceAccountName", "serviceAccount"}, no_credentials));
  TRY((spec / "automountServiceAccountToken").forbid(no_credentials, false));
  TRY((spec / "resourceClaims").forbid(by_slot));
  TRY(spec.allow_only(
      "containers initContainers volumes restartPolicy terminationGracePeriodSeconds "
      "activeDeadlineSeconds hostname subdomain dnsPolicy dnsConfig hostAliases securityContext "
      "imagePullSecrets shareProcessNamespace enableServiceLinks automountServiceAccountToken "
      "hostNetwork hostPID hostIPC"));
  for (const char* list : {"containers", "initContainers", "volumes", "imagePullSecrets"})
    TRY((spec / list).expect_entries());
  TRY(check_security(spec / "securityContext"));
  for (const Part& secret : (spec / "imagePullSecrets").items()) {
    TRY(check_not_reserved(secret / "name"));
  }
  const std::map<std::string, Mention> volumes = TRY(check_volumes(spec, manifest));
  if ((spec / "containers").items().empty()) return spec.refuse("a pod needs a list of containers");
  for (const char* list : {"initContainers", "containers"}) {
    for (const Part& container : (spec / list).items()) {
      TRY(check_container(container, volumes, manifest));
    }
  }
  return {};
}

}  // namespace tenure::backends::kubernetes
