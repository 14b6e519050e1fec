"""A job's workers find each other, and `srun` runs tasks on them."""

import pytest
from harness import Gate, eventually
from linked import output

# Each worker but the first tells the first its rank.
MEET = """
import os, socket, time
master, rank = (os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"])), os.environ["RANK"]
if rank == "0":
    listener = socket.create_server(master)
    heard = [listener.accept()[0].makefile().read() for _ in range(int(os.environ["WORLD_SIZE"]) - 1)]
    print("heard", *sorted(heard))
else:
    while (line := socket.socket()).connect_ex(master):
        time.sleep(0.02)
    line.sendall(rank.encode())
"""


@pytest.fixture
def job(server):
    return server.running("--workers", 2, "--gpus", 1)


def shell(server, job, script):
    return server.run("exec", job, "--", "bash", "-c", script)


def test_workers_meet_at_the_master_address(server):
    assert "heard 1 2" in server.ok("run", "--workers", 3, "--", "python3", "-c", MEET)


def test_tasks_have_their_workers_cards_and_the_callers_variables_and_folder(server, job):
    cards = [server.ok("exec", job, "--worker", n, "--", "printenv", "TENURE_CARDS").strip() for n in (0, 1)]
    task = "echo $SLURM_LOCALID $RANK/$WORLD_SIZE $(hostname) $TENURE_CARDS $PWD $LD_LIBRARY_PATH $(cat)"
    done = shell(server, job, f"cd /usr; echo in | LD_LIBRARY_PATH=/mine srun -l -n3 sh -c '{task}'")
    assert (done.returncode, done.stderr) == (0, "") and cards[0] != cards[1]
    assert sorted(done.stdout.splitlines()) == [
        f"0: 0 0/3 tenure-{job}-0 {cards[0]} /usr /mine in",
        f"1: 1 1/3 tenure-{job}-0 {cards[0]} /usr /mine in",
        f"2: 0 2/3 tenure-{job}-1 {cards[1]} /usr /mine in",
    ]


def test_host_names_resolve_and_choose_a_worker(server, job):
    script = "last=$(scontrol show hostnames | tail -1); getent hosts $last; srun -w $last hostname"
    name = f"tenure-{job}-1"
    assert shell(server, job, script).stdout.split()[1:] == [name, name]
    assert "only 'show hostnames'" in shell(server, job, "scontrol update").stderr


def test_steps_side_by_side_take_a_worker_each(server, job):
    task = "hostname >>/tenure/work/met; until [ $(wc -l </tenure/work/met) = 2 ]; do sleep 0.05; done"
    script = f"for i in 1 2; do srun -N1 -n1 sh -c '{task}' & done; wait; sort /tenure/work/met"
    assert shell(server, job, script).stdout.split() == [f"tenure-{job}-0", f"tenure-{job}-1"]


def test_a_step_waits_for_a_card_until_the_step_that_has_it_is_killed(server, job):
    script = """cd /tenure/work
        for i in 1 2; do
          srun -n1 -G1 sh -c "hostname >has$i; exec sleep 600" & holder=$!
          until [ -s has$i ]; do sleep 0.05; done
        done
        srun -n1 -G1 hostname >third 2>said & third=$!
        until [ -s said ]; do sleep 0.05; done
        cat has1 has2 third said; kill -9 $holder; wait $third; cat third; kill %1; wait"""
    first, second, said, third = shell(server, job, script).stdout.splitlines()
    assert first != second == third and "waiting for GPUs" in said


def test_a_step_that_waits_holds_up_no_other_and_gives_up_when_told(server):
    job = server.running("--gpus", 2)
    script = """cd /tenure/work
        shows() { until [ -s $1 ]; do sleep 0.05; done; }
        srun -G1 sh -c 'echo >first; exec sleep 600' & first=$!; shows first
        srun -G1 sh -c 'echo >second; exec sleep 600' & second=$!; shows second
        srun -G1 --immediate echo hasty 2>/dev/null; echo $?
        (trap '' TERM; exec srun -G2 echo large 2>large) & large=$!; shows large
        srun -G1 echo small 2>small & small=$!; shows small
        kill $second; wait $small
        kill $large; wait $large; echo $?; tail -1 large; kill $first; wait"""
    hasty, small, code, said = shell(server, job, script).stdout.splitlines()
    assert (hasty, small, code) == ("1", "small", "1") and "does not start" in said


def test_tasks_share_the_cards_of_a_job_that_has_been_made_too_small_for_one_each(server):
    gate = Gate()
    task = "sh -c 'echo $CUDA_VISIBLE_DEVICES'"
    (server.folder / "train.sh").write_text(f"#SBATCH -n4 --gpus-per-task=1\nsrun {task} | sort | xargs\n{gate.shell}\n")
    job = int(server.ok("submit", "train.sh"))
    eventually(lambda: "0 1 2 3\n" in server.ok("logs", job), "a card each")
    server.ok("resize", job, "--gpus", 2)
    eventually(lambda: "0,1 0,1 0,1 0,1\n" in server.ok("logs", job), "shared cards")


def test_tasks_get_exported_functions_and_variables(server, job):
    script = "greet() { echo hello $SEED; }; export -f greet; srun -n1 --export=ALL,SEED=3 bash -c greet"
    done = shell(server, job, script)
    assert (done.stdout, done.stderr) == ("hello 3\n", "")


def test_a_script_can_run_itself_on_every_worker(server):
    script = '#SBATCH -N 2\nif [ "$1" ]; then echo task $SLURM_PROCID; else srun bash $0 again; fi'
    assert sorted(output(server, script).splitlines()) == ["task 0", "task 1"]


def test_failures_and_ignored_options_are_named(server, job):
    done = shell(server, job, "srun --mpi=pmix sh -c 'exit $((SLURM_PROCID + 3))'")
    assert done.returncode == 4
    assert "ignoring --mpi" in done.stderr and "task 0 ended with code 3" in done.stderr
    assert "from 1 to 2" in shell(server, job, "srun -N 3 true").stderr

    gate = Gate()
    assert shell(server, job, f"srun -K sh -c '[ $RANK = 1 ] && exit 5; {gate.shell}'").returncode == 5
    eventually(lambda: not gate.waiting())


def test_a_slurm_script_runs_once_and_its_steps_run_everywhere(server):
    (server.folder / "train.sh").write_text("""#!/bin/bash -l
#SBATCH --nodes=2 --ntasks-per-node=2 --gres=gpu:1
#SBATCH --qos-of-nowhere
export MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
echo master $MASTER_ADDR
srun python3 -c "$MEET"
""")
    done = server.run("run", "--env", f"MEET={MEET}", "train.sh")
    assert done.returncode == 0 and "--qos-of-nowhere" in done.stderr
    said = [line for line in done.stdout.splitlines() if not line.startswith("[tenure]")]
    assert said == ["master tenure-1-0", "heard 1 2 3"]


def test_notice_reaches_tasks_on_other_workers_and_their_last_words_are_kept(server):
    gate = Gate()
    task = f"trap 'echo saved $SLURM_PROCID; exit' TERM; {gate.shell} & wait"
    (server.folder / "train.sh").write_text('#!/bin/bash\n#SBATCH -N 2\nsrun bash -c "$TASK"\necho\n')
    job = int(server.ok("submit", "--env", f"TASK={task}", "train.sh"))
    eventually(lambda: len(gate.waiting()) == 2)
    server.ok("cancel", job)
    server.reaches(job, "cancelled")
    assert {"saved 0", "saved 1"} <= set(server.ok("logs", job).splitlines())
