"""Takes advice on the first half of a trace, and tries it on the second, which the advisor never saw."""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path


def run(*words: object) -> dict:
    return json.loads(subprocess.run([*map(str, words), "--json"], check=True, stdout=subprocess.PIPE).stdout)


def halves(trace: Path, into: Path) -> list[Path]:
    """By time of submission. The second begins on an empty cluster."""
    with trace.open() as file:
        rows = list(csv.DictReader(file))
    middle = max(int(row["at"]) for row in rows) // 2
    paths = [into / "first.csv", into / "second.csv"]
    for path, is_second in zip(paths, (False, True)):
        with path.open("w") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(row for row in rows if (int(row["at"]) > middle) == is_second)
    return paths


def effect(before: dict, after: dict) -> str:
    if before["finished"] != after["finished"]:
        return "gains" if after["finished"] > before["finished"] else "loses"
    old, new = (figures.get("mean_wait", 0) for figures in (before, after))
    return "loses" if new > 1.1 * old + 60 else "gains" if old > 1.1 * new + 60 else ""


def line(name: str, mins: str, before: dict, after: dict) -> str:
    hours = "".join(f"{figures.get('mean_wait', 0) / 3600:8.2f}" for figures in (before, after))
    shares = "".join(f"{figures.get('guaranteed_share', float('nan')):8.1f}" for figures in (before, after))
    return f"{name:10}{mins:>12}{before['workloads']:7}{hours}{shares}{before['refused']:5}{after['refused']:5}  {effect(before, after)}"


def measure(tenure: str, folder: Path, work: Path) -> bool:
    first, second = halves(folder / "jobs.csv", work)
    today, proposed = folder / "site.yaml", work / "proposed.yaml"
    advice = run(tenure, "advise", today, "--trace", first, "--write-site", proposed)
    mins = advice["mins"]
    checks = {
        "the Mins keep their sum": sum(one["today"] - one["proposed"] for one in mins) == 0,
        "each is at or above a floor of at least 1": all(one["proposed"] >= one["floor"] >= 1 for one in mins),
        "the stated effect is that of simulate": advice["proposed"] == run(tenure, "simulate", proposed, "--trace", first),
    }
    before, after = (run(tenure, "simulate", site, "--trace", second) for site in (today, proposed))
    print(f"\n{folder.name}, second half: today's, then the proposed")
    print(f"{'':10}{'Min':>12}{'jobs':>7}{'mean wait, h':>16}{'% within Min':>16}{'refused':>10}")
    for old, new in zip(before["groups"], after["groups"]):
        print(line(old["group"], f"{old['min_gpus']} -> {new['min_gpus']}", old, new))
    print(line("all", "", before, after))
    effects = [effect(old, new) for old, new in zip(before["groups"], after["groups"])]
    print(f"{effects.count('gains')} groups gain, and {effects.count('loses')} lose.")
    print(line("first half", "", advice["today"], advice["proposed"]))
    for claim, holds in checks.items():
        print(f"{'Holds' if holds else 'FAILS'}: {claim}.")
    return all(checks.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not all([measure(sys.argv[1], Path(folder), Path(scratch)) for folder in sys.argv[2:]]))
