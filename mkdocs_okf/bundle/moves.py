"""Reads and writes the record of what `okf move` has moved. SPEC.md defines it."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mkdocs_okf.bundle.files import read_text
from mkdocs_okf.bundle.findings import Report, UnreadableError

MOVES_FILE = ".okf-moves.jsonl"
FORMAT = 1


class Move(NamedTuple):
    """Of a file or a folder, by paths from the root."""

    old: str
    new: str

    def after(self, path: str) -> str:
        """Where a path is once this has been done."""
        return self.new + path[len(self.old) :] if f"{path}/".startswith(f"{self.old}/") else path

    def before(self, path: str) -> str:
        return Move(self.new, self.old).after(path)

    @property
    def line(self) -> str:
        record = {"format": FORMAT, "from": self.old, "to": self.new}
        return json.dumps(record, ensure_ascii=False) + "\n"


def read_moves(root: Path, report: Report) -> tuple[Move, ...]:
    """In the order in which they were made."""
    file = root / MOVES_FILE
    if file.is_symlink() or not file.is_file():
        return ()
    try:
        return tuple(_moves(read_text(file, report), report))
    except UnreadableError as error:
        report.add(error.name, error.line, error.message)
        return ()


def former_paths(path: str, moves: Sequence[Move]) -> list[str]:
    """The latest first."""
    paths = [path]
    for move in reversed(moves):
        if (earlier := move.before(paths[-1])) != paths[-1]:
            paths.append(earlier)
    return [each for each in dict.fromkeys(paths) if each != path]


def first_path(path: str, moves: Sequence[Move]) -> str:
    for move in reversed(moves):
        path = move.before(path)
    return path


def is_plain_path(path: object) -> bool:
    """From the root, through no folder that a bundle leaves out."""
    if not isinstance(path, str) or not path.isprintable() or "\\" in path:
        return False
    return all(part and not part.startswith(".") for part in path.split("/"))


def _moves(text: str, report: Report) -> Iterator[Move]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            record = json.loads(line)
            move = Move(record["from"], record["to"]) if record["format"] == FORMAT else None
        except (ValueError, KeyError, TypeError, RecursionError):
            move = None
        if move and all(map(is_plain_path, move)):
            yield move
        elif line.strip():
            message = "This is no move that this release knows; restore the line, or upgrade."
            report.add("invalid-field", number, message)
