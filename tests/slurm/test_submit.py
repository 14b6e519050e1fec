"""The same lines through `tenure submit`."""

import os
import subprocess
from pathlib import Path

import pytest
from harness import PATIENCE, eventually
from lab import ADA
from people import Person
from scripts import Errand, script

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/try-scratch"


@pytest.fixture
def ada(lab):
    return Person(lab.server, "ada")


def submit(person, text, *options):
    path = person.server.folder / "job.sh"
    path.write_text(text)
    return int(person.ok("submit", "--project", "pa", "--cpus", "0.2", "--memory", "128Mi", *options, path))


def gpus_in_use(server):
    (pool,) = server.json("occupancy")
    return sum(node["used"] for node in pool["nodes"])


@pytest.mark.parametrize("pool", ["local", "nfs", "lustre"])
def test_a_job_holds_no_gpu_while_it_stages(lab, ada, pool):
    server, errand = lab.server, Errand(pool, waits=True)
    staging = lambda command: command.startswith("head: mount") and server.json("scratch", "list")[0]["phase"].startswith("staging")  # noqa: E731
    with lab.commands.held(staging) as reached:
        job = submit(ada, errand.script, "--gpus", 4)
        eventually(reached.is_set, "the stage-in")
        assert "Its input is being staged in" in ada.ok("why", job) and gpus_in_use(server) == 0
    eventually(errand.started.exists, "the job to run")
    assert gpus_in_use(server) == 4
    after = submit(ada, f"#!/bin/sh\ncat {errand.result}\n", "--dependency", f"afterok:{job}")
    with lab.commands.held(staging) as reached:
        errand.let_go()
        eventually(reached.is_set, "the stage-out")
        assert server.show(job)["state"] == "succeeded" and gpus_in_use(server) == 0
        assert server.show(after)["held"]
    ada.ok("wait", job)
    assert errand.has_delivered() and errand.result.stat().st_uid == ADA.uid
    ada.ok("wait", after)
    assert server.show(job)["scratch"]["stage_in"] == {"bytes": 100_000, "all_bytes": 100_000, "files": 1, "all_files": 1}


def test_a_job_keeps_its_scratch_across_an_eviction_and_a_reboot_and_a_rerun_has_another(lab, ada):
    server, result = lab.server, ADA.home / "attempts"
    line = f"#DW stage_out type=file source=$DW_JOB_STRIPED/seen destination={result}"
    body = "echo $TENURE_ATTEMPT >>$DW_JOB_STRIPED/seen; echo wrote $TENURE_ATTEMPT; [ $TENURE_ATTEMPT -ge 3 ] || sleep 600"
    job = submit(ada, script("local", line, body), "--gpus", 4)
    eventually(lambda: "wrote 1" in ada.ok("logs", job), "the first attempt")
    owner = server.running("--project", "pb", "--gpus", 2, "--cpus", "0.2")
    evicted = server.reaches(job, "waiting")
    assert evicted["evictions"] == 1 and evicted["scratch"]["phase"] == "mounted"

    server.stop()
    name = evicted["scratch"]["name"]
    for folder in f"/run/tenure-scratch/job-{job}", f"/srv/tenure/{name}":
        lab.head.sh(f"umount {folder}; rmdir {folder}")
    eventually(lambda: lab.head.run("zpool", "export", "-f", name).returncode == 0, "the pool to go")
    lab.start_server()
    server.ok("cancel", owner)
    eventually(lambda: "wrote 2" in ada.ok("logs", job), "the second attempt")
    ada.ok("rerun", job)
    ada.ok("wait", job)
    assert result.read_text() == "1\n2\n3\n"

    ada.ok("rerun", job)
    ada.ok("wait", job)
    assert result.read_text() == "4\n" and server.show(job)["scratch"]["name"] != name


def test_a_user_with_no_account_stages_between_volumes_and_reaches_nothing_else(lab):
    server, bob = lab.server, Person(lab.server, "bob")
    server.ok("volume", "create", "sets", "--project", "pa", "--size", "1Gi", "--members", "write")
    (server.folder / "word").write_text("input")
    server.ok("cp", "word", "pa/sets:word")
    inward = "#DW stage_in type=file source=/volumes/sets/word destination=$DW_JOB_STRIPED/"
    outward = "#DW stage_out type=file source=$DW_JOB_STRIPED/out destination=/volumes/sets/results/"
    bob.ok("wait", submit(bob, script("local", inward, outward, "cd $DW_JOB_STRIPED; tr a-z A-Z <word >out")))
    assert server.ok("cp", "pa/sets:results/out", "-") == "INPUT"

    job = submit(bob, script("local", outward, "ln -s /etc/passwd $DW_JOB_STRIPED/out"))
    assert "through an absolute link" in bob.error("wait", job)
    assert server.ok("cp", "pa/sets:results/out", "-") == "INPUT"
    (server.folder / "job.sh").write_text(script("local", inward.replace("/volumes/sets/word", "/etc/passwd"), "true"))
    assert "bob has no linked Unix account" in bob.error("submit", "--project", "pa", "job.sh")
    (server.folder / "job.sh").write_text(script("local", inward.replace("sets", "other"), "true"))
    assert "bob cannot read a volume 'other'" in bob.error("submit", "--project", "pa", "job.sh")


