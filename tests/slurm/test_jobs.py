"""Slurm's jobs, from sbatch to free disks."""

import json
import os
import re
import stat

import pytest
from harness import eventually
from lab import ADA, BOB, DISK_SIZE
from scripts import Errand, script


@pytest.mark.parametrize("pool", ["nfs", "kernel"])
def test_a_job_reads_its_input_over_nfs_and_its_result_comes_home(lab, slurm, pool):
    errand = Errand(pool, waits=True, size=5_000_000)
    job = slurm.submit(ADA, errand.script, "--nodelist=n1")
    eventually(errand.started.exists, "the job to run")
    mounted = lab.scratch_of(job)
    (disk,) = mounted["disks"]
    server, export = lab.hosts[disk["server"]], f"/srv/tenure/{mounted['name']}"
    folder = f"/run/tenure-scratch/slurm-{job}"
    assert server.sh(f"findmnt -no FSTYPE {export}") == "fuse.zfs\n" and server.exports() == [export]
    assert lab.hosts["n1"].sh(f"findmnt -no SOURCE {folder}") == f"{disk['server']}:{export}\n"

    # Only its own node has it, and there only its own user.
    for other in lab.hosts["n2"], lab.head:
        assert "ACCES" in other.run("mount", "-t", "nfs", f"{disk['server']}:{export}", "/srv").stderr
    for uid in BOB.uid, 0:
        assert "denied" in lab.hosts["n1"].run("setpriv", "--reuid", uid, "cat", f"{folder}/in/data").stderr
    assert slurm.free_disks(pool) == len(lab.disks(pool)) - 1 and re.search(rf"job {job} +ada +{pool} +1 +mounted", slurm.bbstat())
    assert f"Slurm's job {job} of ada (mounted)" in slurm.bbstat("disks", user=BOB)

    errand.let_go()
    slurm.reaches(job, "COMPLETED")
    assert errand.has_delivered() and (errand.result.stat().st_uid, errand.result.stat().st_gid) == (ADA.uid, ADA.uid)
    lab.until_clean()
    eventually(lambda: slurm.free_disks(pool) == len(lab.disks(pool)), "Slurm to count the disk as free")


def test_two_run_at_once_and_a_third_waits_and_finds_nothing_of_theirs(lab, slurm):
    first, second, third = errands = [Errand("nfs", user, disks=2, waits=True) for user in (ADA, ADA, BOB)]
    jobs = [slurm.submit(errand.user, errand.script) for errand in errands]
    eventually(lambda: first.started.exists() and second.started.exists(), "both to run")
    assert "Reason=BurstBufferResources" in slurm.show(jobs[2]) and lab.scratch_of(jobs[2])["phase"] is None
    assert slurm.pool("nfs")["FreeSpace"] == "0"
    disks = lab.scratch_of(jobs[0])["disks"]
    assert len({disk["server"] for disk in disks}) == 1

    piece = first.data[5000:5064]
    eventually(lambda: any(piece in lab.contents(disk["path"]) for disk in disks), "its data to reach the disks")
    with lab.commands.held(lambda command: "zpool create" in command) as reached:
        first.let_go()
        eventually(reached.is_set, "the third to get the disks")
        assert lab.scratch_of(jobs[2])["disks"] == disks
        assert all(lab.contents(disk["path"]) == bytes(DISK_SIZE) for disk in disks)
    second.let_go()
    third.let_go()
    for job, errand in zip(jobs, errands):
        slurm.reaches(job, "COMPLETED")
        assert errand.has_delivered()


