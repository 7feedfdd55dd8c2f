"""The table on a page that says where each column comes from, and what uses it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from mkdocs_okf.bundle.columns import ROWS, ColumnName
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.site.mounted import MountedBundle

SECTION = "column-lineage"
_MOST_LISTED = 12


class ColumnLink(NamedTuple):
    """To a column, or to a whole page if `column` is empty."""

    path: str
    title: str
    url: str
    column: str = ""
    is_filter: bool = False
    """Whether it stands for a table's filters and joins."""


class SomeLinks(NamedTuple):
    links: Sequence[ColumnLink]
    more: int


@dataclass(frozen=True, slots=True)
class LineageRow:
    name: str
    """Empty in the row for filters, joins and groups."""
    origins: SomeLinks
    remarks: tuple[str, ...]
    """The keys of words that say what `origins` leaves out."""
    users: SomeLinks
    figures: SomeLinks
    """The metrics and computations that it reaches."""

    @property
    def anchor(self) -> str:
        return _anchor(self.name)


@dataclass(frozen=True, slots=True)
class Lineage:
    rows: Sequence[LineageRow]
    is_derived: bool
    is_whole: bool
    unknown_users: SomeLinks

    @property
    def parts(self) -> list[str]:
        """The columns of this table that have something in them."""
        filled = {
            "origins": self.is_derived,
            "users": any(row.users.links for row in self.rows),
            "figures": any(row.figures.links for row in self.rows),
        }
        return [name for name, is_filled in filled.items() if is_filled]


def lineage(bundle: MountedBundle, page: Document) -> Lineage | None:
    """None if there is nothing to say."""
    table, path = page.meta.columns, page.path
    if table is None or bundle.mount.is_overlay:
        return None
    graph = bundle.column_graph

    def listed(columns: Iterable[ColumnName]) -> SomeLinks:
        found = list(dict.fromkeys(columns))
        links = [_link(bundle, each) for each in found[:_MOST_LISTED]]
        return SomeLinks(links, len(found) - len(links))

    def row(name: str) -> LineageRow:
        column, origins = ColumnName(path, name.casefold()), graph.origins(path, name)
        derivation = table.derivations.get(name)
        remarks = {
            "no_page": None in origins,
            "unknown": not derivation.is_whole if derivation else bool(table.derivations),
            "constant": derivation and derivation.is_whole and not origins,
        }
        figures = [] if name == ROWS else graph.figures_reached(column)
        return LineageRow(
            "" if name == ROWS else name,
            listed(filter(None, origins)),
            tuple(key for key, holds in remarks.items() if holds),
            listed(graph.users(column)),
            listed(ColumnName(each, ROWS) for each in figures),
        )

    names = [*(table.names or ()), *table.derivations, *graph.used_columns(path)]
    unique = {name.casefold(): name for name in reversed(names)}
    rows = [row(unique[key]) for key in dict.fromkeys(map(str.casefold, names))]
    found = Lineage(
        [each for each in rows if each.name or each.origins.links],
        bool(table.derivations),
        ROWS not in table.derivations or table.derivations[ROWS].is_whole,
        listed(ColumnName(each, "") for each in graph.unknown_users(path)),
    )
    return found if found.parts or found.unknown_users.links else None


def _link(bundle: MountedBundle, column: ColumnName) -> ColumnLink:
    path, entry = column.table, bundle.entries[column.table]
    if column.column == ROWS:
        meta = bundle.publication.documents[path].meta
        is_filter = not (meta.is_metric or meta.is_computation)
        return ColumnLink(path, entry.title, entry.url, is_filter=is_filter)
    if not column.column:
        return ColumnLink(path, entry.title, entry.url)
    return ColumnLink(path, entry.title, f"{entry.url}#{_anchor(column.column)}", column.column)


def _anchor(column: str) -> str:
    return f"__okf-column-{quote(column.casefold(), safe='', errors='replace').replace('%', '.')}"
