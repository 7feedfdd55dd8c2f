"""Reads a range of a workbook, and compares it with a task's reference."""

import math
from collections.abc import Mapping
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Any

from pydantic import BaseModel, JsonValue

from mkdocs_okf.learn.events import BuiltInScorer

_MOST_CELLS = 100_000
_FORM = "write it like answers.xlsx#Sheet1!A1:B9"


class _Cells(BaseModel):
    range: str
    values: list[list[str | float | bool | None]]


def with_values(reference: JsonValue, folder: Path) -> tuple[JsonValue, Path | None]:
    """A reference as its `range` and `values`, and the workbook if it named one."""
    if isinstance(reference, str) and "#" in reference:
        name, _, range_ = reference.partition("#")
        try:
            values = _read(folder / name, range_)
        except ValueError as error:
            raise ValueError(f"has a reference that can't be read ({error}); {_FORM}") from error
        if all(value is None for row in values for value in row):
            raise ValueError("has a reference with no values; save it from a spreadsheet program")
        return {"range": range_, "values": values}, folder / name
    try:
        cells = _Cells.model_validate(reference)
        _, left, top, right, bottom = _bounds(cells.range)
    except ValueError as error:
        raise ValueError(f"has a reference that names no cells; {_FORM}") from error
    if list(map(len, cells.values)) != [right - left + 1] * (bottom - top + 1):
        raise ValueError("has values that don't fill its range; give a list for each row")
    return reference, None


def cells_fault(reference: JsonValue, files: Mapping[str, str], scorer: BuiltInScorer) -> str:
    """Empty if the one workbook that the task wrote has the reference's values."""
    from openpyxl.utils import get_column_letter

    wanted = _Cells.model_validate(reference)
    books = [path for name, path in files.items() if name.lower().endswith((".xlsx", ".xlsm"))]
    if len(books) != 1:
        return f"The task must write or change one workbook, and it wrote {len(books)}."
    try:
        found = _read(Path(books[0]), wanted.range)
    except ValueError as error:
        return f"The workbook can't be read: {error}."
    _, left, top, _, _ = _bounds(wanted.range)
    faults = [
        f"{get_column_letter(left + x)}{top + y} should be {value!r}, and "
        + ("has no stored value." if found[y][x] is None else f"is {found[y][x]!r}.")
        for y, row in enumerate(wanted.values)
        for x, value in enumerate(row)
        if not _is_same(found[y][x], value, scorer)
    ]
    return " ".join(faults[:5])[:2000]


def _is_same(found: object, wanted: object, scorer: BuiltInScorer) -> bool:
    if isinstance(found, int | float) and isinstance(wanted, int | float):
        is_finite = math.isfinite(found) and math.isfinite(wanted)
        is_allowed = is_finite and scorer.allows(*(Fraction(repr(+n)) for n in (found, wanted)))
        return is_allowed or math.isclose(found, wanted)
    return (None if found == "" else found) == (None if wanted == "" else wanted)


def _bounds(range_: str) -> tuple[str, int, int, int, int]:
    """Its sheet, which may be empty, and its left, top, right and bottom."""
    from openpyxl.utils import range_boundaries  # it is slow to import

    sheet, _, cells = range_.rpartition("!")
    left, top, right, bottom = range_boundaries(cells.strip())
    if not (left and top and right and bottom and left <= right and top <= bottom):
        raise ValueError("the range needs two corners")
    if (right - left + 1) * (bottom - top + 1) > _MOST_CELLS:
        raise ValueError(f"the range has more than {_MOST_CELLS:,} cells")
    return sheet.strip("' "), left, top, right, bottom


def _read(file: Path, range_: str) -> list[Any]:
    """Its rows. A formula gives the value that was stored with it, and a date its ISO form."""
    from openpyxl import load_workbook

    name, left, top, right, bottom = _bounds(range_)
    try:
        with closing(load_workbook(file, read_only=True, data_only=True)) as book:
            sheet = book[name] if name else book.worksheets[0]
            rows = list(sheet.iter_rows(top, bottom, left, right, values_only=True))
    except Exception as error:  # a damaged workbook can raise nearly anything
        raise ValueError(str(error).strip("'.")[:200]) from error
    rows += [(None,) * (right - left + 1)] * (bottom - top + 1 - len(rows))
    return [[v if isinstance(v, int | float | None) else str(v) for v in row] for row in rows]