def test_five_disks_of_lustre_are_split_three_and_two_beside_an_nfs_job(lab, slurm):
    beside, errand = Errand("nfs", waits=True), Errand("lustre", disks=5, waits=True)
    slurm.submit(ADA, beside.script)
    eventually(beside.started.exists, "the NFS job to run")
    job = slurm.submit(ADA, errand.script, "--nodes=2")
    eventually(errand.started.exists, "the Lustre job to run")

    name = lab.scratch_of(job)["name"]
    mounts = [one for one in json.loads(lab.head.sh("lctl --mounts")) if one.get("fs", name) == name]
    assert [one["kind"] for one in mounts] == ["mgs", *["mdt"] * 5, *["ost"] * 5, "client", "client"]
    assert mounts[1]["index"] == 0 and {one["host"] for one in mounts[-2:]} == {"n1", "n2"}
    for kind in "mdt", "ost":
        targets = [one for one in mounts if one["kind"] == kind]
        assert sorted(one["index"] for one in targets) == [0, 1, 2, 3, 4]
        assert sorted(sum(one["host"] == host for one in targets) for host in ("store1", "store2")) == [2, 3]
    datasets = [line for host in ("store1", "store2") for line in lab.hosts[host].sh("zfs list -Ho name").split()]
    assert sum(bool(re.fullmatch(rf"{name}-\d/(mdt|ost)", one)) for one in datasets) == 10

    errand.let_go()
    slurm.reaches(job, "COMPLETED")
    assert errand.has_delivered() and not beside.result.exists()
    beside.let_go()
    eventually(beside.has_delivered, "the NFS job's result")


def test_staging_keeps_modes_times_and_links_and_a_path_stays_a_path(lab, slurm):
    odd = "a b; $(touch owned) `id` 'q' é*"
    top = ADA.write(f"{odd}/bin/run", "#!/bin/sh\n").parents[1]
    ADA.write(f"{odd}/closed/inner", "inner")
    (top / "bin/run").chmod(0o750)
    os.link(top / "bin/run", top / "again")
    (top / "link").symlink_to("/etc/shadow")
    for path in top / "bin/run", top / "closed":
        os.utime(path, (1e9, 1.2e9))
    (top / "closed").chmod(0o555)
    lines = [
        f'#DW stage_in type=directory source="{top}" destination="$DW_JOB_STRIPED/{odd}"',
        f'#DW stage_out type=directory source="$DW_JOB_STRIPED/{odd}" destination="{top} %u-%j"',
        "true",
    ]
    job = slurm.submit(ADA, script(None, *lines))  # and it gets the default pool
    slurm.reaches(job, "COMPLETED")
    back = top.with_name(f"{odd} ada-{job}")
    assert lab.scratch_of(job)["pool"] == "nfs" and not list(ADA.home.rglob("owned"))
    assert os.readlink(back / "link") == "/etc/shadow" and (back / "again").samefile(back / "bin/run")
    for name, mode in ("bin/run", 0o750), ("closed", 0o555):
        found = (back / name).stat()
        assert (stat.S_IMODE(found.st_mode), found.st_mtime) == (mode, 1.2e9)
    assert (back / "closed/inner").read_text() == "inner"


@pytest.mark.parametrize(
    "line, reason",
    [
        ("#DW jobdw type=scratch pool=nsf capacity=1MiB", "line 2: unknown pool 'nsf'; did you mean 'nfs'"),
        ("#DW jobdw type=scratch pool=nfs capacity=300MiB", "256Mi of pool nfs at most (2 disks of 128Mi, on one server)"),
        ("#DW jobdw type=scratch pool=lustre capacity=1TiB", "768Mi of pool lustre at most"),
        ("#DW jobdw type=scratch capacity=0.1GiB", "must be a whole number with a unit"),
        ("#DW jobdw type=scratch", "it needs capacity="),
        ("#DW jobdw capacity=1MiB\n#DW stage_in type=file source=data destination=$DW_JOB_STRIPED", "line 3: source is 'data'"),
        ("#DW persistentdw name=x", "unknown #DW directive 'persistentdw'"),
        ("  # a comment\n#DW jobdw capacity=1MiB", "Slurm would not see this"),
        ('#DW jobdw pool="nfs" capacity=1MiB', "Slurm would misread a tab or a quote"),
        ("#DW jobdw\tpool=nfs\tcapacity=1MiB", "Slurm would misread a tab or a quote"),
        ("#DW jobdw capacity=1MiB\n#DW stage_in type=file source=/capacity=5/x destination=$DW_JOB_STRIPED", "in a path for the job's own"),
        ("#DW jobdw capacity=1MiB\n#DW stage_out type=file source=$DW_JOB_STRIPED/$SLURM_JOB_ID destination=/x", "variables are not filled in"),
    ],
)
def test_sbatch_refuses_with_the_reason(running_lab, line, reason):
    assert reason in running_lab.slurm.refusal(ADA, f"#!/bin/bash\n{line}\ntrue\n")


