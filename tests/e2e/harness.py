"""Runs the built program as its users do: a server on a loopback port, and commands against it."""

import itertools
import json
import os
import re
import signal
import ssl
import subprocess
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import databases

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TENURE", REPOSITORY / "build/tenure")).resolve()
PATIENCE = 60  # seconds; only a failing test waits this long
ENDED = {"succeeded", "failed", "cancelled"}
TWO_LABS = """
pools:
  - {name: default, lending: open, grace: 2s}
groups:
  - {name: a, budgets: [{pool: default, min: {gpus: 4}}]}
  - {name: b, budgets: [{pool: default, min: {gpus: 4}}]}
projects:
  - {name: pa, group: a}
  - {name: pb, group: b}
"""


def summary_of(workload, **more):
    keys = "id", "name", "project", "user", "state", "workers", "gpus", "evictions", "submitted_at", "simulated"
    return {key: workload[key] for key in keys} | more


def eventually(condition, what="the condition"):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return value


@dataclass
class Reply:
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Server:
    """A server with its files in `folder`. `account` is a pwd entry to run it as.

    `database` is a URL, or None for SQLite. By default it is a new one of the suite's kind.
    """

    def __init__(self, folder, *options, program=PROGRAM, account=None, ca_file=None, database=...):
        self.database = databases.new() if database is ... else database
        self.folder, self.options, self.program = folder, options, program
        self.data, self.log = folder / "data", folder / "server.log"
        self.identity = {}
        if account:
            self.identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        self.address, self.ca_file = "127.0.0.1:0", ca_file
        self.process = self.token = None

    @property
    def url(self):
        return f"{'https' if self.ca_file else 'http'}://{self.address}"

    @property
    def storage(self):
        """The options that say where the site is kept."""
        return ["--data", self.data, *(["--database", self.database] if self.database else [])]

    def start(self):
        return self.launch().until_serving()

    def launch(self):
        command = [self.program, "serve", *self.storage, "--listen", self.address]
        environment = {k: v for k, v in os.environ.items() if not k.startswith("SUDO_")}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, *self.options], stderr=log, env=environment, **self.identity
            )
        return self

    def until_serving(self):
        def announced():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"Serving on https?://(\S+)\. ", self.log.read_text())

        self.address = eventually(announced, "the server").group(1)
        assert self.request("GET", "/healthz").status == 200
        if (self.data / "admin.token").exists():  # a restored site's is not
            self.token = (self.data / "admin.token").read_text().strip()
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def close(self):
        """Ends all work too, since work outlives a server."""
        if self.process.poll() is not None:
            self.start()
        try:
            for service in self.request("GET", "/api/v1/services").json:
                self.request("DELETE", f"/api/v1/services/{service['id']}")
            for workload in self.request("GET", "/api/v1/workloads").json:
                self.request("POST", f"/api/v1/workloads/{workload['id']}/cancel")
            eventually(lambda: not self.json("list"), "all work to end")
        finally:
            assert self.stop() == 0, self.log.read_text()

    def limit_file_size(self, size):
        """Makes the server's writes past `size` bytes fail, as on a full disk."""
        owner = (self.data / "tenure.db").stat()
        identity = {"user": owner.st_uid, "group": owner.st_gid} if os.getuid() == 0 else {}
        limit = ["prlimit", f"--pid={self.process.pid}", f"--fsize={size}:"]
        subprocess.run(limit, check=True, **identity)

    def request(self, method, path, body=None, token=None, headers=None):
        """A body that is not bytes goes as JSON. The token is the admin's unless one is given."""
        token = self.token if token is None else token
        request = urllib.request.Request(
            self.url + path,
            method=method,
            data=body if body is None or isinstance(body, bytes) else json.dumps(body).encode(),
            headers=({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {}),
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}), *self.trust())
        try:
            reply = direct.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            return Reply(reply.status, dict(reply.headers), reply.read().decode())

    def trust(self):
        if self.ca_file:
            context = ssl.create_default_context(cafile=self.ca_file)
            yield urllib.request.HTTPSHandler(context=context)

    def spawn(self, *words, **variables):
        """Starts a command of the client, and leaves it running."""
        environment = {
            "PATH": os.environ["PATH"],
            "TENURE_URL": self.url,
            "TENURE_CA_FILE": str(self.ca_file or ""),
            "TENURE_TOKEN": self.token,
        }
        return subprocess.Popen(
            [self.program, *map(str, words)],
            env=environment | variables,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **self.identity,
        )

    def run(self, *words, **variables):
        process = self.spawn(*words, **variables)
        out, errors = process.communicate(timeout=PATIENCE)
        return subprocess.CompletedProcess(words, process.returncode, out, errors)

    def ok(self, *words, **variables):
        """The output of a command that must succeed."""
        done = self.run(*words, **variables)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def error(self, *words, **variables):
        """The message of a command that must fail."""
        done = self.run(*words, **variables)
        assert done.returncode != 0 and done.stdout == "", done
        return done.stderr

    def json(self, *words):
        return json.loads(self.ok(*words, "--json"))

    def site_file(self, text):
        path = self.folder / "site.yaml"
        path.write_text(text)
        return path

    def apply(self, text):
        return self.ok("apply", self.site_file(text))

    def submit(self, *options, command=("sleep", "600")):
        return int(self.ok("submit", *options, "--", *command))

    def show(self, workload):
        return self.request("GET", f"/api/v1/workloads/{workload}").json

    def reaches(self, workload, state):
        def reached():
            shown = self.show(workload)
            assert shown["state"] == state or shown["state"] not in ENDED, shown
            return shown["state"] == state and shown

        return eventually(reached, f"workload {workload} to be {state}")

    def running(self, *options, **command):
        """Submits a job, and returns its id once it runs."""
        return self.reaches(self.submit(*options, **command), "running")["id"]


def _processes():
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            words = path.read_text(errors="replace").split("\0")[:-1]
        except OSError:
            continue  # it ended while we looked
        yield int(path.parent.name), tuple(words)


class Gate:
    """A command that waits until the test lets it go on, even from inside a sandbox."""

    _numbers = itertools.count(1)

    def __init__(self):
        self.command = ("sleep", f"600.{os.getpid()}{next(self._numbers):04}")
        self.shell = f"{{ {' '.join(self.command)}; }} 2>/dev/null"

    def waiting(self):
        """The ids of the processes that wait at this gate."""
        return [process for process, words in _processes() if words == self.command]

    def in_any_script(self):
        """Whether a script that has this gate in it is still running."""
        return any(self.shell in word for _, words in _processes() for word in words)

    def open(self):
        for process in eventually(self.waiting, "a job to reach its gate"):
            os.kill(process, signal.SIGKILL)
