"""Kills, cancellations, restarts and hosts that are away. The fixture checks that nothing leaks."""

import contextlib
import os
import re
import signal

import pytest
from harness import eventually
from lab import ADA
from scripts import Errand

TYPES = ["nfs", "lustre"]
STEPS = ["checking", "creating", "staging_in", "mounting", "unmounting", "staging_out", "destroying", "erasing"]
CHANGES = r": (zpool (create|destroy)|zfs create|mkfs|u?mount|chown|lctl|tee|wipefs --all|blkdiscard|.*(Add|Remove)Export|lsblk)"


def holding(lab, job, phase):
    return lab.commands.held(lambda _: job and lab.scratch_of(job[0])["phase"] == phase)


@pytest.mark.parametrize("pool", TYPES)
def test_tenure_is_killed_before_and_after_each_command_of_each_step(lab, slurm, pool):
    errand, seen = Errand(pool, disks=2), set()

    def kill_once(moment, command, step):
        if not (change := re.search(CHANGES, command)):
            return None
        with lab.restarting:
            scratch = lab.server.request("GET", "/api/v1/slurm/jobs").json[-1]
            point = (scratch["phase"], moment, change[1], "ost" in command)
            if point in seen:
                return None
            seen.add(point)
            with contextlib.suppress(ProcessLookupError):
                os.kill(step, signal.SIGKILL)
            lab.crash_server()
            return False

    lab.commands.heed = kill_once
    job = slurm.submit(ADA, errand.script)

    def is_destroyed():
        with lab.restarting:
            return lab.scratch_of(job)["phase"] == "destroyed"

    while not is_destroyed():
        kills = len(seen)
        eventually(lambda: len(seen) > kills or is_destroyed(), "the job to go on")
    slurm.reaches(job, "COMPLETED")
    assert errand.has_delivered()
    assert {point[:2] for point in seen} == {(step, moment) for step in STEPS for moment in ("before", "after")}


@pytest.mark.parametrize("pool", TYPES)
@pytest.mark.parametrize("phase", STEPS[:-1])
def test_a_job_is_cancelled_in_each_step(lab, slurm, pool, phase):
    errand, job = Errand(pool), []
    with holding(lab, job, phase) as reached:
        job.append(slurm.submit(ADA, errand.script, "--hold"))
        slurm.ok(ADA, "scontrol", "release", *job)
        eventually(reached.is_set, f"the step {phase}")
        slurm.run(ADA, "scancel", *job)
    lab.until_clean()
    assert errand.has_delivered() == errand.started.exists() == (STEPS.index(phase) > STEPS.index("mounting"))
    eventually(lambda: slurm.free_disks(pool) == len(lab.disks(pool)), "Slurm to count the disk as free")


@pytest.mark.parametrize("pool", TYPES)
def test_a_job_is_cancelled_while_it_waits_is_ready_or_runs(lab, slurm, pool):
    runs, is_ready = Errand(pool, waits=True), Errand(pool)
    running = slurm.submit(ADA, runs.script, "--nodes=2", "--exclusive")
    eventually(runs.started.exists, "the job to run")
    ready = slurm.submit(ADA, is_ready.script)
    lab.reaches(ready, "ready")
    environment = {"nfs": "files", "lustre": "fast"}[pool]
    lab.server.ok("scratch", "stop", environment)
    try:
        waiting = slurm.submit(ADA, Errand(pool).script)
        eventually(lambda: lab.scratch_of(waiting)["phase"] or "BurstBuffer" in slurm.show(waiting), "it to wait")
        slurm.ok(ADA, "scancel", waiting, ready)
        lab.reaches(ready, "destroyed")
        slurm.ok(ADA, "scancel", running)
        lab.until_clean()
    finally:
        lab.server.ok("scratch", "start", environment)
    assert runs.has_delivered() and not is_ready.result.exists()


def test_results_come_home_of_a_job_that_ended_while_slurm_had_not_heard_from_tenure(lab, slurm):
    errand = Errand("nfs", waits=True)
    job = slurm.submit(ADA, errand.script)
    eventually(errand.started.exists, "the job to run")
    lab.server.stop()
    slurm.restart_controller()
    errand.let_go()
    eventually(lambda: slurm.state(job) == "COMPLETED", "Slurm to end it with no hook")
    lab.start_server()
    eventually(errand.has_delivered, "the result")
    lab.until_clean()
    # Slurm has lost its count of that disk too, so the pool must not be reported larger.
    assert lab.told_to_slurm("nfs")["quantity"] == len(lab.disks("nfs"))