def test_a_failed_stage_out_is_told_and_only_its_owner_retries_or_releases_it(lab, ada):
    errand, bob = Errand("local"), Person(lab.server, "bob")
    errand.result.parent.mkdir()  # root's
    job = submit(ada, errand.script)
    told = ada.error("wait", job)
    number = lab.server.show(job)["scratch"]["id"]
    assert f"Permission denied. All is kept. Mend that and run `tenure scratch retry {number}`" in told
    assert "have not been staged out" in ada.error("rerun", job)
    assert "scratch.steer" in bob.error("scratch", "release", number)
    os.chown(errand.result.parent, ADA.uid, ADA.uid)
    ada.ok("scratch", "retry", number)
    ada.ok("wait", job)
    assert errand.has_delivered()

    os.chown(errand.result.parent, 0, 0)
    ada.ok("rerun", job)
    ada.error("wait", job)
    ada.ok("scratch", "release", number + 1)
    lab.until_clean()
    assert "ada released its scratch" in ada.ok("why", job)


def test_jobs_wait_for_disks_in_order_and_a_failed_stage_in_fails_the_job(lab, ada):
    first = Errand("local", waits=True)
    running = submit(ada, first.script)
    eventually(first.started.exists, "the first job")
    large, small, cancelled = (submit(ada, script("local", "true", disks=disks)) for disks in (2, 1, 1))
    assert "it needs 2 of pool local, which has 1 free" in ada.ok("why", large)
    assert "it is number 2 in line" in ada.ok("why", small)
    assert "has not ended" in ada.error("scratch", "release", lab.server.show(running)["scratch"]["id"])
    ada.ok("cancel", cancelled)
    first.let_go()
    for job in large, small:
        ada.ok("wait", job)
    assert lab.server.show(cancelled)["scratch"]["disks"] == []

    missing = submit(ada, script("local", "#DW stage_in type=directory source=/absent destination=$DW_JOB_STRIPED", "true"))
    assert "Its stage-in failed: copying from /absent" in lab.server.reaches(missing, "failed")["reason"]


def test_a_result_that_does_not_fit_leaves_no_part_of_itself_and_spares_the_old_one(lab, ada):
    small = ADA.home / "small"
    lab.head.sh(f"mkdir {small}; mount -t tmpfs -o size=1m,uid={ADA.uid} small {small}")
    ADA.write("small/old", "the last result")
    lines = [f"#DW stage_out type=file source=$DW_JOB_STRIPED/big destination={small}/{name}" for name in ("old", "new")]
    job = submit(ada, script("local", *lines, "head -c 3M /dev/urandom >$DW_JOB_STRIPED/big"))
    assert "No space left on device" in ada.error("wait", job)
    assert {path.name: path.read_text() for path in small.iterdir()} == {"old": "the last result"}
    lab.head.sh(f"umount {small}")


@pytest.mark.parametrize("scheduler", ["sbatch", "tenure"])
def test_the_command_that_sites_try_their_storage_with(lab, ada, scheduler):
    login = {"TENURE_URL": lab.server.url, "TENURE_TOKEN": ada.token}
    path = f"{lab.program.parent}:{os.environ['PATH']}"
    words = {"sbatch": ["sbatch", "--nodes=2"], "tenure": ["tenure", "submit", "--project", "pa"]}[scheduler]
    done = subprocess.run(
        ["bash", "-s", "lustre", "200MiB", *words],
        input=EXAMPLE.read_text(),
        env=login | {"PATH": path},
        **{"user": ADA.uid, "group": ADA.uid, "cwd": ADA.home},
        **{"capture_output": True, "text": True, "timeout": PATIENCE},
    )
    assert done.returncode == 0 and "Pool lustre works" in done.stdout, done


def test_a_result_under_another_name_is_salvaged_and_one_given_up_lets_no_dependant_run(lab, ada):
    line = f"#DW stage_out type=file source=$DW_JOB_STRIPED/model destination={ADA.home}/model"
    server, kept = lab.server, {}
    for fate in "salvage", "release":
        job = submit(ada, script("local", line, "echo 1 >$DW_JOB_STRIPED/modle"))
        after = submit(ada, "#!/bin/sh\ntrue\n", "--dependency", f"afterok:{job}")
        eventually(lambda: server.show(job).get("scratch", {}).get("phase") == "kept", "the stage-out to fail")
        kept[fate] = after
        ada.ok("scratch", fate, server.show(job)["scratch"]["id"], *([ADA.home / "all"] if fate == "salvage" else []))
    ada.ok("wait", kept["salvage"])
    assert (ADA.home / "all/modle").read_text() == "1\n"
    server.reaches(kept["release"], "failed")
