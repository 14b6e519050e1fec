"""Times `tenure simulate` on a trace, and on ten copies of its jobs, groups and nodes."""

import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

COPIES = 10


def multiply(folder: Path, into: Path, shift: int) -> None:
    """Each copy has its own groups and jobs, and comes `shift` seconds after the one before."""
    site = yaml.safe_load((folder / "site.yaml").read_text())
    for pool in site["pools"]:
        for node in pool["nodes"]:
            node["count"] = COPIES * node.get("count", 1)
    site["groups"] = [
        group | {"name": f"{group['name']}-{copy}"}
        for copy in range(COPIES)
        for group in site["groups"]
    ]
    (into / "site.yaml").write_text(json.dumps(site))
    with (folder / "jobs.csv").open() as source, (into / "jobs.csv").open("w") as target:
        rows = csv.DictReader(source)
        writer = csv.DictWriter(target, rows.fieldnames or [])
        writer.writeheader()
        for row in rows:
            for copy in range(COPIES):
                names = {key: f"{row[key]}-{copy}" for key in ("id", "group")}
                writer.writerow(row | names | {"at": int(row["at"]) + copy * shift})


def seconds(folder: Path, lending: str) -> float:
    """The least processor time of three runs."""
    command = [os.environ["TENURE"], "simulate", str(folder / "site.yaml")]
    command += ["--trace", str(folder / "jobs.csv"), "--lending", lending]
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def main(folder: Path) -> None:
    print(f"Simulating {folder.name}, and {COPIES} copies of it")
    presets = ("off", "cautious", "open")
    one = {lending: seconds(folder, lending) for lending in presets}
    for shift, how in ((0, "in step"), (7, "7 s apart")):
        with tempfile.TemporaryDirectory() as scratch:
            multiply(folder, Path(scratch), shift)
            for lending in presets:
                many = seconds(Path(scratch), lending)
                print(
                    f"  {lending:8} one {one[lending]:.2f} s, {COPIES} {how} {many:.2f} s:"
                    f" {many / one[lending]:.1f} times as long"
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
