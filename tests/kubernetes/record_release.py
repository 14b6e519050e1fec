"""Run by name, it records a site with a deployment for test_released.py."""

import releases
from campus import BASE
from test_deployments import deploy, push, running_pods, web
from test_released import released_site  # noqa: F401

SITE = f"""
groups: [{{name: a, storage: 1Gi, budgets: [{{pool: default, min: {{gpus: 1}}}}]}}]
projects: [{{name: pa, group: a}}]
images: {{default: "{BASE}", registries: [localhost/test]}}
"""


def test_record(released_site):  # noqa: F811
    site = released_site.start()
    site.apply(SITE)
    site.output("true", "--gpus", 0.25)
    site.ok("claim", "create", "idle", "--project", "pa", "--gpus", 0.5, "--gpu-memory", "1Gi")
    site.ok("claim", "create", "third", "--project", "pa", "--gpus", 0.3)
    first = push(site, web("one"))["history"][0]["version"]
    push(site, web("two"))
    deploy(site)
    running_pods(site, 2)
    paths = ["projects/pa/configs", f"projects/pa/configs/web/versions/{first}", "workloads/1/attempts", "groups", "projects"]
    releases.record(site, "kubernetes/" + site.ok("--version").split()[-1], paths)
