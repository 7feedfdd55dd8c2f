"""Tells which metrics and computations a run's changed and dropped columns reach."""

from collections.abc import Iterator, Mapping

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.columns import ROWS, UNKNOWN, ColumnName, TableColumns
from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.sources.column_graph import ColumnGraph
from producer.merge.base import Base, mark_of
from producer.parts import COLUMNS

_MOST_NOTICES, _MOST_NAMED = 20, 8


def changed_columns(
    old_pages: Mapping[str, Document],
    old_bases: Mapping[str, Base],
    pages: Mapping[str, Document],
    bases: Mapping[str, Base],
) -> dict[ColumnName, str]:
    """What happened to each, by its page's path before the run."""
    paths = {(base.origin, base.name): path for path, base in bases.items()}
    changes: dict[ColumnName, str] = {}
    for old_path, old_base in old_bases.items():
        path = paths.get((old_base.origin, old_base.name), old_path)
        old, new = (
            old_pages[old_path].meta.columns,
            pages[path].meta.columns if path in bases else None,
        )
        if old and new:
            found = dict(_new_types(old_base, bases[path])) | dict(_differences(old, new))
            changes |= {ColumnName(old_path, name.casefold()): how for name, how in found.items()}
    return changes


def reach_notices(changes: Mapping[ColumnName, str], before: Bundle) -> list[str]:
    """One for each that reaches any."""
    graph = ColumnGraph(before.documents, before.links, before.computations)
    notices = []
    for column, how in changes.items():
        if reached := [path for path in graph.figures_reached(column) if path != column.table]:
            named = ", ".join(reached[:_MOST_NAMED])
            more = f" and {len(reached) - _MOST_NAMED} more" if reached[_MOST_NAMED:] else ""
            what = "The query" if column.column == ROWS else quoted(column.column)
            notices.append(f"{column.table}: {what} {how}. That reaches {named}{more}.")
    if left_out := notices[_MOST_NOTICES:]:
        notices[_MOST_NOTICES:] = [f"{len(left_out):,} more columns that changed reach some too."]
    return notices


def _new_types(old: Base, new: Base) -> Iterator[tuple[str, str]]:
    before, after = old.grids.get(COLUMNS, {}), new.grids.get(COLUMNS, {})
    for name in before:
        was, now = mark_of(before, name).hash, mark_of(after, name).hash
        if was and now and was != now:
            yield name, "has another type"


def _differences(old: TableColumns, new: TableColumns) -> Iterator[tuple[str, str]]:
    if new.derivations == UNKNOWN != old.derivations:
        yield ROWS, "has changed"
    elif old.derivations != UNKNOWN:  # or it has only become known
        for name in dict.fromkeys((*old.derivations, ROWS)):
            if old.derivations.get(name) != new.derivations.get(name):
                yield (
                    name,
                    "filters or joins differently" if name == ROWS else "is worked out differently",
                )
    yield from ((name, "was dropped") for name in new.lost if name not in old.lost)
