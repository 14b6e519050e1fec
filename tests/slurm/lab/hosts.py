"""Machines, as namespaces on one bridge."""

import ctypes
import os
import subprocess
from pathlib import Path

from harness import eventually

TOP = Path("/mnt/lab")  # every host sees it
ADDRESSES = {name: f"10.166.0.{n}" for n, name in enumerate(["head", "store1", "store2", "n1", "n2"], 1)}
PEERS = Path(os.environ.get("TENURE_CACHE", Path.home() / ".cache/tenure")) / "slurm-peers"
STAND_INS = Path(__file__).parents[1] / "stand_ins"
NEW_MOUNTS, NEW_NAME, NEW_NETWORK = 0x20000, 0x4000000, 0x40000000
PATH = "/usr/local/sbin:/usr/sbin:/usr/bin"


def sh(script, **how):
    done = subprocess.run(["bash", "-euc", script], capture_output=True, text=True, **how)
    assert done.returncode == 0, (script, done.stderr)
    return done.stdout


def become_head(folder):
    """Moves this process to namespaces of its own, in which nothing of the machine's is changed."""
    assert ctypes.CDLL(None).unshare(NEW_MOUNTS | NEW_NAME | NEW_NETWORK) == 0, "the lab takes root"
    os.environ["PATH"] = PATH
    hosts = "".join(f"{address} {name}\n" for name, address in ADDRESSES.items())
    sh(f"""
        mount --make-rprivate /
        mkdir -p {folder}/{{home,layer/sbin,layer/local/sbin,etc,etc-work}}
        cd {folder}
        chmod 755 . home
        cp {STAND_INS}/nfs_client.py layer/sbin/mount.nfs
        cp {STAND_INS}/exportfs.py layer/local/sbin/exportfs
        cp {STAND_INS}/umount layer/local/sbin
        for name in mkfs.lustre mount.lustre lctl lfs; do cp {STAND_INS}/lustre.py layer/sbin/$name; done
        mount -t overlay -o lowerdir=$PWD/layer:{PEERS}/usr:/usr lab /usr
        mount -t overlay -o lowerdir=/etc:{PEERS}/etc,upperdir=$PWD/etc,workdir=$PWD/etc-work lab /etc
        mount -t tmpfs -o mode=755 lab /mnt
        mkdir {TOP}
        mount --bind . {TOP}
        mount -t tmpfs lab /dev/shm
        rm -f /etc/hosts /etc/resolv.conf
        printf '127.0.0.1 localhost\\n{hosts}' >/etc/hosts
        sed -i 's/^hosts:.*/hosts: files/' /etc/nsswitch.conf
        touch /etc/exports
        ip link set lo up
        ip link add lab type bridge
        ip address add {ADDRESSES["head"]}/24 dev lab
        ip link set lab up
        hostname head""")


class Host:
    """The head is this process's own namespaces. Another keeps /var/lib over a reboot."""

    def __init__(self, name):
        self.name, self.enter, self.processes = name, [], []
        self.folder = TOP / "hosts" / name
        self.boots = 0

    def boot(self):
        if self.name != "head":
            self._unshare()
        self.sh(f"""
            mkdir -p {self.folder}/lib/{{nfs/ganesha,zfs}} {self.folder}/exports.d /etc/exports.d
            mount -t tmpfs -o mode=755 run /run
            mount -t tmpfs -o mode=755 srv /srv
            mount --bind {self.folder}/lib /var/lib
            mount --bind {self.folder}/exports.d /etc/exports.d
            mkdir -p /run/{{lock,sshd,dbus,zfs,rpcbind,ganesha}}""")
        if self.name != "head":
            self.start("sshd", "/usr/sbin/sshd", "-De", "-f", TOP / "sshd_config")
            eventually(lambda: ":22 " in self.sh("ss -ltn"), "sshd")
        return self

    def _unshare(self):
        apart = ["unshare", "--net", "--mount", "--uts", "--pid", "--kill-child", "--mount-proc"]
        init = subprocess.Popen([*apart, "bash", "-c", "echo; while :; do sleep 600; done"], stdout=subprocess.PIPE)
        init.stdout.readline()
        init.stdout.close()
        self.processes.append(init)
        inner = Path(f"/proc/{init.pid}/task/{init.pid}/children").read_text().strip()
        self.enter = ["nsenter", "--target", inner, "--net", "--mount", "--uts", "--pid"]
        self.boots += 1
        link = f"{self.name}-{self.boots}"
        sh(f"ip link add {link} type veth peer name eth0 netns {inner}; ip link set {link} master lab up")
        number = int(ADDRESSES[self.name].rpartition(".")[2])
        self.sh(f"""
            hostname {self.name}
            ip link set lo up
            ip address add {ADDRESSES[self.name]}/24 dev eth0
            ip link set eth0 address 02:00:00:00:00:{number:02} up""")

    def halt(self):
        while self.processes:
            process = self.processes.pop(0 if self.enter else -1)
            process.kill()
            process.wait()

    def sh(self, script):
        return self.run("bash", "-euc", script, check=True).stdout

    def run(self, *words, check=False):
        done = subprocess.run([*self.enter, *map(str, words)], capture_output=True, text=True)
        assert not check or done.returncode == 0, (words, done.stderr)
        return done

    def start(self, name, *words):
        with (self.folder / f"{name}.log").open("a") as log:
            process = subprocess.Popen([*self.enter, *map(str, words)], stdout=log, stderr=log, cwd="/")
        self.processes.append(process)
        return process

    def start_zfs(self):
        self.start("zfs", "zfs-fuse", "--no-daemon", "--no-kstat-mount")
        eventually(lambda: self.run("zpool", "list").returncode == 0, "zfs-fuse")

    def start_nfs(self):
        self.start("dbus", "dbus-daemon", "--nofork", f"--config-file={TOP}/dbus.conf")
        self.start("rpcbind", "rpcbind", "-f")
        eventually(lambda: self.run("test", "-S", "/run/dbus/system_bus_socket").returncode == 0, "D-Bus")
        eventually(lambda: self.run("rpcinfo", "-p").returncode == 0, "rpcbind")
        self.start("ganesha", "ganesha.nfsd", "-F", "-f", TOP / "ganesha.conf", "-L", "STDOUT")
        eventually(lambda: self._to_ganesha().returncode == 0, "Ganesha")

    def _to_ganesha(self):
        call = ["/org/ganesha/nfsd/ExportMgr", "org.ganesha.nfsd.exportmgr.ShowExports"]
        return self.run("dbus-send", "--system", "--print-reply", "--dest=org.ganesha.nfsd", *call)

    def exports(self):
        return [line.split('"')[1] for line in self._to_ganesha().stdout.splitlines() if '"/srv/' in line]

    def leftovers(self):
        """Its pools, exports, mounts and files that belong to some job."""
        listed = self.sh(
            "zpool list -H -o name 2>/dev/null || true; findmnt -rn -o TARGET | grep /tenure[-/] || true;"
            "shopt -s nullglob; echo /srv/tenure/* /run/tenure-scratch/* /etc/exports.d/*"
        )
        return [word for word in listed.split() + self.exports() if not word.endswith(("mgs", "/mgt"))]
