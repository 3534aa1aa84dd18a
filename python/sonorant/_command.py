"""Runs the command line."""

import contextlib
import io
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, cast

from ._ring import shared_memory

StrPath = str | os.PathLike[str]

_BUFFER_BYTES = 4 << 20


class SonorantError(RuntimeError):
    """A failure that Sonorant explains, with its cause and remedy."""


def _program() -> list[str]:
    given = os.environ.get("SONORANT_COMMAND", "").strip()
    if given:
        return [given] if os.path.isfile(given) else shlex.split(given.replace(os.sep, "/"))
    local = (str(folder / "node_modules" / ".bin") for folder in (Path.cwd(), *Path.cwd().parents))
    return [shutil.which("sonorant", path=os.pathsep.join([*local, *os.get_exec_path()])) or "sonorant"]


def command_line(positionals: Iterable[StrPath], settings: Mapping[str, object]) -> list[str]:
    """Keywords as flags: True is --name, False is --no-name, None is left out, and a list has commas."""
    arguments = [f"./{text}" if text.startswith("-") else text for text in map(str, positionals)]
    switches = []
    for name, given in settings.items():
        flag = name.replace("_", "-")
        # An array or tensor counts as a list, and a NumPy scalar as Python's own.
        value = given.tolist() if hasattr(given, "tolist") else given
        if isinstance(value, bool):
            switches.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, list | tuple):
            arguments.append(f"--{flag}={','.join(map(str, value))}")
        elif value is not None:
            arguments.append(f"--{flag}={value}")
    return arguments + switches


def _channel() -> tuple[io.FileIO, int]:
    """Our end and the command's. A socket can be read while it is written, which a pipe cannot."""
    if sys.platform == "win32":
        reading, writing = os.pipe()
        return io.FileIO(reading), writing
    ours, theirs = socket.socketpair()
    with contextlib.suppress(OSError):
        theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
    # A default timeout would have made it non-blocking.
    ours.setblocking(True)
    return io.FileIO(ours.detach()), theirs.detach()


class Child:
    """A running command, which ends with its `with` block. Its notes and warnings go to sys.stderr."""

    def __init__(self, arguments: list[str], folder: str | None = None, *, detached: bool = False) -> None:
        """A `detached` command gets no Ctrl-C of its own, so it must end when its standard input does."""
        program = _program()
        self.output, theirs = _channel()
        #: What a detached command may send its output through.
        self.memory = shared_memory() if detached else None
        try:
            self._process = subprocess.Popen(
                program + arguments,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=theirs,
                stderr=subprocess.PIPE,
                cwd=folder,
                start_new_session=detached,
                pass_fds=[self.memory.file.fileno()] if self.memory else [],
                env=self.memory.offer(theirs) if self.memory else None,
            )
        except OSError as error:
            self.close_output()
            raise SonorantError(
                f"{shlex.join(program)} cannot be run: {error.strerror}. "
                "Install the command as Sonorant's README says, "
                'or set SONORANT_COMMAND, such as to "node /path/to/sonorant/dist/cli/main.js".'
            ) from error
        finally:
            os.close(theirs)
        self.input = cast(io.FileIO, self._process.stdin)
        self._errors = cast(io.FileIO, self._process.stderr)
        self._detached = detached
        self._parent = os.getpid()
        self._last_lines: deque[str] = deque(maxlen=20)
        self._complaint: list[str] = []
        _running.add(self)
        self._relay = threading.Thread(target=self._relay_errors, daemon=True)
        self._relay.start()

    def _relay_errors(self) -> None:
        with self._errors:
            for raw in self._errors:
                line = raw.decode(errors="replace")
                if self._complaint or line.startswith("error: "):
                    self._complaint.append(line)
                else:
                    self._last_lines.append(line)
                    sys.stderr.write(line)

    def close_output(self) -> None:
        self.output.close()
        if self.memory:
            self.memory.close()

    def finish(self) -> None:
        """Waits for the command to end, and raises its failure."""
        status = self._process.wait()
        self._relay.join()
        if status == 0:
            return
        ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        message = "".join(self._complaint).removeprefix("error: ")
        raise SonorantError((message or f"The command {ending}.\n{''.join(self._last_lines)}").strip())

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self.input.close()
        self.close_output()
        if os.getpid() != self._parent or self._process.returncode is not None:
            return
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if self._detached and sys.platform != "win32":
                # The group includes the real command, if SONORANT_COMMAND is a wrapper such as npx.
                os.killpg(self._process.pid, signal.SIGKILL)
            else:
                self._process.terminate()
        self._process.wait()


_running: weakref.WeakSet[Child] = weakref.WeakSet()


def _drop_inherited_pipes() -> None:
    """A forked process that held them would keep a command alive after its reader had died."""
    for child in _running:
        child.input.close()
        child.close_output()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_drop_inherited_pipes)


def run_in(
    folder: str | None, command: str, positionals: Iterable[StrPath], flags: Mapping[str, object]
) -> dict[str, Any]:
    with Child(command_line([command, *positionals], {"json": True, **flags}), folder) as child:
        child.input.close()
        printed = child.output.readall()
        child.finish()
    result: dict[str, Any] = json.loads(printed)
    return result


def run(command: str, /, *arguments: StrPath, **flags: object) -> dict[str, Any]:
    """Runs a command and returns its --json result, as in `run("abx", "words", across="speaker")`."""
    return run_in(None, command, arguments, flags)
