"""Filing requests, and what approval does."""

import time

import pytest

TIBI = 1 << 40
RATES = """
exchange: {cpus: 0.25, memory: 64Mi, storage: 2Ti, share: 25%}
groups:
  - name: lab
    storage: 4Ti
    budgets: [{pool: default, min: {gpus: 4, cpus: 0.5, memory: 256Mi}}]
"""


def file(person, **ask):
    reply = person.request("POST", "/requests", ask)
    assert reply.status == 201, reply.text
    return reply.json["id"]


def lab(server):
    group = server.json("group", "show", "lab")
    return group["budgets"][0]["min"] | {"storage": group.get("storage")}


def test_an_approved_quota_starts_the_work_that_it_held(server, person):
    server.apply("projects: [{name: work, per_user: {gpus: 1, cpus: 64}}]")
    member = person("member")
    member.submit("work")
    held = member.submit("work")
    filed = member.ok("request", "quota", "work", "--gpus", 2, "--reason", "A \x1b[2J sweep")
    assert "pending" in filed and "gpus 1 -> 2" in filed and "A \\x1b[2J sweep" in filed
    assert server.show(held)["state"] == "waiting"

    assert "requests.decide" in member.error("request", "approve", 1)
    assert "approved by admin" in server.ok("request", "approve", 1, "--comment", "Go ahead")
    server.reaches(held, "running")
    assert server.json("project", "show", "work")["user_quotas"] == {"member": {"gpus": 2}}
    assert member.request("GET", "/requests/1").json["comment"] == "Go ahead"
    assert "already been approved, by admin" in server.error("request", "approve", 1)

    entries = server.request("GET", "/api/v1/audit?action=approveRequest&outcome=done").json
    assert [(e["kind"], e["name"]) for e in entries] == [("resource_request", "1"), ("project", "work")]


def test_a_plan_and_storage_change_only_themselves(server, person):
    server.apply("plans: [{name: large, gpus: 6}]")
    project, group = server.json("project", "show", "work"), server.json("group", "show", "lab")
    assert "no plan -> large" in person("guest").ok("request", "plan", "work", "large")
    assert "storage unset -> 4Ti" in person("group-member").ok("request", "storage", "lab", "4Ti")
    for request in server.json("request", "list"):
        server.ok("request", "approve", request["id"])
    assert server.json("project", "show", "work") == project | {"plan": "large"}
    assert server.json("group", "show", "lab") == group | {"storage": 4 * TIBI}
    assert server.json("request", "list") == []


def test_an_approval_that_fails_a_check_changes_nothing(server, person):
    request = file(person("outsider"), kind="min", group="elsewhere", pool="default", gpus=2)
    site = server.ok("export")
    assert "capacity" in server.error("request", "approve", request)
    assert server.ok("export") == site
    assert server.json("request", "show", request)["state"] == "pending"

    server.ok("request", "approve", file(person("group-admin"), kind="min", group="lab", gpus=6))
    server.ok("request", "approve", request)
    mins = {row["group"]: row["min"]["gpus"] for row in server.json("balances")}
    assert (mins["lab"], mins["elsewhere"]) == (6, 2)


def test_a_change_of_min_is_shown_beside_the_groups_history(server, person):
    ask = {"kind": "min", "group": "lab"}
    first = file(person("group-admin"), **ask, gpus=1)
    assert "needs a comment" in server.error("request", "reject", first)
    server.ok("request", "reject", first, "--comment", "Not this term")
    jobs = [person("owner").submit("work", 3), person("outsider").submit("away", 2)]
    for job in jobs:
        server.reaches(job, "running")
    time.sleep(1.1)  # use is counted in whole seconds
    request = file(person("group-admin"), **ask, gpus=7)

    history = server.json("request", "show", request)["history"]
    assert history["peak_gpus"] == 3 and history["borrowed_gpu_hours"] == 0
    assert 3 <= round(history["used_gpu_hours"] * 3600) < 600
    assert 2 <= round(history["lent_gpu_hours"] * 3600) < history["used_gpu_hours"] * 3600
    assert [(r["id"], r["comment"]) for r in history["requests"]] == [(first, "Not this term")]
    shown = person("manager").ok("request", "show", request)
    assert "gpus 8 -> 7" in shown and "at most 3 GPUs at once" in shown and "rejected" in shown


def test_exchanges_go_by_the_sites_rates_and_together_keep_to_its_share(server, person):
    member = person("group-member")
    give = ["request", "exchange", "lab"]
    assert "allows no exchanges" in member.error(*give, "--gpus", 1, "--for", "storage")
    server.apply(RATES)
    assert "exchange:" in server.ok("export")
    assert "only 1 can be given" in member.error(*give, "--gpus", 1.5, "--for", "storage")

    assert "gpus 4 -> 3.5, storage 4Ti -> 5Ti" in member.ok(*give, "--gpus", 0.5, "--for", "storage")
    for wanted in ["cpus", "storage"]:
        member.ok(*give, "--gpus", 0.5, "--for", wanted)
    for request in [2, 1]:
        server.ok("request", "approve", request)
    assert lab(server) == {"gpus": 3, "cpus": 0.625, "memory": 288 << 20, "storage": 5 * TIBI}
    assert "only 0 can be given" in server.error("request", "approve", 3)
    assert "cannot be approved now" in member.ok("request", "show", 3)

    server.apply("groups: [{name: lab, budgets: [{pool: default, min: {gpus: 6}}]}]")
    server.apply("exchange: {storage: 4Ti}")
    assert server.json("request", "approve", 3)["effect"] == {
        "before": {"gpus": 6, "storage": 5 * TIBI},
        "after": {"gpus": 5.5, "storage": 7 * TIBI},
    }
    member.ok(*give, "--cpus", 0.125, "--for", "gpus")
    server.ok("request", "approve", 4)
    assert lab(server) == {"gpus": 6, "cpus": 0.5, "memory": 256 << 20, "storage": 7 * TIBI}


