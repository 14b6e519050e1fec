"""Slurm and Tenure, each new, and each behind the same few calls."""

import itertools
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, Server, eventually
from lab.hosts import TOP, sh

USER = {"user": 4301, "group": 4301, "extra_groups": []}
STAMP = "date +%s.%N"
_numbers = itertools.count()


def new_folder() -> Path:
    folder = TOP / f"side{next(_numbers)}"
    sh(f"install -d -m 777 {folder}")
    return folder


def resident_mebibytes(process: int) -> float:
    """Of a process and its children, with what they share counted once."""
    family = [process, *(int(child) for task in Path(f"/proc/{process}/task").iterdir() for child in (task / "children").read_text().split())]
    return sum(int(re.search(r"Pss: +(\d+)", Path(f"/proc/{one}/smaps_rollup").read_text())[1]) for one in family) / 1024


class Slurm:
    """Debian's, with no accounting database, which would only slow it."""

    TUNED = "SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0"

    def __init__(self, more: str = "") -> None:
        self.folder = folder = new_folder()
        Path("/etc/slurm/slurm.conf").write_text(f"""
            ClusterName=bench
            SlurmctldHost=head
            SlurmUser=root
            AuthInfo=socket={folder}/munge/socket
            AuthAltTypes=auth/jwt
            AuthAltParameters=jwt_key={folder}/state/jwt
            StateSaveLocation={folder}/state
            SlurmctldPidFile={folder}/ctld.pid
            SlurmdPidFile={folder}/d.pid
            SlurmdSpoolDir={folder}/spool
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            MpiDefault=none
            MailProg=/bin/true
            SlurmdParameters=config_overrides
            SelectType=select/cons_tres
            MaxJobCount=500000
            NodeName=head CPUs=8
            PartitionName=main Nodes=head Default=YES
            {more}""")
        sh(f"cd {folder}; umask 022; mkdir munge state; mungekey -k munge/key; umask 077; head -c 32 /dev/urandom >state/jwt")
        self.daemons: list[subprocess.Popen] = []
        self.start("munged", "--foreground", "--force", *(f"--{name}-file={folder}/munge/{name}" for name in ("key", "pid", "seed")), f"--socket={folder}/munge/socket")
        eventually((folder / "munge/socket").exists, "munge")
        self.pid = self.start("slurmctld", "-D").pid
        eventually(lambda: ":6817 " in sh("ss -ltn"), "slurmctld")
        self.start("slurmd", "-D")
        self.start("env", "SLURM_JWT=daemon", "slurmrestd", "-a", "rest_auth/jwt", "-s", "openapi/v0.0.38", "127.0.0.1:6820", **USER)
        eventually(lambda: self.run("sinfo", "-ho", "%t") == "idle\n" and ":6820 " in sh("ss -ltn"), "its node")
        self.url = "http://127.0.0.1:6820/slurm/v0.0.38/job/submit"
        self.headers = {"X-SLURM-USER-NAME": "user", "X-SLURM-USER-TOKEN": sh("scontrol token username=user").strip().split("=")[1]}
        self.body = {"script": "#!/bin/sh\ntrue", "job": {"current_working_directory": str(folder), "environment": {"A": "1"}}}

    def start(self, *words: str, **how: object) -> subprocess.Popen:
        self.daemons.append(subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **how))
        return self.daemons[-1]

    def run(self, *words: str) -> str:
        return subprocess.run(words, cwd=self.folder, env={"PATH": os.environ["PATH"]}, check=True, capture_output=True, text=True, **USER).stdout

    def fill(self) -> None:
        self.run("sbatch", "--exclusive", "--wrap", "sleep 3000")
        eventually(lambda: self.run("squeue", "-ho", "%t") == "R\n", "the filler")

    def submit(self, command: str = "true") -> str:
        return self.run("sbatch", "--parsable", "--wrap", command).strip()

    def output(self, job: str) -> str:
        log = self.folder / f"slurm-{job}.out"
        return log.read_text() if log.exists() else ""

    def listing(self) -> str:
        return self.run("squeue")

    def close(self) -> None:
        self.run("scancel", "1")
        time.sleep(0.5)
        for daemon in self.daemons:
            daemon.kill()
            daemon.wait()


class Tenure:
    """On SQLite, where each answer follows an fsync."""

    def __init__(self) -> None:
        folder = new_folder()
        self.server = Server(folder, "--simulated-gpus", "8", program=shutil.copy(PROGRAM, folder), database=None).start()
        self.url = self.server.url + "/api/v1/workloads"
        self.headers = {"Authorization": f"Bearer {self.server.token}"}
        self.body = {"script": "#!/bin/sh\ntrue", "gpus": 1, "environment": {"A": "1"}}

    @property
    def pid(self) -> int:
        return self.server.process.pid

    def run(self, *words: str) -> str:
        environment = {"PATH": "/usr/bin", "TENURE_URL": self.server.url, "TENURE_TOKEN": self.server.token}
        return subprocess.run([self.server.program, *words], env=environment, check=True, capture_output=True, text=True, **USER).stdout

    def fill(self) -> None:
        self.filler = self.server.running("--gpus", 8, command=("sleep", "3000"))

    def submit(self, command: str = "true") -> str:
        return self.run("submit", "--gpus", "1", "--", "sh", "-c", command).strip()

    def output(self, job: str) -> str:
        return self.server.request("GET", f"/api/v1/workloads/{job}/log").text

    def listing(self) -> str:
        return self.run("list")

    def close(self) -> None:
        """The filler ends with the benchmark's namespace."""
        self.server.stop()


def flood(side: Slurm | Tenure, seconds: int, most: int = 10**9) -> float:
    """Submissions a second that were taken from 16 clients. It stops after about `most`."""
    script = TOP / "flood.lua"
    headers = "".join(f'wrk.headers["{name}"] = "{value}"\n' for name, value in (side.headers | {"Content-Type": "application/json"}).items())
    script.write_text(f"""wrk.method = "POST"
        wrk.body = [==[{json.dumps(side.body)}]==]
        {headers}
        local taken = 0
        function response(status)
          assert(status < 300)
          taken = taken + 1
          if taken == {most} then os.exit() end
        end""")
    report = sh(f"wrk --threads 1 --connections 16 --timeout 30s --duration {seconds}s --script {script} {side.url}")
    rate = re.search(r"Requests/sec: +(\S+)", report)
    return float(rate[1]) if rate else 0
