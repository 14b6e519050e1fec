"""Scripts that were written for Slurm, run as they are."""

import pytest
from harness import Gate, eventually
from linked import linked_server, output, submit

TRAIN = """#!/bin/bash
#SBATCH --job-name=resnet
#SBATCH -A pa
#SBATCH --gres=gpu:2
#SBATCH -c 1 --mem=300M
#SBATCH -t 0-02:00
#SBATCH --mail-type=END

set -eu
echo "$SLURM_JOB_ID $SLURM_JOB_NAME $SLURM_NNODES $SLURM_CPUS_PER_TASK $SLURM_GPUS_ON_NODE"
echo "$SLURM_MEM_PER_NODE $SLURM_JOB_ACCOUNT $*"
exit 3
"""


@pytest.fixture
def linked():
    with linked_server() as server:
        yield server


def test_a_script_gets_what_its_lines_ask_for(labs):
    done = submit(labs, TRAIN, "--", "--lr", "0.1")
    assert "Line 7: '--mail-type END' is ignored" in done.stderr
    job = int(done.stdout)
    assert labs.run("wait", job).returncode == 3
    assert labs.ok("logs", job) == f"{job} resnet 1 1 2\n300 pa --lr 0.1\n"
    shown = labs.show(job)
    assert (shown["project"], shown["gpus"], shown["time_limit"]) == ("pa", 2, 7200)
    assert "--mail-type" in labs.ok("show", job)

    (labs.folder / "job.sh").write_text("echo changed")
    assert labs.ok("show", job, "--script") == TRAIN
    assert labs.json("submit", "job.sh", "--gpus", 1, "--project", "pb")["name"] == "job.sh"


@pytest.mark.parametrize(
    "saved",
    [
        TRAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        TRAIN.replace("\n", "\r\n").encode("utf-16"),
        TRAIN.removeprefix("#!/bin/bash\n").rstrip().encode(),
        ("\n" + TRAIN.replace("/bin/bash", " /usr/bin/env bash")).encode(),
    ],
    ids=["windows", "utf-16", "no-first-line", "blank-first-line"],
)
def test_a_script_runs_the_same_however_it_was_saved(labs, saved):
    assert output(labs, saved, code=3) == "1 resnet 1 1 2\n300 pa \n"


def test_a_script_that_cannot_run_is_told_why(labs):
    for script, words in [
        (TRAIN.replace("0-02:00", "2h"), "line 6: -t: '2h' is not a time"),
        (TRAIN.encode() + "# café".encode("latin-1"), "line 13"),
        ("echo\0", "NUL"),
        ("\n", "empty"),
        ("#" * 128_001, "job.sh"),
    ]:
        done = submit(labs, script)
        assert (done.returncode, done.stdout) == (1, "") and words in done.stderr
    assert "no #! line" in submit(labs, "print(1)", name="train.py").stderr
    assert "missing.sh" in labs.error("submit", "missing.sh")
    assert labs.json("list", "--all") == []

    assert "'/bin/basch'" in output(labs, "#!/bin/basch\ntrue", "--project", "pa", code=127)
    assert "--chdir" in output(labs, "#SBATCH -A pa -D /nowhere\ntrue", code=125)
    python = "#!/usr/bin/python3\r\n#SBATCH -A pa\r\nprint(6 * 7)\r\n"
    assert output(labs, python, name="train.py") == "42\n"


def test_the_api_takes_a_script_and_checks_the_project_that_it_names(server, person):
    body = {"script": "#SBATCH -A work -G 2 -t 5 -a 1-3 --nice\necho $1", "arguments": ["$HOME"]}
    preview = person("member").request("POST", "/dry-runs", body).json
    assert (preview["tasks"], preview["length"]["verdict"], len(preview["notes"])) == (3, "short", 1)
    assert (preview["request"]["project"], preview["request"]["time_limit"]) == ("work", 300)
    job = person("member").request("POST", "/workloads", body).json
    assert server.reaches(job["id"], "succeeded")["project"] == "work"
    assert server.ok("logs", job["id"]) == "$HOME\n"

    assert person("outsider").request("POST", "/workloads", body).status == 403
    wrong = person("member").request("POST", "/workloads", {"script": "\n#SBATCH -N x"})
    assert (wrong.status, wrong.json["line"]) == (400, 2)
    assert server.request("POST", "/api/v1/dry-runs", body | {"script_name": "\0"}).status == 400
    both = person("member").request("POST", "/workloads", body | {"command": ["true"]})
    assert both.status == 400


