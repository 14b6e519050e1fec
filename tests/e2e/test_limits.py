"""Each figure in docs/limits.md is accepted, and one more is refused with the figure.

Those that a feature's own tests pass are not repeated. long_limits.py has the slow ones.
"""

import contextlib
import json
import re
import socket
import sqlite3
import subprocess
from pathlib import Path

import pytest
from harness import PATIENCE, PROGRAM, Gate, Server, eventually
from networks import needs_root, new_network, serving

JOB = {"gpus": 1, "command": ["true"]}
SCRIPT = {"gpus": 1, "script_name": "job.sh"}
SERVICE = JOB | {"name": "chat", "gpus": 0}
QUOTA = {"kind": "quota", "project": "default", "gpus": 1}
HOOK = {"url": "http://127.0.0.1:9/", "kinds": ["stage_out_failed"]}
DRY_RUN = "POST /dry-runs"


def send(server, route, body=None):
    method, path = route.split()
    return server.request(method, "/api/v1" + path, body)


def accepted(reply):
    assert reply.status in (200, 201), reply.text
    return reply.json


def refusal(reply):
    assert 400 <= reply.status < 500, reply.text[:500]
    return reply.json["detail"]


def names(count, prefix="n"):
    return [f"{prefix}{number}" for number in range(count)]


def table(columns, rows):
    return pytest.mark.parametrize(columns, rows.values(), ids=rows)


@pytest.fixture(scope="module")
def site(tmp_path_factory, tidy_databases):  # which must not drop its database first
    """One server for the tests that leave nothing in each other's way. Job 1 runs on it."""
    server = Server(tmp_path_factory.mktemp("site"), "--simulated-gpus", "8").start()
    try:
        server.apply("users: [{name: ada}]\ngroups: [{name: lab}]")
        server.running()
        yield server
    finally:
        server.close()


def nested(levels):
    return b'{"command": ' + b"[" * (levels - 1) + b"]" * (levels - 1) + b"}"


def in_all(size):
    """A command that counts for `size` bytes, at 9 for each word beyond its own."""
    return ["x" * (100_000 - 9)] * 9 + ["x" * (size - 900_000 - 9)]


def after(kind, count):
    return JOB | {"dependency": kind + ":1" * count}


# What is limited: the limit, the route, the body for a given size, and words of the refusal.
SIZES = {
    "body": (4 << 20, DRY_RUN, lambda n: json.dumps(JOB).encode().ljust(n), "body is over the limit of 4194304"),
    "name": (200, DRY_RUN, lambda n: JOB | {"name": "x" * n}, "1 to 200 bytes"),
    "models": (64, DRY_RUN, lambda n: JOB | {"models": ["x"] * n}, "the limit is 64"),
    "model": (200, DRY_RUN, lambda n: JOB | {"models": ["x" * n]}, "limit of 200 bytes"),
    "device class": (200, DRY_RUN, lambda n: JOB | {"device_class": "x" * n}, "limit of 200 bytes"),
    "script": (128_000, DRY_RUN, lambda n: SCRIPT | {"script": "true".ljust(n)}, "limit is 128000"),
    "argument": (128_000, DRY_RUN, lambda n: JOB | {"command": ["echo", "x" * n]}, "limit is 128000"),
    "variable": (128_000, DRY_RUN, lambda n: JOB | {"environment": {"A": "x" * (n - 2)}}, "limit is 128000"),
    "words in all": (1_000_000, DRY_RUN, lambda n: JOB | {"command": in_all(n)}, "limit of 1000000 bytes"),
    "tasks": (2000, DRY_RUN, lambda n: JOB | {"array": f"1-{n}"}, "2000 tasks"),
    "dependencies": (1000, DRY_RUN, lambda n: after("afterok", n), "1 to 1000,"),
    "aftercorr": (10, DRY_RUN, lambda n: after("aftercorr", n) | {"array": "0-1"}, "1 to 10,"),
    "path of output": (1000, DRY_RUN, lambda n: SCRIPT | {"script": f"#SBATCH -o {'x' * n}\ntrue"}, "1000 bytes"),
    "replicas": (100, "POST /service-dry-runs", lambda n: SERVICE | {"replicas": n}, "from 0 to 100"),
    "service's name": (40, "POST /service-dry-runs", lambda n: SERVICE | {"name": "x" * n}, "up to 40"),
    "ready path": (1000, "POST /service-dry-runs", lambda n: SERVICE | {"ready_path": "/" * n}, "up to 1000 bytes"),
    "reason": (4000, "POST /requests", lambda n: QUOTA | {"reason": "x" * n}, "4000"),
    "user's name": (63, "POST /users", lambda n: {"name": "x" * n}, "limit of 63"),
    "password": (1024, "PUT /users/ada/password", lambda n: {"password": "x" * n}, "limit of 1024"),
    "full name": (254, "PATCH /users/ada", lambda n: {"full_name": "x" * n}, "limit of 254"),
    "token's name": (128, "POST /users/ada/tokens", lambda n: {"name": "x" * n}, "1 to 128 bytes"),
    "secret": (65_536, "PUT /groups/lab/secrets/A", lambda n: {"value": "x" * n}, "limit is 65536"),
    "webhook's URL": (2000, "POST /webhooks", lambda n: HOOK | {"name": f"h{n}", "url": HOOK["url"].ljust(n, "x")}, "2000 bytes"),
}


