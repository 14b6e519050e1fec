"""The cgroups that the real node takes for the machine's roots, so that it touches no others."""

import contextlib
import fcntl
import os
import secrets
from pathlib import Path

from .programs import eventually

ROOT = Path("/sys/fs/cgroup")
PREFIX = "kubernetes-test-"


def own_cgroups():
    """This process's cgroup in each hierarchy of version 1, by that hierarchy's mount options."""
    lines = [line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines()]
    found = {kind: ROOT / kind.removeprefix("name=") / path[1:] for _, kind, path in lines if kind}
    return {kind: path for kind, path in found.items() if path.is_dir()}


@contextlib.contextmanager
def node_cgroups():
    """Makes a child of each of those, and gives them in the same form."""
    parents, name = own_cgroups(), PREFIX + secrets.token_hex(4)
    if "memory" not in parents:
        raise RuntimeError("the real node needs a machine with cgroups of version 1")
    with contextlib.ExitStack() as stack:
        for parent in parents.values():
            # Under the parent's lock, nobody finds a new cgroup that is not yet locked itself.
            with _locked(parent):
                _sweep(parent)
                (parent / name).mkdir()
                stack.enter_context(_locked(parent / name))
            stack.callback(eventually, lambda path=parent / name: _remove(path), "the node to end")
        for file in "cpuset.cpus", "cpuset.mems":  # a new cpuset has none, and admits no process
            (parents["cpuset"] / name / file).write_text((parents["cpuset"] / file).read_text())
        yield {kind: parent / name for kind, parent in parents.items()}


def entering(cgroups):
    """The words that run a command in these cgroups."""
    script = 'while [ "$1" != -- ]; do echo $$ >"$1/cgroup.procs"; shift; done; shift; exec "$@"'
    return ["sh", "-ec", script, "enter", *cgroups.values(), "--"]


@contextlib.contextmanager
def _locked(path, how=fcntl.LOCK_EX):
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


def _sweep(parent):
    """Removes what killed runs have left. A live run holds the lock on its own."""
    for path in parent.glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError), _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
            _remove(path)


def _remove(path):
    for folder, _, files in os.walk(path, topdown=False):
        with contextlib.suppress(OSError):
            if "freezer.state" in files:  # a frozen process cannot die
                Path(folder, "freezer.state").write_text("THAWED")
            os.rmdir(folder)
    return not path.exists()
