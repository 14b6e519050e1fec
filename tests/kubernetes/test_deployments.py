"""Claims, configs and deployments."""

import hashlib
import time

import pytest
from campus import BASE
from harness import REPOSITORY, eventually
from people import Person

WEB = """\
apiVersion: v1
kind: ConfigMap
metadata: {{name: page}}
data: {{index.html: "{page}"}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: web}}
spec:
  replicas: {replicas}
  selector: {{matchLabels: {{app: web}}}}
  template:
    metadata:
      labels:
        app: web
        platform-go/dra-claim-name: '{{{{ gpuClaimName "serve" }}}}'
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: {image}
          command: [sh, -c, "{script}"]
          env: [{{name: PAGE, value: "{page}"}}]
          resources: {{limits: {{cpu: 200m, memory: 64Mi}}}}
"""
SERVE = "echo $PAGE $CUDA_DEVICE_SM_LIMIT_0 $TEST_GPU_UUID_0; exec sleep 600"

POD = f"""\
apiVersion: v1
kind: Pod
metadata:
  name: one
spec:
  restartPolicy: Never
  containers:
    - name: main
      image: {BASE}
      resources: {{limits: {{cpu: 200m, memory: 64Mi}}}}
"""


def push(campus, text, name="web", fails=False):
    (campus.folder / "config.yaml").write_text(text)
    words = ["config", "push", name, "config.yaml", "--project", "pa"]
    return campus.error(*words) if fails else campus.json(*words)


def web(page="one", replicas=2, script=SERVE, image=BASE):
    return WEB.format(page=page, replicas=replicas, script=script, image=image)


def deploy(campus, *options, gpus=0.3):
    if not claim(campus):
        campus.ok("claim", "create", "third", "--project", "pa", "--gpus", gpus)
    return campus.json("deploy", "web", "--project", "pa", "--claim", "serve=third", *options)


def claim(campus):
    return next(iter(campus.json("claim", "list", "--project", "pa")), None)


def shown(campus, name="web"):
    return campus.json("deployment", "show", name, "--project", "pa")


def running_pods(campus, count, other_than=()):
    def reached():
        pods = shown(campus)["pods"]
        workloads = [pod["workload"] for pod in pods if pod["state"] == "running"]
        return len(workloads) == len(pods) == count and not set(workloads) & set(other_than) and workloads

    return eventually(reached, f"{count} pods to run")


def use(campus):
    quotas = {one["project"]: one for one in campus.request("GET", "/api/v1/me/quotas").json}
    return quotas["pa"]["use"]


def test_a_claim_costs_nothing_while_pending_and_counts_once_under_two_replicas(campus):
    campus.ok("claim", "create", "third", "--project", "pa", "--gpus", 0.3)
    push(campus, web())
    assert claim(campus)["state"] == "pending" and use(campus)["gpus"] == 0
    assert not campus.objects("resourceclaims")
    ever = ["--from", "2020-01-01"]  # the default is the term, which may end meanwhile
    used = lambda: campus.json("usage", "--project", "pa", *ever)["total"]["gpu_hours"]  # noqa: E731
    before = used()
    time.sleep(2)
    assert used() == before

    deploy(campus)
    pods = running_pods(campus, 2)
    eventually(lambda: used() > before, "its usage")
    assert (claim(campus)["state"], claim(campus)["node"]) == ("bound", "real")
    assert use(campus) == {"gpus": 0.3, "cpus": 0.4, "memory": 128 << 20}
    (held,) = campus.objects("resourceclaims")
    assert len(held["status"]["reservedFor"]) == 2
    first, second = (campus.until_logged(pod, "\n") for pod in pods)
    assert first == second and first.startswith("one 30 ")
    done = campus.run("exec", pods[0], "--", "sh", "-c", "echo $PAGE $(id -u); exit 3")
    assert done.returncode == 3 and int(done.stdout.removeprefix("one ")) > 2_100_000_000
    assert any("in the room that its claim holds" in campus.ok("why", pod) for pod in pods)
    assert "used by deployment web" in campus.error("claim", "delete", "third", "--project", "pa")

    push(campus, web(replicas=0))
    deploy(campus)
    eventually(lambda: claim(campus)["state"] == "pending", "the claim to be let go")
    assert use(campus)["gpus"] == 0
    campus.until_agreed()