@table("limit, route, body, words", SIZES)
def test_the_size_of_a_request(site, limit, route, body, words):
    assert words in refusal(send(site, route, body(limit + 1)))
    accepted(send(site, route, body(limit)))


@table(
    "limit, route, words",
    {
        "page": (1000, lambda n: f"GET /workloads?limit={n}", "1 to 1000"),
        "points": (1000, lambda n: f"GET /groups/lab/history?points={n}", "1 to 1000"),
    },
)
def test_the_size_of_a_reply(site, limit, route, words):
    assert words in refusal(send(site, route(limit + 1)))
    accepted(send(site, route(limit)))


def test_the_name_of_a_secret(site):
    assert "128" in refusal(send(site, f"PUT /groups/lab/secrets/{'A' * 129}", {"value": "x"}))
    accepted(send(site, f"PUT /groups/lab/secrets/{'A' * 128}", {"value": "x"}))


def connect(server):
    host, port = server.address.split(":")
    return socket.create_connection((host, int(port)), PATIENCE)


def test_headers(site):
    def reply_to(size):
        with connect(site) as client:
            client.sendall(b"GET /healthz HTTP/1.1\r\nConnection: close\r\nX: ".ljust(size - 4, b"x") + b"\r\n\r\n")
            return client.makefile().read()

    assert reply_to(16 << 10).startswith("HTTP/1.1 200")
    # What has been parsed by the time the rest arrives is not counted.
    assert "headers are over the limit of 16384 bytes" in reply_to(17 << 10)


def test_levels_of_json(site):
    assert "command[0]" in refusal(send(site, DRY_RUN, nested(64)))  # read, and then found wrong
    assert "limit of 64 levels" in refusal(send(site, DRY_RUN, nested(65)))


def test_workers(site):
    assert "1 to 4096" in refusal(send(site, "POST /workloads", JOB | {"workers": 4097}))
    assert send(site, "POST /workloads", JOB | {"workers": 4096}).status == 422  # for want of cards


def test_tasks_of_a_worker(site):
    assert "4096" in refusal(send(site, "POST /workloads", SCRIPT | {"script": "#SBATCH --ntasks-per-node 4097\ntrue"}))


def test_the_words_of_all_an_arrays_tasks(site):
    wordy = JOB | {"command": ["echo", "x" * 65_536], "array": "1-1024"}
    assert "limit of 67108864 in all" in refusal(send(site, "POST /workloads", wordy))


def test_stage_lines_and_their_paths(server):
    server.apply("scratch: {environments: [{name: e, type: nfs, servers: [s], disk_groups: [{name: d, disks: {s: [/dev/x]}}]}]}")

    def refused(lines, path="/a"):
        line = f"#DW stage_in type=file source={path} destination=$DW_JOB_STRIPED/a\n"
        return refusal(send(server, "POST /workloads", SCRIPT | {"script": f"#DW jobdw capacity=1G\n{line * lines}true"}))

    assert "256 stage lines at most" in refused(257)
    assert "4000 bytes long at most" in refused(1, "/" + "a" * 4000)
    for read_whole in refused(256), refused(1, "/" + "a" * 3999):
        assert "started without --scratch" in read_whole


