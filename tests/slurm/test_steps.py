"""A script's tasks see the same cards under Tenure as under Slurm."""

import pytest
from lab import ADA
from people import Person

TASK = "sh -c 'echo $SLURM_PROCID:${CUDA_VISIBLE_DEVICES:-none}'"
# None ends before all four have begun, so none is given a card that another has left.
MEETING = "sh -c 'echo $CUDA_VISIBLE_DEVICES | tee -a $MET; until [ $(wc -l <$MET) = 4 ]; do sleep 0.1; done'"
SWEEP = f"export MET=$(mktemp); for i in 1 2 3 4; do srun -n1 --exact {{}} {MEETING} & done; wait"


def steps(*options):
    return "\n".join(f"srun {each} {TASK} | sort | xargs echo '{each}'" for each in options)


@pytest.mark.parametrize(
    "directives, commands, lines",
    [
        ("-n2 --gpus-per-task=2", steps("", "-n1", "--gpus-per-task=1", "-n1 --gres=gpu:4"), 4),
        ("-n4 --gpus-per-task=1", steps("--gres=gpu:4", "--gpus=4", "--gpus-per-node=4"), 3),
        ("--gpus=4 --ntasks-per-gpu=2", steps("", "--gres=gpu:4"), 2),
        ("-n4 --gres=gpu:4", steps("--gpu-bind=mask_gpu:0x3,0xc", "-n1 --gres=gres:gpu:1"), 2),
        ("-n4 --gres=gpu:4 --gpu-bind=single:2", steps("", "--gpu-bind=map_gpu:3,1", "--gpu-bind=map_gpu:2*3,0"), 3),
        ("-n4 --gres=gpu:4", steps("", "--gpu-bind=closest", "-n2 --gres=gpu:2", "-n1 --gpus=1", "--gres=none"), 5),
        ("-n4 --gres=gpu:4", SWEEP.format("--gres=gpu:1"), 4),
        ("-n4 --gpus-per-task=1", SWEEP.format(""), 4),
    ],
    ids=["per task", "per task and counted", "per card", "masked", "bound", "counted", "sweep", "sweep by the script's share"],
)
def test_tasks_see_the_same_cards(lab, slurm, directives, commands, lines):
    script = f"#!/bin/bash\n#SBATCH -N1 {directives}\n{commands}\n"
    theirs = slurm.submit(ADA, script)
    ada = Person(lab.server, "ada")
    ours = int(ada.ok("submit", "--project", "pa", "--cpus", 1, "--memory", "256Mi", ADA.write("steps.sh", script)))
    assert lab.server.run("wait", ours).returncode == 0
    slurm.reaches(theirs, "COMPLETED")
    expected = sorted((ADA.home / f"slurm-{theirs}.out").read_text().splitlines())
    assert len(expected) == lines and sorted(ada.ok("logs", ours).splitlines()) == expected
