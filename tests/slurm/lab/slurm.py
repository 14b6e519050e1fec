"""Debian's Slurm, with its controller on the head."""

import re
import subprocess
from pathlib import Path

from harness import eventually

from .hosts import TOP, sh

CONFIG = Path("/etc/slurm")
OWN_SETTINGS = f"""
ClusterName=lab
SlurmctldHost=head
SlurmUser=slurm
AuthInfo=socket={TOP}/munge/socket
StateSaveLocation={TOP}/slurm
SlurmctldPidFile={TOP}/slurm/pid
SlurmdSpoolDir=/run/slurmd
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=sched_interval=1,bf_interval=1,batch_sched_delay=0,sched_min_interval=0,bb_array_stage_cnt=100
KillWait=2
ReturnToService=2
DebugFlags=BurstBuffer
GresTypes=gpu
NodeName=n[1-2] CPUs=8 RealMemory=1000 Gres=gpu:4
PartitionName=main Nodes=n[1-2] Default=YES MaxTime=60 State=UP
"""


class Slurm:
    def __init__(self, head, nodes, server):
        """It is set up as `tenure slurm config` says, with a token that can do nothing else."""
        self.head = head
        sh(f"mkdir -p {CONFIG} {TOP}/munge {TOP}/slurm; chown slurm {TOP}/slurm; mungekey -k {TOP}/munge/key")
        _, for_slurm, for_plugin, _ = re.split(r"(?m)(?:^#.*\n)+", server.ok("slurm", "config", "--write", CONFIG))
        (CONFIG / "slurm.conf").write_text(OWN_SETTINGS + for_slurm)
        # Slurm takes any device for a card.
        (CONFIG / "gres.conf").write_text("Name=gpu File=/dev/null,/dev/zero,/dev/full,/dev/random Flags=nvidia_gpu_env\n")
        (CONFIG / "burst_buffer.conf").write_text(for_plugin)
        (CONFIG / "tenure.token").write_text(server.ok("token", "create", "hooks", "--user", "slurm"))
        sh(f"chown slurm {CONFIG}/tenure.token; chmod 600 {CONFIG}/tenure.token")
        files = [f"--{name}-file={TOP}/munge/{name}" for name in ("key", "pid", "seed")]
        head.start("munge", "munged", "--foreground", "--force", f"--socket={TOP}/munge/socket", *files)
        eventually((TOP / "munge/socket").exists, "munge")
        self.start_controller()
        for node in nodes:
            node.start("slurmd", "slurmd", "-D")
        eventually(lambda: self.run(None, "sinfo", "-ho", "%D %t").stdout == "2 idle\n", "the nodes")

    def start_controller(self):
        self.controller = self.head.start("slurmctld", "slurmctld", "-D")
        eventually(lambda: ":6817 " in sh("ss -ltn"), "slurmctld")

    def restart_controller(self):
        self.controller.terminate()
        self.controller.wait()
        self.start_controller()

    def run(self, user, *words, **how):
        identity = {"user": user.uid, "group": user.uid, "extra_groups": [], "cwd": user.home} if user else {}
        return subprocess.run(list(map(str, words)), capture_output=True, text=True, **identity, **how)

    def ok(self, user, *words, **how):
        done = self.run(user, *words, **how)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def submit(self, user, script, *options):
        return int(self.ok(user, "sbatch", "--parsable", *options, input=script))

    def refusal(self, user, script):
        done = self.run(user, "sbatch", input=script)
        assert done.returncode != 0, done.stdout
        return done.stderr

    def show(self, job):
        return self.ok(None, "scontrol", "show", "job", job)

    def state(self, job):
        return re.search(r"JobState=(\w+)", self.show(job))[1]

    def reaches(self, job, state):
        try:
            eventually(lambda: self.state(job) == state, f"job {job} to be {state}")
        except AssertionError as error:
            raise AssertionError(self.show(job) + self.bbstat()) from error

    def bbstat(self, *words, user=None):
        return self.ok(user, "scontrol", "show", "bbstat", *words)

    def pool(self, name):
        """What `scontrol show burst` says of it."""
        line = re.search(rf"PoolName\[\d+\]={name} (.*)", self.ok(None, "scontrol", "show", "burst"))[1]
        return dict(pair.split("=") for pair in line.split())

    def free_disks(self, name):
        """Slurm at times kills a teardown and counts its disks for good, so the pool may be reported larger."""
        sizes = self.pool(name)
        total, used, each = (float(sizes[key].rstrip("MGiB") or 0) * (1024 if "G" in sizes[key] else 1) for key in ("TotalSpace", "UsedSpace", "Granularity"))
        return round((total - used) / each)

    def cancel_all(self):
        for job in self.ok(None, "squeue", "-ho", "%A").split():
            self.run(None, "scancel", "--hurry", job)
        eventually(lambda: not self.ok(None, "squeue", "-h"), "Slurm's jobs to end")
