"""Run by name, it records a site with scratch for tests/e2e/test_promises.py."""

import releases
from lab import ADA
from people import Person
from scripts import Errand
from test_submit import submit


def test_record(lab, slurm):
    server, ada = lab.server, Person(lab.server, "ada")
    ada.ok("wait", submit(ada, Errand("lustre").script))
    job = slurm.submit(ADA, Errand("nfs").script)
    lab.reaches(job, "destroyed")
    kept = Errand("local")
    kept.result.parent.mkdir()  # root's, so the stage-out fails
    ada.error("wait", submit(ada, kept.script))
    held = submit(ada, "#!/bin/sh\ntrue\n", "--after", 2)
    assert server.show(held)["held"] and server.show(held)["user"] == ADA.name
    paths = ["scratch", "scratch/file-systems?all=true", "workloads?all=true", f"slurm/jobs/{job}", "notifications"]
    releases.record(server, "scratch/" + server.ok("--version").split()[-1], paths)
