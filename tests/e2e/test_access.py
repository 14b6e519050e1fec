"""What people see, and how roles, the policy and grants change it."""

import random

from harness import PATIENCE, REPOSITORY, Gate
from people import Person


def test_lists_hold_only_what_the_caller_may_see(server, person):
    ours = person("owner").submit("work")
    theirs = person("outsider").submit("away", gpus=2)
    server.reaches(theirs, "running")  # on a loan from lab

    def view(name):
        asks = person(name).sees
        lists = asks("/workloads", "id"), asks("/projects"), asks("/groups")
        return *lists, asks("/loans", "workload"), asks("/balances", "group")

    assert view("member") == ([ours], ["work"], [], [], [])
    assert view("parent-admin") == ([ours], ["top", "work"], [], [], [])
    assert view("guest")[:4] == ([ours], ["work"], ["guests"], [])
    assert view("group-member") == ([], [], ["lab"], [theirs], ["lab"])
    assert view("outsider") == ([theirs], ["away"], ["elsewhere"], [theirs], ["elsewhere"])
    assert view("manager")[:2] == ([], ["default", "top", "work", "away"])
    assert person("outsider").sees("/workloads?project=work&all=true", "id") == []


def test_a_command_reaches_no_outsider(server, person):
    secret = ["/no/hush-program", "hush-word"]
    running = person("owner").submit("work", 8, ["sh", "-c", "echo hush-log; sleep 600 # hush"])
    waiting = person("owner").submit("work", 8, secret, environment={"KEY": "hush-key"})
    named = person("owner").submit("work", 8, secret, name="sweep")
    bad = {"project": "work", "command": ["true"], "environment": {"KEY": "hush\0"}}
    assert person("owner").request("POST", "/workloads", bad).status == 400
    server.reaches(running, "running")
    server.ok("grant", "create", "g", "--user", "outsider", "--permission", "workloads.promote")

    outsider = person("outsider")
    own = outsider.submit("away")
    paths = ["/occupancy", "/lanes", "/loans", "/workloads?all=true", f"/workloads/{own}/why"]
    paths += [f"/workloads/{waiting}{part}" for part in ("", "/why", "/log", "/attempts")]
    replies = [outsider.request("GET", path) for path in paths]
    replies.append(outsider.request("POST", f"/workloads/{waiting}/promote"))
    assert replies[-1].json["express"]
    replies.append(person("manager").request("GET", "/audit"))
    assert not [reply.text for reply in replies if "hush" in reply.text]

    names = outsider.request("GET", "/lanes").json[0]["names"]
    assert (names[str(waiting)], names[str(named)]) == (f"job-{waiting}", "sweep")
    assert "hush-program" in person("member").ok("queue")


def test_a_refusal_does_not_tell_what_exists(person):
    errors = [person("outsider").error("project", "show", name) for name in ("work", "wrok")]
    assert errors[0].replace("work", "wrok") == errors[1]
    assert "projects.read in project 'work'. It takes the role manager or project_" in errors[0]
    assert "did you mean" not in person("outsider").error("submit", "--project", "wrok", "--", "x")


def test_removing_a_member_ends_their_stream_and_their_reruns(server, person):
    job = person("owner").submit("work", command=["sh", "-c", f"echo first; {Gate().shell}"])
    followers = {
        name: server.spawn("logs", job, "--follow", TENURE_TOKEN=person(name).token)
        for name in ("owner", "guest")
    }
    for follower in followers.values():
        assert follower.stdout.readline() == "first\n"

    person("project-admin").ok("project", "remove", "work", "owner")
    server.ok("group", "remove", "guests", "guest")
    for follower in followers.values():
        assert "does not hold the permission" in follower.communicate(timeout=PATIENCE)[1]
    assert server.show(job)["state"] == "running"
    assert "workloads.manage" in person("owner").error("cancel", job)
    assert "owner, who may no longer submit" in person("project-admin").error("rerun", job)


def test_a_grant_holds_only_where_it_says(server, person):
    server.ok("pool", "create", "other")
    server.running("--project", "work", "--gpus", 8)
    jobs = person("owner").submit("work"), person("outsider").submit("away")

    def promotes(*scope):
        grant = ["--user", "member", "--permission", "workloads.promote", *scope]
        server.ok("grant", "create", "g", *grant)
        replies = [person("member").request("POST", f"/workloads/{job}/promote") for job in jobs]
        assert person("guest").request("POST", f"/workloads/{jobs[0]}/promote").status == 403
        server.ok("grant", "delete", "g")
        return [reply.status != 403 for reply in replies]

    assert promotes("--pool", "other") == [False, False]
    assert promotes("--pool", "default") == promotes() == [True, True]
    assert promotes("--group", "elsewhere") == [False, True]
    assert promotes("--project", "top") == [True, False]
    assert promotes("--group", "lab", "--pool", "other") == [False, False]
    assert "workloads.promote" in person("member").error("demote", jobs[0])
    wrong = ["grant", "create", "g", "--user", "member", "--permission", "workloads.promot"]
    assert "did you mean 'workloads.promote'" in server.error(*wrong)


def test_the_policy_can_be_changed_and_reset(server, person):
    job = person("owner").submit("work")
    readers = "owner", "member", "group-admin"

    def who_reads():
        listed = [name for name in readers if person(name).sees("/workloads", "id")]
        shown = [n for n in readers if person(n).request("GET", f"/workloads/{job}").status == 200]
        assert listed == shown
        return listed

    server.ok("policy", "set", "workloads.read", "owner", "group_admin")
    assert who_reads() == ["owner", "group-admin"]
    server.apply("policy: [{name: workloads.read, roles: []}]")
    assert who_reads() == [] and server.json("list")
    server.ok("policy", "reset", "workloads.read")
    assert who_reads() == ["owner", "member"]
    assert "did you mean 'owner'" in server.error("policy", "set", "workloads.read", "ower")


def test_the_manual_has_the_default_policy(server):
    manual = (REPOSITORY / "docs/access.md").read_text()
    for rule in server.json("policy", "list"):
        assert f"| `{rule['name']}` | {', '.join(rule['roles'])} |" in manual


def test_the_last_admin_stays(server, person):
    step_down = "users:\n  - {name: admin, role: user}\n"
    assert "line 2" in server.error("apply", server.site_file(step_down))
    successor = person("member")
    server.apply(step_down + "  - {name: member, role: admin}\n")
    assert "site.export" in server.error("export")
    server.token = successor.token


def test_roles_pass_down_any_tree_as_it_is_rearranged(server):
    chance = random.Random(4)
    names = [f"p{number}" for number in range(24)]
    server.apply("users: [{name: ada}]\ngroups: [{name: team, members: {ada: member}}]")
    ada = Person(server, "ada")
    for _ in range(6):
        chance.shuffle(names)
        parents = {n: chance.choice([None, *names[:i][-4:]]) for i, n in enumerate(names)}
        direct, through_team = chance.sample(names, 2)
        projects = [
            {"name": name, "group": "default", "parent": parents[name]}
            | {"members": {"ada": "member" if name == direct else None}}
            | {"member_groups": {"team": "member" if name == through_team else None}}
            for name in names
        ]
        assert server.request("PATCH", "/api/v1/site", {"projects": projects}).status == 200
        reached = {direct, through_team}
        for name in names:  # parents come first
            if parents[name] in reached:
                reached.add(name)
        assert set(ada.sees("/projects")) == reached
        assert {n for n in names if ada.request("GET", f"/projects/{n}").status == 200} == reached
