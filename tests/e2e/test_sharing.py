"""Two labs share one machine, with real processes."""

import signal

from harness import Gate, eventually


def test_a_lab_gets_its_cards_back_and_a_crash_loses_nothing(labs):
    gates = [Gate() for _ in range(4)]
    b_jobs = [
        labs.running("--project", "pb", "--gpus", 2, command=("sh", "-c", f"echo b; {gate.shell}"))
        for gate in gates
    ]
    processes = [eventually(gate.waiting) for gate in gates]
    loans = labs.json("loans")
    assert {(loan["lender"], loan["borrower"]) for loan in loans} == {("a", "b")}
    assert sum(loan["gpus"] for loan in loans) == 4
    assert {loan["workload"] for loan in loans} == set(b_jobs[2:])

    a_gate = Gate()
    script = f"echo began; {a_gate.shell}; echo ended; exit 7"
    a_job = labs.running("--project", "pa", "--gpus", 2, command=("sh", "-c", script))
    assert [labs.show(job)["evictions"] for job in b_jobs] == [0, 0, 0, 1]
    assert [labs.show(job)["state"] for job in b_jobs] == ["running"] * 3 + ["waiting"]
    assert [gate.waiting() for gate in gates] == [*processes[:3], []]

    eventually(a_gate.waiting)
    labs.stop(signal.SIGKILL)
    a_gate.open()
    eventually(lambda: not a_gate.in_any_script(), "a's job to end during the outage")
    labs.start()

    assert labs.run("wait", a_job).returncode == 7
    assert labs.ok("logs", a_job) == "began\nended\n"
    ended = labs.show(a_job)
    assert (ended["state"], ended["exit_code"], ended["attempts"]) == ("failed", 7, 1)

    assert labs.reaches(b_jobs[3], "running")["evictions"] == 1
    eventually(gates[3].waiting)
    assert labs.ok("logs", b_jobs[3]).split().count("b") == 2
    assert [gate.waiting() for gate in gates[:3]] == processes[:3]
    assert sum(loan["gpus"] for loan in labs.json("loans")) == 4


def fill_with_b(labs, newest):
    """Gives b all eight cards, and returns its newest job, which runs the script `newest`."""
    labs.running("--project", "pb", "--gpus", 4)
    job = labs.running("--project", "pb", "--gpus", 4, command=("sh", "-c", newest))
    eventually(lambda: "ready" in labs.ok("logs", job))
    return job


def test_a_job_that_saves_its_work_on_notice_and_exits_0_runs_again(labs):
    labs.apply("pools: [{name: default, grace: 30s}]")  # the usual may be over in a second
    victim = fill_with_b(labs, "trap 'echo saved; exit 0' TERM; echo ready; sleep 600 & wait")
    claimant = labs.submit("--project", "pa", "--gpus", 4, command=["true"])
    labs.reaches(claimant, "succeeded")
    again = labs.reaches(victim, "running")
    assert (again["evictions"], again["attempts"]) == (1, 2)
    assert "saved" in labs.ok("logs", victim)
    assert [loan["ending"] for loan in labs.json("loans", "--all") if "ending" in loan] == [
        "recalled"
    ]


def test_a_job_that_ignores_notice_is_killed_even_across_a_restart(labs):
    labs.apply("pools: [{name: default, grace: 5s}]")  # the usual may be over in a second
    victim = fill_with_b(labs, "trap '' TERM; echo ready; sleep 600")
    claimant = labs.submit("--project", "pa", "--gpus", 4)
    assert labs.show(victim)["state"] == "stopping"
    labs.stop(signal.SIGKILL)
    labs.start()
    labs.reaches(claimant, "running")
    assert labs.show(victim)["state"] == "waiting"
    assert [loan["ending"] for loan in labs.json("loans", "--all")] == ["killed"]


def test_protected_work_takes_no_loan(labs):
    labs.running("--project", "pb", "--gpus", 4)
    protected = labs.submit("--project", "pb", "--gpus", 2, "--protected")
    assert labs.show(protected)["state"] == "waiting"
    assert labs.json("loans") == []


def test_submit_says_whether_work_may_be_evicted(labs):
    within = labs.run("submit", "--project", "pb", "--gpus", 4, "--", "sleep", "600")
    assert "guaranteed" in within.stderr and "--protected" not in within.stderr
    beyond = labs.run("submit", "--project", "pb", "--gpus", 2, "--", "sleep", "600")
    assert "may be evicted" in beyond.stderr and "--protected" in beyond.stderr


def test_jobs_see_different_cards_and_a_cpu_job_fits_beside_them(server):
    script = "echo $CUDA_VISIBLE_DEVICES; sleep 600"
    jobs = [server.running("--gpus", 1, command=("sh", "-c", script)) for _ in range(8)]
    cards = [card for job in jobs for card in server.show(job)["placement"][0]["gpus"]]
    assert sorted(cards) == list(range(8))
    assert len({eventually(lambda job=job: server.ok("logs", job)) for job in jobs}) == 8
    assert server.run("wait", server.submit(command=["true"])).returncode == 0
