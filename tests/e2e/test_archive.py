"""A job's checkpoint and output folders, and their copy to its group's archive."""

import os
import signal

import pytest
from harness import Gate, eventually
from storage import archived, folder_of

RESULTS = "echo logged; cd $TENURE_OUTPUT; mkdir plots; echo 0.93 > plots/score"


def private_folder(server, job):
    return server.data / f"work/workloads/{job}/files"


def test_a_checkpoint_outlives_an_eviction(labs):
    labs.apply("pools: [{name: default, grace: 30s}]")  # the usual may be over in a second
    gate = Gate()
    script = f"""
        cd $TENURE_CHECKPOINT
        [ $TENURE_ATTEMPT = 1 ] || {{ echo resumed from $(cat step); exit; }}
        trap 'echo 7 > step; exit 1' TERM
        {gate.shell} & wait"""
    borrower = labs.running("--project", "pa", "--gpus", 6, command=("sh", "-c", script))
    eventually(gate.waiting)
    labs.submit("--project", "pb", "--gpus", 4, command=["true"])
    assert labs.reaches(borrower, "succeeded")["evictions"] == 1
    assert "resumed from 7\n" in labs.ok("logs", borrower)


@pytest.mark.parametrize("code", [0, 3])
def test_an_ended_jobs_log_and_output_go_to_its_groups_archive(team, tmp_path, code):
    job = team.vic.run("detect", f"{RESULTS}; touch $TENURE_CHECKPOINT/big; exit {code}").args
    copy = archived(team.server, job)
    assert (copy["state"], copy["path"]) == ("done", f"detect/{job}")
    assert f"vision/archive:detect/{job}" in team.vic.ok("show", job)
    assert team.vera.names(copy["volume"], copy["path"]) == ["log", "output"]
    assert team.vera.get(copy["volume"], f"detect/{job}/log").text == "logged\n"
    read = f"cat /volumes/archive/detect/{job}/output/plots/score"
    assert team.vera.output("detect", read, "--volume", "archive:ro") == "0.93\n"

    team.val.ok("cp", f"{job}:", "results")
    assert (tmp_path / "results/plots/score").read_text() == "0.93\n"
    assert team.val.get(copy["volume"], f"detect/{job}/log").status == 403, "it has every project's"
    assert "workloads.read_logs" in team.nora.error("cp", f"{job}:", "taken")


def test_output_can_be_fetched_while_the_job_runs_and_no_link_leads_out_of_it(team, tmp_path):
    gate = Gate()
    links = f"ln -s {team.server.data}/admin.token token; ln -s ../checkpoint up"
    job = team.vic.start("detect", f"{RESULTS}; {links}; touch up/file; {gate.shell}")
    eventually(gate.waiting)

    def fetched():
        paths = ("plots/score", "token", "up/file")
        return [team.vic.request("GET", f"/workloads/{job}/output/content?path={p}").status for p in paths]

    assert fetched() == [200, 403, 403]
    gate.open()
    copy = archived(team.server, job)
    assert fetched() == [200, 403, 403]
    assert (folder_of(team.server, copy["volume"]) / copy["path"] / "output/token").is_symlink()


def test_a_failed_copy_keeps_its_source_and_can_be_tried_again(team, tmp_path):
    server = team.server
    server.apply("storage: {keep_work: 0}")
    [archive] = team.vera.sees("/volumes", "id")
    team.vera.put(archive, "detect", b"a file, where the project's folder belongs")
    job = team.vic.run("detect", RESULTS).args
    assert "Not a directory" in archived(server, job)["error"]
    assert f"tenure archive {job}" in team.vic.ok("show", job)

    later = team.vic.run("joint", RESULTS).args
    eventually(lambda: not private_folder(server, later).exists(), "a good copy's source to go")
    team.vic.ok("cp", f"{job}:plots/score", "kept")
    assert (tmp_path / "kept").read_text() == "0.93\n"

    team.vera.ok("file", "rm", "archive:detect")
    team.vic.ok("archive", job)
    assert archived(server, job)["state"] == "done"
    eventually(lambda: not private_folder(server, job).exists(), "its source to go")
    team.vic.ok("cp", f"{job}:plots/score", "archived")
    assert (tmp_path / "archived").read_text() == "0.93\n" and server.ok("logs", job) == "logged\n"
    assert "it is done" in team.vic.error("archive", job)


