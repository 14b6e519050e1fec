#!/usr/bin/python3 -I
"""mount.nfs SERVER:PATH FOLDER -o OPTIONS, for kernels with no NFS client: NFS 3 by libnfs and FUSE."""

import ctypes
import errno
import os
import socket
import sys

os.environ["FUSE_LIBRARY_PATH"] = "libfuse.so.2"
from fusepy import FUSE, FuseOSError, Operations, fuse_get_context  # noqa: E402

nfs = ctypes.CDLL("libnfs.so.13")
Pointer, Number = ctypes.c_void_p, ctypes.c_uint64
nfs.nfs_init_context.restype = nfs.nfs_readdir.restype = Pointer
nfs.nfs_get_error.restype = ctypes.c_char_p
STAT = "dev ino mode nlink uid gid rdev size blksize blocks atime mtime ctime atime_ns mtime_ns ctime_ns used".split()


class Client(Operations):
    use_ns = True

    def __init__(self, server, path):
        self.context = Pointer(nfs.nfs_init_context())
        nfs.nfs_set_dircache(self.context, 0)
        nfs.nfs_set_timeout(self.context, 10_000)
        nfs.nfs_umask(self.context, 0)
        if nfs.nfs_mount(self.context, socket.gethostbyname(server).encode(), path.encode()) < 0:
            sys.exit(f"mount.nfs: {nfs.nfs_get_error(self.context).decode()}")
        self.openers = {}

    def call(self, name, *arguments, handle=None):
        """The kernel writes back and closes in nobody's name, so an open file keeps its opener's."""
        uid, gid = self.openers[handle] if handle else fuse_get_context()[:2]
        nfs.nfs_set_uid(self.context, uid)
        nfs.nfs_set_gid(self.context, gid)
        words = [os.fsencode(one) if isinstance(one, str) else one for one in arguments]
        result = getattr(nfs, f"nfs_{name}")(self.context, *([Pointer(handle)] if handle else []), *words)
        if result < 0:
            raise FuseOSError(errno.EIO if result == -errno.EFAULT else -result)
        return result

    def getattr(self, path, fh=None):
        numbers = (Number * len(STAT))()
        self.call("lstat64", path, numbers)
        found = dict(zip(STAT, numbers))
        for time in "atime", "mtime", "ctime":
            found[time] = found[time] * 10**9 + found[f"{time}_ns"]
        return {f"st_{name}": value for name, value in found.items()}

    def readdir(self, path, fh):
        folder, names = Pointer(), []
        self.call("opendir", path, ctypes.byref(folder))
        while entry := nfs.nfs_readdir(self.context, folder):
            names.append(os.fsdecode(ctypes.cast(entry, ctypes.POINTER(ctypes.c_char_p))[1]))
        nfs.nfs_closedir(self.context, folder)
        return names

    def opened(self, name, *arguments):
        handle = Pointer()
        self.call(name, *arguments, ctypes.byref(handle))
        self.openers[handle.value] = fuse_get_context()[:2]
        return handle.value

    def open(self, path, flags):
        return self.opened("open", path, flags & os.O_ACCMODE)

    def create(self, path, mode, fi=None):
        return self.opened("create", path, os.O_RDWR, mode & 0o7777)

    def release(self, path, fh):
        self.call("close", handle=fh)

    def read(self, path, size, offset, fh):
        buffer = ctypes.create_string_buffer(size)
        count = self.call("pread", Number(offset), Number(size), buffer, handle=fh)
        return buffer.raw[:count]

    def write(self, path, data, offset, fh):
        return self.call("pwrite", Number(offset), Number(len(data)), data, handle=fh)

    def readlink(self, path):
        buffer = ctypes.create_string_buffer(4096)
        self.call("readlink", path, buffer, len(buffer))
        return os.fsdecode(buffer.value)

    def utimens(self, path, times=None):
        parts = [part for time in times for part in (time // 10**9, time % 10**9 // 1000)]
        self.call("lutimes", path, (ctypes.c_long * 4)(*parts) if min(parts[::2]) > 1 else None)

    def truncate(self, path, length, fh=None):
        self.call("truncate", path, Number(length))

    def mkdir(self, path, mode):
        self.call("mkdir2", path, mode & 0o7777)

    def chmod(self, path, mode):
        self.call("chmod", path, mode & 0o7777)

    def symlink(self, path, target):
        self.call("symlink", target, path)

    def link(self, path, first):
        self.call("link", first, path)

    def rename(self, old, new):
        self.call("rename", old, new)

    def unlink(self, path):
        self.call("unlink", path)

    def rmdir(self, path):
        self.call("rmdir", path)


source, folder = sys.argv[1:3]
uncached = {"attr_timeout": 0, "entry_timeout": 0}  # or one user would see what another looked up
options = {"allow_other": True, "use_ino": True, "big_writes": True, "fsname": source, "subtype": "nfs"}
FUSE(Client(*source.split(":")), folder, nothreads=True, **uncached, **options)
