"""After each fault, what was acknowledged is there, use equals what is held, and nothing ran twice."""

import contextlib
import http.client
import os
import random
import shutil
import signal
import socket
import sqlite3
import threading
import time
from pathlib import Path

import pytest
from harness import PATIENCE, eventually
from networks import needs_root, serving, with_own_mounts

KILLS = int(os.environ.get("KILLS", 6))
# The lock shows two attempts at once, and the log an attempt that ran twice.
JOB = 'flock -n "$TENURE_CHECKPOINT" sh -c "echo $TENURE_ATTEMPT; sleep 0.2"'


def assert_sound(server):
    assert "are sound" in server.ok("check", *server.storage)


def all_workloads(server):
    found = {}
    while page := server.request("GET", f"/api/v1/workloads?all=true&after={max(found, default=0)}").json:
        found |= {one["id"]: one for one in page}
    return found


def test_kills_at_random_moments_under_load_lose_nothing(labs):
    chance, acknowledged, is_over = random.Random(1), {}, threading.Event()

    def keep_submitting(project, gpus):
        for count in range(10**9):
            if is_over.wait(0.02):
                return
            body = {"name": f"{project}-{count}", "project": project, "gpus": gpus, "cpus": 0.1, "memory": "128Mi"}
            with contextlib.suppress(OSError, http.client.HTTPException):
                if len(labs.request("GET", f"/api/v1/workloads?project={project}").text) < 4000:
                    made = labs.request("POST", "/api/v1/workloads", body | {"command": ["sh", "-c", JOB]})
                    acknowledged.update({made.json["id"]: body["name"]} if made.status == 201 else {})

    clients = [threading.Thread(target=keep_submitting, args=load) for load in (("pa", 3), ("pb", 2))]
    for client in clients:
        client.start()
    try:
        for _ in range(KILLS):
            time.sleep(chance.uniform(0.02, 0.5))
            labs.stop(signal.SIGKILL)
            labs.start()
            assert_sound(labs)
    finally:
        is_over.set()
        for client in clients:
            client.join()

    eventually(lambda: not labs.json("list"), "all to end")
    assert_sound(labs)
    stored = all_workloads(labs)
    assert acknowledged and {job: stored[job]["name"] for job in acknowledged} == acknowledged
    for job, shown in stored.items():
        ran = [line for line in labs.request("GET", f"/api/v1/workloads/{job}/log").text.split("\n") if line.isdigit()]
        assert shown["state"] == "succeeded" and len(set(ran)) == len(ran) and ran[-1] == str(shown["attempts"]), (shown, ran)
    assert all(node["used"] == 0 for node in labs.json("occupancy")[0]["nodes"]) and labs.json("loans") == []
    print(f"{KILLS} kills, {len(acknowledged)} jobs, {sum(one['evictions'] for one in stored.values())} evictions")


def supervisors_of(server):
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink() == server.data / "work":
                yield int(process.name)


def test_after_a_reboot_that_ended_all_jobs_each_runs_again(labs):
    command = ("sh", "-c", "echo attempt $TENURE_ATTEMPT; sleep 600")
    jobs = [labs.running("--project", "pb", "--gpus", 4, command=command) for _ in range(2)]
    waiting = labs.submit("--project", "pb", "--gpus", 4)
    labs.stop(signal.SIGKILL)
    for process in list(supervisors_of(labs)):
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
    labs.start()
    for job in jobs:
        eventually(lambda: "attempt 2" in labs.ok("logs", job), "a second attempt")
    assert labs.show(waiting)["state"] == "waiting" and len(labs.json("loans")) == 1
    assert_sound(labs)


@needs_root
@pytest.mark.parametrize("place", ["work", "work/workloads"])
def test_a_start_without_the_disk_of_works_files_is_refused(tmp_path, place):
    mounting = f"mkdir -p data/{place}; [ -e unplugged ] || mount -t tmpfs tmpfs data/{place}"
    with serving(tmp_path, "--simulated-gpus", "8", program=with_own_mounts(tmp_path, mounting)) as server:
        server.stop()
        (tmp_path / "unplugged").touch()
        assert server.launch().process.wait(PATIENCE) != 0
        said = server.log.read_text()
        assert f"{server.data / place} was on a disk of its own, which is not mounted" in said
        assert not any((server.data / place).iterdir())
        Path(said.split("rmdir ")[1].strip()).rmdir()
        server.start()
        server.reaches(server.submit(command=("true",)), "succeeded")


def connect(server, bytes_sent):
    host, port = server.address.split(":")
    client = socket.create_connection((host, int(port)))
    client.sendall(bytes_sent)
    return client


def test_slow_and_vanishing_clients_hold_up_nobody_and_leave_nothing(labs):
    job = labs.running("--project", "pa", "--gpus", 1)
    head = f"HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {labs.token}\r\n"
    halves = ["GET /api/v1/workloads " + head, f'POST /api/v1/workloads {head}Content-Length: 99\r\n\r\n{{"command": ["true"]}}',
              f"GET /api/v1/workloads/{job}/log?follow=true {head}\r\n"]
    clients = [connect(labs, half.encode()) for half in halves * 70]
    second = labs.running("--project", "pa", "--gpus", 1)
    for client in clients:
        client.close()
    assert list(all_workloads(labs)) == [job, second]
    assert_sound(labs)


def test_check_names_what_is_wrong(sqlite_server):
    server = sqlite_server
    first, second = (server.running("--gpus", 4) for _ in range(2))
    server.stop()
    assert_sound(server)
    for number, (damage, words) in enumerate([
        ("UPDATE workloads SET record = replace(record, '[4,5,6,7]', '[0,1,2,3]')", "is given out 2 times over"),
        (f"UPDATE stretches SET ended_at = 1 WHERE workload_id = {first}", "Workload 1: it holds 4 GPUs, and its usage"),
        (f"UPDATE workloads SET state = 'failed' WHERE id = {second}", "Workload 2: it is listed as failed"),
        ("UPDATE workloads SET job = '{' WHERE id = 1", "Workload 1: "),
        ("DELETE FROM workloads WHERE id = 1", "A row of attempts names one that is missing"),
        ("INSERT INTO migrations VALUES ('9999_later')", "a newer release"),
    ]):
        copy = server.folder / f"copy{number}"
        shutil.copytree(server.data, copy, ignore=shutil.ignore_patterns("work"))
        with contextlib.closing(sqlite3.connect(copy / "tenure.db", isolation_level=None)) as database:
            database.execute(damage)
        done = server.run("check", "--data", copy)
        assert done.returncode == 1 and words in done.stdout + done.stderr, done
