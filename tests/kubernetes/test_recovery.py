"""Whatever is killed or deleted, the cluster and Tenure come to agree."""

import random
import time

from campus import SMALL
from harness import eventually
from test_scheduling import condition_of


def uids(campus):
    return sorted(one["metadata"]["uid"] for kind in ("pods", "resourceclaims") for one in campus.objects(kind))


def until_attempt(campus, job, number):
    def reached():
        shown = campus.show(job)
        return (shown["attempts"], shown["state"]) == (number, "running") and shown

    return eventually(reached, f"attempt {number} of {job}")


def test_work_outlives_a_killed_server_and_its_log_has_each_line_once(campus):
    lasting = campus.sh("seq 3; until [ -e /tmp/go ]; do sleep 0.1; done; seq 4 6; sleep 600", "--gpus", 0.5)
    ending = campus.sh("echo began; until [ -e /tmp/go ]; do sleep 0.1; done; echo ended; exit 5", "--gpus", 0.5)
    campus.until_logged(lasting, "3\n")
    campus.until_logged(ending, "began\n")
    pods = [campus.pod_of(job)["metadata"] for job in (lasting, ending)]
    campus.crash()
    for pod in pods:
        campus.cluster.kubectl("exec", "-n", pod["namespace"], pod["name"], "-c", "work", "--", "touch", "/tmp/go")
    path = f"/api/v1/namespaces/{pod['namespace']}/pods/{pod['name']}"
    eventually(lambda: campus.api.get(path)["status"]["phase"] == "Failed", "its end during the outage")
    campus.start()

    assert campus.run("wait", ending).returncode == 5
    assert campus.ok("logs", ending) == "began\nended\n"
    assert campus.until_logged(lasting, "6\n").split() == list("123456")
    assert campus.pod_of(lasting)["metadata"]["uid"] == pods[0]["uid"]
    assert campus.ok("exec", lasting, "--", "echo", "reached") == "reached\n"
    campus.until_agreed()


def test_kills_while_work_comes_and_goes_leak_and_double_nothing(campus):
    chance = random.Random(7)
    body = {"project": "pa", "pool": "sim", "gpus": 0.1, "cpus": 0.1, "memory": "64Mi", "command": ["true"]}
    live = []
    for _ in range(6):
        for _ in range(5):
            live.append(campus.request("POST", "/api/v1/workloads", body | {"workers": chance.choice([1, 2])}).json["id"])
        for _ in range(2):
            campus.request("POST", f"/api/v1/workloads/{live.pop(chance.randrange(len(live)))}/cancel")
        time.sleep(chance.uniform(0, 0.1))
        campus.crash()
        campus.start()
    assert [campus.reaches(job, "running")["attempts"] for job in live] == [1] * len(live)
    campus.until_agreed()


def test_submissions_are_kept_while_the_api_server_is_away(campus):
    running, cancelled = campus.simulated("--gpus", 1), campus.simulated("--gpus", 1)
    talker = campus.sh("i=0; while :; do echo $((i += 1)); sleep 0.1; done")
    campus.until_logged(talker, "2\n")
    uid = campus.pod_of(running)["metadata"]["uid"]
    campus.cluster.stop_api_server()
    try:
        first = campus.submit("--project", "pa", "--pool", "sim", "--gpus", 1, *SMALL)
        eventually(lambda: "API server does not answer" in campus.ok("why", first), "the reason")
        campus.ok("cancel", cancelled)
        campus.crash()
        campus.start()
        second = campus.submit("--project", "pa", "--pool", "sim", "--gpus", 1, *SMALL)
        assert "does not answer" in campus.json("cluster")["trouble"]
        heard = len(campus.ok("logs", talker).split())
    finally:
        campus.cluster.start_api_server()
    assert [campus.reaches(job, "running")["attempts"] for job in (running, first, second)] == [1, 1, 1]
    campus.reaches(cancelled, "cancelled")
    assert campus.pod_of(running)["metadata"]["uid"] == uid
    numbers = campus.until_logged(talker, f"\n{heard + 20}\n").split()
    assert numbers == [str(n + 1) for n in range(len(numbers))]
    campus.until_agreed()


def test_watches_resume_after_the_api_server_restarts(campus):
    job = campus.simulated("--gpus", 1)
    before = uids(campus)
    campus.cluster.stop_api_server()
    campus.cluster.start_api_server()
    assert uids(campus) == before
    pod = campus.pod_of(job)["metadata"]
    campus.cluster.finish_pod(pod["namespace"], pod["name"], 9)
    assert campus.run("wait", job).returncode == 9


def test_a_pod_deleted_by_hand_takes_its_gang_and_runs_again(campus):
    real = campus.sh('trap "echo told; exit 0" TERM; echo ready; sleep 600 & wait', "--gpus", 1)
    gang = campus.simulated("--gpus", 1, "--workers", 2)
    campus.until_logged(real, "ready")
    for pod in campus.pod_of(real), campus.pod_of(gang, 1):
        campus.api.delete("/api/v1/namespaces/{namespace}/pods/{name}".format(**pod["metadata"]))
    for job in real, gang:
        until_attempt(campus, job, 2)
    assert campus.ok("logs", real).startswith("ready\ntold\n[tenure] Its pod was deleted.\n")
    campus.until_agreed()


def test_a_pod_deleted_while_the_server_is_down_is_not_made_again_as_the_same_attempt(campus):
    job = campus.simulated("--gpus", 1)
    path = "/api/v1/namespaces/{namespace}/pods/{name}".format(**campus.pod_of(job)["metadata"])
    campus.crash()
    campus.api.delete(path)
    eventually(lambda: not campus.api.find(path))
    campus.start()
    until_attempt(campus, job, 2)
    campus.until_agreed()


def test_work_leaves_a_node_that_is_deleted(campus):
    job = campus.simulated("--gpus", 2)
    node = campus.show(job)["placement"][0]["node"]
    campus.cluster.remove_node(node)
    try:
        assert until_attempt(campus, job, 2)["placement"][0]["node"] != node
        assert not condition_of(campus, node)
        campus.until_agreed()
    finally:
        campus.cluster.add_nodes([node], cards=4, labels={"tenure/pool": "sim"})
    eventually(lambda: (one := condition_of(campus, node)) and not one["unschedulable"], "the node")


def test_work_leaves_a_node_that_falls_silent(campus):
    job = campus.simulated("--gpus", 2)
    node = campus.show(job)["placement"][0]["node"]
    campus.cluster.fail_node(node)
    try:
        assert until_attempt(campus, job, 2)["placement"][0]["node"] != node
        assert condition_of(campus, node)["down"]
        campus.until_agreed()
    finally:
        campus.cluster.heal_node(node)
    eventually(lambda: not condition_of(campus, node)["unschedulable"], "the node to heal")
