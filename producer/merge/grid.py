"""Merges a Markdown table cell by cell, around the rows and columns that people added."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from mkdocs_okf.edit.markup import code
from producer.merge.base import Mark, Marks, fingerprint, mark_of, wanted
from producer.merge.blocks import Blocks, Shape
from producer.merge.changes import Changes, Conflict
from producer.merge.page import Grid

_BAR = re.compile(r"(?<!\\)\|")
_NAME = re.compile(r"[*_\[]*`([^`]+)`")
_KEY = re.compile(r", (primary key|refers to)")
_WRITTEN_FOR = "(Written for"
_LEAST_LIKENESS = 0.6


class Row(NamedTuple):
    cells: list[str]
    marks: tuple[Mark, ...]
    """Of each cell after the first."""


def wanted_rows(grid: Grid, old: Marks) -> dict[str, Row]:
    rows = {}
    for key, (first, *rest) in zip(_keys(str(r[0]) for r in grid.rows), grid.rows, strict=True):
        cells = [wanted(cell, mark_of(old, key, number)) for number, cell in enumerate(rest)]
        rows[key] = Row([str(first), *(str(t) for t, _ in cells)], tuple(m for _, m in cells))
    return rows


def spelled(grid: Grid, rows: Iterable[Row]) -> str:
    lines = [grid.header, ["---"] * len(grid.header), *(row.cells for row in rows)]
    return "\n".join(map(_line, lines))


def merge_grid(blocks: Blocks, grid: Grid, old: Marks | None, changes: Changes) -> Marks:
    """`old` is None if the page had no such table."""
    rows = wanted_rows(grid, old or {})
    marks = {key: row.marks for key, row in rows.items()}
    if old is None:
        blocks.insert(spelled(grid, rows.values()))
        changes.added += [row.cells[0] for row in rows.values()]
        return marks
    number = _find(blocks, grid, old)
    table = _Table(blocks.text(number) if number is not None else spelled(grid, ()), grid)
    renamed = _renamed(without_gone(old, grid), marks, {k: r.cells[1] for k, r in rows.items()})
    renamed = {a: b for a, b in renamed.items() if a in table.rows and b not in table.rows}
    for before, after in renamed.items():
        table.rename(before, after, old[before])
        changes.renamed.append(f"`{before}` to {rows[after].cells[0]}")
    old = {renamed.get(key, key): each for key, each in old.items()}
    previous = None
    for key, row in rows.items():
        if key not in old:
            changes.added.append(row.cells[0])
        if key in old or key in table.rows or number is None:
            table.update(key, row, old, changes)
        else:
            table.add(key, row, after=previous)
        previous = key if key in table.rows else previous
    for key in [key for key in old if key not in rows]:
        if kept := table.drop(key, old, changes):
            marks[key] = kept
    if number is not None and table.text() != blocks.text(number):
        blocks.replace(number, 1, table.text())
    elif number is not None:
        blocks.cursor = number + 1
    return marks


def without_gone(marks: Marks, grid: Grid) -> Marks:
    """The rows that the source had, without those that stayed for a person's note."""
    gone = Mark(fingerprint(grid.gone))
    return {key: each for key, each in marks.items() if not gone.hash or each[:1] != (gone,)}


