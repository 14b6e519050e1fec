import sys
from pathlib import Path

import pytest

sys.path.insert(1, str(Path(__file__).parents[1] / "e2e"))
from lab import Lab  # noqa: E402


@pytest.fixture(scope="session")
def running_lab(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("lab"))
    try:
        yield lab.open()
    finally:
        lab.close()


@pytest.fixture
def lab(running_lab):
    """One for all tests. After each, its jobs are ended, and must leave nothing behind."""
    yield running_lab
    running_lab.clear()


@pytest.fixture
def slurm(lab):
    return lab.slurm
