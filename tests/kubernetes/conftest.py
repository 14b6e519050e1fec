import sys
from pathlib import Path

import pytest
from cluster import Cluster

sys.path[1:1] = [str(Path(__file__).parents[1] / folder) for folder in ("e2e", "workspaces")]
from campus import Campus  # noqa: E402


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Shared by all tests, with the chart installed in the namespace `tenure`."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        started.install_chart()
        yield started


@pytest.fixture(scope="session")
def running_campus(cluster, tmp_path_factory):
    campus = Campus(cluster, tmp_path_factory.mktemp("campus")).open()
    yield campus
    campus.close()


@pytest.fixture
def campus(running_campus):
    """One server for all tests. After each, its work is ended, and must leave nothing behind."""
    yield running_campus
    running_campus.clear()
