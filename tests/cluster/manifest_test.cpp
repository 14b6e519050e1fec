#include "backends/kubernetes/configs/manifest.hpp"

#include <gmock/gmock.h>

#include <random>

#include "backends/kubernetes/configs/dress.hpp"

namespace tenure::backends::kubernetes {
namespace {

using testing::HasSubstr;

// Its last line is the eighth, and is its container's.
const std::string pod = R"(apiVersion: v1
kind: Pod
metadata:
  name: one
spec:
  containers:
    - name: main
      image: app:1
)";

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

std::string with_metadata(const std::string& lines) {
  return replaced(pod, "  name: one\n", "  name: one\n" + lines + "\n");
}

std::string slot(const std::string& value) {
  return with_metadata("  labels:\n    platform-go/dra-claim-name: " + value);
}

std::string refusal_of(const std::string& text) {
  const Result<Manifest> manifest = read_manifest(text, "tenure-p");
  return manifest ? "accepted" : manifest.error().message;
}

TEST(Manifest, RefusesWhatReachesOutsideTheProjectWithItsLine) {
  const std::vector<std::array<std::string, 2>> cases{
      {"  hostNetwork: true", "node's namespaces"},
      {"  hostPID: yes", "node's namespaces"},
      {"  hostIPC: 'true'", "node's namespaces"},
      {"  volumes: {name: v, emptyDir: {}}", "must be a list"},
      {"      env: {name: A, value: b}", "must be a list"},
      {"      volumeMounts: [/out]", "must have keys"},
      {"      env: [{name: PORT, value: 8000}]", "put it in quotes"},
      {"      resources: {limits: {memory: 64 Mi}}", "no space"},
      {"  nodeName: n1", "Tenure chooses"},
      {"  tolerations: [{operator: Exists}]", "Tenure chooses"},
      {"  priorityClassName: system-node-critical", "Tenure chooses"},
      {"  serviceAccountName: other", "no credentials"},
      {"  automountServiceAccountToken: true", "no credentials"},
      {"  resourceClaims: [{name: g, resourceClaimName: tenure-claim-1}]", "through a slot"},
      {"  securityContext: {runAsUser: 1000}", "whoever deploys it"},
      {"  securityContext: {sysctls: [{name: a, value: b}]}", "privileges"},
      {"  ephemeralContainers: []", "unknown key"},
      {"  imagePullSecrets: [{name: tenure-7-1-login}]", "kept for Tenure"},
      {"  initContainers: [{name: i, image: a, securityContext: {privileged: true}}]",
       "privileged"},
      {"  volumes: [{name: v, hostPath: {path: /}}]", "folder of its node"},
      {"  volumes: [{name: v, nfs: {server: s, path: /}}]", "may mount only"},
      {"  volumes: [{name: v, secret: {secretName: tenure-7-1}}]", "kept for Tenure"},
      {"  volumes: [{name: v, projected: {sources: [{secret: {name: tenure-porters}}]}}]", "kept"},
      {"  volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: t}}]}}]",
       "no cred"},
      {"      securityContext: {capabilities: {add: [SYS_ADMIN]}}", "privileges"},
      {"      securityContext: {seccompProfile: {type: Unconfined}}", "privileges"},
      {"      securityContext: {runAsUser: 0}", "never as root"},
      {"      ports: [{containerPort: 80, hostPort: 80}]", "node's namespaces or ports"},
      {"      resources: {limits: {nvidia.com/gpu: 1}}", "through a slot"},
      {"      resources: {limits: {cpu: 0}}", "no limit"},
      {"      resources: {limits: {memory: lots}}", "lots"},
      {"      env: [{name: NVIDIA_VISIBLE_DEVICES, value: all}]", "through a slot"},
      {"      env: [{name: A, valueFrom: {secretKeyRef: {name: tenure-7-1, key: k}}}]", "kept for"},
      {"      envFrom: [{secretRef: {name: tenure-7-1}}]", "kept for Tenure"},
      {"      livenessProbe: {httpGet: {host: elsewhere, port: 80}}", "only its own pod"},
      {"      volumeMounts: [{name: v, mountPath: /v, subPath: link}]\n"
       "  volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]",
       "mounted whole"},
      {R"(      args: ['{{ gpuClaimName "a" }}'])", "only in a label or an annotation"},
      {"      comand: [sh]", "did you mean 'command'"},
  };
  for (const auto& [lines, reason] : cases) {
    EXPECT_THAT(refusal_of(pod + lines + "\n"),
                testing::AllOf(testing::StartsWith("line 9: "), HasSubstr(reason)))
        << lines;
  }
  EXPECT_EQ(refusal_of(pod + "      securityContext: {privileged: no}\n  hostNetwork: false\n"),
            "accepted");
}

TEST(Manifest, RefusesOtherKindsNamesAndKeys) {
  const std::string service = "apiVersion: v1\nkind: Service\nmetadata: {name: s}\n";
  const std::vector<std::array<std::string, 2>> cases{
      {replaced(pod, "Pod", "ClusterRole"), "line 2: kind: 'ClusterRole' is not allowed"},
      {replaced(pod, "v1", "v2"), "line 1: apiVersion: a Pod has apiVersion v1"},
      {replaced(pod, "one", "tenure-one"), "line 4: metadata.name: names that begin"},
      {with_metadata("  namespace: other"), "line 5: metadata.namespace: a config stays"},
      {with_metadata("  labels: {tenure/attempt: '7.1'}"), "line 5: "},
      {with_metadata("  annotations: {cdi.k8s.io/x: all}"), "line 5: "},
      {with_metadata("  finalizers: [stay]"), "line 5: "},
      {service + "spec: {type: NodePort}", "line 4: spec.type: a config's Services are"},
      {service + "spec: {externalIPs: [192.0.2.1]}", "line 4: spec.externalIPs"},
      {pod + "---\n" + pod, "line 13: 'Pod/one' is already on line 4"},
      {pod + "---\n- a list\n", "line 10: this has no kind"},
      {"# nothing\n---\n", "has 0 objects"},
      {std::string(largest_config + 1, '#'), "may have 262144"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal_of(text), HasSubstr(message));
  EXPECT_EQ(
      refusal_of(with_metadata("  namespace: tenure-p\n  creationTimestamp: null") + "status: {}"),
      "accepted");
}

TEST(Manifest, ReadsASlotHoweverItIsQuoted) {
  for (const char* written : {R"('{{ gpuClaimName "train-a" }}')", R"({{gpuClaimName "train-a"}})",
                              R"("{{ gpuClaimName \"train-a\" }}"  # {{ other }})"}) {
    const Manifest manifest = read_manifest(slot(written), "").value();
    ASSERT_EQ(manifest.slots.size(), 1) << written;
    EXPECT_EQ(manifest.slots[0].name, "train-a");
    EXPECT_EQ(manifest.slots[0].line, 6);
    EXPECT_TRUE(fields_at(manifest.items[0].object, "/metadata/labels").empty());
  }
  EXPECT_THAT(refusal_of(slot("my-claim")), HasSubstr("this must be a slot"));
  EXPECT_THAT(refusal_of(slot("'{{ gpuClaimName train }}'")), HasSubstr("this must be a slot"));
  EXPECT_THAT(refusal_of(slot(R"('{{ gpuClaimName "a" }},{{ gpuClaimName "b" }}')")),
              HasSubstr("write separate Deployments"));
}

TEST(Manifest, KeepsOtherBracesAndTheTypesOfScalars) {
  const Manifest manifest =
      read_manifest(pod + "      args: ['{{ .Name }}', '007', 1e, 0644, off, 0.5, 10Gi]\n", "")
          .value();
  EXPECT_EQ(write_json(at(manifest.items[0].object, "/spec/containers/0/args")),
            R"(["{{ .Name }}","007","1e",420,false,0.5,"10Gi"])");
}

TEST(Manifest, APodIsGatedConfinedAndChargedItsLimits) {
  const std::string text = slot(R"('{{ gpuClaimName "s" }}')") +
                           "      resources: {requests: {cpu: 1, memory: 2Gi}, limits: {cpu: 3}}\n"
                           "      volumeMounts: [{name: v, mountPath: /v}]\n"
                           "  volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]\n";
  const Deployed deployment{.id = 4,
                            .config = text,
                            .claims = {{"s", 9}},
                            .identity = {.group_number = 2},
                            .volumes = {{"data", {.name = "5-ab"}}}};
  const Json spec = at(dressed(deployment, {}, "tenure-p", {}).value().at(0).object, "/spec");
  EXPECT_EQ(text_at(spec, "/schedulingGates/0/name"), admission_gate);
  EXPECT_EQ(at(spec, "/securityContext/runAsUser"), 2'100'000'002);
  EXPECT_EQ(text_at(spec, "/resourceClaims/0/resourceClaimName"), "tenure-claim-9");
  EXPECT_EQ(text_at(spec, "/volumes/0/persistentVolumeClaim/claimName"), "tenure-5-ab");
  EXPECT_EQ(text_at(spec, "/containers/0/volumeMounts/0/subPath"), "tenure-volumes/5-ab");
  EXPECT_EQ(write_json(at(spec, "/containers/0/resources/requests")),
            R"({"cpu":3,"memory":"2Gi"})");
  EXPECT_EQ(at(spec, "/containers/0/resources/limits"),
            at(spec, "/containers/0/resources/requests"));
}

// Whatever stands in place of any value, it is refused or can be dressed, and nothing throws.
TEST(Manifest, AnyShapeIsRefusedOrDressed) {
  const std::string whole =
      "{apiVersion: batch/v1, kind: Job, metadata: {name: j, labels: {a: b}}, spec: {template: "
      "{metadata: {labels: {a: b}}, spec: {restartPolicy: Never, imagePullSecrets: [{name: s}], "
      "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}], initContainers: [{name: i, "
      "image: a}], containers: [{name: c, image: a, env: [{name: A}], resources: {limits: {cpu: "
      "1}}, "
      "volumeMounts: [{name: v}]}]}}}}";
  const Json sound = read_manifest(whole, "").value().items[0].object;
  const Array odd{nullptr, 1, "v", Array{}, Array{1}, Array{nullptr}, Object{}};
  std::mt19937 chance(11);
  int accepted = 0;
  for (int round = 0; round < 1500; ++round) {
    Json changed = sound;
    Json* part = &changed;
    while (part->is_structured() && (part == &changed || chance() % 5 != 0)) {
      Array* items = part->if_array();
      part = items != nullptr
                 ? &items->front()
                 : &(part->get_object().begin() + chance() % part->get_object().size())->value();
    }
    *part = odd[chance() % odd.size()];
    const Deployed deployment{.config = write_json(changed), .volumes = {{"data", {}}}};
    accepted += dressed(deployment, {}, "p", {}).has_value() ? 1 : 0;
  }
  EXPECT_GT(accepted, 100);
  EXPECT_LT(accepted, 1400);
}

}  // namespace
}  // namespace tenure::backends::kubernetes
