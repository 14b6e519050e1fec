"""The real control plane, with simulated kubelets."""

import contextlib
import datetime

import pytest
from campus import BARE, HAMI, SMALL
from cluster import ApiError
from harness import eventually


def allocations(campus):
    """Each claim's node and device, with the share that it consumes, by workload."""
    found = {}
    for claim in campus.objects("resourceclaims"):
        results = claim.get("status", {}).get("allocation", {}).get("devices", {}).get("results", [])
        workload = int(claim["metadata"]["labels"]["tenure/attempt"].partition(".")[0])
        found[workload] = [(r["pool"], r["device"], r.get("consumedCapacity", {}).get("cores")) for r in results]
    return found


def condition_of(campus, node):
    return next((one for one in campus.json("node", "list") if one["node"] == node), None)


@contextlib.contextmanager
def other_node(campus, name, **shape):
    campus.cluster.add_nodes([name], labels={"tenure/pool": "other"}, **shape)
    try:
        eventually(lambda: cards_in_other_pool(campus), "its cards")
        yield
    finally:
        campus.cluster.remove_node(name)
        eventually(lambda: not condition_of(campus, name), "the node to go")


def cards_in_other_pool(campus):
    (pool,) = campus.json("occupancy", "--pool", "other")
    return [card for node in pool["nodes"] for card in node["cards"]]


def test_one_group_borrows_and_another_reclaims(campus):
    borrowers = [campus.simulated("--gpus", 2, project="pb") for _ in range(4)]
    assert sum(loan["gpus"] for loan in campus.json("loans") if loan["lender"] == "a") == 4
    before = allocations(campus)
    owner = campus.simulated("--gpus", 2)
    assert [campus.show(job)["evictions"] for job in borrowers] == [0, 0, 0, 1]
    campus.until_agreed()
    assert allocations(campus)[owner] == before[borrowers[3]]

    pod = campus.pod_of(owner)["metadata"]
    campus.cluster.finish_pod(pod["namespace"], pod["name"], 0)
    assert campus.run("wait", owner).returncode == 0
    assert campus.reaches(borrowers[3], "running")["attempts"] == 2


def test_three_shares_of_a_card_and_a_fourth_on_the_next(campus):
    jobs = [campus.simulated("--gpus", 0.3) for _ in range(4)]
    first, second, third, fourth = (allocations(campus)[job][0] for job in jobs)
    assert first == second == third and first[2] == fourth[2] == "30" and fourth[:2] != first[:2]
    for job, (node, device, _) in zip(jobs, [first, second, third, fourth]):
        assert campus.show(job)["placement"] == [{"node": node, "gpus": [int(device.rpartition("-")[2])]}]


def test_a_closing_window_evicts(campus):
    def plan(hours_from_now):
        opens, closes = (datetime.datetime.utcnow() + datetime.timedelta(hours=h) for h in hours_from_now)
        return f"plans: [{{name: night, timezone: UTC, queues: [night], windows: ['Mon-Sun {opens:%H:%M}-{closes:%H:%M}']}}]\n"

    campus.apply(plan([-2, 2]) + "queues: [{name: night}]\nprojects: [{name: nightly, group: a, plan: night}]")
    job = campus.simulated("--gpus", 1, "--queue", "night", project="nightly")
    campus.apply(plan([-2, -1]))
    assert campus.reaches(job, "waiting")["evictions"] == 1
    assert "window" in campus.ok("why", job)
    campus.until_agreed()


def test_a_pod_made_past_tenure_is_refused(campus):
    job = campus.simulated("--gpus", 1)
    ours = campus.pod_of(job)
    pod = {"metadata": {"name": "sneaked"}, "spec": {"containers": [{"name": "c", "image": BARE}]}}
    with pytest.raises(ApiError, match="Tenure") as refusal:
        campus.api.create(f"/api/v1/namespaces/{ours['metadata']['namespace']}/pods", pod)
    assert refusal.value.status in (403, 422)
    campus.api.create("/api/v1/namespaces/default/pods", pod, dryRun="All")


