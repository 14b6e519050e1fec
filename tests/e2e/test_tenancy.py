"""Groups, projects, plans and queues one at a time, and the site as a file."""

import json

import pytest
from people import Person


def names(entries):
    return [entry["name"] for entry in entries]


def test_a_site_is_built_by_commands(server):
    for command in (
        "user create ada",
        "queue create fast --priority 5 --preemptible yes",
        "plan create small --gpus 2 --memory 64Gi --queue fast --longest-time-limit 2h",
        "group create vision --funding 1.5",
        "group budget vision default --min 4 --max 6",
        "group add vision ada --role admin",
        "group add vision ada",
        "project create llm --group vision --plan small",
        "project create eval --group vision --parent llm",
        "project add llm vision --group --role manager",
        "project quota llm --gpus 1 --cpus 4",
        "project quota llm --gpus 1",
        "project quota llm ada --gpus 2",
        "group budget vision default --unset max",
    ):
        server.ok(*command.split())
    site = server.json("export")
    assert site["queues"] == [{"name": "fast", "priority": 5, "preemptible": True}]
    small = {"gpus": 2, "memory": "64Gi", "queues": ["fast"], "longest_time_limit": "2h"}
    assert site["plans"][1] == {"name": "small"} | small
    vision = {"funding": 1.5, "budgets": [{"pool": "default", "min": {"gpus": 4}}]}
    assert site["groups"][1] == {"name": "vision", "members": {"ada": "admin"}} | vision
    llm = {"name": "llm", "group": "vision", "plan": "small", "per_user": {"gpus": 1}}
    llm |= {"user_quotas": {"ada": {"gpus": 2}}, "member_groups": {"vision": "manager"}}
    assert site["projects"][1] == llm
    assert "memory: 64Gi" in server.ok("plan", "show", "small")
    assert server.ok("group", "members", "vision").split() == ["MEMBER", "ROLE", "ada", "admin"]
    assert "eval" in server.ok("project", "list")
    too_big = ["submit", "--project", "eval", "--gpus", 3, "--", "true"]
    assert "plan small" in Person(server, "ada").error(*too_big)


@pytest.mark.parametrize(
    "command, cause",
    [
        ("group create lab", "there is already a group 'lab'"),
        ("group create =x", "is not a name"),
        ("group set nope --funding 1", "there is no group 'nope'"),
        ("group set lab --funding much", "funding"),
        ("group set lab --unset fundng", "did you mean 'funding'"),
        ("group budget elsewhere default --min 1", "8"),
        ("group add lab nobody", "nobody"),
        ("group add lab member --role manager", "only projects have managers"),
        ("group remove lab member", "does not list 'member'"),
        ("project set top --parent work", "cycle"),
        ("project set work --plan persnal", "did you mean 'personal'"),
        ("project set work --owner member", "a personal project takes its group"),
        ("project quota work nobody --gpus 1", "nobody"),
        ("queue set default --priority 3", "there is no queue"),
    ],
)
def test_a_wrong_change_says_why_and_changes_nothing(server, person, command, cause):
    before = server.ok("export")
    assert cause in server.error(*command.split())
    assert server.ok("export") == before


def test_a_patch_cannot_rename_or_add_members(server, person):
    for patch in ({"name": "other"}, {"members": {"outsider": "admin"}}, [], b"{"):
        assert server.request("PATCH", "/api/v1/projects/work", patch).status == 400


def test_lists_are_paged_and_filtered(server, person):
    def listed(query):
        return names(server.request("GET", f"/api/v1/{query}").json)

    first = server.request("GET", "/api/v1/projects?limit=2").json
    assert names(first) == ["default", "top"]
    assert listed(f"projects?limit=1&after={first[1]['id']}") == ["work"]
    assert listed("projects?under=top") == listed("projects?group=lab") == ["top", "work"]
    assert listed("projects?search=WA") == ["away"]
    assert listed("projects?search=%25") == listed("projects?search=_") == []
    assert listed("groups?member=guest") == ["guests"]
    assert listed("projects/work/members?role=member") == ["member", "owner"]

    many = [{"name": f"g{number}"} for number in range(1200)]
    server.apply(json.dumps({"groups": many}))
    assert names(server.json("group", "list"))[4:] == names(many)


