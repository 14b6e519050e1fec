"""Sign-in against real directories. `scripts/test signin` puts them in build/peers."""

import contextlib
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))
from harness import TWO_LABS, Server  # noqa: E402


@pytest.fixture
def site(tmp_path):
    """Starts a server with the groups a and b, and this text as its sign-in file."""
    with contextlib.ExitStack() as servers:

        def start(settings):
            file = tmp_path / "sign-in.yaml"
            file.write_text(settings)
            file.chmod(0o600)
            server = Server(tmp_path, "--simulated-gpus", "8", "--sign-in", file).start()
            servers.callback(server.close)
            server.apply(TWO_LABS)
            return server

        yield start


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
