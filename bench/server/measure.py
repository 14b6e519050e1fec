"""Tenure's server beside Slurm's, by turns on the same cores and the same disk."""

import contextlib
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness import eventually
from lab.hosts import become_head, sh
from sides import STAMP, Slurm, Tenure, flood, resident_mebibytes

WAITING = 10_000
BY_COMMAND = 500
verdicts: list[bool] = []


def row(title: str, ours: float, theirs: float, target: str = "", is_met: bool = True) -> None:
    verdicts.append(is_met)
    print(f"{title:52}{ours:10.1f}{theirs:10.1f}{ours / theirs:8.2f}  {target}{'' if is_met else ': MISSED'}", flush=True)


def milliseconds(work: Callable[[], object], times: int) -> float:
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        taken.append(1000 * (time.perf_counter() - began))
    return statistics.median(taken)


def time_to_run(side: Slurm | Tenure) -> float:
    """Each comes at a random moment of the scheduler's cycle."""
    chance, taken = random.Random(1), []
    with contextlib.closing(side):
        for _ in range(11):
            time.sleep(chance.uniform(0.3, 1.3))
            began, job = time.time(), side.submit(STAMP)
            time.sleep(0.2)
            taken.append(1000 * (float(eventually(lambda: side.output(job), "it to run")) - began))
    return statistics.median(taken)


def one_after_another(sides: list[Slurm | Tenure]) -> list[float]:
    """By turns, since the machine's speed changes from one second to the next."""
    rounds = [[milliseconds(side.submit, 1) for side in sides] for _ in range(BY_COMMAND)]
    return [1000 / statistics.median(taken) for taken in zip(*rounds)]


def with_a_queue(side: Slurm | Tenure) -> dict[str, float]:
    with contextlib.closing(side):
        began = time.perf_counter()
        flood(side, 600, WAITING - BY_COMMAND)
        rate = (WAITING - BY_COMMAND) / (time.perf_counter() - began)
        time.sleep(2)
        assert WAITING <= side.listing().count("\n") < WAITING + 30
        return {"http": rate, "list": milliseconds(side.listing, 9), "memory": resident_mebibytes(side.pid)}


def costs(side: Tenure) -> list[float]:
    ask = side.server.request
    return [
        milliseconds(lambda: ask("POST", "/api/v1/workloads", side.body).json["id"], 200),
        milliseconds(lambda: ask("GET", "/api/v1/workloads?limit=100").json[99], 50),
        milliseconds(lambda: ask("GET", "/api/v1/workloads?limit=100&all=true&newest_first=true").json[99], 50),
    ]


def add_ended(side: Tenure, ended: int, copies: int) -> None:
    """Copies the rows of a job that has run."""
    with contextlib.closing(sqlite3.connect(side.server.data / "tenure.db")) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        [[last]] = database.execute("SELECT max(id) FROM workloads")
        for table, key in ("workloads", "id"), ("attempts", "workload_id"), ("stretches", "workload_id"), ("runs", "workload_id"):
            columns = [column[1] for column in database.execute(f"PRAGMA table_info({table})")]
            renumbered = {"id": "n", "workload_id": "n", "record": f"""replace(record, '{{"id":{ended},', '{{"id":' || n || ',')"""}
            database.execute(f"""WITH RECURSIVE new(n) AS (SELECT {last + 1} UNION ALL SELECT n + 1 FROM new WHERE n < {last + copies})
                INSERT INTO {table} SELECT {", ".join(renumbered.get(name, name) for name in columns)} FROM new, {table} WHERE {key} = {ended}""")
    sh("sync")


def at_scale(title: str, grow: Callable[[Tenure], None]) -> None:
    with contextlib.closing(Tenure()) as side:
        side.server.ok("wait", side.submit())
        side.fill()
        flood(side, 600, WAITING)
        before = costs(side)
        grow(side)
        began = time.perf_counter()
        side.server.start()
        side.submit()
        ready = time.perf_counter() - began
        for what, new, old in zip(("a submission", "a page of the live", "a page of all"), costs(side), before):
            row(f"{title}: {what}, ms", new, old, "at most 2", new <= 2 * old)
        row(f"{title}: ready after a restart, s", ready, 10, "at most 1", ready <= 10)


def wait_tenfold(side: Tenure) -> None:
    flood(side, 600, 9 * WAITING)
    side.server.stop()


def end_a_million(side: Tenure) -> None:
    side.server.stop()
    add_ended(side, 1, 1_000_000)


def beside_slurm() -> None:
    print(f"{'':52}{'Tenure':>10}{'Slurm':>10}{'ratio':>8}")
    sides = [Tenure(), Slurm()]
    for side in sides:
        side.fill()
    ours, theirs = [{"serial": rate} | with_a_queue(side) for side, rate in zip(sides, one_after_another(sides))]
    for key, title, target, is_met in (
        ("http", "submissions a second over HTTP, 16 clients", "at least 10", lambda ratio: ratio >= 10),
        ("serial", "the same by command, one after another", "at least 1", lambda ratio: ratio >= 1),
        ("list", "listing 10,000 waiting, ms", "under 1", lambda ratio: ratio < 1),
        ("memory", "memory with 10,000 waiting, MiB", "under 1", lambda ratio: ratio < 1),
    ):
        row(title, ours[key], theirs[key], target, is_met(ours[key] / theirs[key]))
    start, usual = time_to_run(Tenure()), time_to_run(Slurm())
    row("from submission to a running process, ms", start, usual, "at most 0.1", start <= usual / 10)
    row("the same, with Slurm tuned", start, time_to_run(Slurm(Slurm.TUNED)))


def beside_itself() -> None:
    print(f"\n{'':52}{'then':>10}{'before':>10}")
    at_scale("100,000 waiting", wait_tenfold)
    at_scale("a million ended", end_a_million)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        become_head(Path(folder))
        sh("echo user:x:4301:4301::/:/bin/sh >>/etc/passwd; echo user:x:4301: >>/etc/group; mkdir -p /etc/slurm")
        for part in sys.argv[1:] or ["slurm", "scale"]:
            {"slurm": beside_slurm, "scale": beside_itself}[part]()
    sys.exit(not all(verdicts))
