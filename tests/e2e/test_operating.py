"""What an operator runs, and the guides that tell of it."""

import json
import os
import re
import subprocess

import pytest
from harness import PROGRAM, REPOSITORY, eventually


def test_old_logs_and_work_go_and_the_archives_copy_stays(team):
    server = team.server
    old, last = (server.submit("--project", "detect", command=("echo", "said")) for _ in range(2))
    for job in old, last:
        eventually(lambda: server.show(job).get("archive", {}).get("state") == "done", "its copy")
    assert "keep it for ever" in server.error("apply", server.site_file("retention: {logs: 0s}"))
    server.apply("retention: {logs: 1s}")
    eventually(lambda: server.ok("logs", old) == "", "the log to go")
    assert server.show(old)["state"] == "succeeded"
    assert [log.read_text() for log in server.data.rglob("log") if "workloads" not in log.parts] == ["said\n"] * 2
    server.ok("rerun", old)
    server.ok("wait", old)
    assert "are sound" in server.ok("check", *server.storage)
    assert server.json("check", *server.storage) == {"workloads": 2, "faults": []}


def test_doctor_says_how_to_mend_what_is_missing(sqlite_server, tmp_path):
    server = sqlite_server
    found = server.run("doctor", "--data", server.data).stdout
    assert re.search("ok +sandbox", found) and re.search("ok +database +It opens", found)
    bare = server.run("doctor", "--data", tmp_path / "none", PATH="/absent")
    assert "the first start makes it" in bare.stdout and not (tmp_path / "none").exists()
    lost = server.run("doctor", "--database", f"postgresql:///x?host={tmp_path}", "--kubernetes", "absent.yaml")
    assert lost.returncode == 1 and re.search("MEND +kubernetes.*absent.yaml", lost.stdout) and re.search("MEND +database", lost.stdout)
    findings = json.loads(server.run("doctor", "--json", "--data", server.data).stdout)
    assert [f"{'ok' if one['ok'] else 'MEND'} {one['part']} {one['detail']}".split() for one in findings] == [line.split() for line in found.splitlines()]


def test_the_man_page_is_sound_roff_with_each_command(server):
    shown = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], input=server.ok("manual"), capture_output=True, text=True)
    assert shown.stderr == "" and "tenure node cordon" in shown.stdout and "--simulated-gpus N" in shown.stdout


@pytest.mark.parametrize(
    "typed, offered",
    [("sub", "submit"), ("node co", "cordon"), ("submit --gpus 2 --dry", "--dry-run"), ("logs 7 --fo", "--follow"), ("submit -- ls --he", "")],
)
def test_bash_completes_commands_and_options(typed, offered):
    script = f'source <({PROGRAM} completions bash); COMP_WORDS=(tenure {typed}); COMP_CWORD={len(typed.split())}; _tenure; echo "${{COMPREPLY[*]}}"'
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout.strip() == offered


def test_the_guides_commands_run(server):
    """A block that cannot run here, as one that installs, is marked `console` in place of `sh`."""
    environment = {"PATH": f"{server.folder}/bin:{os.environ['PATH']}", "TENURE_URL": server.url, "TENURE_TOKEN": server.token}
    (server.folder / "bin").mkdir()
    (server.folder / "bin/tenure").symlink_to(PROGRAM)
    for guide in "operator", "group-admin", "user":
        script = "".join(re.findall(r"```sh\n(.*?)```", (REPOSITORY / f"docs/guide-{guide}.md").read_text(), re.DOTALL))
        script = script.replace("sudo ", "").replace("--data /var/lib/tenure", " ".join(map(str, server.storage)))
        done = subprocess.run(["bash", "-ex", "-c", script], cwd=server.folder, env=environment, capture_output=True, text=True)
        assert script and done.returncode == 0, done.stderr
