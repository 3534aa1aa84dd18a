"""Reads a command's output from shared memory, as src/cli/batch-ring.ts writes it."""

import contextlib
import ctypes
import io
import mmap
import os
import signal
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._command import Child
from ._safetensors import read_count

_PART_BYTES = 4 << 20
_RING_BYTES = 4 * _PART_BYTES
_CLOSE_ON_EXEC = 1


@contextlib.contextmanager
def shared_memory() -> Iterator[int | None]:
    """A descriptor, on Linux. The memory has no name to leave behind, and takes no room in /dev/shm."""
    # os.memfd_create is missing from Pythons that were built to run on old systems too, as conda's are.
    create = getattr(ctypes.CDLL(None), "memfd_create", None) if sys.platform == "linux" else None
    descriptor = create(b"sonorant", _CLOSE_ON_EXEC) if create else -1
    if descriptor < 0:
        yield None
        return
    with io.FileIO(descriptor, "r+") as file:
        # Under a low `ulimit -f` it stays empty, and the command then declines it.
        with contextlib.suppress(OSError):
            file.truncate(_RING_BYTES)
        yield descriptor


def offer(descriptor: int) -> dict[str, object]:
    file = os.fstat(descriptor)
    return {"descriptor": descriptor, "identity": f"{file.st_dev}:{file.st_ino}", "partBytes": _PART_BYTES}


class RingReader(io.RawIOBase):
    def __init__(self, descriptor: int, child: Child) -> None:
        self._ring = np.frombuffer(mmap.mmap(descriptor, _RING_BYTES, access=mmap.ACCESS_READ), np.uint8)
        self._child = child
        self._read = self._written = 0

    def readinto(self, target: Any) -> int:
        if self._read == self._written:
            self._written = read_count(self._child.output)
            if not 0 < self._written - self._read <= _RING_BYTES:
                raise ValueError("This is not a place in the ring.")
        at = self._read % _RING_BYTES
        count = min(len(target), self._written - self._read, _PART_BYTES - at % _PART_BYTES)
        # NumPy lets other threads run while it copies.
        np.frombuffer(target, np.uint8, count)[:] = self._ring[at : at + count]
        self._read += count
        if self._read % _PART_BYTES == 0:
            self._send_receipt()
        return count

    def _send_receipt(self) -> None:
        """The command may have ended, which must not kill a program that has restored SIGPIPE's default."""
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        try:
            self._child.input.write(b"\0")
        except BrokenPipeError:
            signal.sigtimedwait([signal.SIGPIPE], 0)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