@needs_root
def test_a_worker_is_in_a_cgroup_that_limits_its_threads(site):
    if "Not enforced: memory" in site.log.read_text():
        pytest.skip("this user cannot make cgroups here")
    gate = Gate()
    site.submit(command=gate.command)
    (process,) = eventually(gate.waiting, "the job")
    groups = dict(line.split(":", 2)[1:] for line in Path(f"/proc/{process}/cgroup").read_text().splitlines())
    limit = Path("/sys/fs/cgroup" + (f"/pids{groups['pids']}" if "pids" in groups else groups[""]), "pids.max")
    assert limit.read_text() == "16384\n"


def named(name):
    return {"name": name}


# What is limited: the limit, the route and body that make one more, and words of the refusal.
COUNTS = {
    "tokens": (100, "POST /users/ada/tokens", named, "100 API tokens, which is the limit"),
    "personal projects": (20, "POST /personal-projects", named, "20 personal projects, which is the limit"),
    "pending requests": (50, "POST /requests", lambda _: QUOTA, "50 requests pending"),
    "secrets of a group": (200, "PUT /groups/a/secrets/{}", lambda _: {"value": "x"}, "200 secrets, which is the limit"),
    "secrets of a project": (200, "PUT /projects/pa/secrets/{}", lambda _: {"value": "x"}, "200 secrets, which is the limit"),
    "webhooks": (100, "POST /webhooks", lambda name: HOOK | named(name), "100 webhooks at most"),
}


@table("limit, route, body, words", COUNTS)
def test_how_many_there_can_be(labs, limit, route, body, words):
    labs.apply("users: [{name: ada}]")
    for name in names(limit):
        accepted(send(labs, route.format(name), body(name)))
    assert words in refusal(send(labs, route.format("more"), body("more")))


def test_volumes_of_a_project_and_the_volumes_and_secrets_of_a_workload(labs):
    volume = {"project": "pa", "size": "1Mi"}
    for name in names(100):
        accepted(send(labs, "POST /volumes", volume | named(name)))
        accepted(send(labs, f"PUT /projects/pa/secrets/{name}", {"value": "x"}))
    assert "100 volumes, which is the limit" in refusal(send(labs, "POST /volumes", volume | named("more")))
    assert len(accepted(send(labs, "GET /volumes?project=pa"))) == 100

    job = JOB | {"project": "pa", "volumes": [named(name) for name in names(100)], "secrets": names(100)}
    for more in {"volumes": [named(name) for name in names(101)]}, {"secret_files": ["n0"]}:
        assert "100 volumes and as many secrets at most" in refusal(send(labs, "POST /workloads", job | more))
    labs.reaches(accepted(send(labs, "POST /workloads", job))["id"], "succeeded")


@contextlib.contextmanager
def database_of(server):
    """Its SQLite file, while it is stopped."""
    assert server.stop() == 0
    with contextlib.closing(sqlite3.connect(server.data / "tenure.db")) as database, database:
        yield database
    server.start()


def test_volumes_of_a_group(sqlite_server):
    server, volume = sqlite_server, {"group": "default", "size": "1Mi"}
    first = accepted(send(server, "POST /volumes", volume | named("first")))["id"]
    with database_of(server) as database:
        copy = """INSERT INTO volumes (id, record, name, group_name, project, size)
            SELECT :id, json_set(record, '$.id', :id, '$.name', :name), :name, group_name, project, size
            FROM volumes WHERE id = :first"""
        (there,) = database.execute("SELECT count(*) FROM volumes WHERE group_name = 'default'").fetchone()
        database.executemany(copy, ({"id": 1000 + n, "name": f"v{n}", "first": first} for n in range(there, 9999)))
    accepted(send(server, "POST /volumes", volume | named("last")))
    assert "10000 volumes, which is the limit" in refusal(send(server, "POST /volumes", volume | named("more")))