def test_sbatch_warns_of_a_line_that_comes_too_late(lab, slurm):
    late = script("nfs", "true", "#DW stage_out type=file source=$DW_JOB_STRIPED/r destination=/r")
    ran = slurm.run(ADA, "sbatch", "--hold", input=late)
    assert ran.returncode == 0 and "line 4: " in ran.stderr and "after the first command, on line 3" in ran.stderr


def test_results_come_home_from_behind_a_link_a_locked_folder_and_a_slash(lab, slurm):
    source = ADA.write("slashed/f", "input").parent
    lines = [
        f"#DW stage_in type=directory source={source}/ destination=$DW_JOB_STRIPED/in/",
        f"#DW stage_out type=directory source=$DW_JOB_STRIPED/in/ destination={ADA.home}/run#2/",
        f"#DW stage_out type=file source=$DW_JOB_STRIPED/best destination={ADA.home}/best # a link",
        "cd $DW_JOB_STRIPED; echo 9 >ninth; ln -s $DW_JOB_STRIPED/ninth best",
        "mkdir in/locked; echo r >in/locked/r; chmod 0 in/locked/r in/locked",
    ]
    slurm.reaches(slurm.submit(ADA, script("nfs", *lines)), "COMPLETED")
    assert (ADA.home / "best").read_text() == "9\n" and (ADA.home / "run#2/f").read_text() == "input"
    locked = ADA.home / "run#2/locked"
    assert (locked / "r").read_text() == "r\n" and stat.S_IMODE(locked.stat().st_mode) == 0


def test_a_source_that_the_user_cannot_read_fails_the_stage_and_keeps_no_disk(lab, slurm):
    secret = BOB.write("secret", "bob's own")
    line = f"#DW stage_in type=file source={secret} destination=$DW_JOB_STRIPED/"
    job = slurm.submit(ADA, script("kernel", line, "cat $DW_JOB_STRIPED/*"))
    eventually(lambda: "Permission denied" in slurm.show(job).replace("_", " "), "Slurm to give the reason")
    assert slurm.state(job) == "PENDING" and "Its stage-in failed" in slurm.bbstat(job)
    lab.until_clean()
    assert not (ADA.home / f"slurm-{job}.out").exists()
    # Slurm goes on counting the held job's disk, so it is told of one more.
    told = lab.told_to_slurm("kernel")
    assert (told["quantity"], told["free"]) == (2, 1)


@pytest.mark.parametrize("pool", ["nfs", "lustre"])
def test_a_failed_stage_out_keeps_the_data_and_a_retry_delivers_it(lab, slurm, pool):
    errand = Errand(pool)
    errand.result.parent.mkdir()  # root's
    job = slurm.submit(ADA, errand.script)
    kept = lab.reaches(job, "kept")
    eventually(lambda: "Permission denied. All is kept" in slurm.ok(ADA, "squeue", "-o", "%r"), "Slurm to give the reason")
    assert slurm.state(job) == "STAGE_OUT" and slurm.free_disks(pool) == len(lab.disks(pool)) - 1

    lab.reboot(kept["disks"][0]["server"])
    os.chown(errand.result.parent, ADA.uid, ADA.uid)
    assert "staged out" in slurm.bbstat("retry", job, user=ADA)
    slurm.reaches(job, "COMPLETED")
    assert errand.has_delivered()


def test_what_is_kept_can_be_given_up(lab, slurm):
    line = f"#DW stage_out type=file source=$DW_JOB_STRIPED/never destination={ADA.home}/"
    job = slurm.submit(ADA, script("nfs", line, "exit 3"))
    assert "cannot open 'never': No such file" in lab.reaches(job, "kept")["failure"]
    slurm.ok(ADA, "scancel", "--hurry", job)
    lab.until_clean()


