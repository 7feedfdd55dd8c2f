"""Runs a command within limits, and leaves none of its processes behind."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from threading import Event
from typing import IO, NamedTuple

_MOST_BYTES = 1 << 20
_MOST_NOTES = 200 << 20


class CommandError(Exception):
    """The message says what the command did, and follows a colon."""


class Printed(NamedTuple):
    output: str
    errors: str
    """Both ends of its standard error."""


def run_command(
    command: Sequence[str],
    folder: str,
    given: bytes,
    seconds: float,
    stop: Event | None = None,
    variables: Mapping[str, str] | None = None,
) -> Printed:
    """`given` is its standard input. Another thread may set `stop` to end it early."""
    # Files, unlike pipes, can't block on a command that reads nothing or leaves a child behind.
    with TemporaryFile() as source, TemporaryFile() as out, TemporaryFile() as err, _group() as id_:
        source.write(given)
        source.seek(0)
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, "PWD": folder, "OLDPWD": folder, **(variables or {})},
                stdin=source,
                stdout=out,
                stderr=err,
                process_group=id_,
            )
        except OSError as error:
            raise CommandError(f"it could not start ({error.strerror})") from error
        try:
            _wait(process, seconds, stop or Event(), {out: _MOST_BYTES, err: _MOST_NOTES})
        finally:
            _kill_with_children(process, id_)
        if process.returncode:
            last = ends_of(err).strip().rpartition("\n")[2][-200:]
            said = f" ({last})" if last else ""
            raise CommandError(f"it exited with {process.returncode}{said}")
        return Printed(ends_of(out), ends_of(err))


@contextmanager
def _group() -> Iterator[int | None]:
    """A process group, whose leader kills it once our pipe closes, so even if we are killed."""
    if sys.platform == "win32":
        yield None
        return
    guard = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -KILL 0"]
    with subprocess.Popen(guard, stdin=subprocess.PIPE, process_group=0) as leader:
        yield leader.pid


def _wait(
    process: subprocess.Popen[bytes], seconds: float, stop: Event, limits: Mapping[IO[bytes], int]
) -> None:
    deadline = time.monotonic() + seconds
    while not stop.is_set():
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.02)
        for output, most in limits.items():
            if os.fstat(output.fileno()).st_size > most:
                raise CommandError(f"it printed more than {most >> 20} MB")
        if process.returncode is not None:
            return
        if time.monotonic() > deadline:
            raise CommandError(f"it took more than {seconds:g} s")


def _kill_with_children(process: subprocess.Popen[bytes], group: int | None) -> None:
    if group:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)
    elif process.returncode is None:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    process.kill()  # if it left the group
    process.wait()


def ends_of(file: IO[bytes]) -> str:
    """Its text, without the middle of one that is over a megabyte."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    start = file.read(_MOST_BYTES // 2)
    file.seek(max(size - _MOST_BYTES // 2, len(start)))
    return (start + file.read(_MOST_BYTES // 2)).decode("utf-8-sig", "replace")
