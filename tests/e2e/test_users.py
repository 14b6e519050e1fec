from datetime import datetime, timedelta, timezone

import pytest
from accounts import ORDINARY_ACCOUNT, add_local_user, audited, me, members, sign_in


def worker(labs, name):
    """A member of pa with one job running and one waiting. Gives their token and the jobs."""
    token = add_local_user(labs, name)
    assert labs.request("PUT", f"/api/v1/projects/pa/members/{name}", {}).status == 200
    submit = ["submit", "--project", "pa", "--gpus", "5", "--", "sleep", "600"]
    jobs = [int(labs.ok(*submit, TENURE_TOKEN=token)) for _ in range(2)]
    labs.reaches(jobs[0], "running")
    return token, jobs


def test_users_are_made_changed_found_and_deleted(labs):
    labs.ok("user", "create", "ada", "--full-name", "Ada 100%", "--expires", "2099-06-30")
    labs.ok("user", "create", "李雷", "--role", "manager", "--email", "Li@example.edu")
    assert labs.json("user", "show", "ada")["expires_at"] == "2099-06-30T23:59:59Z"

    def found(*options):
        return [user["name"] for user in labs.json("user", "list", *options)]

    assert found() == found("--state", "active") == ["admin", "ada", "李雷"]
    assert found("--role", "manager") == found("--search", "li@") == ["李雷"]
    assert found("--search", "%") == ["ada"]
    assert [u["name"] for u in labs.request("GET", "/api/v1/users?after=1&limit=1").json] == ["ada"]

    user = labs.json("user", "set", "ada", "--full-name", "", "--unix-account", ORDINARY_ACCOUNT)
    assert ("full_name" in user, "expires_at" in user, user["unix_account"]) == (False, True, ORDINARY_ACCOUNT)
    entry = audited(labs, "updateUser")[-1]
    assert (entry["before"]["full_name"], entry["after"]) == ("Ada 100%", user)

    labs.request("PUT", "/api/v1/groups/a/members/ada", {})
    token = labs.ok("token", "create", "old", "--user", "ada").strip()
    labs.ok("user", "delete", "ada")
    labs.ok("user", "create", "ada")
    assert (members(labs, "groups/a"), me(labs, token).status) == ({}, 401)


def test_bad_details_are_refused_with_their_cause(server):
    for words, cause in [
        (["admin"], "already a user"),
        (["Ada"], "lower case"),
        (["a/b"], "is not a name"),
        (["ada", "--unix-account", "root"], "nothing runs as root"),
        (["ada", "--unix-account", "no-such-account"], "no Unix account"),
        (["ada", "--expires", "01/02/2099"], "year first"),
        (["ada", "--expires", "2099-02-30"], "year first"),
        (["ada", "--email", "ada"], "not an address"),
        (["ada", "--full-name", "\x1b[2J"], "control character"),
        (["ada", "--role", "admn"], "admin"),
    ]:
        assert cause in server.error("user", "create", *words)
    assert len(server.json("user", "list")) == 1


@pytest.mark.parametrize("words", [["disable"], ["delete"], ["set", "--role", "user"], ["set", "--expires", "2099-01-01"]])
def test_the_last_admin_stays(server, words):
    server.ok("user", "create", "passing", "--role", "admin", "--expires", "2099-01-01")
    assert "last admin" in server.error("user", *words, "admin")
    server.ok("user", "create", "ada", "--role", "admin")
    server.ok("user", *words, "ada")


def test_disabling_stops_tokens_and_work(labs):
    token, jobs = worker(labs, "ada")
    bystander = labs.running("--project", "pb", "--gpus", "1")
    labs.ok("user", "disable", "ada")
    assert (me(labs, token).status, sign_in(labs, "ada").status) == (401, 403)
    assert "is disabled" in me(labs, token).text
    for job in jobs:
        labs.reaches(job, "cancelled")
    assert "is disabled" in labs.error("rerun", jobs[0])
    assert labs.show(bystander)["state"] == "running"
    assert "workloads on record (2" in labs.error("user", "delete", "ada")

    labs.ok("user", "enable", "ada")
    assert (me(labs, token).status, sign_in(labs, "ada").status) == (401, 201)


@pytest.mark.parametrize("restart", [False, True])
def test_expiry_stops_tokens_and_work_when_it_comes(labs, restart):
    token, jobs = worker(labs, "ada")
    soon = datetime.now(timezone.utc) + timedelta(seconds=2)
    labs.ok("user", "set", "ada", "--expires", soon.isoformat(timespec="seconds"))
    if restart:
        labs.stop()
        labs.start()
    for job in jobs:
        labs.reaches(job, "cancelled")
    assert "expired at" in me(labs, token).text
    assert [user["name"] for user in labs.json("user", "list", "--state", "expired")] == ["ada"]
    assert [int(entry["name"]) for entry in audited(labs, "stopWorkOfClosedAccount")] == jobs
