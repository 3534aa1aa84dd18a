"""Sonorant's batches and stores as NumPy arrays and PyTorch datasets.

The work is done by the `sonorant` command, or by the one in the environment variable SONORANT_COMMAND.
"""

from typing import TYPE_CHECKING

from ._command import SonorantError, run
from ._store import Store
from ._write import write_store

if TYPE_CHECKING:
    from ._batches import Batches

__all__ = ["Batches", "SonorantError", "Store", "run", "write_store"]


def __getattr__(name: str) -> object:
    # Batches imports PyTorch, which takes seconds.
    if name == "Batches":
        from ._batches import Batches

        return Batches
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
