import pytest
from cluster import Cluster


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Shared by all tests, with the chart installed in the namespace `tenure`."""
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        started.install_chart()
        yield started
