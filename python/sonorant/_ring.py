"""Reads a command's output from shared memory, as src/cli/batch-ring.ts writes it."""

import contextlib
import io
import json
import mmap
import os
import signal
import sys
from typing import Any

import numpy as np

from ._safetensors import read_count

_PART_BYTES = 4 << 20
_RING_BYTES = 4 * _PART_BYTES
_CLOSE_ON_EXEC = 1


class SharedMemory:
    """It has no name to leave behind, and takes no room in /dev/shm."""

    def __init__(self) -> None:
        # os.memfd_create is missing from Pythons that were built to run on old systems too, as conda's are.
        import ctypes

        self.file = io.FileIO(ctypes.CDLL(None).memfd_create(b"sonorant", _CLOSE_ON_EXEC), "r+")
        self.file.truncate(_RING_BYTES)
        self.mapped = mmap.mmap(self.file.fileno(), _RING_BYTES, access=mmap.ACCESS_READ)

    def offer(self, output: int) -> dict[str, str]:
        """The environment of a command that inherits the file, and whose standard output is `output`."""
        descriptor = self.file.fileno()
        identities = " ".join(f"{one.st_dev}:{one.st_ino}" for one in map(os.fstat, (descriptor, output)))
        fields = {"descriptor": descriptor, "identities": identities, "partBytes": _PART_BYTES}
        return {**os.environ, "SONORANT_RING": json.dumps(fields)}

    def close(self) -> None:
        self.file.close()
        # A traceback, or another thread at a fork, may hold a view. The last to go then unmaps it.
        with contextlib.suppress(BufferError):
            self.mapped.close()


def shared_memory() -> SharedMemory | None:
    """None off Linux, on a system too old for it, or under a low `ulimit -f`."""
    try:
        return SharedMemory() if sys.platform == "linux" else None
    except (ImportError, AttributeError, ValueError, OSError):
        return None


class RingReader(io.RawIOBase):
    def __init__(self, memory: SharedMemory, notices: io.FileIO, receipts: io.FileIO) -> None:
        self._mapped, self._notices, self._receipts = memory.mapped, notices, receipts
        self._read = self._written = 0

    def readinto(self, target: Any) -> int:
        if self._read == self._written:
            self._written = read_count(self._notices)
            if not 0 < self._written - self._read <= _RING_BYTES:
                raise ValueError("This is not a place in the ring.")
        at = self._read % _RING_BYTES
        count = min(len(target), self._written - self._read, _PART_BYTES - at % _PART_BYTES)
        # NumPy lets other threads run while it copies.
        np.frombuffer(target, np.uint8, count)[:] = np.frombuffer(self._mapped, np.uint8, count, at)
        self._read += count
        if self._read % _PART_BYTES == 0:
            self._send_receipt()
        return count

    def _send_receipt(self) -> None:
        """The command may have ended, which must not kill a program that has restored SIGPIPE's default."""
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        try:
            self._receipts.write(b"\0")
        except BrokenPipeError:
            signal.sigtimedwait([signal.SIGPIPE], 0)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
