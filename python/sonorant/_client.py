"""The protocol of `sonorant batches --client`, which src/cli/batch-client.ts describes."""

import contextlib
import io
import json
import os
import re
from collections.abc import Generator, Mapping
from typing import Any

from ._command import Child, SonorantError, StrPath, command_line
from ._ring import RingReader
from ._safetensors import read_file

_PROTOCOL = 1


def _in_camel_case(value: object) -> object:
    if not isinstance(value, Mapping):
        return value
    return {
        re.sub("_(.)", lambda match: match[1].upper(), key): _in_camel_case(part)
        for key, part in value.items()
    }


def _plain(value: Any) -> object:
    """A NumPy number or a path, for JSON."""
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def _read_reply(stream: io.RawIOBase) -> dict[str, Any] | None:
    """Its arrays and fields. The last reply is empty. None if the output ends before that."""
    try:
        metadata, arrays = read_file(stream)
    except EOFError:
        return None
    except ValueError as error:
        problem = "The command wrote something other than batches."
        raise SonorantError(
            f"{problem} Set SONORANT_COMMAND to one that prints nothing of its own."
        ) from error
    return {**arrays, **json.loads(metadata.get("json", "{}"))}


class Client:
    """Runs the command for one source and its settings. What the first run prepares, later ones reuse."""

    def __init__(self, source: StrPath, settings: Mapping[str, object]) -> None:
        self.folder = os.getcwd()
        self._nested = {name: value for name, value in settings.items() if isinstance(value, Mapping)}
        flags = {name: value for name, value in settings.items() if name not in self._nested}
        self._source = source
        self._flags = {**flags, "out": "-"}
        self._prepared = b""

    def replies(self, **request: object) -> Generator[dict[str, Any], None, None]:
        """Each reply's arrays and fields. The command ends when this generator does."""
        request["protocol"] = _PROTOCOL
        if self._nested and not self._prepared:
            request["settings"] = _in_camel_case(self._nested)
        flags = {**self._flags, "client": json.dumps(request, default=_plain)}
        with Child(command_line(["batches", self._source], flags), self.folder, detached=True) as child:
            unsent = memoryview(len(self._prepared).to_bytes(8, "little") + self._prepared)
            # A command that failed at once has closed its input, and `finish` says why.
            with contextlib.suppress(OSError):
                while unsent:
                    unsent = unsent[child.input.write(unsent) :]
            stream: io.RawIOBase = child.output
            while reply := _read_reply(stream):
                if child.memory and reply.keys() == {"ring"}:
                    stream = RingReader(child.memory, child.output, child.input)
                else:
                    yield reply
            child.finish()
            if reply is None:
                raise SonorantError("The command ended before its last batch. Check SONORANT_COMMAND.")

    def describe(self, **request: object) -> dict[str, Any]:
        """`steps`, `labels`, the `state` before the first batch, and where any `wordPairs` are."""
        [description] = self.replies(**request)
        prepared = description.pop("prepared")
        self._prepared = self._prepared or prepared.tobytes()
        return description