def test_a_full_archive_takes_no_copy_until_it_has_room(team):
    [archive] = team.vera.sees("/volumes", "id")
    team.vera.put(archive, "old", bytes(1 << 20))
    team.vera.ok("volume", "resize", "archive", "1Mi")
    job = team.vic.run("detect", RESULTS).args
    assert "is full" in archived(team.server, job)["error"]
    team.vera.ok("volume", "resize", "archive", "2Mi")
    team.vic.ok("archive", job)
    assert archived(team.server, job)["state"] == "done"


def test_copies_have_the_rights_of_the_work_and_not_those_of_root(team):
    volume = team.vera.volume("data", project="detect")
    script = "for file in $TENURE_OUTPUT/shut /volumes/data/shut; do touch $file; chmod 0 $file; done"
    job = team.vic.run("detect", script).args
    assert "Permission denied" in archived(team.server, job)["error"]
    assert "Permission denied" in team.vic.error("cp", "data:shut", ".")

    owner = int(team.vic.output("detect", "id -u; touch $TENURE_OUTPUT/open"))
    copy = archived(team.server, job + 1)
    team.vic.put(volume, "new/file", b"")
    made = [*folder_of(team.server, copy["volume"]).rglob("*"), *folder_of(team.server, volume).rglob("*")]
    assert {os.lstat(path).st_uid for path in made} == {owner} != {0}


def test_a_job_that_ends_while_the_server_is_down_is_archived(team):
    gate = Gate()
    job = team.vic.start("detect", f"{gate.shell}; {RESULTS}")
    eventually(gate.waiting)
    team.server.stop(signal.SIGKILL)
    gate.open()
    team.server.start()
    copy = archived(team.server, job)
    assert team.vera.get(copy["volume"], f"detect/{job}/output/plots/score").text == "0.93\n"


def test_a_rerun_is_archived_again(team):
    job = team.vic.run("detect", "echo $TENURE_ATTEMPT >> $TENURE_OUTPUT/attempts").args
    archived(team.server, job)
    team.vic.ok("rerun", job)
    copy = archived(team.server, job)
    assert team.vera.get(copy["volume"], f"detect/{job}/output/attempts").text == "1\n2\n"


def test_a_file_with_holes_is_archived_without_filling_them(team):
    fill = "echo first > db; truncate -s 100M db; echo middle >> db; truncate -s 1G db; touch empty"
    copy = archived(team.server, team.vic.run("detect", f"cd $TENURE_OUTPUT; {fill}").args)
    output = folder_of(team.server, copy["volume"]) / copy["path"] / "output"
    assert (output / "db").stat().st_size == 1 << 30 and (output / "db").stat().st_blocks < 2048
    with (output / "db").open("rb") as db:
        assert [os.pread(db.fileno(), 8, at) for at in (0, 100 << 20)] == [b"first\n\0\0", b"middle\n\0"]
    assert (output / "empty").read_bytes() == b""


def test_a_rerun_is_not_mixed_with_the_first_copy_which_is_kept(team):
    team.server.apply("storage: {keep_work: 0}")
    first = "mkdir epoch1; echo one > epoch1/model; ln -s epoch1 best"
    second = "mkdir best; echo two > best/model; ln -s best epoch1"
    script = f"cd $TENURE_OUTPUT; if [ $TENURE_ATTEMPT = 1 ]; then {first}; else {second}; fi"
    job = team.vic.run("detect", script).args
    eventually(lambda: not private_folder(team.server, job).exists(), "the first run's files to go")
    team.vic.ok("rerun", job)
    copy = archived(team.server, job)
    assert team.vera.names(copy["volume"], copy["path"]) == ["log", "output", "output.1"]
    for folder, text in [("output", "two\n"), ("output.1", "one\n")]:
        for name in ("best", "epoch1"):
            assert team.vera.get(copy["volume"], f"detect/{job}/{folder}/{name}/model").text == text


def test_retention_spares_a_job_whose_copy_has_failed(team):
    server = team.server
    [archive] = team.vera.sees("/volumes", "id")
    team.vera.put(archive, "detect", b"a file, where the project's folder belongs")
    server.apply("storage: {keep_work: 0}\nretention: {logs: 1s, ended_work: 1s}")
    failed, copied, _ = (team.vic.run(project, RESULTS).args for project in ("detect", "joint", "joint"))
    eventually(lambda: server.request("GET", f"/api/v1/workloads/{copied}").status == 404, "the other to go")
    assert server.ok("logs", failed) == "logged\n" and not private_folder(server, copied).parent.exists()
