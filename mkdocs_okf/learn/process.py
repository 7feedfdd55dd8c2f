"""Runs a command within limits, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Event
from typing import IO

_MOST_BYTES = 1 << 20


class CommandError(Exception):
    """The message says what the command did, and follows a colon."""


def output_of(
    command: Sequence[str], folder: str, given: bytes, seconds: float, stop: Event | None = None
) -> str:
    """`given` is its standard input. Another thread may set `stop` to end it early."""
    # Files, unlike pipes, can't block on a command that reads nothing or leaves a child behind.
    with TemporaryFile() as source, TemporaryFile() as out, TemporaryFile() as err:
        source.write(given)
        source.seek(0)
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | {"PWD": folder, "OLDPWD": folder},
                stdin=source,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except OSError as error:
            raise CommandError(f"it could not start ({error.strerror})") from error
        try:
            _wait(process, seconds, stop or Event(), out, err)
        finally:
            _kill_with_children(process)
        if process.returncode:
            last = _text(err).strip().rpartition("\n")[2][-200:]
            said = f" ({last})" if last else ""
            raise CommandError(f"it exited with {process.returncode}{said}")
        return _text(out)


def _wait(
    process: subprocess.Popen[bytes], seconds: float, stop: Event, *outputs: IO[bytes]
) -> None:
    deadline = time.monotonic() + seconds
    while not stop.is_set():
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.02)
        if any(os.fstat(each.fileno()).st_size > _MOST_BYTES for each in outputs):
            raise CommandError("it printed more than 1 MB")
        if process.returncode is not None:
            return
        if time.monotonic() > deadline:
            raise CommandError(f"it took more than {seconds:g} s")


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.returncode is None:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.wait()


def _text(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read(_MOST_BYTES).decode("utf-8-sig", "replace")