def test_what_is_in_use_is_not_deleted(server, person):
    server.apply("""
        queues: [{name: fast}]
        plans: [{name: small, queues: [fast]}]
        projects: [{name: work, plan: small, user_quotas: {guest: {gpus: 1}}}]
        grants: [{name: g, user: member, permission: audit.read, project: away}]
    """)
    job = server.running("--project", "work", "--queue", "fast")
    for command, users in {
        "pool default": f"this server's own machine, the budget of group lab and workload {job}",
        "queue fast": f"plan small and workload {job}",
        "plan small": "project work",
        "plan personal": "the site's personal_projects",
        "group lab": f"project top, project work and workload {job}",
        "group guests": "the members of project work",
        "project top": "project work",
        "project work": f"workload {job}",
        "project away": "grant g",
        "user member": "grant g",
        "user guest": "a quota in project work",
    }.items():
        noun, name = command.split()
        assert server.error(noun, "delete", name).endswith(f"it is used by {users}\n")

    server.ok("cancel", job)
    server.reaches(job, "cancelled")
    for command in ("project work", "project top", "group lab", "plan small", "queue fast"):
        server.ok(command.split()[0], "delete", command.split()[1])
    assert "lab" not in server.ok("export")


def test_a_new_project_inherits_nothing_with_a_name(server, person):
    job = person("owner").submit("work", command=["true"])
    server.reaches(job, "succeeded")
    person("project-admin").ok("project", "delete", "work")
    person("outsider").ok("project", "personal", "work")
    assert "does not hold the permission" in person("outsider").error("logs", job)
    assert person("outsider").sees("/workloads?all=true", "id") == []
    assert person("member").sees("/projects") == []
    assert server.show(job)["project"] == "work"


def test_personal_projects_share_one_quota(server, person):
    server.apply("plans: [{name: personal, gpus: 2}]\npersonal_projects: {group: lab}")
    for name in ("one", "two"):
        person("member").ok("project", "personal", name)
    person("guest").ok("project", "personal", "three")
    first, second = person("member").submit("one", 2), person("member").submit("two", 1)
    assert server.reaches(first, "running")["group"] == "lab"
    server.reaches(person("guest").submit("three", 2), "running")
    assert server.json("why", second)["rule"] == "plan"
    assert person("member").sees("/projects") == ["work", "one", "two"]
    assert "workloads.submit" in person("guest").error("submit", "--project", "one", "--", "true")
    person("member").ok("cancel", first)
    server.reaches(second, "running")

    for number in range(18):
        person("member").request("POST", "/personal-projects", {"name": f"more{number}"})
    assert "you have 20" in person("member").error("project", "personal", "last")


AWKWARD = """
users:
  - {name: 李雷, full_name: "=SUM(A1): #1, \\"Li\\"", email: li@example.edu, disabled: true}
  - {name: "null", role: manager, source: ldap, expires_at: "2001-01-01T00:00:00Z"}
  - {name: memory}
pools: [{name: default, zone: "- a: [b", terms: {pace: 10% every 5s}, prices: {spot: 0.35}}]
plans: [{name: "007", cpus: 500m, memory: 1000001, windows: ["Sat,Sun 00:00-24:00"]}]
groups: [{name: "no", storage: 20Ti, members: {李雷: admin, "null": member}}]
projects: [{name: mine, owner: 李雷, user_quotas: {memory: {memory: 1Gi}}}]
policy: [{name: views.read, roles: []}]
grants: [{name: g, user: guest, permission: workloads.promote, pool: default}]
"""


@pytest.mark.parametrize("form", [(), ("--json",)])
def test_an_export_makes_the_same_site_elsewhere(server, person, serve, tmp_path, form):
    server.apply(AWKWARD)
    exported = server.ok("export", *form)
    assert "already matches" in server.ok("apply", "--dry-run", server.site_file(exported))
    (tmp_path / "other").mkdir()
    other = serve("--simulated-gpus", "8", folder=tmp_path / "other")
    other.apply(exported)
    assert other.ok("export", *form) == exported
    assert other.json("user", "show", "李雷")["full_name"] == '=SUM(A1): #1, "Li"'


def test_a_dry_run_shows_the_difference_and_changes_nothing(server, person):
    file = server.site_file("""
        plans: [{name: small, memory: 64Gi}]
        groups:
          - name: lab
            budgets: [{pool: default, min: {gpus: 6}}]
            members: {group-member: null, group-admin: member}
    """)

    def state():
        return server.ok("export"), server.json("audit"), server.json("balances")

    before = state()
    assert server.ok("apply", "--dry-run", file).splitlines() == [
        "+ plan small",
        "    memory: 64Gi",
        "~ group lab",
        "    budgets[default].min.gpus: 8 -> 6",
        "~ group_member lab/group-admin",
        "    role: admin -> member",
        "- group_member lab/group-member",
        "Changes: 4. Nothing was applied.",
    ]
    assert state() == before
    assert server.json("apply", "--dry-run", file) == server.json("apply", file)


def test_a_file_with_an_unknown_member_is_refused_whole(server, person):
    before = server.ok("export")
    file = server.site_file("users: [{name: new}]\ngroups:\n  - name: x\n    members: {nwe: admin}")
    for flags in ([], ["--dry-run"]):
        assert "line 4: groups[x].members.nwe: " in server.error("apply", *flags, file)
    assert server.ok("export") == before
