"""The audit log."""

import csv
import io
import json


def test_changes_have_who_what_before_and_after(server, person):
    person("group-admin").ok("group", "add", "lab", "group-member", "--role", "admin")
    server.ok("plan", "set", "personal", "--gpus", 3)
    person("member").error("plan", "delete", "personal")
    server.error("plan", "delete", "personal")

    def one(*filters):
        (entry,) = json.loads(person("manager").ok("audit", "--json", *filters))
        return entry

    promoted = one("--user", "group-admin")
    assert (promoted["action"], promoted["name"]) == ("setGroupMember", "lab/group-member")
    assert (promoted["before"], promoted["after"]) == ({"role": "member"}, {"role": "admin"})
    assert promoted["address"].startswith("127.0.0.1")
    changed = one("--kind", "plan", "--name", "personal")
    assert (changed["user"], changed["before"]["gpus"], changed["after"]["gpus"]) == ("admin", 1, 3)
    assert "plans.manage" in one("--user", "member", "--outcome", "refused")["reason"]
    assert "is used by" in one("--user", "admin", "--action", "deletePlan")["reason"]
    assert "gpus: 1 -> 3" in server.ok("audit")

    everything = server.json("audit", "--all")
    assert server.json("audit", "--last", 3) == everything[-3:]
    assert changed in server.json("audit", "--since", changed["time"])
    assert changed not in server.json("audit", "--until", changed["time"])


def test_a_change_and_its_entry_stand_or_fall_together(server, person):
    before = server.json("audit", "--all", "--outcome", "done")
    # The user and the plan are written before the Min is found to be too large.
    file = "users: [{name: new}]\nplans: [{name: new}]\n"
    file += "groups: [{name: lab, budgets: [{pool: default, min: {gpus: 9}}]}]"
    server.error("apply", server.site_file(file))
    assert server.json("audit", "--all", "--outcome", "done") == before


def test_an_export_is_whole_and_its_text_stays_text(server):
    server.apply(json.dumps({"groups": [{"name": f"g{number}"} for number in range(1100)]}))
    name = '=1+1;"=视觉",=2'
    server.ok("user", "create", "ada", "--full-name", name)

    text = server.ok("audit", "--csv")
    assert text.startswith("\ufeff")
    rows = list(csv.DictReader(io.StringIO(text[1:])))
    assert [int(row["id"]) for row in rows] == [e["id"] for e in server.json("audit", "--all")]
    assert json.loads(rows[-1]["after"])["full_name"] == name
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]
    assert len(server.ok("audit", "--csv", "--user", "nobody").splitlines()) == 1