def test_a_config_deploys_through_a_slot_and_rolls_back(campus):
    first, second = (push(campus, web(page))["history"][0]["version"] for page in ("one", "two"))
    assert first == hashlib.sha256(web("one").encode()).hexdigest()
    assert len(push(campus, "\ufeff" + web("two").replace("\n", "\r\n"))["history"]) == 2
    diff = campus.ok("config", "diff", "web", "--project", "pa").splitlines()
    assert '-data: {index.html: "one"}' in diff and '+data: {index.html: "two"}' in diff

    def pages():
        held = campus.api.get("/api/v1/namespaces/campus-pa/configmaps/page")["data"]["index.html"]
        pods = campus.objects("pods", "tenure/deployment")
        return {held, *(pod["spec"]["containers"][0]["env"][0]["value"] for pod in pods)}

    assert deploy(campus, "--pool", "sim", "--version", first[:8])["version"] == first
    old = running_pods(campus, 2)
    holder = claim(campus)["workload"]
    assert deploy(campus, "--pool", "sim")["version"] == second
    new = running_pods(campus, 2, other_than=old)
    eventually(lambda: pages() == {"two"}, "the old pods to go")
    assert campus.json("deployment", "rollback", "web", "--project", "pa")["version"] == first
    running_pods(campus, 2, other_than=new)
    eventually(lambda: pages() == {"one"}, "the new pods to go")
    assert claim(campus)["workload"] == holder

    history = campus.json("config", "rollback", "web", "--project", "pa")["history"]
    assert [one["version"] for one in history] == [first, second, first]
    assert campus.ok("config", "show", "web", "2", "--project", "pa") == web("two")
    campus.ok("deployment", "delete", "web", "--project", "pa")
    eventually(lambda: not campus.objects("configmaps", "tenure/deployment"), "its objects to go")


def test_pods_stay_gated_until_their_claim_is_admitted_and_leave_when_it_is_reclaimed(campus):
    own = campus.simulated("--gpus", 4)
    lender = campus.simulated("--gpus", 4, project="pb")
    push(campus, web())
    deploy(campus, "--pool", "sim", "--unprotected", gpus=1)
    holder = eventually(lambda: claim(campus).get("workload"), "the claim to wait")
    eventually(lambda: len(shown(campus)["pods"]) == 2, "its pods")
    assert claim(campus)["state"] == "pending" and campus.show(holder)["state"] == "waiting"
    assert all(pod["spec"]["schedulingGates"] for pod in campus.objects("pods", "tenure/deployment"))

    campus.ok("cancel", lender)
    before = running_pods(campus, 2)
    assert [loan["workload"] for loan in campus.json("loans")] == [holder]
    campus.simulated("--gpus", 4, project="pb")
    assert claim(campus)["state"] == "pending"
    for pod in before:
        campus.reaches(pod, "cancelled")
    campus.ok("cancel", own)
    running_pods(campus, 2, other_than=before)
    campus.until_agreed()


def test_each_pod_passes_the_projects_limits(campus):
    campus.apply("projects: [{name: pa, user_quotas: {admin: {cpus: 0.5}}}]")
    try:
        push(campus, web(replicas=3))
        deploy(campus, "--pool", "sim")

        def states():
            return sorted(pod["state"] for pod in shown(campus)["pods"] if "workload" in pod)

        eventually(lambda: states() == ["running", "running", "waiting"], "the third pod to wait")
        (waiting,) = [pod["workload"] for pod in shown(campus)["pods"] if pod["state"] == "waiting"]
        assert "quota" in campus.ok("why", waiting)
    finally:
        campus.apply("projects: [{name: pa, user_quotas: {admin: null}}]")
    running_pods(campus, 3)


def test_a_deployment_outlives_a_killed_server_and_mends_what_is_deleted(campus):
    push(campus, web())
    deploy(campus, "--pool", "sim")
    pods = running_pods(campus, 2)
    victim = campus.pod_of(pods[0])["metadata"]
    campus.crash()
    campus.api.delete(f"/api/v1/namespaces/campus-pa/pods/{victim['name']}")
    campus.api.delete("/api/v1/namespaces/campus-pa/configmaps/page")
    campus.start()
    assert pods[1] in running_pods(campus, 2, other_than=pods[:1])
    eventually(lambda: campus.objects("configmaps", "tenure/deployment"), "its ConfigMap")
    campus.until_agreed()


def test_a_crash_loop_is_the_reason_and_gives_its_card_back(campus):
    push(campus, web(replicas=1, script="echo broken; exit 3"))
    deploy(campus)
    trouble = eventually(lambda: shown(campus).get("trouble"), "the crash loop")
    assert "keeps crashing, last with exit code 3" in trouble
    assert "running" not in [pod["state"] for pod in shown(campus)["pods"]]
    eventually(lambda: claim(campus)["state"] == "pending", "the card to be free")
    assert "broken" in campus.ok("logs", trouble.split()[1])


def test_no_successor_holds_the_card_while_a_deployment_pauses(campus):
    push(campus, web(image=f"{campus.cluster.registry}/team/absent:1"))
    deploy(campus)
    assert "image cannot be pulled" in eventually(lambda: shown(campus).get("trouble"), "the pause")
    pause = shown(campus)["retry_at"]
    eventually(lambda: claim(campus)["state"] == "pending", "the card to be free")
    assert shown(campus)["retry_at"] == pause and use(campus)["gpus"] == 0