def test_a_fault_in_one_of_the_sites_own_exports_holds_nothing_up(lab, slurm):
    errand, stores = Errand("kernel"), [lab.hosts[name] for name in ("store1", "store2")]
    for store in stores:
        store.sh("mkdir -p /etc/exports.d; echo '/srv/gone 127.0.0.9(ro,no_subtree_check)' >/etc/exports.d/site.exports")
    try:
        slurm.reaches(slurm.submit(ADA, errand.script), "COMPLETED")
    finally:
        for store in stores:
            store.sh("rm /etc/exports.d/site.exports; exportfs -r")
    assert errand.has_delivered()


def test_slurmctld_is_restarted_while_jobs_of_both_types_are_in_each_stage(lab, slurm):
    """All in one restart, since Slurm takes up its burst buffers only half a minute after it."""
    stages = ["kept", "mounted", "staging_out", "staging_in"]
    errands = {(stage, pool): Errand(pool, waits=stage == "mounted") for stage in stages for pool in TYPES}
    jobs = {}

    def is_to_pause(command):
        paused = [lab.scratch_of(job) | {"stage": stage} for (stage, _), job in list(jobs.items())]
        return any(one["phase"] == one["stage"] and one["name"] in command for one in paused)

    with lab.commands.held(is_to_pause):
        for (stage, pool), errand in errands.items():
            if stage == "kept":
                errand.result.parent.mkdir()  # root's
            jobs[stage, pool] = slurm.submit(ADA, errand.script, "--hold")
            slurm.ok(ADA, "scontrol", "release", jobs[stage, pool])
        for (stage, pool), job in jobs.items():
            lab.reaches(job, stage)
        eventually(lambda: all(errands["mounted", pool].started.exists() for pool in TYPES), "two to run")
        first = lab.scratch_of(jobs["staging_in", "nfs"])["id"]
        slurm.restart_controller()

    # Slurm tears down those that have not run, and puts them off for a minute.
    for pool in TYPES:
        errands["mounted", pool].let_go()
        eventually(lambda: lab.scratch_of(jobs["staging_in", pool])["phase"] == "destroyed", "the teardown")
        slurm.ok(None, "scontrol", "update", f"JobId={jobs['staging_in', pool]}", "StartTime=now")
    for pool in TYPES:
        assert lab.scratch_of(jobs["kept", pool])["phase"] == "kept"
        os.chown(errands["kept", pool].result.parent, ADA.uid, ADA.uid)
        slurm.bbstat("retry", jobs["kept", pool])
    for key, job in jobs.items():
        slurm.reaches(job, "COMPLETED")
        assert errands[key].has_delivered()
    assert lab.scratch_of(jobs["staging_in", "nfs"])["id"] > first
    lab.until_clean()
    eventually(lambda: all(slurm.free_disks(pool) == len(lab.disks(pool)) for pool in TYPES), "Slurm to count none")


def test_a_node_that_is_away_does_not_keep_the_results_from_coming_home(lab, slurm):
    errand = Errand("nfs", waits=True)
    job = slurm.submit(ADA, errand.script, "--nodelist=n2")
    eventually(errand.started.exists, "the job to run")
    lab.commands.heed = lambda _, command, __: not command.startswith("n2:")
    errand.let_go()
    slurm.reaches(job, "COMPLETED")
    assert errand.has_delivered() and "A node may still have it mounted: on n2" in slurm.bbstat(job)
    lab.hosts["n2"].sh(f"umount -l /run/tenure-scratch/slurm-{job}; rmdir /run/tenure-scratch/slurm-{job}")


def test_a_server_that_is_away_is_tried_again_and_the_job_says_why(lab, slurm):
    errand, is_back = Errand("nfs"), False

    def fail_while_away(moment, command, _):
        return is_back if moment == "before" and "zpool destroy" in command else None

    lab.commands.heed = fail_while_away
    job = slurm.submit(ADA, errand.script)
    eventually(lambda: "No route to host" in slurm.bbstat(), "the trouble")
    assert errand.has_delivered() and sum(disk["state"] == "held" for disk in lab.disks("nfs")) == 1
    is_back = True
    assert "trouble" not in lab.reaches(job, "destroyed")