class _Table:
    """The table as the file has it. A line that needs no change keeps its spelling."""

    def __init__(self, text: str, grid: Grid) -> None:
        lines = text.split("\n")
        self._head, self._grid = lines[:2], grid
        header = [cell.casefold() for cell in _cells(lines[0])]
        self._width = len(header)
        self._places = _places(header, [name.casefold() for name in grid.header])
        keys = _keys(self._cell(_cells(line), 0) for line in lines[2:])
        self.rows = dict(zip(keys, lines[2:], strict=True))

    def text(self) -> str:
        return "\n".join([*self._head, *self.rows.values()])

    def add(self, key: str, row: Row, after: str | None) -> None:
        rows = list(self.rows.items())
        rows.insert(0 if after is None else list(self.rows).index(after) + 1, (key, ""))
        self.rows = dict(rows)
        for column, text in enumerate(row.cells):
            self._set(key, column, text)

    def rename(self, old: str, new: str, marks: tuple[Mark, ...]) -> None:
        """A rename is a guess, so a person's note says which column it was written for."""
        cells = _cells(self.rows[old])
        for place in () if _is_part(old, new) else self._edited(cells, marks):
            cells[place] += "" if _WRITTEN_FOR in cells[place] else f" {_WRITTEN_FOR} `{old}`.)"
        self.rows[old] = _line(cells)
        self._set(old, 0, self._cell(cells, 0).replace(old, new, 1))
        self.rows = {new if key == old else key: line for key, line in self.rows.items()}

    def update(self, key: str, row: Row, old: Marks, changes: Changes) -> None:
        for column, new in enumerate(row.marks, start=1):
            before = mark_of(old, key, column - 1)
            if new.hash == before.hash:
                continue
            if key in old:
                changes.changed.append(row.cells[0])
            part, text = self._part(column, row.cells[0]), row.cells[column]
            is_there = key in self.rows and self._places[column] is not None
            found = fingerprint(self._cell(_cells(self.rows[key]), column)) if is_there else "?"
            is_fact = is_there and bool(text)
            if changes.may_replace(part, text, before, new, found, row=key, is_fact=is_fact):
                self._set(key, column, text)

    def drop(self, key: str, old: Marks, changes: Changes) -> tuple[Mark, ...]:
        """The row's marks, if it has to stay."""
        gone = Mark(fingerprint(self._grid.gone))
        if gone.hash and mark_of(old, key) == gone:
            return old[key] if key in self.rows else ()
        cells = _cells(self.rows.get(key, ""))
        first = self._cell(cells, 0)
        changes.removed.append(name := first or code(key))
        changes.superseded.update(
            (self._part(n + 1, name), mark.hash) for n, mark in enumerate(old[key])
        )
        theirs = self._edited(cells, old[key])
        if _name(first) != first.strip("`* "):
            theirs.add(self._places[0] or 0)
        if not theirs:
            self.rows.pop(key, None)
            return ()
        if self._places[1] in theirs:  # so the row can't say that it is gone
            was = mark_of(old, key).hash
            changes.conflicts.append(Conflict(self._part(1, name), "", was, key, is_fact=True))
            return ()
        changes.conflicts.append(Conflict(name, ""))
        if not gone.hash:
            return ()
        self._set(key, 1, self._grid.gone)
        return (gone, *old[key][1:])

    def _edited(self, cells: Sequence[str], marks: tuple[Mark, ...]) -> set[int]:
        """The places of the cells that a person wrote, besides the first."""
        ours = {place: mark.hash for place, mark in zip(self._places[1:], marks, strict=False)}
        return {
            place
            for place, cell in enumerate(cells)
            if cell and place != self._places[0] and fingerprint(cell) != ours.get(place)
        }

    def _part(self, column: int, name: str) -> str:
        return f"the {self._grid.header[column].lower()} of {name}"

    def _cell(self, cells: Sequence[str], column: int) -> str:
        place = self._places[column]
        return cells[place] if place is not None and place < len(cells) else ""

    def _set(self, key: str, column: int, text: str) -> None:
        cells = _cells(self.rows[key])
        cells += [""] * (self._width - len(cells))
        if (place := self._places[column]) is not None:
            cells[place] = text
        self.rows[key] = _line(cells)


def _find(blocks: Blocks, grid: Grid, old: Marks) -> int | None:
    """The table that has most of our rows or, failing that, our header."""
    scores = {}
    for number, block in enumerate(blocks.all):
        if block.shape is Shape.TABLE:
            text = blocks.text(number)
            is_headed = _cells(text.partition("\n")[0]) == list(grid.header)
            scores[number] = (len(_Table(text, grid).rows.keys() & old.keys()), is_headed)
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and any(scores[best]) else None


def _renamed(old: Marks, new: Marks, types: Mapping[str, str]) -> dict[str, str]:
    """Tells renamed columns from dropped and added ones, and gives their new keys by old.

    A row's first mark stands for its type, and `types` has the new ones' text.
    A renamed column keeps its place and its type. A database adds a column at the end, so there a
    rename needs one more sign.
    """
    if old.keys() <= new.keys() or old.keys().isdisjoint(new):
        return {}
    before, after = list(old), list(new)
    renamed = {}
    for kind, a, a_end, b, b_end in SequenceMatcher(None, before, after, False).get_opcodes():
        if kind != "replace" or a_end - a != b_end - b:
            continue
        for was, now in zip(before[a:a_end], after[b:b_end], strict=True):
            if was in new or now in old or mark_of(old, was) != mark_of(new, now):
                continue
            comment = mark_of(new, now, 1)
            if (
                (a_end < len(before) and "`" in types[now])
                or _KEY.search(types[now])
                or (comment.hash and comment == mark_of(old, was, 1))
                or _are_alike(was.casefold(), now.casefold())
            ):
                renamed[was] = now
    return renamed


def _are_alike(one: str, other: str) -> bool:
    return _is_part(one, other) or SequenceMatcher(None, one, other).ratio() >= _LEAST_LIKENESS


def _is_part(one: str, other: str) -> bool:
    """Whether one name has all the words of the other, as `customer_id` has those of `id`."""
    first, second = (set(re.split(r"[\W_]+", each.casefold())) for each in (one, other))
    return first <= second or second <= first


def _places(header: Sequence[str], ours: Sequence[str]) -> list[int | None]:
    """Where each of our columns stands. A renamed one is the next whose name we don't know."""
    places: list[int | None] = []
    last = -1
    for name in ours:
        unknown = (place for place in range(last + 1, len(header)) if header[place] not in ours)
        places.append(place := header.index(name) if name in header else next(unknown, None))
        last = last if place is None else place
    return places


def _keys(first_cells: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    keys = []
    for cell in first_cells:
        seen[name := _name(cell)] += 1
        keys.append(name if seen[name] == 1 else f"{name}|{seen[name]}")
    return keys


def _name(first_cell: str) -> str:
    """A person may have linked the name, or written after it."""
    match = _NAME.match(first_cell)
    return (match[1] if match else first_cell).strip("`* ")


def _cells(line: str) -> list[str]:
    cells = [cell.strip(" \t") for cell in _BAR.split(line.strip(" \t").removeprefix("|"))]
    return cells if cells[-1] else cells[:-1]


def _line(cells: Iterable[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)
