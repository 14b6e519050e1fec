"""Forecasts on a live site, and replays of histories."""

import gzip
import json
import subprocess

import pytest
from harness import PROGRAM

SACCT = "JobID|User|Account|Submit|Start|Elapsed|State|AllocTRES\n" + "".join(
    f"{job}|u|{'<b>busy' if job % 8 else 'idle'}|2026-03-0{1 + job // 24}T{job % 24:02}:00:00|2026-03-09T00:00:00|0{2 + job % 5}:00:00|COMPLETED|gres/gpu={2 + job % 3}\n"
    for job in range(96)
)
SITE = """
pools: [{name: main, lending: cautious, nodes: [{name: n, count: 2, gpus: 8}]}]
groups:
  - {name: busy, funding: 1, budgets: [{pool: main, min: {gpus: 5}}]}
  - {name: idle, funding: 2, budgets: [{pool: main, min: {gpus: 6}}]}
  - {name: away, funding: 1, budgets: [{pool: main, min: {gpus: 5}}]}
"""


@pytest.fixture
def offline(tmp_path):
    (tmp_path / "sacct.txt").write_text(SACCT)

    def run(*words, code=0):
        done = subprocess.run([PROGRAM, *map(str, words)], cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode == 0) == (code == 0), done.stderr
        return json.loads(done.stdout) if "--json" in words else done.stdout + done.stderr

    return run


def test_a_history_needs_no_site_file_and_the_one_made_for_it_gives_the_same(offline, tmp_path):
    (tmp_path / "sacct.gz").write_bytes(gzip.compress(SACCT.encode()))
    made = offline("simulate", "--trace", "sacct.gz", "--gpus", 16, "--write-site", "site.yaml", "--json")
    assert made["finished"] == 96 and made == offline("simulate", "site.yaml", "--trace", "sacct.txt", "--json")
    assert "Lending is open" in offline("simulate", "--trace", "sacct.txt")
    (tmp_path / "cut.gz").write_bytes(gzip.compress(SACCT.encode())[:-30])
    assert "cut short" in offline("simulate", "--trace", "cut.gz", code=1)
    offline("simulate", "--trace", "sacct.txt", "--write-site", "sacct.txt", code=1)
    assert (tmp_path / "sacct.txt").read_text() == SACCT


def test_compare_repeats_simulate_and_its_report_stands_alone(offline, tmp_path):
    (tmp_path / "sacct.txt").rename(tmp_path / "<i>.txt")
    compared = offline("compare", "<i>.txt", "--gpus", 16, "--json")["alternatives"]
    assert [one["name"] for one in compared] == ["off", "cautious", "open"]
    for one in compared:
        assert one["report"] == offline("simulate", "--trace", "<i>.txt", "--gpus", 16, "--lending", one["name"], "--json")
    assert compared[2]["effects"]["idle"] == "gains"
    page = (tmp_path / "tenure-report.html").read_text()
    assert "<svg" in page and "&#60;i&#62;.txt" in page
    assert not any(part in page for part in ("<i>.txt", "<b>busy", "<script", "src=", "href=", "url("))


def test_advice_keeps_the_sum_and_a_floor_and_states_what_simulate_gives(offline, tmp_path):
    (tmp_path / "site.yaml").write_text(SITE)
    (tmp_path / "sacct.txt").write_text(SACCT.replace("<b>", ""))
    words = ["advise", "site.yaml", "--trace", "sacct.txt", "--json"]
    advice = offline(*words, "--write-site", "next.yaml")
    mins = {one["group"]: one["proposed"] for one in advice["mins"]}
    assert sum(mins.values()) == 16 and mins["busy"] > 5 and mins["idle"] > mins["away"] >= 2
    assert advice["proposed"] == offline("simulate", "next.yaml", "--trace", "sacct.txt", "--json")
    assert advice["today"] == offline("simulate", "site.yaml", "--trace", "sacct.txt", "--json")
    assert all(abs(one["proposed"] - one["today"]) <= 1 for one in offline(*words, "--largest-change", "20%")["mins"])


def test_a_live_site_exports_what_simulate_reads(labs):
    for options in ["--gpus", 0.5], ["--gpus", 2, "--workers", 2], ["--gpus", 1, "--tier", "spot", "--max-wait", "1h"]:
        labs.running("--project", "pb", *options)
    labs.submit("--project", "pb", "--gpus", 8)
    assert "3 workloads" in labs.ok("export-history", "past")
    figures = labs.json("simulate", "past/site.yaml", "--trace", "past/jobs.csv")
    assert figures["finished"] == 3 and [group["min_gpus"] for group in figures["groups"][-2:]] == [4, 4]
    assert "is there already" in labs.error("export-history", "past")
    assert labs.json("export-history", "again") == {"site_file": "again/site.yaml", "trace_file": "again/jobs.csv", "workloads": 3}
    assert "review propose" in labs.ok("review") and "MEAN WAIT" in labs.ok("review", "propose")
    assert "Applied at" in labs.ok("review", "apply")


def test_a_likely_start_is_in_why_a_dry_run_and_the_queue(labs):
    first = labs.running("--project", "pa", "--gpus", 8, "--time-limit", "2h")
    waiting = labs.submit("--project", "pa", "--gpus", 8)
    start = labs.json("why", waiting)["start"]
    (loan,) = labs.json("loans")
    assert start["earliest"] < start["likely"] < start["latest"] and start["likely"] == loan["likely_return"]
    assert loan["workload"] == first
    assert labs.request("GET", "/api/v1/forecasts").json["starts"][str(waiting)]["likely"] == start["likely"]
    assert "Likely start: " in labs.ok("why", waiting) and " to " in labs.ok("queue").split("LIKELY START")[1]
    behind = labs.ok("submit", "--dry-run", "--project", "pa", "--gpus", 8, "--", "true")
    assert "Likely start: unknown, since nothing says when" in behind
