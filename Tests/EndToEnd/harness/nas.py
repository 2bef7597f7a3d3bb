"""A network disk that can stop answering, as a hard NFS mount does when its server is off."""

import contextlib
import ctypes
import errno
import os
import struct
import threading
from pathlib import Path

LIBC = ctypes.CDLL(None, use_errno=True)
READ_ONLY_NOSUID_NODEV, FORCE_AND_DETACH = 7, 3

# The operations and layouts are those of <linux/fuse.h>.
LOOKUP, GETATTR, OPEN, READ, STATFS, RELEASE, INIT = 1, 3, 14, 15, 17, 18, 26
OPENDIR, READDIR, RELEASEDIR, ACCESS = 27, 28, 29, 34
FORGET, INTERRUPT, BATCH_FORGET = 2, 36, 42
PARALLEL_DIROPS = 1 << 18
HEADER_SIZE = 40


class NAS:
    """A read-only FUSE view of `source` at `mount`, for the length of a `with` block.

    A process that waits on it cannot be reaped, so the block must end before the hub is stopped. Names and attributes
    are never cached, so `hang` takes effect at once. Change files through `source`.
    """

    def __init__(self, source, mount):
        self.source, self.mount = Path(source), Path(mount)
        self.paths = [None, self.source]
        self.lock, self.is_hung, self.held = threading.Lock(), False, []

    def __enter__(self):
        self.mount.mkdir(parents=True, exist_ok=True)
        self.device = os.open("/dev/fuse", os.O_RDWR)
        options = f"fd={self.device},rootmode=40000,user_id=0,group_id=0".encode()
        if LIBC.mount(b"nas", bytes(self.mount), b"fuse", READ_ONLY_NOSUID_NODEV, options):
            os.close(self.device)
            raise OSError(ctypes.get_errno(), f"cannot mount FUSE at {self.mount}")
        threading.Thread(target=self.serve, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.wake()
        if LIBC.umount2(bytes(self.mount), FORCE_AND_DETACH):
            raise OSError(ctypes.get_errno(), f"cannot unmount {self.mount}")

    def hang(self):
        """From now on, requests gather in `held`."""
        with self.lock:
            self.is_hung = True

    def wake(self):
        with self.lock:
            self.is_hung = False
            while self.held:
                self.answer(self.held.pop(0))

    def serve(self):
        while True:
            try:
                request = os.read(self.device, 1 << 18)
            except OSError as error:
                if error.errno in (errno.ENODEV, errno.ECONNABORTED):
                    return os.close(self.device)
                continue
            if struct.unpack_from("<II", request)[1] in (FORGET, INTERRUPT, BATCH_FORGET):
                continue
            with self.lock:
                if self.is_hung:
                    self.held.append(request)
                else:
                    self.answer(request)

    def answer(self, request):
        _, operation, serial, node = struct.unpack_from("<IIQQ", request)
        try:
            code, body = 0, self.perform(operation, node, request[HEADER_SIZE:])
        except OSError as error:
            code, body = -error.errno, b""
        # The kernel refuses the answer to a request that it has dropped.
        with contextlib.suppress(OSError):
            os.write(self.device, struct.pack("<IiQ", 16 + len(body), code, serial) + body)

    def perform(self, operation, node, arguments):
        if operation == INIT:
            return struct.pack("<4I2HI40x", 7, 26, 131072, PARALLEL_DIROPS, 12, 9, 65536)
        if operation == LOOKUP:
            path = self.paths[node] / os.fsdecode(arguments.rstrip(b"\0"))
            if path not in self.paths:
                self.paths.append(path)
            found = self.paths.index(path)
            return struct.pack("<Q32x", found) + self.attributes(found)
        if operation == GETATTR:
            return bytes(16) + self.attributes(node)
        if operation == READ:
            _, offset, size = struct.unpack_from("<QQI", arguments)
            with self.paths[node].open("rb") as file:
                return os.pread(file.fileno(), size, offset)
        if operation == READDIR:
            return self.entries(node, start=struct.unpack_from("<QQ", arguments)[1])
        blank_sizes = {OPEN: 16, OPENDIR: 16, STATFS: 80, RELEASE: 0, RELEASEDIR: 0, ACCESS: 0}
        if operation in blank_sizes:
            return bytes(blank_sizes[operation])
        raise OSError(errno.ENOSYS, "not implemented")

    def attributes(self, node):
        facts = self.paths[node].stat()
        times = [int(facts.st_mtime)] * 3
        return struct.pack("<6Q12x2I12xI4x", node, facts.st_size, facts.st_blocks, *times, facts.st_mode, 1, 4096)

    def entries(self, node, start):
        """A dozen, which fit the kernel's smallest buffer whatever their names."""
        names = sorted(os.listdir(bytes(self.paths[node])))[start : start + 12]
        return b"".join(
            struct.pack("<QQII", 1000 + place, place, len(name), 0) + name + bytes(-len(name) % 8)
            for place, name in enumerate(names, start + 1)
        )