def test_people_ask_for_and_see_only_what_is_theirs(server, person):
    server.apply(RATES)
    asks = [
        {"kind": "plan", "project": "work", "plan": "personal"},
        {"kind": "quota", "project": "work", "gpus": 1},
        {"kind": "storage", "group": "lab", "storage": "5Ti"},
        {"kind": "exchange", "group": "lab", "gpus": 1, "for": "storage"},
        {"kind": "min", "group": "lab", "gpus": 1},
    ]

    def statuses(name):
        return [person(name).request("POST", "/requests", ask).status for ask in asks]

    assert statuses("outsider") == statuses("manager") == [403] * 5
    assert statuses("member") == [201, 201, 403, 403, 403]
    assert statuses("group-member") == [403, 403, 201, 201, 403]
    assert statuses("group-admin") == [403, 403, 201, 201, 201]
    seen = {"outsider": [], "member": [1, 2], "group-member": [3, 4], "group-admin": [3, 4, 5, 6, 7]}
    for name, ids in (seen | {"manager": list(range(1, 8))}).items():
        assert person(name).sees("/requests", "id") == ids

    person("member").ok("request", "withdraw", 1)
    for query, ids in [
        ("user=member", [2]),
        ("user=member&all=true", [1, 2]),
        ("state=withdrawn", [1]),
        ("kind=storage&group=lab", [3, 5]),
        ("after=2&limit=2", [3, 4]),
    ]:
        assert person("manager").sees(f"/requests?{query}", "id") == ids


def test_a_bad_request_is_refused_with_its_cause(server, person):
    server.apply("exchange: {storage: 1Ti}")
    server.request("POST", "/api/v1/personal-projects", {"name": "mine"})
    swap = {"kind": "exchange", "group": "lab", "gpus": 1}
    for ask, cause in [
        ({"kind": "mni"}, "min"),
        ({"kind": "plan", "plan": "personal"}, "needs project"),
        ({"kind": "plan", "project": "work", "plan": "huge"}, "no plan 'huge'"),
        ({"kind": "plan", "project": "mine", "plan": "personal"}, "is personal"),
        ({"kind": "quota", "project": "work"}, "needs gpus, cpus or memory"),
        ({"kind": "quota", "project": "work", "gpus": -1}, "gpus"),
        ({"kind": "quota", "project": "work", "gpus": 1, "group": "lab"}, "takes no group"),
        ({"kind": "quota", "project": "work", "gpus": 1, "reason": "x" * 4001}, "4000"),
        ({"kind": "min", "group": "guests", "gpus": 1}, "name the pool"),
        ({"kind": "min", "group": "lab", "pool": "moon", "gpus": 1}, "no pool 'moon'"),
        (swap, "needs for"),
        (swap | {"for": "gpus"}, "for itself"),
        (swap | {"for": "cpus"}, "no rate for cpus"),
        (swap | {"for": "storage"}, "no budget of storage"),
        (swap | {"for": "storage", "gpus": 0}, "too little"),
        (swap | {"for": "storage", "cpus": 1}, "just one of"),
    ]:
        reply = server.request("POST", "/api/v1/requests", ask)
        assert 400 <= reply.status < 500 and cause in reply.json["detail"], (ask, reply.text)
    assert server.json("request", "list", "--all") == []
    assert "no request 9" in server.error("request", "show", 9)


def test_a_request_for_what_has_since_been_deleted_does_not_bring_it_back(server, person):
    server.apply("groups: [{name: brief}]")
    server.ok("request", "storage", "brief", "1Ti")
    server.ok("group", "delete", "brief")
    assert "no group 'brief'" in server.error("request", "approve", 1)
    assert "brief" not in server.ok("export")
    server.ok("request", "reject", 1, "--comment", "The group has gone")


def test_one_person_cannot_flood_the_list(person):
    ask = {"kind": "quota", "project": "work", "gpus": 1}
    statuses = [person("member").request("POST", "/requests", ask).status for _ in range(51)]
    assert statuses == [201] * 50 + [429]


@pytest.mark.parametrize(
    ("rates", "cause"),
    [("{storage: 0}", "cannot be 0"), ("{cpus: 4}", "both cpus and"), ("{share: 120%}", "100%")],
)
def test_bad_rates_are_refused_with_their_line(server, rates, cause):
    message = server.error("apply", server.site_file(f"\nexchange: {rates}"))
    assert "line 2" in message and cause in message
