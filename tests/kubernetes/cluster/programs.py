"""Where install-peers puts the programs, and how they are run."""

import os
import subprocess
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[3]
CACHE = Path(os.environ.get("TENURE_CACHE") or Path.home() / ".cache/tenure")
KUBERNETES = CACHE / "kubernetes-1.34/bin"
RUNTIME = CACHE / "kubernetes-runtime"
PATIENCE = 60  # seconds; only a failing test waits this long


def eventually(condition, what="the condition"):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


def run(*words, **how):
    """The output of a command that must succeed."""
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **how)
    assert done.returncode == 0, f"{words} failed: {done.stderr}"
    return done.stdout


def flags(**values):
    return [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]


class Daemon:
    """A program that runs until stopped, and can be started again. Its output goes to `log`."""

    def __init__(self, log, *words):
        self.log, self.words, self.process = log, list(map(str, words)), None

    def start(self):
        if not self.process:
            with self.log.open("a") as log:
                self.process = subprocess.Popen(
                    self.words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=self.log.parent
                )
        return self

    def stop(self):
        # Asked politely, the API server would wait a minute for its watchers.
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def until(self, condition):
        """Waits as `eventually` does, but fails at once, with the log's end, if the program exits."""

        def holds():
            assert self.process.poll() is None, f"{self.log}:\n{self.log.read_text()[-3000:]}"
            return condition()

        return eventually(holds, f"the program of {self.log}")
