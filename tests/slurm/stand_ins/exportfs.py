#!/usr/bin/python3 -IS
"""The real exportfs reads the files. Ganesha then serves its table, in place of the kernel."""

import json
import subprocess
import sys
from pathlib import Path

SERVED = Path("/run/exportfs.json")
EXPORT = """EXPORT {{ Export_Id = {fsid}; Path = {path}; Pseudo = {path}; Protocols = 3; Access_Type = None;
  FSAL {{ Name = VFS; }} CLIENT {{ Clients = {clients}; Access_Type = RW; Squash = {squash}; }} }}"""


def to_ganesha(method, *arguments):
    call = ["--dest=org.ganesha.nfsd", "/org/ganesha/nfsd/ExportMgr", f"org.ganesha.nfsd.exportmgr.{method}"]
    subprocess.run(["dbus-send", "--system", "--print-reply", *call, *arguments], check=True, capture_output=True)


done = subprocess.run(["/usr/sbin/exportfs", *sys.argv[1:]])
if sys.argv[1:] != ["-r"]:
    sys.exit(done.returncode)

wanted = {}
for line in Path("/var/lib/nfs/etab").read_text().splitlines():
    path, client, options = line.rstrip(")").replace("(", " ").split()
    named = dict(option.partition("=")[::2] for option in options.split(","))
    if "fsid" not in named:
        continue  # not Tenure's
    squash = "Root_Squash" if "root_squash" in named else "No_Root_Squash"
    entry = wanted.setdefault(named["fsid"], {"path": path, "squash": squash, "clients": ""})
    entry["clients"] = f"{entry['clients']},{client}".lstrip(",")
served = json.loads(SERVED.read_text()) if SERVED.exists() else {}
for fsid, entry in served.items():
    if wanted.get(fsid) != entry:
        to_ganesha("RemoveExport", f"uint16:{fsid}")
for fsid, entry in wanted.items():
    if served.get(fsid) != entry:
        Path("/run/export.conf").write_text(EXPORT.format(fsid=fsid, **entry))
        to_ganesha("AddExport", "string:/run/export.conf", f"string:EXPORT(Export_Id={fsid})")
SERVED.write_text(json.dumps(wanted))
sys.exit(done.returncode)
