"""Starting, stopping and restarting the server."""

import concurrent.futures
import os
import pwd
import shutil
import signal
import sqlite3
import stat
import tempfile
from pathlib import Path

import pytest
from harness import PROGRAM, Gate, eventually
from storage import Team, archived

JOB = {"command": ["sleep", "600"], "gpus": 8}


def test_a_first_job_needs_no_site_file(server):
    job = server.submit("--gpus", 1, command=("sh", "-c", "id -u"))
    assert server.run("wait", job).returncode == 0
    assert int(server.ok("logs", job)) != 0, "nothing runs as root"
    shown = server.show(job)
    assert [shown[key] for key in ("user", "project", "pool")] == ["admin", "default", "default"]


def test_the_token_is_private_stored_hashed_and_outlives_a_restart(sqlite_server):
    server = sqlite_server
    token = server.token
    assert stat.S_IMODE((server.data / "admin.token").stat().st_mode) == 0o600
    assert server.stop() == 0
    stored = b"".join(file.read_bytes() for file in server.data.glob("tenure.db*"))
    assert b"admin" in stored and token.encode() not in stored
    assert server.start().token == token
    assert server.json("list") == []


def test_two_servers_cannot_share_a_folder_or_an_address(sqlite_server):
    server = sqlite_server
    assert str(server.data) in server.error("serve", "--data", server.data, "--listen", "127.0.0.1:0")
    assert server.address in server.error("serve", "--data", "other", "--listen", server.address)
    assert server.run("wait", server.submit(command=["true"])).returncode == 0


def test_data_from_a_newer_release_is_refused(sqlite_server):
    server = sqlite_server
    server.stop()
    shutil.copytree(server.data, server.folder / "newer", ignore=shutil.ignore_patterns("work"))
    database = sqlite3.connect(server.folder / "newer/tenure.db", isolation_level=None)
    database.execute("INSERT INTO migrations VALUES ('9999_future')")
    database.close()
    assert "newer release" in server.error("serve", "--data", "newer", "--listen", "127.0.0.1:0")


def test_all_that_was_acknowledged_survives_kill_9(server):
    acknowledged = []

    def submit_until_killed():
        while True:
            acknowledged.append(server.request("POST", "/api/v1/workloads", JOB).json["id"])

    with concurrent.futures.ThreadPoolExecutor() as pool:
        for _ in range(4):
            pool.submit(submit_until_killed)
        try:
            eventually(lambda: len(acknowledged) > 40)
        finally:
            server.stop(signal.SIGKILL)
    assert len(set(acknowledged)) == len(acknowledged)
    assert set(acknowledged) <= {workload["id"] for workload in server.start().json("list")}


def test_a_full_disk_gives_503_and_the_server_recovers(sqlite_server):
    server = sqlite_server
    gate = Gate()
    kept = server.running("--gpus", 1, command=gate.command)
    processes = eventually(gate.waiting)

    server.limit_file_size(1)
    refused = server.request("POST", "/api/v1/workloads", {"command": ["true"]})
    assert refused.status == 503 and "cannot save" in refused.json["detail"]
    assert server.request("POST", f"/api/v1/workloads/{kept}/cancel").status == 503
    server.limit_file_size("unlimited")

    later = server.submit(command=["true"])
    assert server.run("wait", later).returncode == 0
    assert [workload["id"] for workload in server.json("list", "--all")] == [kept, later]
    assert gate.waiting() == processes


def test_wait_and_follow_sit_out_a_restart(server):
    gate = Gate()
    job = server.running(command=("sh", "-c", f"echo one; {gate.shell}; echo two; exit 3"))
    waiter, follower = server.spawn("wait", job), server.spawn("logs", "--follow", job)
    assert follower.stdout.readline() == "one\n"
    # It sits out only a server that it has heard from, and sleeps only after that.
    asleep_in = lambda process: Path(f"/proc/{process}/wchan").read_text()  # noqa: E731
    if asleep_in(eventually(gate.waiting)[0]) != "0":  # not every kernel tells
        eventually(lambda: "nanosleep" in asleep_in(waiter.pid), "`wait` to be answered")
    assert server.json("show", job)["state"] == "running" and waiter.poll() is None
    server.stop(signal.SIGKILL)
    server.start()
    gate.open()
    assert follower.communicate()[0] == "two\n" and follower.returncode == 0
    assert waiter.wait() == 3


def test_a_site_opens_after_its_cards_have_gone(labs):
    labs.stop()
    labs.options = ("--simulated-gpus", "4")
    mins = {row["group"]: row["min"]["gpus"] for row in labs.start().json("balances")}
    assert (mins["a"], mins["b"]) == (2, 2)


def test_with_no_gpu_cpu_jobs_run_and_refusals_point_to_simulation(serve):
    server = serve()
    if server.json("occupancy")[0]["models"]:
        pytest.skip("this machine has a GPU")
    assert "--simulated-gpus" in server.log.read_text()
    assert server.run("wait", server.submit(command=["true"])).returncode == 0
    assert "--simulated-gpus" in server.error("submit", "--gpus", 1, "--", "true")
    site = "groups: [{name: a, budgets: [{pool: default, min: {gpus: 1}}]}]"
    assert "--simulated-gpus" in server.error("apply", server.site_file(site))


@pytest.fixture
def ordinary_home():
    """An account that is not root, and a folder that it owns with a copy of the program."""
    account = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(PROGRAM, Path(folder) / "tenure")
        os.chown(folder, account.pw_uid, -1)
        yield account, Path(folder)


def test_an_ordinary_users_server_runs_work_as_that_user(ordinary_home, serve):
    account, folder = ordinary_home
    switch = account if os.getuid() == 0 else None
    server = serve("--simulated-gpus", "2", folder=folder, program=folder / "tenure", account=switch)
    assert "Not enforced" in server.log.read_text()

    script = "echo $(id -u) $(pwd) $FROM_SHELL $GIVEN ${TENURE_TOKEN:-no-token}"
    words = ("submit", "--gpus", 1, "--env", "GIVEN=2", "--", "sh", "-c", script)
    job = int(server.ok(*words, FROM_SHELL="1", GIVEN="overridden"))
    assert server.run("wait", job).returncode == 0
    assert server.ok("logs", job) == f"{account.pw_uid} {folder} 1 2 no-token\n"


def test_an_ordinary_users_server_has_volumes_secrets_and_an_archive(ordinary_home, serve):
    account, folder = ordinary_home
    switch = account if os.getuid() == 0 else None
    team = Team(serve(folder=folder, program=folder / "tenure", account=switch))
    volume = team.vera.volume("data", project="detect")
    team.vera.put(volume, "file", b"kept ")
    team.vera.keep_secret("groups/vision", "TOKEN", "given")
    script = "cat /volumes/data/file /tenure/secrets/TOKEN > $TENURE_OUTPUT/file"
    job = team.vic.run("detect", script, "--secret-file", "TOKEN").args
    assert team.vera.get(archived(team.server, job)["volume"], f"detect/{job}/output/file").text == "kept given"
    assert team.ned.run("translate", f"ls /volumes/data || ls {team.server.data}/work").returncode != 0
