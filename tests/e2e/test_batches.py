"""Arrays, dependencies and the judgement of length."""

import signal
import time

from harness import Gate, eventually, summary_of


def shell(text):
    return ("sh", "-c", text)


def states(server, array):
    return [task["state"] for task in server.json("array", array)["tasks"]]


def crash(server):
    server.stop(signal.SIGKILL)
    server.start()


def test_workers_outlast_a_crash_and_know_their_rank_and_attempt(server):
    gate = Gate()
    script = f"echo $TENURE_ATTEMPT $RANK/$WORLD_SIZE; [ $TENURE_ATTEMPT = 2 ] || {gate.shell}"
    job = server.running("--workers", 2, "--gpus", 1, command=shell(script))
    waiting = eventually(lambda: len(found := gate.waiting()) == 2 and found)
    crash(server)
    assert gate.waiting() == waiting
    server.ok("rerun", job)
    server.ok("wait", job)
    lines = set(server.ok("logs", job).splitlines())
    assert lines >= {"[0] 1 0/2", "[1] 1 1/2", "[0] 2 0/2", "[1] 2 1/2"}


def test_an_eviction_is_no_end_for_those_who_wait(labs):
    gate = Gate()
    script = f"[ $TENURE_ATTEMPT = 2 ] || {gate.shell}"
    borrower = labs.running("--project", "pb", "--gpus", 8, command=shell(script))
    last = labs.submit("--project", "pb", "--dependency", f"afterany:{borrower}", command=["true"])
    lender = labs.running("--project", "pa", "--gpus", 4)
    assert "(that is waiting)" in labs.ok("why", last)
    labs.ok("cancel", lender)
    labs.reaches(last, "succeeded")
    assert labs.show(borrower)["attempts"] == 2


def test_each_task_of_an_array_knows_its_index(server):
    told = "$SLURM_ARRAY_JOB_ID $TENURE_ARRAY_INDEX $SLURM_ARRAY_TASK_COUNT $SLURM_ARRAY_TASK_STEP"
    script = f"echo {told}; exit $((SLURM_ARRAY_TASK_ID == 4 ? 9 : 0))"
    array = server.submit("--array", "2-6:2", command=shell(script))
    assert server.run("wait", array).returncode == 9
    assert states(server, array) == ["succeeded", "failed", "succeeded"]
    assert server.ok("logs", f"{array}_6") == f"{array} 6 3 2\n"
    assert "no task" in server.error("logs", f"{array}_5")
    assert "sh[4]" in server.ok("list", "--all")


def test_an_array_keeps_to_its_limit_across_a_crash_and_is_cancelled_whole(server):
    array = server.submit("--array", "0-4%2", "--gpus", 1)
    eventually(lambda: states(server, array) == ["running"] * 2 + ["waiting"] * 3)
    assert "runs 2 at a time" in server.ok("why", f"{array}_2")
    crash(server)
    server.ok("cancel", f"{array}_2")
    server.ok("cancel", f"{array}_0")
    expected = ["cancelled", "running", "cancelled", "running", "waiting"]
    eventually(lambda: states(server, array) == expected)
    assert server.show(array + 1)["attempts"] == 1

    server.ok("cancel", array)
    eventually(lambda: states(server, array) == ["cancelled"] * 5)
    assert server.show(array + 4)["attempts"] == 0
    assert "already ended" in server.error("cancel", array)


def test_a_summary_says_what_the_workload_itself_does(labs):
    first = labs.running("--project", "pa", "--gpus", 2, "--workers", 2)
    labs.running("--project", "pa", "--gpus", 0.5)
    labs.submit("--project", "pb", "--gpus", 1, "--array", "3,5", "--dependency", f"afterany:{first}")
    labs.ok("promote", labs.submit("--project", "pa", "--gpus", 8))

    def check(*more):
        whole = labs.request("GET", "/api/v1/workloads?all=true").json
        assert labs.request("GET", "/api/v1/workload-summaries?all=true").json == [summary_of(one, **its) for one, its in zip(whole, more, strict=True)]

    tasks = [{"standing": "held", "task": index} for index in (3, 5)]
    check({"standing": "guaranteed"}, {"standing": "borrowing"}, *tasks, {"standing": "express"})
    time.sleep(1)  # so that the tasks reach the scheduler later than they were submitted
    for job in 5, 2, first:
        labs.ok("cancel", job)
    for job in 3, 4:
        labs.reaches(job, "running")
    labs.reaches(2, "cancelled")
    check({}, {}, *(task | {"standing": "guaranteed"} for task in tasks), {})


def test_an_array_is_taken_whole_or_not_at_all(server):
    assert "2000 tasks" in server.error("submit", "--array", "0-4000000", "--", "true")
    assert "9" in server.error("submit", "--array", "1-3", "--gpus", 9, "--", "true")
    assert server.json("list", "--all") == []
    array = server.submit("--array", "1-2000%1")
    assert len(states(server, array)) == 2000
    server.ok("cancel", array)