def test_a_path_in_a_volume(site):
    volume = accepted(send(site, "POST /volumes", {"name": "v", "group": "lab", "size": "1Mi"}))["id"]
    assert "at most 4000 bytes" in refusal(send(site, f"GET /volumes/{volume}/files?path={'a/' * 2000}a"))
    assert send(site, f"GET /volumes/{volume}/files?path={'a/' * 1999}aa").status == 404


@pytest.fixture
def networked(tmp_path):
    with new_network(), serving(tmp_path, "--simulated-gpus", "8") as server:
        yield server


@needs_root
def test_the_note_of_a_network_rule(networked):
    rule = {"to_address": "host"}
    assert "may have 200" in refusal(send(networked, "POST /network-rules", rule | {"note": "x" * 201}))
    accepted(send(networked, "POST /network-rules", rule | {"note": "x" * 200}))


@needs_root
@pytest.mark.parametrize(
    "rule",
    [
        pytest.param(lambda n: {"to_address": f"198.18.{n // 256}.{n % 256}"}, id="addresses"),
        pytest.param(lambda n: {"from": "default", "to_address": "host", "port": n}, id="ports"),
    ],
)
def test_network_rules(networked, rule):
    accepted(send(networked, "POST /network-rules", rule(1)))
    with database_of(networked) as database:
        ((name, text),) = database.execute("SELECT name, body FROM documents WHERE body LIKE '%to_address%'")
        (first,) = json.loads(text)["rules"]
        rules = {"rules": [first | rule(n) | {"id": n} for n in range(1, 1000)], "last_id": 999}
        database.execute("UPDATE documents SET body = ? WHERE name = ?", (json.dumps(rules), name))
    accepted(send(networked, "POST /network-rules", rule(1000)))
    assert "may have 1000 network rules" in refusal(send(networked, "POST /network-rules", rule(1001)))
    networked.reaches(networked.submit(command=("true",)), "succeeded")


