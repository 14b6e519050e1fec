"""Job scripts, and what they leave."""

import hashlib
import itertools
import os

from lab import ADA

_numbers = itertools.count(1)


def script(pool, *lines, disks=1):
    named = f" pool={pool}" if pool else ""
    return "\n".join(["#!/bin/bash", f"#DW jobdw type=scratch{named} capacity={128 * disks}MiB", *lines, ""])


class Errand:
    """A job that writes the checksum of its staged input to its result. It can wait to be let go."""

    def __init__(self, pool, user=ADA, disks=1, waits=False, size=100_000):
        name = f"errand{next(_numbers)}"
        self.user, self.data = user, os.urandom(size)
        self.folder = user.write(f"{name}/in/data", self.data).parents[1]
        self.result, self.started, self.gate = (self.folder / name for name in ("out/sum", "started", "go"))
        self.script = script(
            pool,
            f"#DW stage_in type=directory source={self.folder}/in destination=$DW_JOB_STRIPED/in",
            f"#DW stage_out type=file source=$DW_JOB_STRIPED/sum destination={self.result}",
            'cd "$DW_JOB_STRIPED" && sha256sum <in/data >sum',
            f"touch {self.started}",
            f"until [ -e {self.gate} ]; do sleep 0.1; done" if waits else "",
            disks=disks,
        )

    def let_go(self):
        self.gate.touch()

    def has_delivered(self):
        """A result that is being copied may still be empty."""
        return self.result.exists() and self.result.read_text().split()[:1] == [hashlib.sha256(self.data).hexdigest()]
