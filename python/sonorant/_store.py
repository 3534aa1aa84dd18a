"""Reads stores with NumPy alone."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from ._command import SonorantError, StrPath
from ._safetensors import Array, map_file

_VERSION = 1
_REBUILD = "Restore the store from a copy, or run the command that made it again."


def _short_name(file: Mapping[str, str]) -> str:
    if not re.fullmatch("[0-9a-f]{64}", file["sha256"]):
        raise ValueError("a checksum is not one")
    return file["sha256"][:32]


def _read_description(path: str) -> dict[str, Any]:
    if not os.path.exists(path):
        raise SonorantError(f"{path}: There is no such store. Check the path.")
    try:
        with open(os.path.join(path, "store.json"), encoding="utf-8") as file:
            description: dict[str, Any] = json.load(file)
        version = description["version"] if description["format"] == "sonorant-store" else None
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        version = None
    if version is None:
        raise SonorantError(f"{path}: This is not a finished store. Make one with `sonorant features`.")
    if version != _VERSION:
        raise SonorantError(
            f"{path}: The store has version {version}, and this package reads {_VERSION}. Upgrade it."
        )
    return description


class _Columns(Mapping[str, list[str]]):
    """Each column is decoded when it is first asked for."""

    def __init__(self, names: list[str], index: Mapping[str, Array]) -> None:
        self._cells = {name: (index[f"text.{i}"], index[f"offsets.{i}"]) for i, name in enumerate(names)}
        self._decoded: dict[str, list[str]] = {}

    def __getitem__(self, name: str) -> list[str]:
        if name not in self._decoded:
            cells, offsets = self._cells[name]
            text = cells.tobytes()
            self._decoded[name] = [text[start:end].decode() for start, end in pairwise(offsets.tolist())]
        return self._decoded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self._cells)


class Store(Mapping[str, Array]):
    """A store's items by id. `store[id]` is a read-only, memory-mapped array of rows, in the stored type."""

    def __init__(self, path: StrPath) -> None:
        self.path = os.path.abspath(path)
        description = _read_description(os.fspath(path))
        try:
            self._index = map_file(
                os.path.join(self.path, f"index-{_short_name(description['index'])}.safetensors")
            )
            self._forms = description["arrays"]
            self._shards = description["shards"]
            #: The names of each item's arrays.
            self.arrays: list[str] = [array["name"] for array in self._forms]
            #: The manifest's columns, each with a text for every item in order.
            self.columns: Mapping[str, list[str]] = _Columns(description["columns"], self._index)
            #: What made the store, such as its feature settings.
            self.provenance: dict[str, Any] = description["provenance"]
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            raise SonorantError(f"{path}: The store's index is missing or damaged. {_REBUILD}") from error
        # Each mapping holds a file descriptor.
        self._shard = lru_cache(maxsize=128)(self._map_shard)

    def _map_shard(self, shard: int, array: int) -> Array:
        try:
            file = self._shards[shard][array]
            rows = np.load(os.path.join(self.path, "shards", f"{_short_name(file)}.npy"), mmap_mode="r")
            if rows.shape != (file["rows"], *self._forms[array]["rowShape"]):
                raise ValueError("the shape is not the one in store.json")
        except (OSError, EOFError, ValueError, LookupError, TypeError) as error:
            raise SonorantError(f"{self.path}: A shard is missing or damaged. {_REBUILD}") from error
        mapped: Array = rows
        return mapped

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self.ids)}

    def _array_number(self, name: str | None) -> int:
        if name is None:
            return self.arrays.index("features") if "features" in self.arrays else 0
        if name not in self.arrays:
            raise SonorantError(
                f'{self.path}: There is no array "{name}". Name one of: {", ".join(self.arrays)}.'
            )
        return self.arrays.index(name)

    @property
    def ids(self) -> list[str]:
        return self.columns["id"]

    def lengths(self, array: str | None = None) -> Array:
        """Every item's number of rows, in order."""
        return self._index[f"rows.{self._array_number(array)}"].astype(np.int64)

    def read(self, id: str, array: str | None = None) -> Array:
        """One array of an item: by default `features`, or else the first."""
        item, number = self._positions[id], self._array_number(array)
        start, rows = (int(self._index[f"{field}.{number}"][item]) for field in ("start", "rows"))
        if rows == 0:
            return np.empty((0, *self._forms[number]["rowShape"]), self._forms[number]["dtype"])
        part = self._shard(int(self._index["shard"][item]), number)[start : start + rows]
        if len(part) < rows:
            raise SonorantError(f"{self.path}: The store's index is damaged. {_REBUILD}")
        return part

    def row(self, id: str) -> dict[str, str]:
        """An item's columns."""
        return {name: texts[self._positions[id]] for name, texts in self.columns.items()}

    def __getitem__(self, id: str) -> Array:
        return self.read(id)

    def __contains__(self, id: object) -> bool:
        return id in self._positions

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def __len__(self) -> int:
        return len(self._index["shard"])

    def __reduce__(self) -> tuple[type["Store"], tuple[str]]:
        return type(self), (self.path,)
