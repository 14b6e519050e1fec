"""Container images, put together from this machine's files."""

import hashlib
import io
import json
import platform
import re
import tarfile
import tempfile
from pathlib import Path

from .programs import REPOSITORY, RUNTIME, run

PAUSE, TENURE = "localhost/pause:1", "localhost/tenure:test"
BASE, BARE = "localhost/test/base:1", "localhost/test/bare:1"
BUSYBOX = RUNTIME / "bin/busybox"
OCI = "application/vnd.oci.image"
ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]
# What conda's programs expect of any Linux, beyond what bash needs.
USUAL_LIBRARIES = """libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1 libutil.so.1 libresolv.so.2
    libcrypt.so.1 libgcc_s.so.1 libstdc++.so.6""".split()


class Archive:
    def __init__(self):
        self.buffer = io.BytesIO()
        self.tar = tarfile.open(fileobj=self.buffer, mode="w")

    def add(self, path, data=b"", **attributes):
        entry = tarfile.TarInfo(str(path).lstrip("/"))
        for name, value in (attributes | {"size": len(data)}).items():
            setattr(entry, name, value)
        self.tar.addfile(entry, io.BytesIO(data))

    def add_program(self, path, source):
        self.add(path, Path(source).read_bytes(), mode=0o755)

    def add_link(self, path, target):
        self.add(path, type=tarfile.SYMTYPE, linkname=target)

    def add_folder(self, path, mode=0o755):
        self.add(path, type=tarfile.DIRTYPE, mode=mode)

    def add_tree(self, path, source=None):
        self.tar.add(source or path, path)

    def finish(self):
        self.tar.close()
        return self.buffer.getvalue()


class Image:
    """One layer, in OCI's format. `settings` are those of an image's configuration, such as Env."""

    def __init__(self, name, files, **settings):
        self.name, self.blobs = name, {}
        layer = self._store("layer.v1.tar", files.finish())
        rootfs = {"type": "layers", "diff_ids": [layer["digest"]]}
        config = {"architecture": ARCHITECTURE, "os": "linux", "config": settings, "rootfs": rootfs}
        manifest = {
            "schemaVersion": 2,
            "mediaType": f"{OCI}.manifest.v1+json",
            "config": self._store("config.v1+json", json.dumps(config).encode()),
            "layers": [layer],
        }
        self.manifest = self._store("manifest.v1+json", json.dumps(manifest).encode())

    def archive(self):
        named = self.manifest | {"annotations": {"io.containerd.image.name": self.name}}
        files = Archive()
        files.add("oci-layout", b'{"imageLayoutVersion": "1.0.0"}')
        files.add("index.json", json.dumps({"schemaVersion": 2, "manifests": [named]}).encode())
        for digest, data in self.blobs.items():
            files.add(f"blobs/{digest.replace(':', '/')}", data)
        return files.finish()

    def _store(self, kind, data):
        digest = f"sha256:{hashlib.sha256(data).hexdigest()}"
        self.blobs[digest] = data
        return {"mediaType": f"{OCI}.{kind}", "digest": digest, "size": len(data)}


def _busybox():
    files = Archive()
    files.add_program("/bin/busybox", BUSYBOX)
    for applet in sorted(set(run(BUSYBOX, "--list").split()) - {"busybox"}):
        files.add_link(f"/bin/{applet}", "busybox")
    return files


def pause():
    return Image(PAUSE, _busybox(), Entrypoint=["/bin/sleep", "2147483647"])


def bare(name=BARE):
    """Has no library, no /etc and no /tmp."""
    return Image(name, _busybox(), Env=["PATH=/bin"], Cmd=["sh"], Labels={"name": name})


def base():
    files = _busybox()
    files.add_program("/bin/bash", "/bin/bash")
    needed = [Path(path) for path in re.findall(r"(/\S+) \(0x", run("ldd", "/bin/bash"))]
    libc = next(path for path in needed if path.name == "libc.so.6")
    for library in *needed, *(libc.with_name(name) for name in USUAL_LIBRARIES):
        files.add_program(library, library)
    files.add_tree("/usr/lib/locale/C.utf8")
    files.add_link("/usr/bin", "../bin")
    files.add("/etc/passwd", b"root:x:0:0:root:/root:/bin/bash\n")
    files.add("/etc/group", b"root:x:0:\n")
    files.add_folder("/opt/image/bin")
    files.add_folder("/root", 0o700)
    files.add_folder("/tmp", 0o1777)
    return Image(BASE, files, Env=["PATH=/opt/image/bin:/usr/bin:/bin", "FROM_IMAGE=yes"], Cmd=["bash"])


def tenure(program):
    """What deploy/image/Containerfile gives, less all of Debian that the chart does not use."""
    files = Archive()
    with tempfile.TemporaryDirectory() as folder:
        run(REPOSITORY / "deploy/image/make-kit", program, f"{folder}/kit")
        files.add_tree("/tenure/kit", f"{folder}/kit")
    files.add_tree("/usr/share/zoneinfo")
    files.add_tree("/etc/ssl/certs/ca-certificates.crt")
    files.add_program("/usr/bin/chown", BUSYBOX)
    files.add("/etc/passwd", b"root:x:0:0::/root:\ntenure:x:65532:65532::/nonexistent:\n")
    files.add("/etc/group", b"root:x:0:\ntenure:x:65532:\n")
    files.add_folder("/tmp", 0o1777)
    path = "PATH=/usr/bin:/bin:/tenure/kit/bin"
    return Image(TENURE, files, Entrypoint=["/tenure/kit/bin/tenure"], Env=[path], User="65532:65532")
