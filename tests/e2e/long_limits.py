"""The limits that take long to reach. tests/e2e/deep runs these."""

import gzip
import json
import select

import pytest
from harness import Server, eventually
from networks import needs_root
from people import SITE, Person
from test_limits import SMALLEST, connect, offline

THREADS = """
import ctypes
libc, thread, small = ctypes.CDLL(None), ctypes.c_ulong(), ctypes.create_string_buffer(128)
libc.pthread_attr_init(small)
libc.pthread_attr_setstacksize(small, 1 << 17)
made = 0
while made < 17_000 and libc.pthread_create(ctypes.byref(thread), small, libc.pause, None) == 0:
    made += 1
print(made)
"""


def test_a_stalled_request_and_a_reply_that_is_not_taken_are_dropped(server):
    size = 64 << 20  # more than the sockets hold
    volume = server.request("POST", "/api/v1/volumes", {"name": "v", "group": "default", "size": "1Gi"}).json["id"]
    path = f"/api/v1/volumes/{volume}/content?path=big"
    assert server.request("PUT", path, b"x" * size).status == 201

    with connect(server) as reader, connect(server) as prompt, connect(server) as stalled:
        reader.sendall(f"GET {path} HTTP/1.1\r\nAuthorization: Bearer {server.token}\r\n\r\n".encode())
        for client in prompt, stalled:
            client.sendall(b"GET /healthz HTTP/1.1\r\n")
        select.select([stalled], [], [], 15)
        prompt.sendall(b"\r\n")
        assert prompt.recv(100).startswith(b"HTTP/1.1 200")
        assert stalled.recv(100) == b""
        prompt.makefile("rb").read()  # it idles until well after the reader's time is up
        assert 0 < len(reader.makefile("rb").read()) < size


@needs_root
def test_threads_of_a_worker(server):
    if "Not enforced: memory" in server.log.read_text():
        pytest.skip("this user cannot make cgroups here")
    job = server.submit("--cpus", 1, "--memory", "2Gi", command=("/usr/bin/python3", "-c", THREADS))
    server.reaches(job, "succeeded")
    assert 16_384 - 10 < int(server.ok("logs", job)) < 16_384  # the worker's own processes count


def test_live_workloads_of_a_user(tmp_path):
    def submit(**more):
        return server.request("POST", "/api/v1/workloads", {"command": ["true"], "gpus": 8, "project": "work"} | more)

    server = Server(tmp_path, "--simulated-gpus", "8").start()
    try:
        server.apply(SITE)
        owner = Person(server, "owner")
        filler = owner.submit("work", 8)
        for _ in range(100):
            assert submit(array="1-2000%1").status == 201
        refused = submit()
        assert refused.status == 429 and "over 200000 workloads" in refused.json["detail"]
        owner.submit("work")
        assert server.request("POST", f"/api/v1/workloads/{filler + 1}/cancel").status == 200
        eventually(lambda: submit().status == 201, "room for one more")
        assert server.request("POST", f"/api/v1/workloads/{filler + 1}/rerun").status == 429
    finally:
        server.stop()  # to cancel them all would take long


def test_a_history_is_measured_unpacked(tmp_path):
    (tmp_path / "history.gz").write_bytes(gzip.compress(b"\n" * (1 << 20)) * 512 + gzip.compress(b"\n"))
    assert "limit of 512Mi" in offline(tmp_path, "simulate", "--trace", "history.gz")


SACCT = "JobID|User|Account|Submit|Start|Elapsed|State|AllocTRES\n"


@pytest.mark.parametrize(
    "header, row",
    [
        ("id,group,duration\n", "{},n0,1\n"),
        (SACCT, "{}|u|n0|2026-03-01T00:00:00|2026-03-01T00:00:00|01:00:00|COMPLETED|gres/gpu=1\n"),
    ],
    ids=["trace", "sacct"],
)
def test_jobs_of_a_history(tmp_path, header, row):
    (tmp_path / "site.yaml").write_text(json.dumps(SMALLEST))
    with (tmp_path / "history").open("w") as history:
        history.write(header)
        history.writelines(map(row.format, range(1, 2_000_002)))
    complaint = offline(tmp_path, "simulate", "site.yaml", "--trace", "history")
    (tmp_path / "history").unlink()
    assert "line 2000002" in complaint and "limit of 2000000" in complaint
