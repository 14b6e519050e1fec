"""Site files on a live server, and taking nodes and cards out of service."""

import pytest
from harness import REPOSITORY, TWO_LABS

ONE_POOL_CALLED_MAIN = TWO_LABS.replace("default", "main")


def mins(server):
    rows = server.json("balances")
    return {(row["pool"], row["group"]): row["min"]["gpus"] for row in rows if row["min"]["gpus"]}


@pytest.fixture
def node(server):
    return server.json("node", "list")[0]["node"]


def test_the_example_applies(server):
    server.ok("apply", REPOSITORY / "examples/site.yaml")
    assert mins(server) == {("default", "vision"): 4, ("default", "nlp"): 4}


def test_what_a_file_omits_is_kept(labs):
    labs.apply("groups: [{name: a, budgets: [{pool: default, min: {gpus: 2}}]}]")
    labs.stop()
    assert mins(labs.start()) == {("default", "a"): 2, ("default", "b"): 4}
    labs.running("--project", "pb", "--gpus", 8)


def test_the_machine_goes_to_the_only_pool_with_budgets(server):
    assert "machine is in pool 'main'" in server.apply(ONE_POOL_CALLED_MAIN)
    job = server.running("--project", "pa", "--gpus", 8)
    server.stop()
    shown = server.start().show(job)
    assert (shown["pool"], shown["state"], shown["attempts"]) == ("main", "running", 1)


def test_the_machine_does_not_leave_live_work_behind(server):
    server.running("--gpus", 1)
    assert "work is live" in server.error("apply", server.site_file(ONE_POOL_CALLED_MAIN))
    assert mins(server) == {}


def test_a_cordoned_node_keeps_its_work_and_takes_no_more(server, node):
    old = server.running("--gpus", 1)
    assert "cordoned" in server.ok("node", "cordon", node)
    server.stop()
    new = server.start().submit("--gpus", 1)
    assert [server.show(job)["state"] for job in (old, new)] == ["running", "waiting"]
    server.ok("node", "uncordon", node)
    server.reaches(new, "running")


def test_an_excluded_card_is_not_offered(server, node):
    assert "8" in server.error("node", "exclude", node, 8)
    assert server.json("node", "exclude", node, 0)["excluded"] == [0]
    job = server.running("--gpus", 7)
    assert sorted(server.show(job)["placement"][0]["gpus"]) == list(range(1, 8))
    last = server.submit("--gpus", 1)
    assert server.show(last)["state"] == "waiting"
    server.ok("node", "include", node, 0)
    server.reaches(last, "running")


def test_maintenance_evicts_work_until_it_is_over(server, node):
    job = server.running("--gpus", 1)
    assert "later" in server.error("node", "maintenance", node, "--until", "2001-01-01T00:00:00Z")
    server.ok("node", "maintenance", node, "--for", "1h")
    assert server.reaches(job, "waiting")["express"]
    assert server.json("node", "maintenance", node, "--clear")["maintenance"] == []
    assert server.reaches(job, "running")["attempts"] == 2
