"""What a release stored on a cluster opens whole, and goes on."""

import pytest
import releases
from campus import Campus
from test_deployments import running_pods, shown


@pytest.fixture
def released_site(cluster, tmp_path):
    site = Campus(cluster, tmp_path, site="released")
    yield site
    site.clear()
    site.close()


def test_a_released_deployment_runs_again(released_site):
    (release,) = releases.recorded("kubernetes/*").values()
    site = releases.restore(release, released_site)
    assert releases.losses(release["answers"], releases.answers_of(site, release["answers"])) == []
    claims = site.json("claim", "list", "--project", "pa")
    assert [(one["name"], one["gpus"], one.get("gpu_memory")) for one in claims] == [("idle", 0.5, 1 << 30), ("third", 0.3, None)]
    stored = [one["id"] for one in site.json("list", "--all")][:4]
    for pod in running_pods(site, 2, other_than=stored):
        assert site.until_logged(pod, "\n").startswith("two 30 ")
    assert shown(site)["claims"] == {"serve": "third"}
    assert site.json("check", "--data", site.data)["faults"] == []
