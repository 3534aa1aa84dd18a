"""Where the next pass over a dataset starts, as its workers see it too."""

import os
from typing import Any

import numpy as np

from ._safetensors import Array
from ._torch import Worker, current_worker, shared_integers

# The cells. From _PASSES on, each worker counts the passes that it has begun since the last move.
_EPOCH, _STEP, _FIRST_WORKERS, _LOADER_SEED, _PASSES = range(5)
_MOST_WORKERS = 1024
_NO_LOADER = -1


class Position:
    """An epoch, and a step that applies to one pass. Later passes over that epoch are whole."""

    def __init__(self, epoch: int, step: int) -> None:
        self._shared = shared_integers(np.zeros(_PASSES + _MOST_WORKERS))
        self._owner = os.getpid()
        self.move(epoch, step)

    def claim(self) -> None:
        """Gives a process that is no worker, such as a forked rank, a position of its own."""
        if self._owner != os.getpid() and current_worker() is None:
            self._shared, self._owner = shared_integers(np.asarray(self._shared)), os.getpid()

    @property
    def _cells(self) -> Array:
        self.claim()
        return np.asarray(self._shared)

    @property
    def epoch(self) -> int:
        return int(self._cells[_EPOCH])

    @property
    def has_begun(self) -> bool:
        return bool(self._cells[_PASSES] > 0)

    @property
    def first_step(self) -> int:
        """Of the latest pass, or of the next if none has begun."""
        return int(self._cells[_STEP]) if self._cells[_PASSES] <= 1 else 0

    @property
    def loader_seed(self) -> int | None:
        """Identifies the loader whose workers began the latest pass, if any did."""
        seed = int(self._cells[_LOADER_SEED])
        return None if seed == _NO_LOADER else seed

    def move(self, epoch: int, step: int) -> None:
        self._cells[:_PASSES] = epoch, step, 0, _NO_LOADER
        self._cells[_PASSES:] = 0

    def begin_pass(self, worker: Worker | None) -> int:
        """The first step of this worker. No worker waits for another, and they may begin in any order."""
        cells = self._cells
        number, workers, seed = worker or (0, 1, _NO_LOADER)
        is_first = cells[_PASSES + number] == 0 and cells[_FIRST_WORKERS] in (0, workers)
        if is_first:
            cells[_FIRST_WORKERS] = workers
        cells[_PASSES + number] += 1
        cells[_LOADER_SEED] = seed
        return (int(cells[_STEP]) if is_first else 0) + number

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        # Only a copy that was sent to another process is still shared.
        if hasattr(self._shared, "is_shared") and not self._shared.is_shared():
            self._shared, self._owner = shared_integers(np.asarray(self._shared)), os.getpid()
