"""Bad input gets its cause, and changes nothing."""

import pytest
from harness import TWO_LABS, Server

WORKLOADS = "/api/v1/workloads"
GOOD = {"project": "pa", "gpus": 1, "command": ["true"]}


@pytest.fixture(scope="module")
def labs(tmp_path_factory):
    """One server does for all, since nothing here may change it."""
    server = Server(tmp_path_factory.mktemp("labs"), "--simulated-gpus", "8").start()
    try:
        server.apply(TWO_LABS)
        before = server.json("balances")
        yield server
        assert server.stop() == 0
        assert server.start().json("balances") == before
    finally:
        server.close()


def assert_problem(reply, status, *words):
    assert (reply.status, reply.headers["content-type"]) == (status, "application/problem+json")
    assert reply.json["status"] == status
    for word in words:
        assert word in reply.json["detail"]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"", 400, ["command"]),
        (b'{"command": ["true"]', 400, ["JSON"]),
        (b'{"command": ["\xff"]}', 400, ["JSON"]),
        (b"[" * 100_000, 400, ["JSON"]),
        (b" " * (5 << 20), 413, ["limit"]),
        ([], 400, ["list"]),
        (GOOD | {"gpsu": 1}, 400, ["gpsu", "gpus"]),
        (GOOD | {"user": "someone"}, 400, ["user"]),
        (GOOD | {"command": "true"}, 400, ["command", "list"]),
        (GOOD | {"command": []}, 400, ["command"]),
        (GOOD | {"command": ["a\0b"]}, 400, ["NUL"]),
        (GOOD | {"command": ["echo", "x" * 200_000]}, 400, ["200000", "128000"]),
        (GOOD | {"environment": {"A=B": "c"}}, 400, ["A=B"]),
        (GOOD | {"origin": {"folder": "relative"}}, 400, ["absolute"]),
        (GOOD | {"name": "x" * 201}, 400, ["name", "200"]),
        (GOOD | {"gpus": -1}, 400, ["gpus"]),
        (GOOD | {"gpus": 1.5}, 400, ["1.5", "whole"]),
        (GOOD | {"gpus": 1e30}, 400, ["gpus"]),
        (GOOD | {"cpus": 0}, 400, ["cpus"]),
        (GOOD | {"memory": "lots"}, 400, ["memory", "lots"]),
        (GOOD | {"workers": 0}, 400, ["workers"]),
        (GOOD | {"time_limit": "soon"}, 400, ["time_limit", "soon"]),
        (GOOD | {"tier": "sopt"}, 400, ["spot"]),
        (GOOD | {"tier": "spot", "auto_queue": {"max_wait": "90m", "max_requeues": 1}}, 400, ["12"]),
        (GOOD | {"project": ""}, 400, ["project"]),
        (GOOD | {"project": "nowhere"}, 400, ["nowhere"]),
        (GOOD | {"queue": "nowhere"}, 400, ["nowhere"]),
        (GOOD | {"pool": "nowhere"}, 400, ["nowhere"]),
        (GOOD | {"gpus": 9}, 422, ["9", "8"]),
        (GOOD | {"gpus": 4, "workers": 3}, 422, ["8"]),
        (GOOD | {"gpus": 6, "protected": True}, 422, ["6", "4"]),
        (GOOD | {"memory": "1000Ti"}, 422, ["1000Ti"]),
        (GOOD | {"models": ["Z9000"]}, 422, ["Z9000"]),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_bad_request_says_why_and_is_not_stored(labs, body, status, words):
    assert_problem(labs.request("POST", WORKLOADS, body), status, *words)
    assert labs.request("GET", WORKLOADS + "?all=true").json == []


