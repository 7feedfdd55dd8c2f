"""The append-only journal, in which each line's hash covers all that came before it."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.events import Event, Record
from mkdocs_okf.learn.schemas import RECORDED

JOURNAL = "journal.jsonl"
HEADER = b'{"format":2}\n'
HEADERS = (b'{"format":1}\n', HEADER)
"""Format 2 only adds keys, so a journal of format 1 is read as it is, and goes on."""

_FORMAT = re.compile(rb'\{"format":(\d{1,9})[,}]')
_LINE = re.compile(rb'\{"hash":"([0-9a-f]{64})",(.*?)\r?\n?')


class OutOfOrderError(Exception):
    """An event that the state does not allow. The message gives the cause and the remedy."""


class Journal:
    """Hands each event to `apply` once. Use it only under the workspace's lock."""

    def __init__(self, file: Path, apply: Callable[[Event], None]) -> None:
        self.file, self._apply = file, apply
        self.head = ""
        """The last line's hash."""
        self._offset = self._lines = 0

    def catch_up(self) -> None:
        """Replay what was added since the last call."""
        if self.file.is_symlink():
            raise RefusedError(str(self.file), "It is a symbolic link; put the real file here.")
        with self.file.open("rb") as stream:
            if not self._offset:
                self._check_format(stream.readline())
                self._offset, self._lines = stream.tell(), 1
            if os.fstat(stream.fileno()).st_size < self._offset:
                raise self._damaged("it became shorter while in use")
            stream.seek(self._offset)
            lines = stream.readlines()
        for line in lines:
            match = _LINE.fullmatch(line)
            if match and match[1].decode() == self._hash(match[2]):
                self._replay(line)
                self._passed(match[1].decode(), line)
                if not line.endswith(b"\n"):
                    _add(self.file, b"\n")
                    self._offset += 1
            elif line.endswith(b"\n"):
                raise self._damaged("this line was changed, or one before it is missing")
            else:
                self._set_aside(line)

    def append(self, event: Event, now: datetime) -> None:
        self._apply(event)
        record = {"at": rfc_3339(now), "event": event.model_dump(mode="json")}
        rest = json.dumps(record, separators=(",", ":")).encode()[1:]
        head = self._hash(rest)
        line = b'{"hash":"%s",%s\n' % (head.encode(), rest)
        _add(self.file, line)
        self._passed(head, line)

    def _hash(self, rest: bytes) -> str:
        return hashlib.sha256(self.head.encode() + rest).hexdigest()

    def _passed(self, head: str, line: bytes) -> None:
        self.head, self._offset, self._lines = head, self._offset + len(line), self._lines + 1

    def _replay(self, line: bytes) -> None:
        try:
            self._apply(Record.model_validate(json.loads(line), context=RECORDED).event)
        except ValueError as error:  # pydantic's errors too
            raise self._damaged("this line is no known event") from error
        except OutOfOrderError as error:
            raise self._damaged("this event can't follow those before it") from error

    def _check_format(self, line: bytes) -> None:
        if (match := _FORMAT.match(line)) and int(match[1]) > len(HEADERS):
            message = "It was written by a later release; upgrade mkdocs-okf."
            raise RefusedError(str(self.file), message)
        if line.replace(b"\r\n", b"\n") not in HEADERS:
            raise self._damaged("its first line is not the header")

    def _set_aside(self, torn: bytes) -> None:
        """A write was cut short, so no command ever reported it as done."""
        name = f"journal-{hashlib.sha256(torn).hexdigest()[:8]}.torn"
        replace_file(self.file.with_name(name), torn)
        os.truncate(self.file, self._offset)

    def _damaged(self, cause: str) -> RefusedError:
        remedy = "restore it from a copy"
        if self._lines > 1:
            remedy += ", or remove the lines from this one on to do their work again"
        message = f"The journal is damaged ({cause}), and was left as it is; {remedy}."
        return RefusedError(str(self.file), message, self._lines + 1)


def replace_file(file: Path, data: bytes, mode: int | None = None) -> None:
    """All of the new content or none of it, even after a power cut."""
    file.parent.mkdir(parents=True, exist_ok=True)
    new = file.with_name(f".{file.name}.new")
    new.unlink(missing_ok=True)
    _add(new, data)
    if mode is not None:
        new.chmod(mode)
    move_file(new, file)


def move_file(old: Path, new: Path) -> None:
    os.replace(old, new)
    if sys.platform != "win32":
        folder = os.open(new.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _add(file: Path, data: bytes) -> None:
    with file.open("ab") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
