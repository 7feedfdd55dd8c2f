"""Reads tasks from JSON Lines or CSV, a row each."""

import csv
import io
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.schemas import Task, json_lines, shaped, text_of

KEYS = ("id", "instruction", "input", "reference", "files")

_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r])"?[,; \t\r]*', re.I)
"""Excel reads it, and may save it again with quotes and empty cells."""
_HEADINGS = "put the headings in the first row"

_Row = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Columns:
    names: Mapping[str, str] = field(default_factory=dict)
    """Of those that are not named as the task's key is."""
    instruction: str | None = None
    """For every task, if no column has one."""


def read_table(file: Path, columns: Columns, prefix: str) -> list[Task]:
    """A task without an id gets the `prefix` and its number. Other columns are never read."""
    text, is_json = text_of(file), file.suffix.lower() in (".jsonl", ".ndjson", ".json")
    rows = list(_json_rows(text, file) if is_json else _csv_rows(text, file))
    if not rows:
        raise RefusedError(str(file), "It holds no task; add some, a row each.")
    known = {_plain(name): name for _, row in rows for name in row}
    needed = {"instruction": "instruction"} if columns.instruction is None else {}
    for key, name in (needed | dict(columns.names)).items():
        if _plain(name) not in known:
            found = ", ".join(map(quoted, list(known.values())[:20]))
            remedy = f"give --{key}-column one of {found}" + (
                "" if is_json else f", or {_HEADINGS}"
            )
            raise RefusedError(str(file), f"It has no column {quoted(name)}; {remedy}.")
    names = {key: _plain(columns.names.get(key, key)) for key in KEYS}
    tasks = []
    for number, (line, row) in enumerate(rows, 1):
        cells = {_plain(name): value for name, value in row.items() if value not in (None, "")}
        given = {key: cells[name] for key, name in names.items() if name in cells}
        if isinstance(files := given.get("files"), str):
            given["files"] = [name.strip() for name in files.split(";") if name.strip()]
        defaults = {"id": f"{prefix}-{number}", "instruction": columns.instruction or ""}
        tasks.append(shaped(defaults | given, Task, f"{file}:{line}"))
    return tasks


def split(
    tasks: Sequence[Task], shares: Sequence[float], seed: int, file: Path
) -> list[list[Task]]:
    """At random, but alike for one seed."""
    chance = random.Random(seed)
    shuffled = sorted(tasks, key=lambda _: chance.random())  # `shuffle` may change with Python
    ends = [round(len(tasks) * share / sum(shares)) for share in accumulate(shares)]
    parts = [shuffled[start:end] for start, end in pairwise([0, *ends])]
    if not all(parts):
        raise RefusedError(str(file), "It has too few tasks for this --split; add more.")
    return parts


def _json_rows(text: str, file: Path) -> Iterator[tuple[int, _Row]]:
    if text.lstrip().startswith("["):
        raise RefusedError(str(file), "It is a list; write a task a line, as `jq -c '.[]'` does.")
    for line, row in json_lines(text, str(file)):
        if not isinstance(row, dict):
            raise RefusedError(str(file), "This is no JSON object; write one task a line.", line)
        yield line, row


def _csv_rows(text: str, file: Path) -> Iterator[tuple[int, _Row]]:
    """A spreadsheet saves it with semicolons in much of the world."""
    heading = text.lstrip().partition("\n")[0]
    delimiter = max(",;\t", key=heading.count)
    if named := _SEPARATOR_LINE.fullmatch(heading):
        text, delimiter = text.replace(heading, "", 1), named[1]
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        message = f"This is not CSV ({error}); check the quotes, or name a JSON file *.jsonl."
        raise RefusedError(str(file), message, reader.line_num) from error
    names = rows[0][1] if rows else []
    plain = [name for name in map(_plain, names) if name]
    if len(set(plain)) < len(plain):
        raise RefusedError(str(file), "Two columns have one name; rename one.", rows[0][0])
    for line, row in rows[1:]:
        if len(row) < len(names) or any(row[len(names) :]):
            cause = f"It has {len(row)} cells under {len(names)} headings"
            remedy = f"quote any `{delimiter}` in a cell, and {_HEADINGS}"
            raise RefusedError(str(file), f"{cause}; {remedy}.", line)
        yield line, dict(zip(names, map(str.strip, row), strict=False))


def _plain(name: str) -> str:
    return name.strip().casefold()