def test_a_job_waits_for_another_across_a_crash_and_says_so(server):
    gate = Gate()
    first = server.running(command=shell(f"{gate.shell}; true"))
    second = server.submit("--after", first, command=["true"])
    third = server.submit("--after", first, "--after", second, command=["true"])
    rescue = server.submit("--dependency", f"afternotok:{first}", command=["true"])
    crash(server)
    assert f"It waits for workload {first} to succeed" in server.ok("why", second)
    assert "held" in server.error("promote", second)
    assert server.show(second)["state"] == "waiting"

    server.stop()
    gate.open()
    server.start()
    assert server.reaches(third, "succeeded")["started_at"] >= server.show(second)["ended_at"]
    assert "to fail, but that succeeded" in server.reaches(rescue, "failed")["reason"]


def test_a_failure_fails_all_that_needed_it_and_lets_the_rest_go(server):
    gate = Gate()
    first = server.running(command=shell(f"{gate.shell}; false"))
    second = server.submit("--after", first, command=["true"])
    third = server.submit("--after", second, command=["true"])
    others = [
        server.submit("--dependency", terms, command=["true"])
        for terms in (f"afterany:{first}", f"afternotok:{third}", f"afterok:{first}?after:{second}")
    ]
    gate.open()
    for job in others:
        server.reaches(job, "succeeded")
    assert server.show(third)["attempts"] == 0
    assert f"workload {second} to succeed, but that failed" in server.ok("why", third)

    server.ok("rerun", second)
    server.reaches(second, "succeeded")
    assert server.show(third)["state"] == "failed"


def test_tasks_may_wait_for_their_own_index_or_for_a_whole_array(server):
    gate = Gate()
    script = f"case $TENURE_ARRAY_INDEX in 1) {gate.shell}; false ;; esac"
    first = server.submit("--array", "0-1", command=shell(script))
    second = server.submit("--array", "0-1", "--dependency", f"aftercorr:{first}", command=["true"])
    last = server.submit("--after", first, command=["true"])
    eventually(lambda: states(server, second) == ["succeeded", "waiting"])
    assert "1 of 2 tasks to go" in server.ok("why", last)
    gate.open()
    assert "task 1 failed" in server.reaches(last, "failed")["reason"]
    assert states(server, second) == ["succeeded", "failed"]


def test_tasks_may_wait_for_both_their_own_index_and_another_job(server):
    first, other = server.submit("--array", "0-2", command=["true"]), server.running()
    terms = f"aftercorr:{first},afterany:{other}"
    second = server.submit("--array", "0-2", "--dependency", terms, command=["true"])
    server.ok("wait", first)
    assert f"workload {other} to end" in server.ok("why", f"{second}_2")
    server.ok("cancel", other)
    server.ok("wait", second)


def test_jobs_of_one_name_may_take_turns(server):
    options = ("--name", "long-run", "--dependency", "singleton")
    first, second = server.running(*options), server.submit(*options)
    assert f"workload {first}, of the same name" in server.ok("why", second)
    server.ok("cancel", first)
    server.reaches(second, "running")


def test_held_work_is_its_owners_like_any_other(server, person):
    first = person("owner").submit("work")
    held = person("member").submit("work", dependency=f"afterany:{first}")
    for terms, status in [(f"afterok:{first}", 403), ("afterok:99", 400)]:
        body = {"project": "away", "command": ["true"], "dependency": terms}
        assert person("outsider").request("POST", "/workloads", body).status == status
    assert server.json("resize", held, "--gpus", 2)["held"]
    server.ok("user", "disable", "member")
    assert server.reaches(held, "cancelled")["gpus"] == 2


def test_held_work_recalls_no_loan_and_keeps_its_project(labs):
    borrower = labs.running("--project", "pb", "--gpus", 8)
    held = labs.submit("--project", "pa", "--gpus", 4, "--after", borrower)
    assert f"workload {held}" in labs.error("project", "delete", "pa")
    assert labs.show(borrower)["state"] == "running"


def length(server, job):
    return server.show(job)["length"]


def test_long_work_takes_the_min_unless_a_person_overrules(labs):
    blockers = [labs.running("--project", name, "--gpus", 4) for name in ("pa", "pb")]
    options = ("--project", "pa", "--gpus", 4)
    trial = labs.submit(*options, command=shell("# expected run: 10 min\nsleep 600"))
    second, third = labs.submit(*options), labs.submit(*options)
    assert "short. It declares a run time of 10m" in labs.ok("show", trial)
    assert length(labs, second)["verdict"] == "long"
    assert "counts as short" in labs.ok("length", second, "short")
    crash(labs)
    assert length(labs, second)["overruled"]

    labs.ok("cancel", blockers[0])
    assert labs.reaches(third, "running")["guaranteed"]
    assert "only a waiting job" in labs.error("length", third, "short")
    limited = labs.submit(*options, "--time-limit", "5m")
    assert "Its time limit is 5m" in labs.error("length", limited, "long")


def test_like_jobs_that_have_ended_show_a_job_to_be_short(server):
    def verdict_of(gpus, command):
        body = {"gpus": gpus, "command": command}
        return server.request("POST", "/api/v1/dry-runs", body).json["length"]["verdict"]

    assert verdict_of(1, ["true", "--epochs", "2"]) == "long"
    server.ok("wait", server.submit("--gpus", 1, "--array", "1-3", command=["true", "--epochs", "1"]))
    crash(server)
    assert verdict_of(1, ["true", "--epochs", "2"]) == "short"
    assert verdict_of(2, ["true", "--epochs", "2"]) == "long"
    assert verdict_of(1, ["false", "--epochs", "2"]) == "long"
