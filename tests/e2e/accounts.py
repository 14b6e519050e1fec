"""What the tests of users and sign-in share."""

import contextlib
import pwd
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

from harness import PATIENCE

PASSWORD = "correct horse"
# Every Debian has it, and its user id is not below 1000.
ORDINARY_ACCOUNT = pwd.getpwnam("nobody").pw_name


def sign_in(server, user, password=PASSWORD):
    return server.request("POST", "/api/v1/sign-in/password", {"user": user, "password": password}, "")


def add_local_user(server, name, *options):
    """Gives the token of their first session."""
    server.ok("user", "create", name, *options)
    reply = server.request("PUT", f"/api/v1/users/{name}/password", {"password": PASSWORD})
    assert reply.status == 200, reply.text
    return sign_in(server, name).json["token"]


def me(server, token):
    return server.request("GET", "/api/v1/me", token=token)


def members(server, holder):
    """The roles in 'groups/NAME' or 'projects/NAME', by user."""
    return {m["name"]: m["role"] for m in server.request("GET", f"/api/v1/{holder}/members").json}


def audited(server, action):
    entries = server.request("GET", "/api/v1/audit").json
    return [entry for entry in entries if entry["action"] == action]


class Desk:
    """Someone's terminal, with a home folder and none of Tenure's variables."""

    def __init__(self, server):
        self.program, self.home = server.program, server.folder / "home"
        self.saved = self.home / ".config/tenure/login.json"
        self.home.mkdir(exist_ok=True)

    def spawn(self, *words, **variables):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        environment = {"HOME": str(self.home)} | variables
        return subprocess.Popen([self.program, *words], env=environment, text=True, **pipes)

    def run(self, *words, typed="", **variables):
        process = self.spawn(*words, **variables)
        out, errors = process.communicate(typed, PATIENCE)
        return subprocess.CompletedProcess(words, process.returncode, out, errors)

    def ok(self, *words, **how):
        done = self.run(*words, **how)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def error(self, *words, **how):
        done = self.run(*words, **how)
        assert done.returncode != 0, done.stdout
        return done.stderr


@contextlib.contextmanager
def certificates():
    """A root authority, and a certificate for 127.0.0.1 from an intermediate one."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # the server reads `ca` after it has given up root

        def issue(subject, *options):
            key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
            files = ["-keyout", f"{subject}.key", "-out", f"{subject}.pem"]
            command = ["openssl", "req", "-x509", "-subj", f"/CN={subject}", *key, *files, *options]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            (folder / f"{subject}.pem").chmod(0o644)
            return folder / f"{subject}.pem"

        ca, other_ca = issue("root"), issue("other")
        middle = issue("middle", "-CA", "root.pem", "-CAkey", "root.key")
        own = issue(
            "server",
            *["-CA", "middle.pem", "-CAkey", "middle.key"],
            *["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"],
        )
        own.write_text(own.read_text() + middle.read_text())
        keys = {"key": folder / "server.key", "other_key": folder / "other.key"}
        yield SimpleNamespace(ca=ca, other_ca=other_ca, chain=own, **keys)
