"""The commands for work, and the views."""

import json
import os
import re
import signal
import socket
import subprocess

import pytest
from harness import REPOSITORY, Gate, eventually


def ids(workloads):
    return [workload["id"] for workload in workloads]


def test_every_command_has_examples_and_is_in_the_manual(server):
    def commands(*family):
        listed = re.findall(r"^  ([a-z][a-z-]+)  ", server.ok(*family, "--help"), re.MULTILINE)
        for name in listed:
            yield from list(commands(*family, name)) or [(*family, name)]

    manual = (REPOSITORY / "docs/commands.md").read_text()
    found = [" ".join(words) for words in commands()]
    assert {"submit", "serve", "node cordon"} < set(found)
    for command in found:
        assert f"tenure {command}" in server.ok(*command.split(), "--help").split("Examples:")[1]
        assert f"`tenure {command}" in manual


def test_every_option_of_submit_reaches_the_workload(server):
    server.apply("queues: [{name: fast, priority: 5}]")
    model = server.json("occupancy")[0]["models"][0]["model"]
    options = (
        "--name x --pool default --queue fast --urgency high --workers 2 --gpus 0.5 --cpus 100m "
        "--memory 128Mi --gpu-memory 1Gi --time-limit 1h30m --expected-run 5m --grace 1s "
        "--tier spot --max-wait 3h --max-requeues 1 --json"
    )
    shown = json.loads(server.ok("submit", *options.split(), "--model", model, "--", "true"))
    expected = {
        "name": "x",
        "queue": "fast",
        "urgency": "high",
        "workers": 2,
        "gpus": 0.5,
        "cpus": 0.1,
        "memory": 128 << 20,
        "gpu_memory": 1 << 30,
        "time_limit": 5400,
        "tier": "spot",
        "auto_queue": {"max_wait": 3 * 3600, "max_requeues": 1},
        "models": [model],
    }
    assert {key: shown[key] for key in expected} == expected


def test_a_commands_words_arrive_as_typed(server):
    words = ["--json", "[a,b]", "", "two words", "$HOME", "--", "视觉", "-h"]
    job = server.submit(command=("printf", r"%s\n", *words))
    assert server.ok("logs", "--follow", job).splitlines() == words
    assert server.json("logs", job)["log"].splitlines() == words


def test_names_cannot_drive_the_terminal(server):
    job = server.running("--gpus", 1, "--name", "\x1b[2Jx\ny")
    for words in (["list"], ["show", job], ["occupancy"]):
        assert r"\x1b[2Jx" in server.ok(*words) and "\x1b" not in server.ok(*words)


def test_wait_gives_the_exit_code_and_the_reason(server):
    missing = server.submit(command=["no-such-program"])
    assert server.run("wait", missing).returncode == 127
    assert "no-such-program" in server.ok("logs", missing)
    late = server.run("wait", server.submit("--time-limit", "1s"))
    assert late.returncode == 1 and "time limit" in late.stderr


def test_a_long_log_comes_whole(server):
    job = server.submit(command=("seq", "200000"))
    expected = "".join(f"{number}\n" for number in range(1, 200_001))
    assert server.ok("logs", "-f", job) == expected
    assert server.ok("logs", job) == expected


def test_cancel_ends_running_and_waiting_work_and_list_forgets_it(server):
    gate = Gate()
    running = server.running("--gpus", 8, command=gate.command)
    waiting = server.submit("--gpus", 8)
    assert ids(server.json("list")) == [running, waiting]
    assert ids(server.json("list", "--state", "waiting")) == [waiting]
    assert server.json("list", "--project", "another") == []

    assert "cancelled" in server.ok("cancel", waiting)
    server.ok("cancel", running)
    assert server.run("wait", running).returncode == 1
    assert gate.waiting() == []
    assert server.json("list") == []
    assert [each["state"] for each in server.json("list", "--all")] == ["cancelled"] * 2
    assert "already ended" in server.error("cancel", running)
    assert "cancelled" in server.ok("why", running)


def test_why_and_a_dry_run_explain_a_wait(server):
    server.running("--gpus", 6)
    predicted = server.json("submit", "--gpus", 4, "--dry-run")
    assert len(server.json("list", "--all")) == 1
    job = server.submit("--gpus", 4)
    why = server.json("why", job)
    assert (predicted["outlook"], predicted["rule"]) == ("waits", why["rule"])
    assert "--gpus 2" in server.ok("why", job)
    assert server.json("submit", "--gpus", 2, "--dry-run")["outlook"] == "runs"
    assert server.run("submit", "--gpus", 9, "--dry-run").returncode == 1


def test_promote_demote_and_urgency(server):
    blocker = server.running("--gpus", 8)
    older, newer = server.submit("--gpus", 8), server.submit("--gpus", 8)

    def lanes():
        pool = server.json("queue")[0]
        return [[entry["workload"] for entry in pool[lane]] for lane in ("express", "standard")]

    assert "express" in server.ok("promote", newer)
    assert lanes() == [[newer], [older]]
    server.ok("demote", newer)
    assert lanes() == [[], [older, newer]]
    assert server.json("urgency", older, "low")["urgency"] == "low"

    server.ok("promote", newer)
    server.stop(signal.SIGKILL)
    server.start().ok("cancel", blocker)
    server.reaches(newer, "running")
    assert (server.show(older)["state"], server.show(older)["urgency"]) == ("waiting", "low")


