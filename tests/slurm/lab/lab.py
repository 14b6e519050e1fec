import json
import os
import shutil
import signal
import threading
from dataclasses import dataclass
from pathlib import Path

from harness import PROGRAM, Server, eventually

from .commands import Commands
from .hosts import PATH, TOP, Host, become_head, sh
from .slurm import Slurm

DISK_SIZE = 128 << 20
DISKS = Path("/dev/shm/disks")  # links, as in /dev/disk/by-id


@dataclass(frozen=True)
class User:
    name: str
    uid: int

    @property
    def home(self):
        return TOP / "home" / self.name

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        for each in [path, *path.parents]:
            if each.is_relative_to(self.home):
                os.chown(each, self.uid, self.uid)
        return path


ADA, BOB, SLURM = User("ada", 4301), User("bob", 4302), User("slurm", 4303)
GROUPS = {
    "nfs": {"store1": ["a0", "a1"], "store2": ["b0", "b1"]},
    "lustre": {"store1": ["a2", "a3", "a4"], "store2": ["b2", "b3", "b4"]},
    "kernel": {"store2": ["b5"]},
    "local": {"localhost": ["h0", "h1"]},
}
FILES = {
    "sshd_config": f"HostKey {TOP}/key\nAuthorizedKeysFile {TOP}/key.pub\nStrictModes no\nUsePAM no\n"
    f"MaxSessions 50\nSetEnv PATH={PATH} HOME=/run\n",
    "/etc/ssh/ssh_config": f"IdentityFile {TOP}/key\nUserKnownHostsFile /dev/null\nStrictHostKeyChecking no\n"
    "LogLevel ERROR\nControlMaster auto\nControlPath /run/ssh-%h\nControlPersist 600\nKexAlgorithms curve25519-sha256\n"
    "ServerAliveInterval 1\nServerAliveCountMax 20\n",
    "dbus.conf": "<busconfig><listen>unix:path=/run/dbus/system_bus_socket</listen><policy context='default'>"
    "<allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>",
    "ganesha.conf": "NFS_CORE_PARAM { Protocols = 3, 4; Enable_NLM = false; Enable_RQUOTA = false; }\n"
    "NFSV4 { Graceless = true; }\n",
}


def group(name, disks=None):
    return {"name": name, "disks": {host: [f"{DISKS}/{d}" for d in ds] for host, ds in (disks or GROUPS[name]).items()}}


STORES = ["store1", "store2"]
SITE = {
    "users": [{"name": "ada", "unix_account": "ada"}, {"name": "bob"}, {"name": "slurm"}],
    "grants": [{"name": "slurm", "user": "slurm", "permission": "scratch.for_slurm"}],
    "pools": [{"name": "default", "lending": "open", "grace": "2s"}],
    "groups": [
        {"name": name, "storage": "10Gi", "budgets": [{"pool": "default", "min": {"gpus": 2}}]} for name in "ab"
    ],
    "projects": [
        {"name": "pa", "group": "a", "members": {"ada": "member", "bob": "member"}},
        {"name": "pb", "group": "b"},
    ],
    "scratch": {
        "default_pool": "nfs",
        "environments": [
            {"name": "files", "type": "nfs", "nfs_server": "ganesha", "servers": STORES, "disk_groups": [group("nfs")]},
            {"name": "fast", "type": "lustre", "servers": STORES, "disk_groups": [group("lustre")]},
            {"name": "plain", "type": "nfs", "servers": ["store2"], "disk_groups": [group("kernel")]},
            {"name": "here", "type": "nfs", "servers": ["localhost"], "disk_groups": [group("local")]},
        ],
    },
}