@pytest.mark.parametrize(
    ("method", "path", "status", "word"),
    [
        ("GET", "/nothing", 404, "/nothing"),
        ("DELETE", WORKLOADS, 405, "POST"),
        ("GET", WORKLOADS + "/7", 404, "7"),
        ("GET", WORKLOADS + "/7/log", 404, "7"),
        ("GET", WORKLOADS + "/7/why", 404, "7"),
        ("GET", WORKLOADS + "/7/attempts", 404, "7"),
        ("POST", WORKLOADS + "/7/cancel", 404, "7"),
        ("POST", WORKLOADS + "/7/rerun", 404, "7"),
        ("GET", WORKLOADS + "/seven", 400, "seven"),
        ("GET", WORKLOADS + "/99999999999999999999", 400, "id"),
        ("GET", WORKLOADS + "/7?id=8", 400, "twice"),
        ("GET", WORKLOADS + "?projet=pa", 400, "project"),
        ("GET", WORKLOADS + "?limit=0", 400, "1000"),
        ("GET", "/api/v1/balances?pool=x", 400, "pool"),
        ("GET", "/api/v1/occupancy?pool=nowhere", 404, "nowhere"),
        ("POST", "/api/v1/nodes/nowhere/cordon", 404, "nowhere"),
    ],
)
def test_a_bad_address_says_why(labs, method, path, status, word):
    assert_problem(labs.request(method, path), status, word)


def budget(text):
    return f"groups:\n  - name: new\n  - name: a\n    budgets:\n      - {text}\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("groups:\n  - name: new\npools:\n  - {name: default, lendng: off}", ["line 4", "lending"]),
        (budget("{pool: default, min: {gpus: 5}}"), ["line 5", "9", "8"]),
        (budget("{pool: default, max: {gpus: 3}}"), ["line 5", "3", "4"]),
        (budget("{pool: defualt, min: {gpus: 1}}"), ["line 5", "defualt", "default"]),
        (
            budget("{pool: far, min: {gpus: 1}}") + "pools: [{name: far}]",
            ["line 5", "'far' has no nodes", "'default'"],
        ),
        ("groups: [{name: new}]\nprojects:\n  - {name: p, group: nobody}", ["line 3", "nobody"]),
        ("groups:\n  - name: new\n   oops: [", ["line 3"]),
    ],
)
def test_a_wrong_site_file_gets_its_line_and_changes_nothing(labs, text, words):
    before = labs.json("balances")
    message = labs.error("apply", labs.site_file(text))
    for word in ["site.yaml", *words]:
        assert word in message
    assert labs.json("balances") == before
    assert labs.json("apply", labs.site_file(TWO_LABS))["groups"] == 3


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["submit", "--gpus", "two", "--", "true"], "--gpus"),
        (["submit", "--gpus", "1"], "command"),
        (["submit", "--env", "X", "--", "true"], "NAME=VALUE"),
        (["submit", "--gpsu", "1", "--", "true"], "--gpsu"),
        (["submit", "--", "echo", "\udcff"], "UTF-8"),
        (["show", "../loans"], "id"),
        (["wait", "7"], "no workload 7"),
        (["logs", "-f", "7"], "no workload 7"),
        (["resize", "7"], "at least one"),
        (["apply", "missing.yaml"], "missing.yaml"),
        (["node", "maintenance", "n"], "--until"),
        (["serve", "--listen", "8080"], "HOST:PORT"),
        (["serve", "--simulated-gpus", "-1"], "--simulated-gpus"),
        (["lsit"], "list"),
    ],
)
def test_a_wrong_command_says_why(labs, words, expected):
    assert expected in labs.error(*words)


def test_the_client_says_what_is_wrong_with_its_settings(labs):
    assert "TENURE_TOKEN" in labs.error("list", TENURE_TOKEN="")
    assert "TENURE_TOKEN" in labs.error("list", TENURE_TOKEN="wrong")
    assert "TENURE_URL" in labs.error("list", TENURE_URL="nonsense://")
    as_pasted = {"TENURE_URL": f"http://{labs.address}/", "TENURE_TOKEN": labs.token + "\r\n"}
    assert labs.ok("list", "--json", **as_pasted).strip() == "[]"
