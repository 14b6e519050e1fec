"""usage: serve_cluster.py PORT    Serves the site of tests/kubernetes there, until its input closes.

It prints one line of JSON once the site is up. The cluster gets a network namespace of its own,
since a browser drops its requests when an interface comes or goes.
"""

import ctypes
import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from relay import in_thread, relay_all

TESTS = Path(__file__).parents[2] / "tests"
sys.path[:1] = [str(TESTS / folder) for folder in ("kubernetes", "e2e")]
from campus import BASE, Campus, login_for, private_image  # noqa: E402
from cluster import Cluster, programs  # noqa: E402

CLONE_NEWNET = 0x40000000


def obstacle():
    if os.geteuid() != 0:
        return "the cluster takes root"
    if not Path("/sys/fs/cgroup/memory").is_dir():
        return "the cluster's node takes cgroup v1"
    if not programs.KUBERNETES.is_dir():
        return "tests/kubernetes/install-peers has not been run"
    return None


def leave_network():
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET) != 0:
        raise OSError(ctypes.get_errno(), "cannot make a network namespace")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def serve(port, folder):
    listener = socket.create_server(("127.0.0.1", port))
    leave_network()
    with Cluster(folder / "cluster") as cluster:
        (folder / "campus").mkdir()
        campus = Campus(cluster, folder / "campus")
        campus.address = f"127.0.0.1:{port}"
        if console := os.environ.get("TENURE_CONSOLE"):
            campus.options += ("--console", Path(console).resolve())
        campus.open()
        try:
            cluster.kubectl("cordon", "sim-2")
            in_thread(relay_all, listener)
            images = {"base": BASE, "private": private_image(cluster), "login": login_for(cluster)}
            print(json.dumps({"token": campus.token, "images": images}), flush=True)
            sys.stdin.read()
        finally:
            campus.stop()  # its pods end with the cluster
            sys.stderr.write(campus.log.read_text())


if reason := obstacle():
    print(json.dumps({"obstacle": reason}))
else:
    with tempfile.TemporaryDirectory(prefix="tenure-console-") as name:
        os.chmod(name, 0o755)
        serve(int(sys.argv[1]), Path(name))