def test_rerun_and_resize(server):
    job = server.submit("--gpus", 1, command=("echo", "ran"))
    server.reaches(job, "succeeded")
    server.ok("rerun", job)
    assert server.reaches(job, "succeeded")["attempts"] == 2
    assert server.ok("logs", job).split().count("ran") == 2

    live = server.running("--gpus", 1, "--memory", "1Gi")
    small = server.show(live)
    assert "9" in server.error("resize", live, "--gpus", 9)
    server.ok("resize", live, "--gpus", 4)
    eventually(lambda: server.show(live)["attempts"] == 2)
    large = server.reaches(live, "running")
    assert len(large["placement"][0]["gpus"]) == 4
    assert large["cpus"] > small["cpus"] and large["memory"] == small["memory"]
    assert "restart" in server.ok("show", live)


def test_windows_and_the_move_to_the_default_queue(server):
    server.apply("""
queues: [{name: night}]
plans: [{name: nights, queues: [night], timezone: UTC, windows: ["Mon-Sun 00:00-24:00"]}]
projects: [{name: default, plan: nights}]
""")
    job = server.running("--gpus", 1, "--queue", "night")
    assert [(each["open"], each["running"]) for each in server.json("windows")] == [(True, [job])]
    assert re.search(r"nights +night +open", server.ok("windows"))
    moved = server.json("move-to-default-queue", job)
    assert (moved["queue"], moved["state"], moved["attempts"]) == ("default", "running", 1)
    assert server.json("windows")[0]["running"] == []


def test_on_demand_starts_now_or_is_refused(server):
    server.running("--gpus", 6, "--tier", "on_demand")
    for held in [], ["--array", "0-1"], ["--after", 1]:
        assert "now or not at all" in server.error("submit", "--gpus", 4, "--tier", "on_demand", *held, "--", "true")
    assert len(server.json("list", "--all")) == 1


def test_views_show_the_work_and_mark_simulated_cards(labs):
    job = labs.running("--project", "pb", "--gpus", 6, "--name", "big")
    waiting = labs.submit("--project", "pb", "--gpus", 4, "--name", "next")
    expected = {
        ("list",): rf"{job} +big +pb +admin +running +6 +borrowing",
        ("show", job): r"Command +sleep 600",
        ("why", waiting): "--gpus 2",
        ("loans",): rf"a +b +{job} +2 ",
        ("balances",): r"default +b +4 +- +6 +0 +2 ",
        ("occupancy",): rf"{job} +big +job +admin +b +6 +- +on loan",
        ("queue",): rf"standard +1 +{waiting} +next",
    }
    for words, pattern in expected.items():
        text, data = labs.ok(*words), labs.json(*words)
        assert re.search(pattern, text) and "simulated" in text, text
        assert (data[0] if isinstance(data, list) else data)["simulated"]


def test_submit_loads_none_of_the_servers_libraries(server):
    if os.uname().machine != "x86_64":
        pytest.skip("only there are they loaded late")
    loaded = lambda *words: set(re.findall(r"file=(lib[a-z0-9]+)", server.run(*words, LD_DEBUG="files").stderr))  # noqa: E731
    assert loaded("submit", "--", "true") & {"libcurl", "libcrypto", "libpq", "libldap", "libsqlite3", "libc"} == {"libc"}
    assert "libcurl" in loaded("logs", 1)


def test_a_proxy_is_used_for_a_name_and_never_for_loopback(server):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        through = {"http_proxy": f"http://127.0.0.1:{proxy.getsockname()[1]}"}
        assert json.loads(server.ok("whoami", "--json", **through))["name"] == "admin"
        client = server.spawn("whoami", TENURE_URL="http://tenure.invalid:8080", **through)
        proxy.settimeout(60)
        with proxy.accept()[0] as call:
            assert call.recv(4096).startswith(b"GET http://tenure.invalid:8080/api/v1/")
        client.communicate()


def test_the_answer_to_a_submission_says_why_if_asked(labs):
    def submit(query, **more):
        return labs.request("POST", "/api/v1/workloads" + query, {"project": "pa", "gpus": 8, "command": ["sleep", "600"]} | more).json

    first = submit("")
    assert "why" not in first
    labs.reaches(first["id"], "running")  # its state is in the reason of what depends on it
    for more, outlook in ({}, "waits"), ({"dependency": "afterok:1"}, "waits"), ({"tier": "spot"}, "ended"), ({"gpus": 0}, "runs"):
        made = submit("?why=true", **more)
        later = labs.json("why", made["id"])
        assert (made["why"]["outlook"], made["why"]["reason"]) == (outlook, later["reason"])
        assert made["why"]["suggestions"] == [] and "start" not in made["why"]


def test_at_a_terminal_submit_also_says_when_and_what_would_start_now(labs):
    labs.running("--project", "pa", "--gpus", 6, "--time-limit", "2h")
    words = ["submit", "--project", "pa", "--gpus", "4", "--", "true"]
    brief = labs.run(*words).stderr
    screen, terminal = os.openpty()
    subprocess.run([labs.program, *words], env={"TENURE_URL": labs.url, "TENURE_TOKEN": labs.token}, stderr=terminal, check=True)
    said = os.read(screen, 4096).decode()
    assert "Likely start" in said and "It would start now with --gpus 2" in said
    assert brief.splitlines()[0] == said.splitlines()[0] and "Likely start" not in brief
