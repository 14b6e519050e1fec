"""What a release promises. CONTRIBUTING.md says how to record one."""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from apps import stand_in_programs
from harness import PROGRAM, Server, eventually
from people import Person

FOLDER = Path(__file__).with_name("released")
SITE = """
users: [{name: ada, full_name: Ada, email: ada@example.edu}, {name: bob, role: manager, disabled: true}]
pools: [{name: default, lending: open, grace: 1s, prices: {spot: 0.5}}]
queues: [{name: nights, priority: 5}]
plans: [{name: late, gpus: 4, queues: [nights], windows: ["Mon-Fri 20:00-08:00"], timezone: Asia/Taipei}]
groups:
  - {name: a, funding: 2, storage: 1Gi, members: {ada: admin}, budgets: [{pool: default, min: {gpus: 4}}]}
  - {name: b, budgets: [{pool: default, min: {gpus: 4}, max: {gpus: 8}}]}
projects:
  - {name: pa, group: a, member_groups: {a: member}, user_quotas: {ada: {gpus: 8}}, allowance: {gpu_hours: 100}}
  - {name: under, group: a, parent: pa, plan: late, members: {ada: manager}}
policy: [{name: plans.read, roles: [user, manager]}]
grants: [{name: look, user: ada, permission: audit.read}]
exchange: {cpus: 16, memory: 64Gi, share: 25%}
term: {starts: [02-15, 09-01], review: "off"}
"""
# None of these depends on the machine, or on the time of asking.
ANSWERS = """workloads?all=true workloads/1/attempts workloads/2/script workloads/2/array loans?all=true users
users/ada/tokens groups groups/a/members projects projects/under/members queues plans policy grants requests/1
volumes/1/access groups/a/secrets projects/pa/secrets network-rules webhooks notifications/settings review
audit?limit=10 usage?from=2020-01-01T00:00:00Z&by=user&project=pa""".split()


def options_of_commands(*family):
    """Each command, and each with each of its options."""
    text = subprocess.run([PROGRAM, *family, "--help"], capture_output=True, text=True).stdout.split("Examples:")[0]
    yield " ".join(family)
    for names in re.findall(r"^  (-\S+)", text, re.MULTILINE):
        yield from (" ".join([*family, name]) for name in names.split(","))
    for name in re.findall(r"^  ([a-z][a-z-]+)  ", text, re.MULTILINE):
        yield from options_of_commands(*family, name)


def answers_of(server, paths):
    replies = {path: server.request("GET", "/api/v1/" + path) for path in paths}
    assert all(reply.status == 200 for reply in replies.values()), replies
    answers = {path: reply.json if "json" in reply.headers["content-type"] else reply.text for path, reply in replies.items()}
    return answers | {path: answers[path]["rows"] for path in paths if path.startswith("usage")}


def fill(server):
    server.apply(SITE)
    ada = Person(server, "ada")
    (server.folder / "job.sh").write_text("#!/bin/sh\n#SBATCH -A pa -a 1-2%1 -d afterok:1\ntrue\n")
    volume = ada.request("POST", "/volumes", {"name": "data", "group": "a", "size": "1Mi", "projects": ["pa"]}).json["id"]
    ada.request("PATCH", f"/volumes/{volume}/access", {"users": {"ada": "write"}})
    for holder in "groups/a", "projects/pa":
        ada.request("PUT", f"/{holder}/secrets/KEY", {"value": "sample"})
    ada.ok("submit", "--project", "pa", "--gpus", 6, "--", "sleep", "1")
    ada.ok("submit", "job.sh")
    ada.ok("submit", "--project", "pa", "--gpus", 1, "--tier", "spot", "--", "false")
    eventually(lambda: not server.json("list"), "the jobs to end")
    workspace = ada.request("POST", "/workspaces", {"project": "pa", "gpus": 1}).json["id"]
    ada.ok("workspace", "stop", workspace)
    ada.request("POST", "/services", {"name": "idle", "project": "pa", "command": ["true"], "replicas": 0})
    ada.ok("request", "storage", "a", "2Gi")
    server.ok("user", "invite", "ada")
    server.ok("network", "allow", "--from", "a", "--to", "b")
    server.ok("webhook", "add", "chat", "http://127.0.0.1:9/", "--kind", "stage_out_failed")
    server.ok("notifications", "mail", "--except", "started")
    server.ok("review", "propose")
    eventually(lambda: all(one.get("archive", {"state": "done"})["state"] == "done" for one in server.json("list", "--all")) and not server.json("list"))


def record(server, name, paths, **more):
    server.ok("backup", "site", *server.storage)
    release = more | {
        "token": server.token,
        "backup": (server.folder / "site").read_text(),
        "key": (server.folder / "site.key").read_text(),
        "answers": answers_of(server, paths),
    }
    file = FOLDER / f"{name}.json.gz"
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(gzip.compress(json.dumps(release).encode(), mtime=0))


def recorded(pattern):
    files = sorted(FOLDER.glob(pattern + ".json.gz"))
    assert files
    return {str(file.relative_to(FOLDER)): json.loads(gzip.decompress(file.read_bytes())) for file in files}


def restore(release, server):
    server.token = release["token"]
    (server.folder / "site").write_text(release["backup"])
    (server.folder / "site.key").write_text(release["key"])
    server.ok("restore", "site", *server.storage)
    return server.start()


def losses(old, new, at=""):
    """Where `new` no longer has what `old` had. Fields and the ends of lists may be added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [loss for key in old for loss in losses(old[key], new.get(key), f"{at}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(new) >= len(old):
        return [loss for pair in zip(old, new) for loss in losses(*pair, at + "/*")]
    return [] if old == new else [at]


def record_one_machine(version, folder):
    server = Server(folder, "--simulated-gpus", "8", "--workspace-programs", stand_in_programs()).start()
    try:
        fill(server)
        record(server, version, ANSWERS, openapi=json.loads(server.ok("openapi")), commands=list(options_of_commands()), site_file=SITE)
    finally:
        server.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record_one_machine(sys.argv[1], Path(scratch))