def test_a_job_writes_to_a_volume_with_its_deployers_access(campus):
    campus.ok("volume", "create", "out", "--project", "pa", "--size", "1Gi", "--members", "read")
    text = POD + (
        "      command: [sh, -c, 'echo done >/out/result']\n"
        "      volumeMounts: [{name: v, mountPath: /out}]\n"
        "  volumes: [{name: v, persistentVolumeClaim: {claimName: out}}]\n"
    )
    push(campus, text, "one")
    manager = Person(campus, "max")
    assert "line 13: max may only read the volume out" in manager.error("deploy", "one", "--project", "pa")
    assert "deployments.manage" in Person(campus, "ada").error("deploy", "one", "--project", "pa")
    campus.ok("volume", "allow", "pa/out", "write", "max")
    manager.ok("deploy", "one", "--project", "pa")

    def ended():
        return [one for one in campus.json("list", "--all") if one["name"] == "one" and "exit_code" in one]

    assert [(one["state"], one["user"]) for one in eventually(ended)] == [("succeeded", "max")]
    assert campus.ok("cp", "pa/out:result", "-") == "done\n"
    campus.ok("volume", "delete", "pa/out", "--yes")


@pytest.mark.parametrize(
    "text, message",
    [
        (POD + "   stray: [", "line 11: "),
        (POD.replace("kind: Pod", "kind: DaemonSet"), "line 2: kind: 'DaemonSet' is not allowed"),
        (POD.replace("name: one", "name: one\n  namespace: kube-system"), "line 5: metadata.namespace: a config stays"),
        (POD + "  volumes:\n    - {name: root, hostPath: {path: /}}\n", "line 12: spec.volumes[0].hostPath: "),
        (POD + "      securityContext:\n        privileged: true\n", "line 12: spec.containers[0].securityContext.privileged: "),
    ],
)
def test_a_bad_config_is_refused_with_its_line(campus, text, message):
    assert f"config.yaml: {message}" in push(campus, text, fails=True)
    assert campus.json("config", "list", "--project", "pa") == []


def test_a_bad_deployment_is_refused_and_nothing_is_half_applied(campus):
    def refusal(*options):
        message = campus.error("deploy", "web", "--project", "pa", *options)
        assert campus.json("deployment", "list", "--project", "pa") == []
        assert not campus.objects("configmaps", "tenure/deployment")
        return message

    for name in "third", "other":
        campus.ok("claim", "create", name, "--project", "pa", "--gpus", 0.3)
    push(campus, web())
    assert "line 16: the slot serve has no claim" in refusal()
    assert "did you mean 'serve'" in refusal("--claim", "serv=third")
    assert "did you mean 'third'" in refusal("--claim", "serve=thrid")
    assert "write separate Deployments" in refusal("--claim", "serve=third", "--claim", "serve=other")
    assert "unknown queue" in refusal("--claim", "serve=third", "--queue", "absent")
    push(campus, web(image="elsewhere.example/web"))
    assert "line 21: the image 'elsewhere.example/web' is not from" in refusal("--claim", "serve=third")
    push(campus, web().replace("- name: web", "- name: Not_A_Label"))
    assert "line 20: Kubernetes refuses Deployment/web" in refusal("--claim", "serve=third")


def test_the_example_is_accepted(campus):
    text = (REPOSITORY / "examples/chat.yaml").read_text().replace("registry.example/llm/chat:2", BASE)
    push(campus, text)
    assert deploy(campus, "--pool", "sim")["objects"] == ["Service/chat", "Deployment/chat"]
    running_pods(campus, 2)


def config_maps(count=1, note=""):
    one = "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: m{}}}\n"
    return "---\n".join(map(one.format, range(count))) + f"#{note}\n"


def put_config(campus, name, text):
    return campus.request("PUT", f"/api/v1/projects/pa/configs/{name}", text.encode())


def assert_limit(make, limit, words):
    assert (reply := make(limit)).status in (200, 201), reply.text
    assert 400 <= (reply := make(limit + 1)).status < 500 and words in reply.json["detail"], reply.text


@pytest.mark.parametrize(
    "limit, text, words",
    [
        (256 << 10, lambda n: config_maps(note="x" * (n - len(config_maps()))), "may have 262144"),
        (5000, lambda n: config_maps(note="\n#" * (n - 4)), "may have 5000"),
        (100, config_maps, "from 1 to 100"),
        (1000, lambda n: web(replicas=n), "limit of 1000"),
    ],
    ids=["bytes", "lines", "objects", "replicas"],
)
def test_the_limits_of_a_config(campus, limit, text, words):
    assert_limit(lambda size: put_config(campus, "big", text(size)), limit, words)


def test_the_limit_of_revisions(campus):
    def revise(number):
        return put_config(campus, "old", config_maps(note=number))

    for number in range(1, 1000):
        revise(number)
    assert_limit(revise, 1000, "1000 revisions, which is the limit")


def test_the_limits_of_a_projects_claims_configs_and_deployments(campus):
    path = "/api/v1/projects/pa"

    def deploy_one(number):
        put_config(campus, "c1", config_maps().replace("m0", f"m{number}"))
        return campus.request("PUT", f"{path}/deployments/d{number}", {"config": "c1"})

    for kind, make in {
        "claims": lambda n: campus.request("POST", f"{path}/claims", {"name": f"c{n}", "gpus": 1}),
        "configs": lambda n: put_config(campus, f"c{n}", config_maps()),
        "deployments": deploy_one,
    }.items():
        for number in range(1, 200):
            make(number)
        assert_limit(make, 200, f"200 {kind}, which is the limit")
