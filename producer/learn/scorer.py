"""Runs the scorer on one output. Whatever goes wrong is a failure, never a score."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from pydantic import BaseModel

from mkdocs_okf.edit.errors import RefusedError
from producer.learn.approval import program_of
from producer.learn.events import Failed, Scored, Scorer
from producer.learn.schemas import Number, parsed

_MOST_BYTES = 1 << 20
_MOST_FEEDBACK = 4000


class _Printed(BaseModel):
    score: Number
    feedback: str | None = None


def score(scorer: Scorer, request: str, material: Mapping[str, object]) -> Scored | Failed:
    # Files, unlike pipes, can't block on a scorer that reads nothing or leaves a child behind.
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(json.dumps(material).encode())
        given.seek(0)
        try:
            process = subprocess.Popen(
                [program_of(scorer) or scorer.command[0], *scorer.command[1:]],
                cwd=scorer.folder,
                stdin=given,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except OSError as error:
            return Failed(request=request, reason=f"it could not start ({error.strerror})")
        try:
            fault = _wait(process, scorer.seconds, out, err)
        finally:
            _kill_with_children(process)
        if not fault and process.returncode:
            last = _text(err).strip().rpartition("\n")[2][-200:]
            fault = f"it exited with {process.returncode}" + (f" ({last})" if last else "")
        if fault:
            return Failed(request=request, reason=fault)
        text = _text(out)
    try:
        printed = parsed(text, _Printed, "")
    except RefusedError:
        wanted = 'one JSON object with a finite "score", and text as "feedback"'
        return Failed(request=request, reason=f"it printed {text.strip()[:80]!r}, not {wanted}")
    feedback = (printed.feedback or "")[:_MOST_FEEDBACK]
    return Scored(request=request, score=printed.score, feedback=feedback)


def _wait(process: subprocess.Popen[bytes], seconds: float, *outputs: IO[bytes]) -> str:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.02)
        if any(os.fstat(each.fileno()).st_size > _MOST_BYTES for each in outputs):
            return "it printed more than 1 MB"
        if process.returncode is not None:
            return ""
        if time.monotonic() > deadline:
            return f"it took more than {seconds:g} s"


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
