"""usage: serve_lab.py PORT    Serves the site of tests/slurm there, until its input closes.

It prints one line of JSON once the site is up. Each line of input is a script, as a JSON string,
which it runs on the lab's head and answers with its output.
"""

import json
import os
import socket
import sys
import tempfile
from pathlib import Path

from relay import in_thread, relay_all

TESTS = Path(__file__).parents[2] / "tests"
sys.path[:1] = [str(TESTS / folder) for folder in ("slurm", "e2e")]
from lab import ADA, Lab  # noqa: E402
from lab.hosts import PEERS  # noqa: E402


def obstacle():
    if os.geteuid() != 0:
        return "the lab takes root"
    if not all(Path(device).is_char_device() for device in ("/dev/fuse", "/dev/loop-control")):
        return "the lab takes FUSE and loop devices"
    if not (PEERS / ".complete").exists():
        return "tests/slurm/install-peers has not been run"
    return None


class ServedLab(Lab):
    def __init__(self, folder, port):
        console = os.environ.get("TENURE_CONSOLE")
        self.port, self.console = port, console and Path(console).resolve()
        super().__init__(folder)

    def start_server(self):
        self.server.address = f"127.0.0.1:{self.port}"
        if self.console:
            self.server.options += ("--console", self.console)
        super().start_server()


def serve(port, folder):
    listener = socket.create_server(("127.0.0.1", port))
    lab = ServedLab(folder, port)
    try:
        lab.open()
        in_thread(relay_all, listener)
        spares = [lab.add_disk(f"nvme-eui.00253{n}") for n in range(2)]
        print(json.dumps({"token": lab.server.token, "home": str(ADA.home), "spares": spares}), flush=True)
        for line in sys.stdin:
            print(json.dumps(lab.head.sh(json.loads(line))), flush=True)
        lab.clear()
    finally:
        lab.close()
        if hasattr(lab, "server"):
            sys.stderr.write(lab.server.log.read_text())


if reason := obstacle():
    print(json.dumps({"obstacle": reason}))
else:
    with tempfile.TemporaryDirectory(prefix="tenure-console-") as name:
        serve(int(sys.argv[1]), Path(name))
