"""Hands arrays to the command."""

import contextlib
import os
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ._command import StrPath, run
from ._safetensors import Array
from ._store import Store

#: NumPy arrays or PyTorch tensors, by id.
NamedArrays = Mapping[str, Any] | Iterable[tuple[str, Any]]


def _as_array(rows: Any) -> Array:
    """A PyTorch tensor may be on a GPU, in a graph, or of a type that NumPy lacks."""
    if hasattr(rows, "detach"):
        rows = rows.detach().cpu()
        rows = (rows.float() if str(rows.dtype) == "torch.bfloat16" else rows).numpy()
    return np.asarray(rows)


@contextlib.contextmanager
def temporary_npz(beside: StrPath, items: NamedArrays) -> Iterator[str]:
    """Unlike `numpy.savez`, it holds one array at a time. It avoids /tmp, which may be memory."""
    folder = os.path.dirname(os.path.abspath(beside))
    os.makedirs(folder, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".sonorant-arrays-", dir=folder) as scratch:
        path = os.path.join(scratch, "arrays.npz")
        with zipfile.ZipFile(path, "w") as archive:
            for id, rows in items.items() if isinstance(items, Mapping) else items:
                # The reader takes %XX in a name as an escape.
                name = re.sub("%(?=[0-7][0-9a-fA-F])", "%25", id)
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, _as_array(rows), allow_pickle=False)
        yield path


def write_store(path: StrPath, items: NamedArrays, **flags: object) -> Store:
    """Stores arrays by id. The flags are those of `sonorant import`, such as `manifest` for the columns."""
    with temporary_npz(path, items) as archive:
        run("import", archive, out=path, **flags)
    return Store(path)