def test_a_queue_appears_as_a_volcano_queue(campus):
    path = "/apis/scheduling.volcano.sh/v1beta1/queues/campus-urgent"
    logged = len(campus.log.read_text())
    campus.apply("queues: [{name: urgent, priority: 100, deserved_gpus: 4}]")
    # A round that makes the second namespace follows a whole one without Volcano.
    for name in "first", "second":
        campus.apply(f"projects: [{{name: {name}, group: b}}]")
        eventually(lambda: campus.api.find(f"/api/v1/namespaces/campus-{name}"), "a round")
        campus.ok("project", "delete", name)
    assert "cannot be kept in step" not in campus.log.read_text()[logged:]
    campus.cluster.install_volcano_crd()
    try:
        campus.apply("queues: [{name: urgent, priority: 90}]")
        # A round that began before the change makes the queue as it was.
        eventually(lambda: (queue := campus.api.find(path)) and queue["spec"]["priority"] == 90, "the queue")
        spec = campus.api.get(path)["spec"]
        assert (spec["reclaimable"], spec["deserved"]) == (False, {"nvidia.com/gpu": "4"})
        campus.apply("queues: [{name: urgent, preemptible: true}]")
        eventually(lambda: campus.api.get(path)["spec"]["reclaimable"], "the change")
        campus.ok("queue", "delete", "urgent")
        eventually(lambda: not campus.api.find(path), "the queue to go")
    finally:
        campus.cluster.remove_volcano_crd()


def test_nvidias_driver_gives_whole_cards_and_refuses_what_it_cannot_enforce(campus):
    with other_node(campus, "nvidia-1", kind="nvidia", cards=2):
        submit = ["submit", "--project", "pa", "--pool", "other"]
        for asked in ["--gpus", 0.5], ["--gpus", 1, "--gpu-memory", "10Gi"]:
            assert "cannot enforce a share" in campus.error(*submit, *asked, "--", "true")
        job = campus.simulated("--gpus", 2, pool="other")
        assert allocations(campus)[job] == [("nvidia-1", "gpu-0", None), ("nvidia-1", "gpu-1", None)]


def test_a_share_takes_a_mig_instance_that_holds_it(campus):
    with other_node(campus, "mig-1", kind="mig", cards=1):
        job = campus.simulated("--gpus", 0.25, pool="other")
        assert "2g20gb" in allocations(campus)[job][0][1] and campus.show(job)["share_limit"] == "mig"


def test_a_node_with_no_dra_gives_whole_cards_by_the_device_plugin(campus):
    with other_node(campus, "plugin-1", kind="plugin", cards=4):
        container = {"name": "c", "image": BARE, "resources": {"limits": {"nvidia.com/gpu": 3}}}
        pod = {"metadata": {"name": "theirs"}, "spec": {"nodeName": "plugin-1", "containers": [container]}}
        campus.api.create("/api/v1/namespaces/default/pods", pod)
        eventually(lambda: len(condition_of(campus, "plugin-1")["foreign"]) == 3, "three to be withheld")
        job = campus.submit("--project", "pa", "--pool", "other", "--gpus", 2, *SMALL)
        assert campus.show(job)["state"] == "waiting"
        campus.api.delete("/api/v1/namespaces/default/pods/theirs")
        campus.reaches(job, "running")
        spec = campus.pod_of(job)["spec"]
        assert spec["containers"][0]["resources"]["limits"]["nvidia.com/gpu"] == "2"
        assert "resourceClaims" not in spec


