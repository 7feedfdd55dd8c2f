"""The rows that a query gave, and how a receipt's rows differ from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.computations.values import is_same, shown, sort_key, spelled
from mkdocs_okf.databases.errors import WarehouseError

MAX_ROWS = 100_000

Row = Sequence[object]


@dataclass(frozen=True, slots=True)
class Result:
    """Raises WarehouseError for rows that no receipt can hold."""

    columns: tuple[str, ...]
    rows: Sequence[Row]

    def __post_init__(self) -> None:
        if len(self.rows) > MAX_ROWS:
            raise WarehouseError(
                f"The query gave more than {MAX_ROWS:,} rows, too many for a receipt; narrow it."
            )
        for name, count in Counter(self.columns).items():
            if count > 1:
                raise WarehouseError(
                    f"The query gave {count} columns named {quoted(name)}; name each with AS."
                )

    def as_json(self) -> list[dict[str, object]]:
        return [dict(zip(self.columns, map(spelled, row), strict=True)) for row in self.rows]


def difference(claimed: Sequence[object], actual: Result, *, is_ordered: bool) -> str | None:
    """A clause that says how. A claimed row is an object by column, or a list in column order."""
    columns = actual.columns
    if len(claimed) != len(actual.rows):
        return f"it has {len(claimed):,} rows, and the query gave {len(actual.rows):,}"
    rows: list[Row] = []
    for row in claimed:
        if isinstance(row, dict) and row.keys() == set(columns):
            rows.append([row[column] for column in columns])
        elif isinstance(row, list) and len(row) == len(columns):
            rows.append(row)
        else:
            return f"its columns are not the query's, which are {quoted(', '.join(columns))}"
    in_order = _first_difference(rows, actual.rows, columns)
    if in_order is None:
        return None
    if _first_difference(sorted(rows, key=_place), sorted(actual.rows, key=_place), columns):
        return in_order
    return "its rows are in another order than ORDER BY gave" if is_ordered else None


def _place(row: Row) -> tuple[object, ...]:
    # The texts "1.0" and "1.00" sort as one number, so their spelling breaks the tie.
    return sort_key(row), [cell for cell in map(spelled, row) if isinstance(cell, str)]


def _first_difference(
    claimed: Sequence[Row], actual: Sequence[Row], columns: Sequence[str]
) -> str | None:
    for number, rows in enumerate(zip(claimed, actual, strict=True), 1):
        for column, theirs, ours in zip(columns, *rows, strict=True):
            if not is_same(theirs, ours):
                return (
                    f"it has {shown(theirs)} for {quoted(column)} in row {number:,}, "
                    f"and the query gave {shown(ours)}"
                )
    return None
