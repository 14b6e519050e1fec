#!/usr/bin/python3 -IS
"""mkfs.lustre, mount.lustre, lctl and lfs, by the name that it is run under.

Targets are real ZFS datasets. What the MGS knows is in a file, and a file system's contents are a
folder that all hosts see. It refuses what Lustre's tools and its MGS refuse, and also a start or a
stop in another order than the manual's, which Lustre would answer with long waits.
"""

import fcntl
import getopt
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

sys.tracebacklimit = 0  # Tenure quotes only the start of what a command says
os.environ["PATH"] = "/usr/sbin:/usr/bin"  # mount gives its helpers none
HOME = Path("/mnt/lab/lustre")
HOST = os.uname().nodename


def refuse(why):
    sys.exit(f"{Path(sys.argv[0]).name}: {why}")


def run(*words):
    done = subprocess.run(words, capture_output=True, text=True)
    if done.returncode != 0:
        refuse(done.stderr.strip())
    return done.stdout


def label_of(dataset):
    """Where a target's settings are. It refuses a dataset that is not there."""
    run("zfs", "list", dataset)
    return HOME / f"{HOST}-{dataset.replace('/', '-')}.json"


def mounted(**like):
    return [one for one in state["mounts"].values() if like.items() <= one.items()]


def mgs_at(nid):
    host, _, network = nid.partition("@")
    if not re.fullmatch(r"(tcp|o2ib)\d*", network):
        refuse(f"Can't parse NID '{nid}'")
    if not mounted(kind="mgs", host=host):
        refuse("Input/output error. Is the MGS running?")
    return state["known"].setdefault(host, {})


def mkfs(arguments):
    names = "mgs mdt ost version backfstype= fsname= index= mgsnode= mkfsoptions= param="
    pairs, rest = getopt.gnu_getopt(arguments, "", names.split())
    given = {name[2:]: value for name, value in pairs}
    if "version" in given:
        return print("mkfs.lustre 2.15")
    kinds = [kind for kind in ("mgs", "mdt", "ost") if kind in given]
    if len(kinds) != 1 or given.get("backfstype") != "zfs" or len(rest) != 1:
        refuse("must set one target type, on one ZFS dataset")
    if "/" not in rest[0]:
        refuse(f"Missing pool in filesystem name {rest[0]}")
    target = {"kind": kinds[0], "new": True}
    if kinds != ["mgs"]:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,8}", given.get("fsname", "")):
            refuse("filesystem name must be 1-8 chars")
        if not given.get("index", "").isdigit() or int(given["index"]) >= 0xFFFF:
            refuse("The target index must be specified with --index")
        if "mgsnode" not in given:
            refuse("Must specify either --mgs or --mgsnode")
        target |= {"fs": given["fsname"], "index": int(given["index"]), "nid": given["mgsnode"]}
    options = ["-o", given["mkfsoptions"]] if "mkfsoptions" in given else []
    run("zfs", "create", "-o", "canmount=off", *options, rest[0])
    label_of(rest[0]).write_text(json.dumps(target))


def mount_target(dataset):
    target = json.loads(label_of(dataset).read_text())
    if mounted(host=HOST, source=dataset):
        refuse("File exists. The target service is already running.")
    if target["kind"] == "mgs":
        if mounted(host=HOST, kind="mgs"):
            refuse("Operation already in progress. A node runs one MGS.")
        return target
    known, label = mgs_at(target["nid"]), f"{target['kind']}{target['index']}"
    registered = known.get(target["fs"], [])
    if label != "mdt0" and not mounted(fs=target["fs"], kind="mdt", index=0):
        refuse("MDT0000 is not running")
    if target["new"] and target["kind"] == "mdt" and mounted(fs=target["fs"], kind="ost"):
        refuse("MDTs start before OSTs")
    if target["new"] and label in registered:
        refuse("Address already in use. The target service's index is already in use.")
    if not target["new"] and label not in registered:
        refuse("No such file or directory. The MGS has no log for it.")
    if target["new"]:
        known[target["fs"]] = [*registered, label]
        label_of(dataset).write_text(json.dumps(target | {"new": False}))
    return target


def mount(source, folder, *_):
    if ":/" in source:
        nid, name = source.split(":/")
        targets = mgs_at(nid).get(name) or refuse("No such file or directory. Is the filesystem name correct?")
        running = {f"{one['kind']}{one['index']}" for one in mounted(fs=name) if "index" in one}
        if running != set(targets) or not mounted(fs=name, kind="ost"):
            refuse("Input/output error. Not all of its targets are running.")
        (HOME / name).mkdir(exist_ok=True)
        run("mount", "--bind", str(HOME / name), folder)
        entry = {"kind": "client", "fs": name}
    else:
        entry = mount_target(source)
        run("mount", "-t", "tmpfs", source, folder)
    state["mounts"][HOST + folder] = entry | {"host": HOST, "source": source}
    Path("/run/lustre" + folder).mkdir(parents=True, exist_ok=True)


def unmounting(folder):
    entry = state["mounts"].get(HOST + folder, {"kind": "client"})
    sooner = {"client": [], "mdt": ["client"], "ost": ["client", "mdt"], "mgs": []}[entry["kind"]]
    for kind in sooner:
        if mounted(fs=entry["fs"], kind=kind):
            refuse(f"a {kind} of {entry['fs']} is still mounted")
    if entry["kind"] == "mgs" and any(one.get("nid", "").startswith(f"{HOST}@") for one in mounted()):
        refuse("targets still depend on this MGS")
    state["mounts"].pop(HOST + folder, None)


def lctl(verb, argument=None):
    if verb == "erase_lcfg":
        if not mounted(host=HOST, kind="mgs"):
            refuse("No such device. This command must be run on the MGS.")
        if mounted(fs=argument):
            refuse("Device or resource busy")
        state["known"].get(HOST, {}).pop(argument, None)
        shutil.rmtree(HOME / argument, ignore_errors=True)
    elif verb == "--unmounting":  # this and the rest are for the lab
        unmounting(argument)
    elif verb == "--has-rebooted":
        state["mounts"] = {place: one for place, one in state["mounts"].items() if one["host"] != argument}
    elif verb == "--known":
        print(*(name for names in state["known"].values() for name in names), end="")
    elif verb == "--mounts":
        print(json.dumps(mounted()))
    else:
        refuse(f"'{verb}' is not a valid command")


def lfs(*words):
    if words != ("--version",) and not (
        words[:3] == ("setstripe", "--stripe-count", "-1") and state["mounts"].get(HOST + words[3], {}).get("kind") == "client"
    ):
        refuse("Inappropriate ioctl for device")


HOME.mkdir(exist_ok=True)
with open(os.open(HOME / "state.json", os.O_RDWR | os.O_CREAT), "r+") as file:
    fcntl.flock(file, fcntl.LOCK_EX)
    state = json.loads(file.read() or '{"mounts": {}, "known": {}}')
    programs = {"mkfs.lustre": lambda *words: mkfs(words), "mount.lustre": mount, "lctl": lctl, "lfs": lfs}
    programs[Path(sys.argv[0]).name](*sys.argv[1:])
    file.seek(0)
    file.truncate()
    json.dump(state, file)
