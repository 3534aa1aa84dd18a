"""The safetensors format: a header's length in 8 bytes, the header as JSON, then the arrays end to end."""

import io
import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_MOST_HEADER_BYTES = 100_000_000


class Entry(NamedTuple):
    offset: int
    name: str
    dtype: np.dtype[Any]
    shape: list[int]


def _fill(stream: io.RawIOBase, target: Array) -> Array:
    rest = target.reshape(-1).view(np.uint8).data
    while len(rest) > 0:
        count = stream.readinto(rest)
        if not count:
            raise EOFError
        rest = rest[count:]
    return target


def read_count(stream: io.RawIOBase) -> int:
    return int(_fill(stream, np.empty(1, "<u8"))[0])


def read_header(stream: io.RawIOBase) -> tuple[dict[str, str], list[Entry]]:
    """The metadata, and the arrays in the order of their bytes."""
    length = read_count(stream)
    if length > _MOST_HEADER_BYTES:
        raise ValueError("This is not a safetensors header.")
    header = json.loads(_fill(stream, np.empty(length, np.uint8)).tobytes())
    metadata = header.pop("__metadata__", {})
    entries = []
    for name, fields in header.items():
        kind, bits = fields["dtype"][0].lower(), int(fields["dtype"][1:])
        entries.append(
            Entry(fields["data_offsets"][0], name, np.dtype(f"<{kind}{bits // 8}"), fields["shape"])
        )
    return metadata, sorted(entries)


def read_file(stream: io.RawIOBase) -> tuple[dict[str, str], dict[str, Array]]:
    """Reads one file from a stream of them. Each array owns its memory, so keeping a small one is cheap."""
    metadata, entries = read_header(stream)
    return metadata, {name: _fill(stream, np.empty(shape, dtype)) for _, name, dtype, shape in entries}


def map_file(path: str) -> dict[str, Array]:
    with io.FileIO(path) as file:
        _, entries = read_header(file)
        first = file.tell()
    mapped = np.memmap(path, mode="r")
    return {name: np.ndarray(shape, dtype, mapped, first + offset) for offset, name, dtype, shape in entries}