def test_a_requeued_job_and_each_task_of_an_array_get_their_own(lab, slurm):
    line = f"#DW stage_out type=file source=$DW_JOB_STRIPED/f destination={ADA.home}/task-%a"
    body = "ls $DW_JOB_STRIPED >>$DW_JOB_STRIPED/f; echo $SLURM_ARRAY_TASK_ID >>$DW_JOB_STRIPED/f"
    slurm.submit(ADA, script("nfs", line, body), "--array=1-2")
    for task in 1, 2:
        eventually((ADA.home / f"task-{task}").exists, "its result")
    lab.until_clean()
    assert [(ADA.home / f"task-{task}").read_text() for task in (1, 2)] == ["f\n1\n", "f\n2\n"]

    errand = Errand("nfs", waits=True)
    job = slurm.submit(ADA, errand.script)
    eventually(errand.started.exists, "the job to run")
    first = lab.scratch_of(job)["id"]
    slurm.ok(ADA, "scontrol", "requeue", job)
    eventually(errand.has_delivered, "the first run's result")
    errand.let_go()
    eventually(lambda: slurm.run(None, "scontrol", "update", f"JobId={job}", "StartTime=now").returncode == 0)
    slurm.reaches(job, "COMPLETED")
    assert lab.scratch_of(job)["id"] > first


def test_a_job_that_is_requeued_before_it_has_a_result_runs_again_beside_what_is_kept(lab, slurm):
    result, gate = ADA.home / "second", ADA.home / "gate"
    line = f"#DW stage_out type=file source=$DW_JOB_STRIPED/r destination={result}"
    job = slurm.submit(ADA, script("nfs", line, f"until [ -e {gate} ]; do sleep 0.1; done; touch $DW_JOB_STRIPED/r"))
    first = lab.reaches(job, "mounted")["id"]
    eventually((ADA.home / f"slurm-{job}.out").exists, "it to run")
    slurm.ok(ADA, "scontrol", "requeue", job)
    eventually(lambda: lab.server.json("scratch", "show", first)["phase"] == "kept", "its stage-out to fail")
    gate.touch()
    eventually(lambda: slurm.run(None, "scontrol", "update", f"JobId={job}", "StartTime=now") and result.exists())
    assert lab.server.json("scratch", "show", first)["phase"] == "kept"
    lab.server.ok("scratch", "release", first)


def test_ending_an_arrays_last_task_after_a_retry_leaves_the_others_alone(lab, slurm):
    closed = ADA.home / "closed-2"
    closed.mkdir()  # root's
    line = f"#DW stage_out type=file source=$DW_JOB_STRIPED/f destination={ADA.home}/closed-%a/"
    body = f"touch $DW_JOB_STRIPED/f; [ $SLURM_ARRAY_TASK_ID = 2 ] || until [ -e {closed}/go ]; do sleep 0.1; done"
    array = slurm.submit(ADA, script("nfs", line, body), "--array=1-2")
    assert f"`scancel --hurry {array}_2`" in lab.reaches(array, "kept")["status"]
    slurm.reaches(f"{array}_1", "RUNNING")
    os.chown(closed, ADA.uid, ADA.uid)
    slurm.bbstat("retry", array)
    slurm.reaches(f"{array}_2", "COMPLETED")
    assert slurm.state(f"{array}_1") == "RUNNING"
    (closed / "go").touch()
    eventually((ADA.home / "closed-1/f").exists, "the other's result")


def test_the_hooks_take_the_arguments_of_later_releases(lab, slurm):
    """Debian has no later Slurm, so Lua itself calls them as those do."""
    errand = Errand("nfs")
    path = ADA.write("later.sh", errand.script)
    calls = f"""
        slurm = {{SUCCESS = 0, ERROR = -1}}
        dofile("/etc/slurm/burst_buffer.lua")
        local job, script, uid, info = "9000", "{path}", "{ADA.uid}", {{}}
        print((slurm_bb_job_process(script, uid, uid, info)), (slurm_bb_setup(job, uid, uid, "nfs", "1", script, info)))
        print((slurm_bb_data_in(job, script, uid, uid, info)), (slurm_bb_test_data_in(job, script, uid, uid, info)))
        print(select(2, slurm_bb_get_status(uid, uid, job)))
        print(select(2, slurm_bb_get_status(uid, uid)))
        print((slurm_bb_job_teardown(job, script, "true", uid, uid)))"""
    output = slurm.ok(None, "lua5.1", "-", input=calls)
    assert output.startswith("0\t0\n0\t0\n") and output.endswith("\n0\n")
    assert "Its scratch is ready" in output and re.search(r"job 9000 +ada +nfs +1 +ready", output)
    assert lab.scratch_of(9000)["phase"] == "destroyed"


def test_doctor_finds_the_hooks_sound(running_lab):
    assert re.search("ok +slurm +Its hooks reach Tenure", running_lab.server.ok("doctor", "--slurm"))