def test_output_goes_to_the_files_that_it_names_and_to_the_log(linked):
    (linked.folder / "in.txt").write_text("read\n")
    script = """#!/bin/sh
#SBATCH -J sweep -a 7 -i in.txt
#SBATCH -o logs/%x-%A_%3a.out
#SBATCH --error=logs/%j.err
cat; echo "$SLURM_SUBMIT_DIR $FROM_SHELL"; echo wrong >&2
"""
    log = output(linked, script, FROM_SHELL="kept")
    assert (linked.folder / "logs/sweep-1_007.out").read_text() == f"read\n{linked.folder} kept\n"
    assert (linked.folder / "logs/1.err").read_text() == "wrong\n"
    assert sorted(log.splitlines()) == [f"{linked.folder} kept", "read", "wrong"]

    script = "#SBATCH -o /usr/x.out --export=B,C=3\necho $A-$B-$C"
    log = output(linked, script, A="1", B="2")
    assert "Cannot write to /usr/x.out" in log and log.endswith("\n-2-3\n")


def test_a_script_hears_notice_and_its_next_attempt_adds_to_its_file(linked):
    gate = Gate()
    script = f"""#SBATCH -o run.out
echo "restart ${{SLURM_RESTART_COUNT:-none}}"
((TENURE_ATTEMPT > 1)) && exit
trap 'echo saved; exit' TERM
{gate.shell} & wait
"""
    job = int(submit(linked, script).stdout)
    eventually(gate.waiting)
    linked.ok("rerun", job)
    linked.ok("wait", job)
    assert (linked.folder / "run.out").read_text() == "restart none\nsaved\nrestart 1\n"
    assert "saved\n" in linked.ok("logs", job)


# As clusters' manuals have it for PyTorch. Each task tells the first its place.
DISTRIBUTED = """#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --gpus-per-task=1
#SBATCH --output=%x_%j.out

export MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
export MASTER_PORT=$((10000 + SLURM_JOB_ID))
export WORLD_SIZE=$((SLURM_NNODES * SLURM_NTASKS_PER_NODE))
echo "once, on $SLURMD_NODENAME"
srun --cpu-bind=none --cpus-per-task=$SLURM_CPUS_PER_TASK /usr/bin/python3 meet.py
"""
MEET = """
import os, socket, time
e = os.environ
master = (e["MASTER_ADDR"], int(e["MASTER_PORT"]))
if e["SLURM_PROCID"] == "0":
    listener = socket.create_server(master)
    print(*sorted(listener.accept()[0].makefile().read() for _ in range(int(e["WORLD_SIZE"]) - 1)), sep="; ")
else:
    while (line := socket.socket()).connect_ex(master):
        time.sleep(0.02)
    line.sendall("{SLURM_PROCID} {SLURM_NODEID} {SLURM_LOCALID} {CUDA_VISIBLE_DEVICES}".format(**e).encode())
"""


def test_a_script_of_two_nodes_runs_once_and_its_tasks_meet(linked):
    (linked.folder / "meet.py").write_text(MEET)
    output(linked, DISTRIBUTED)
    first, second = (seat["gpus"] for seat in linked.show(1)["placement"])
    once, ignored, met = (linked.folder / "job.sh_1.out").read_text().splitlines()
    assert once == "once, on tenure-1-0" and "ignoring --cpu-bind" in ignored
    assert met == f"1 0 1 {first[1]}; 2 1 0 {second[0]}; 3 1 1 {second[1]}"


def test_what_an_unlinked_users_script_leaves_beside_itself_can_be_fetched(server, tmp_path):
    output(server, "#SBATCH -o %x.out\necho said; echo 42 >model.pt", "--name", "fit")
    server.ok("cp", "1:", tmp_path / "got")
    assert {file.name: file.read_text() for file in (tmp_path / "got").iterdir()} == {
        "fit.out": "said\n",
        "model.pt": "42\n",
    }
