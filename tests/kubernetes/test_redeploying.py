"""Deploying again, and what else changes under a deployment."""

from harness import eventually
from people import Person
from test_deployments import POD, claim, deploy, push, running_pods, shown, use, web

MOUNT = """\
          volumeMounts: [{name: v, mountPath: /data}]
      volumes: [{name: v, persistentVolumeClaim: {claimName: %s}}]
"""
NEVER_READY = "          readinessProbe: {exec: {command: ['false']}}\n"


def test_no_pod_of_an_older_version_is_let_in_with_a_volume_that_has_been_taken_away(campus):
    manager = Person(campus, "max")
    campus.ok("volume", "create", "lent", "--project", "pa", "--size", "1Gi", "--members", "write")
    push(campus, web(replicas=1) + MOUNT % "lent")
    campus.ok("claim", "create", "third", "--project", "pa", "--gpus", 0.3)
    again = ["deploy", "web", "--project", "pa", "--claim", "serve=third"]
    manager.ok(*again)
    (first,) = running_pods(campus, 1)
    assert campus.ok("exec", first, "--", "sh", "-c", "touch /data/f $HOME/f; echo $USER").startswith("tenure-")
    campus.ok("volume", "allow", "pa/lent", "none", "max")
    eventually(lambda: "no access to a volume" in shown(campus).get("trouble", ""), "its successor to be refused")

    push(campus, web("two", replicas=1) + NEVER_READY)
    manager.ok(*again)
    eventually(lambda: any(pod["state"] == "running" for pod in shown(campus)["pods"]), "the new pod")
    gated = {
        pod["spec"]["containers"][0]["env"][0]["value"]: "schedulingGates" in pod["spec"]
        for pod in campus.objects("pods", "tenure/deployment")
        if "deletionTimestamp" not in pod["metadata"]
    }
    assert gated == {"one": True, "two": False} and "trouble" not in shown(campus)


def test_a_corrected_config_ends_the_pause(campus):
    push(campus, web().replace("200m", "5000"))
    deploy(campus, "--pool", "sim")
    eventually(lambda: shown(campus).get("trouble"), "the refusal")
    push(campus, web())
    deploy(campus, "--pool", "sim")
    running_pods(campus, 2)


def test_new_terms_reach_the_claim(campus):
    push(campus, web())
    deploy(campus)
    before = running_pods(campus, 2)
    Person(campus, "max").ok("deploy", "web", "--project", "pa", "--claim", "serve=third", "--pool", "sim")
    running_pods(campus, 2, other_than=before)
    holder = campus.show(claim(campus)["workload"])
    assert (holder["pool"], holder["user"]) == ("sim", "max")


def test_a_claim_moves_with_its_pods_when_their_node_is_drained(campus):
    push(campus, web())
    deploy(campus, "--pool", "sim")
    before, node = running_pods(campus, 2), claim(campus)["node"]
    try:
        campus.cluster.kubectl("drain", node, "--force", "--delete-emptydir-data")
        running_pods(campus, 2, other_than=before)
        assert claim(campus)["node"] != node
    finally:
        campus.cluster.kubectl("uncordon", node)
        eventually(lambda: "unschedulable" not in campus.ok("node", "list"), "the node to open")


def test_memory_with_a_fraction_is_charged(campus):
    push(campus, web(replicas=1).replace("64Mi", "1.2Gi"))
    deploy(campus, "--pool", "sim")
    running_pods(campus, 1)
    assert use(campus)["memory"] == 1_288_490_189


def test_a_pod_that_can_never_be_placed_pauses_its_deployment(campus):
    push(campus, web(replicas=1).replace("memory: 64Mi", "memory: 64Mi, ephemeral-storage: 900Ti"))
    deploy(campus)
    assert "cannot place its pod" in eventually(lambda: shown(campus).get("trouble"), "the pause")
    eventually(lambda: claim(campus)["state"] == "pending", "the card to be free")


def test_a_key_that_leaves_a_secret_leaves_the_cluster(campus):
    def keys():
        return list((campus.api.find("/api/v1/namespaces/campus-pa/secrets/keys") or {}).get("data", {}).items())

    for key in "OLD", "NEW":
        push(campus, f"apiVersion: v1\nkind: Secret\nmetadata: {{name: keys}}\nstringData: {{{key}: x}}\n", "keys")
        campus.ok("deploy", "keys", "--project", "pa")
        eventually(lambda: keys() == [(key, "eA==")], "its one key")


def test_a_new_fast_volume_is_made_where_its_pod_goes_and_a_full_one_takes_no_writer(campus):
    campus.ok("volume", "create", "near", "--project", "pa", "--size", "1Mi", "--lane", "fast-rwo")
    text = POD + (
        "      command: [sh, -c, 'head -c 2000000 /dev/zero >/out/big']\n"
        "      volumeMounts: [{name: v, mountPath: /out}]\n"
        "  volumes: [{name: v, persistentVolumeClaim: {claimName: near}}]\n"
    )
    push(campus, text, "one")
    campus.ok("deploy", "one", "--project", "pa")
    eventually(lambda: campus.json("volume", "show", "pa/near")["used"] >= 2_000_000, "its file")
    assert "the volume near is full" in campus.error("deploy", "one", "--project", "pa")


def test_a_job_cannot_select_others_pods(campus):
    job = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: j}\nspec:\n  manualSelector: true\n"
    assert "line 5: spec.manualSelector: " in push(campus, job, fails=True)