def offline(folder, *words):
    """The complaint of a command that needs no server, or None if it succeeds."""
    done = subprocess.run([PROGRAM, *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode in (0, 1, 2), done.stderr
    return done.stderr if done.returncode else None


def entries(key, count, **each):
    return {key: [named(name) | each for name in names(count)]}


def one(key, **fields):
    return {key: [{"name": "n0"} | fields]}


def node(**fields):
    return one("pools", **one("nodes", **fields))


def family(ancestors):
    children = [{"name": f"n{n + 1}", "group": "n0", "parent": f"n{n}"} for n in range(ancestors)]
    return {"projects": [{"name": "n0", "group": "n0"}, *children]}


def scratch(count=1, servers=1):
    group = {"name": "d", "disks": {"n0": names(count, "/dev/d")}}
    return {"scratch": one("environments", type="nfs", servers=names(servers), disk_groups=[group])}


SMALLEST = node(gpus=1) | one("groups")
# What is limited: the limit, the keys of a site file for a given size, and words of the refusal.
IN_A_SITE_FILE = {
    "name": (63, lambda n: one("plans", name="x" * n), "64 bytes, over the limit of 63"),
    "zone": (128, lambda n: one("pools", zone="x" * n), "up to 128 bytes"),
    "model": (128, lambda n: node(gpus=1, model="x" * n), "up to 128 bytes"),
    "user": (128, lambda n: one("projects", group="n0", user_quotas={"x" * n: {"gpus": 1}}), "up to 128 bytes"),
    "pools": (256, lambda n: entries("pools", n), "limit of 256"),
    "queues": (255, lambda n: entries("queues", n), "limit of 255"),
    "plans": (10_000, lambda n: entries("plans", n), "limit of 10000"),
    "groups": (10_000, lambda n: entries("groups", n), "limit of 10000"),
    "projects": (50_000, lambda n: entries("projects", n, group="n0"), "limit of 50000"),
    "nodes": (100_000, lambda n: one("pools", nodes=[{"name": "a", "count": n - 1}, {"name": "b"}]), "limit of 100000"),
    "nodes of two pools": (100_000, lambda n: {"pools": [{"name": "a"} | one("nodes", name="a", count=n - 1), {"name": "b"} | one("nodes")]}, "limit of 100000"),
    "cards": (64, lambda n: node(gpus=n), "0 to 64"),
    "cards and MIG": (64, lambda n: node(gpus=8, mig=[{"model": "m", "size": 0.1, "count": n - 8}]), "limit of 64"),
    "ancestors": (16, family, "limit of 16"),
    "grants": (10_000, lambda n: entries("grants", n, user="u", permission="metrics.read"), "limit of 10000"),
    "models": (256, lambda n: one("plans", models=names(n)), "limit of 256"),
    "windows": (256, lambda n: one("plans", windows=["Mon 08:00-09:00"] * n), "limit of 256"),
    "host folders": (256, lambda n: {"storage": {"host_folders": names(n, "/data/")}}, "limit of 256"),
    "registries": (256, lambda n: {"images": {"registries": names(n, "r.example/")}}, "limit of 256"),
    "scratch servers": (256, lambda n: scratch(servers=n), "limit of 256"),
    "scratch disks": (4096, scratch, "limit of 4096"),
    "folder": (1024, lambda n: {"storage": {"host_folders": ["/data/".ljust(n, "x")]}}, "at most 1024 bytes"),
    "image": (512, lambda n: {"images": {"default": "x" * n}}, "limit of 512 bytes"),
    "GPUs": (10**6, lambda n: one("plans", gpus=n), "limit of 1000000"),
    "CPUs": (10**8, lambda n: one("plans", cpus=n), "limit of 100000000"),
    "size": (64 << 50, lambda n: one("plans", memory=str(n)), "limit of 64Pi"),
    "duration": (36_525 * 86_400, lambda n: one("plans", longest_time_limit=f"{n}s"), "100 years"),
    "spot price": (10**9, lambda n: one("pools", prices={"spot": n}), "0 to 1000000000"),
    "on-demand price": (10**9, lambda n: one("pools", prices={"on_demand": n}), "0 to 1000000000"),
    "funding": (10**9, lambda n: one("groups", funding=n), "0 to 1000000000"),
    "priority": (10**9, lambda n: one("queues", priority=n), "to 1000000000"),
    "priority below 0": (10**9, lambda n: one("queues", priority=-n), "-1000000000 to"),
}


@table("limit, keys, words", IN_A_SITE_FILE)
def test_a_site_file(tmp_path, limit, keys, words):
    def complaint(size):
        (tmp_path / "site.yaml").write_text(json.dumps(SMALLEST | keys(size)))
        return offline(tmp_path, "simulate", "site.yaml")

    assert re.search(re.escape(words) + r"(?!\d)", complaint(limit + 1) or "accepted")
    assert complaint(limit) is None


def test_a_site_file_that_is_applied_is_a_body(site):
    assert "limit of 4Mi" in site.error("apply", site.site_file("#" * (4 << 20) + "\n"))


@pytest.mark.parametrize("encoding, limit", [("utf-8", (16 << 20) - 2), ("utf-16-le", 8 << 20)])
def test_the_size_of_a_site_file(tmp_path, encoding, limit):
    """In characters, of which the byte order mark is one."""

    def complaint(characters):
        (tmp_path / "site.yaml").write_text(f"\ufeff{json.dumps(SMALLEST)}\n#".ljust(characters), encoding)
        return offline(tmp_path, "simulate", "site.yaml")

    assert "limit of 16Mi" in complaint(limit + 1)
    assert complaint(limit) is None


def test_a_row_of_a_trace(tmp_path):
    (tmp_path / "site.yaml").write_text(json.dumps(SMALLEST))

    def complaint(size):
        (tmp_path / "trace.csv").write_text("id,group,duration\n" + "j,n0,1".ljust(size - 1) + "\n")
        return offline(tmp_path, "simulate", "site.yaml", "--trace", "trace.csv")

    assert "limit of 65536 bytes" in complaint(65_537)
    assert complaint(65_536) is None


@table(
    "words, expected",
    {
        "made-up GPUs": (["simulate", "--trace", "t", "--gpus", "800001"], "1 to 800000"),
        "replays": (["compare", "t", "--lending", ",".join(["off"] * 13)], "12 at most"),
    },
)
def test_a_replay(tmp_path, words, expected):
    (tmp_path / "t").write_text("id,duration\nj,1\n")
    assert expected in offline(tmp_path, *words)
