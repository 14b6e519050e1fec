"""Staging beside `cp -a`, between a home folder and a job's ZFS, in both directions."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness import Server
from lab import ADA, Lab

TARGET = 1.2
LARGE, SMALL, COUNT = 512 << 20, 4096, 10_000
PHASES = "waiting checking creating staging_in ready mounting mounted unmounting staging_out destroying erasing destroyed".split()


class Job:
    """It stands in for Slurm's hooks, and times a step from outside, by watching the phase."""

    count = 0

    def __init__(self, server: Server, *lines: str) -> None:
        Job.count += 1
        self.server, self.path = server, f"/api/v1/slurm/jobs/{Job.count}"
        self.folder = f"/run/tenure-scratch/slurm-{Job.count}"
        script = "\n".join(["#DW jobdw capacity=1GiB", *lines])
        server.request("PUT", self.path, {"script": script, "account": ADA.name, "gid": ADA.uid})

    def until(self, phase: str) -> float:
        while PHASES.index((now := self.server.request("GET", self.path).json)["phase"]) < PHASES.index(phase):
            time.sleep(0.02)
        if "failure" in now:
            sys.exit(now["failure"])
        return time.monotonic()

    def aim(self, goal: str, phase: str) -> float:
        self.server.request("PUT", f"{self.path}/goal", {"goal": goal, "nodes": ["localhost"], "last": True})
        return self.until(phase)


def timed(*commands: list) -> list[float]:
    """The seconds until each has ended."""
    began = time.monotonic()
    ends = []
    for words in commands:
        subprocess.run(words, check=True, user=ADA.uid, group=ADA.uid)
        ends.append(time.monotonic() - began)
    return ends


def settle() -> None:
    os.sync()
    time.sleep(6)  # for ZFS to write what it holds


def by_tenure(server: Server, source: Path, back: Path) -> list[float]:
    job = Job(
        server,
        f"#DW stage_in type=directory source={source} destination=$DW_JOB_STRIPED/d",
        f"#DW stage_out type=directory source=$DW_JOB_STRIPED/d destination={back}",
    )
    began = job.until("staging_in")
    inward = job.until("ready") - began
    job.aim("run", "mounted")
    settle()
    began = job.aim("finish", "staging_out")
    outward = job.until("destroying") - began
    job.until("destroyed")
    return [inward, outward]


def by_cp(server: Server, source: Path, back: Path) -> list[float]:
    job = Job(server)
    job.aim("run", "mounted")
    inward = timed(["cp", "-a", source, f"{job.folder}/d"])
    settle()
    outward = timed(["cp", "-a", f"{job.folder}/d", back], ["sync", "--file-system", back])
    job.aim("discard", "destroyed")
    return inward + outward


def medians(rounds: int, server: Server, source: Path) -> list[list[float]]:
    times: dict[Callable, list[list[float]]] = {by_tenure: [], by_cp: []}
    back = ADA.home / "back"
    for _ in range(rounds):
        for way, taken in times.items():
            os.sync()
            taken.append(way(server, source, back))
            subprocess.run(["diff", "-r", source, back], check=True)
            shutil.rmtree(back)
    return [[statistics.median(column) for column in zip(*taken)] for taken in times.values()]


def main(rounds: int = 3) -> int:
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        lab = Lab(Path(folder))
        server = Server(lab.program.parent, "--scratch", program=lab.program, database=None).start()
        try:
            groups = [{"name": "bench", "disks": {"localhost": [lab.add_disk("bench", 2 << 30)]}}]
            environment = {"name": "bench", "type": "nfs", "servers": ["localhost"], "disk_groups": groups}
            server.apply(json.dumps({"scratch": {"environments": [environment]}}))
            server.ok("scratch", "start", "bench")
            ADA.write("large/file", os.urandom(LARGE))
            for number in range(COUNT):
                ADA.write(f"small/{number // 100}/{number}", os.urandom(SMALL))
            cases = {"one file of 512 MiB": "large", "10,000 of 4 KiB": "small"}
            found = {title: medians(rounds, server, ADA.home / name) for title, name in cases.items()}
        finally:
            server.stop()
            lab.close()

    print(f"{f'seconds, median of {rounds}':32}{'cp -a':>8}{'Tenure':>8}{'ratio':>8}{'cp, sync':>10}")
    ratios = []
    for title, (ours, theirs) in found.items():
        for index, direction in enumerate(["in", "out"]):
            ratios.append(ours[index] / theirs[index])
            synced = f"{theirs[2]:10.2f}" if direction == "out" else ""
            print(f"{f'{title}, {direction}':32}{theirs[index]:8.2f}{ours[index]:8.2f}{ratios[-1]:8.2f}{synced}")
    return 0 if max(ratios) <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