class Lab:
    """It takes this process into its namespaces for good."""

    def __init__(self, folder):
        become_head(folder)
        self.loops, self.hosts = {}, {}
        self.restarting = threading.RLock()
        for name, text in FILES.items():
            (TOP / name).write_text(text)
        sh(f"ssh-keygen -q -t ed25519 -N '' -f {TOP}/key; mkdir {DISKS} {TOP}/tenure {TOP}/loops")
        for user in ADA, BOB, SLURM:
            sh(f"""
                sed -i '/^{user.name}:/d' /etc/passwd /etc/group
                echo {user.name}:x:{user.uid}:{user.uid}::{user.home}:/bin/bash >>/etc/passwd
                echo {user.name}:x:{user.uid}: >>/etc/group
                install -d -m 700 -o {user.uid} -g {user.uid} {user.home}""")
        sh("sed -i 's/^root:[^:]*:/root:*:/' /etc/shadow; grep -q ^_rpc: /etc/passwd || echo _rpc:x:4304:4304::/:/bin/false >>/etc/passwd")
        self.program = Path(shutil.copy(PROGRAM, TOP / "tenure/tenure"))  # where SlurmUser can run it
        self.head = self.hosts["head"] = Host("head").boot()
        self.head.start_zfs()

    def open(self):
        for name in *STORES, "n1", "n2":
            self.boot(name)
        for names in (names for by_host in GROUPS.values() for names in by_host.values()):
            for name in names:
                self.add_disk(name)
        self.commands = Commands()
        self.server = Server(TOP / "tenure", "--scratch", "--simulated-gpus", "4", program=self.program, database=None)
        self.start_server()
        self.server.apply(json.dumps(SITE))
        for environment in SITE["scratch"]["environments"]:
            self.server.ok("scratch", "start", environment["name"])
        self.slurm = Slurm(self.head, [self.hosts["n1"], self.hosts["n2"]], self.server)
        return self

    def start_server(self):
        """Only the server's commands pass the go-between."""
        with self.restarting:
            os.environ["PATH"] = f"{self.commands.folder}:{PATH}"
            self.server.launch()
            os.environ["PATH"] = PATH
            self.server.until_serving()

    def crash_server(self):
        with self.restarting:
            self.server.stop(signal.SIGKILL)
            self.start_server()

    def close(self):
        if hasattr(self, "server") and self.server.process.poll() is None:
            self.server.stop()
        for host in reversed(self.hosts.values()):
            host.halt()
        for loop in self.loops.values():
            loop.close()

    def boot(self, name):
        host = self.hosts.setdefault(name, Host(name)).boot()
        if name in STORES:
            host.start_zfs()
            host.start_nfs()

    def reboot(self, name):
        self.hosts[name].halt()
        sh(f"ssh -O exit {name} || true; lctl --has-rebooted {name}")
        self.boot(name)

    def add_disk(self, name, size=DISK_SIZE):
        """A loop device that detaches itself when this process ends."""
        device = sh(f"truncate -s {size} {TOP}/loops/{name}; losetup --find --show {TOP}/loops/{name}").strip()
        self.loops[name] = open(device, "rb", buffering=0)
        sh(f"losetup --detach {device}; ln -s {device} {DISKS}/{name}")
        return f"{DISKS}/{name}"

    def contents(self, path):
        return (TOP / "loops" / Path(path).name).read_bytes()

    def disks(self, pool=None):
        environments = self.server.request("GET", "/api/v1/scratch").json["environments"]
        groups = [one for environment in environments for one in environment["disk_groups"]]
        return [disk for one in groups if pool in (None, one["name"]) for disk in one["disks"]]

    def told_to_slurm(self, pool):
        (told,) = [one for one in self.server.request("GET", "/api/v1/slurm/pools").json["pools"] if one["id"] == pool]
        return told

    def scratch_of(self, job):
        """That of one of Slurm's jobs, or an empty one if it has none yet."""
        reply = self.server.request("GET", f"/api/v1/slurm/jobs/{job}")
        return reply.json if reply.status == 200 else {"phase": None}

    def reaches(self, job, phase):
        return eventually(lambda: (now := self.scratch_of(job))["phase"] == phase and now, f"the phase {phase}")

    def until_clean(self):
        """No disk, pool, export or mount is left, and every disk that was used is blank again."""
        eventually(lambda: not self.server.json("scratch", "list"), "all scratch to be destroyed")
        assert {disk["state"] for disk in self.disks()} == {"free"}
        assert {name: left for name, host in self.hosts.items() if (left := host.leftovers())} == {}
        assert sh("lctl --known") == ""
        assert sh(f"wipefs --no-act {' '.join(disk['path'] for disk in self.disks())}") == ""

    def clear(self):
        self.commands.reset()
        if self.server.process.poll() is not None:
            self.start_server()
        self.slurm.cancel_all()
        for workload in self.server.json("list"):
            self.server.run("cancel", workload["id"])
        eventually(lambda: not self.server.json("list"), "all work to end")
        for one in self.server.json("scratch", "list"):
            self.server.run("scratch", "release", one["id"])
        self.until_clean()