def test_a_device_that_anothers_pod_holds_is_not_offered(campus):
    with other_node(campus, "hami-1", cards=2):
        request = {"deviceClassName": HAMI, "capacity": {"requests": {"cores": 10, "memory": "1Gi"}}}
        claims = "/apis/resource.k8s.io/v1/namespaces/default/resourceclaims"
        devices = {"requests": [{"name": "gpu", "exactly": request}]}
        campus.api.create(claims, {"metadata": {"name": "theirs"}, "spec": {"devices": devices}})
        spec = {
            "nodeSelector": {"kubernetes.io/hostname": "hami-1"},
            "resourceClaims": [{"name": "gpu", "resourceClaimName": "theirs"}],
            "containers": [{"name": "c", "image": BARE}],
        }
        campus.api.create("/api/v1/namespaces/default/pods", {"metadata": {"name": "theirs"}, "spec": spec})
        eventually(lambda: condition_of(campus, "hami-1")["foreign"] == [0], "card 0 to be withheld")
        assert campus.show(campus.simulated("--gpus", 1, pool="other"))["placement"][0]["gpus"] == [1]
        second = campus.submit("--project", "pa", "--pool", "other", "--gpus", 0.5, *SMALL)
        assert campus.show(second)["state"] == "waiting"
        campus.api.delete("/api/v1/namespaces/default/pods/theirs")
        assert campus.reaches(second, "running")["placement"][0]["gpus"] == [0]
        campus.api.delete(f"{claims}/theirs")


def test_a_cordoned_node_keeps_its_work_and_takes_no_more(campus):
    first = campus.simulated("--gpus", 1)
    node = campus.show(first)["placement"][0]["node"]
    campus.cluster.kubectl("cordon", node)
    try:
        eventually(lambda: condition_of(campus, node)["unschedulable"], "the cordon")
        assert campus.show(campus.simulated("--gpus", 1))["placement"][0]["node"] != node
        assert campus.show(first)["state"] == "running"
    finally:
        campus.cluster.kubectl("uncordon", node)
        eventually(lambda: not condition_of(campus, node)["unschedulable"], "the node to open")


def test_a_node_that_has_all_the_pods_it_takes_gets_no_more(campus):
    first = campus.simulated("--gpus", 1)
    node = campus.show(first)["placement"][0]["node"]
    status, usual = f"/api/v1/nodes/{node}/status", campus.api.get(f"/api/v1/nodes/{node}")["status"]["allocatable"]
    campus.api.patch(status, {"status": {"allocatable": {"pods": "1"}}})
    try:
        eventually(lambda: condition_of(campus, node)["unschedulable"], "the node to close")
        second = campus.show(campus.simulated("--gpus", 1))
        assert second["placement"][0]["node"] != node and second["attempts"] == 1
        campus.ok("cancel", first)
        eventually(lambda: not condition_of(campus, node)["unschedulable"], "the node to open")
    finally:
        campus.api.patch(status, {"status": {"allocatable": usual}})


def test_each_project_has_a_namespace_for_as_long_as_it_exists(campus):
    campus.apply("projects: [{name: Проект_1, group: b}]")

    def its_namespace():
        spaces = campus.objects("namespaces", "tenure/group")
        named = [one for one in spaces if one["metadata"]["annotations"]["tenure/project"] == "Проект_1"]
        return named and "deletionTimestamp" not in named[0]["metadata"] and named[0]["metadata"]["name"]

    policies = f"/apis/networking.k8s.io/v1/namespaces/{eventually(its_namespace)}/networkpolicies"
    eventually(lambda: campus.api.list(policies), "its policy")
    campus.ok("project", "delete", "Проект_1")
    eventually(lambda: not its_namespace(), "its namespace to go")


def test_the_server_asks_for_1_35_where_cards_are_shared(campus):
    assert "Upgrade the cluster to 1.35" in campus.log.read_text()
    shown = campus.json("cluster")
    assert shown["version"].startswith("v1.34.") and "1.35" in shown["warnings"][0]
    assert shown["device_classes"] == [HAMI]


def test_an_inline_claim_names_its_device_class(campus):
    job = campus.simulated("--gpus", 0.5, "--device-class", HAMI)
    assert campus.show(job)["device_class"] == HAMI and HAMI in campus.ok("show", job)
    refusal = campus.error("submit", "--project", "pa", "--gpus", 1, "--device-class", "mig.nvidia.com", "--", "true")
    assert "device_class is 'mig.nvidia.com', and pool default has no device of that class" in refusal
