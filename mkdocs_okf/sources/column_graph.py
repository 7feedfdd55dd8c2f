"""Which columns of a bundle's tables are made from which, and what else uses them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property

from mkdocs_okf.bundle.columns import ROWS, ColumnName, TableColumns
from mkdocs_okf.bundle.model import Computation, Document, Link, TargetKind
from mkdocs_okf.sources.reliance import RELIANCE


class ColumnGraph:
    """Its mappings are keyed by path. A page that is not among `documents` is never named."""

    def __init__(
        self,
        documents: Mapping[str, Document],
        links: Mapping[str, Sequence[Link]],
        computations: Mapping[str, Computation],
    ) -> None:
        self._documents, self._links, self._computations = documents, links, computations
        self.tables: Mapping[str, TableColumns] = {
            path: page.meta.columns for path, page in documents.items() if page.meta.columns
        }

    def origins(self, path: str, column: str) -> list[ColumnName | None]:
        """None stands for those in tables that have no page."""
        derivation = self.tables[path].derivations.get(column)
        found = (
            ColumnName(self._paths[table], name) if table in self._paths else None
            for table, name in (derivation.origins if derivation else ())
        )
        return list(dict.fromkeys(found))

    def users(self, column: ColumnName) -> Sequence[ColumnName]:
        """The columns that are made directly from it. A computation or a metric has only ROWS."""
        return self._users.get(column, ())

    def used_columns(self, path: str) -> Sequence[str]:
        """Those of a table that anything uses, without any that it has lost."""
        return [name for name in self._used.get(path, ()) if name not in self.tables[path].lost]

    def unknown_users(self, path: str) -> list[str]:
        """The pages that read this table in a way that can't be worked out."""
        return [each.table for each in self._users.get(ColumnName(path, ""), ())]

    def figures_reached(self, column: ColumnName) -> list[str]:
        """The metrics and computations that a change to it may reach, at any depth."""
        whole_table = self._reached.get(ColumnName(column.table, ""), ())
        return sorted({*self._reached.get(column, ()), *whole_table})

    def lost_columns(self) -> dict[str, dict[str, datetime | None]]:
        """For each metric and computation, those that it uses and their tables no longer have."""
        names = {name for table in self.tables.values() for name in table.lost}
        found = {}
        for path in self._figures if names else ():
            # Most queries need not be parsed, which takes a slow import.
            text = self._query(path).casefold()
            if path in self.tables or any(name in text for name in names):
                used = sorted(each for each in self._uses(path) if each.table in self.tables)
                lost = {name: self.tables[table].lost for table, name in used}
                found[path] = {name: times[name] for name, times in lost.items() if name in times}
        return found

    @cached_property
    def _paths(self) -> Mapping[str, str]:
        """By resource."""
        resources = {path: self._documents[path].meta.resource for path in self.tables}
        return {resource.text: path for path, resource in resources.items() if resource}

    @cached_property
    def _figures(self) -> list[str]:
        return [
            path
            for path, page in self._documents.items()
            if (page.meta.is_metric or page.meta.is_computation) and not page.is_deprecated
        ]

    @cached_property
    def _made_from(self) -> Mapping[ColumnName, list[ColumnName]]:
        """A column with no name stands for any column of its table."""
        edges: dict[ColumnName, list[ColumnName]] = {}
        for path, table in self.tables.items():
            for name, each in (
                () if self._documents[path].is_deprecated else table.derivations.items()
            ):
                origins = [o for o in self.origins(path, name) if o and o.table != path]
                if name == ROWS and not each.is_whole:
                    origins += (ColumnName(other, "") for other in self._relied_on(path))
                edges[ColumnName(path, name.casefold())] = origins
        for path in self._figures if self.tables else ():
            edges.setdefault(ColumnName(path, ROWS), self._uses(path))
        return edges

    @cached_property
    def _users(self) -> Mapping[ColumnName, list[ColumnName]]:
        users = defaultdict(list)
        for column, origins in self._made_from.items():
            for origin in origins:
                users[origin].append(column)
        return users

    @cached_property
    def _used(self) -> Mapping[str, list[str]]:
        names = defaultdict(list)
        for table, name in sorted(each for each in self._users if each.column):
            names[table].append(name)
        return names

    @cached_property
    def _reached(self) -> Mapping[ColumnName, set[str]]:
        reached, figures = defaultdict(set), set(self._figures)
        for path in self._figures:
            others = figures.intersection(self._relied_on(path))
            for column in self._above(ColumnName(each, ROWS) for each in (path, *others)):
                reached[column].add(path)
        return reached

    def _above(self, start: Iterable[ColumnName]) -> set[ColumnName]:
        """A column depends on its table's rows too."""
        found = set(waiting := list(start))
        while waiting:
            table, name = column = waiting.pop()
            names = self.tables[table].derivations if not name and table in self.tables else [ROWS]
            own = (ColumnName(table, each.casefold()) for each in names)
            new = {*self._made_from.get(column, ()), *own} - found
            found |= new
            waiting += new
        return found

    def _uses(self, path: str) -> list[ColumnName]:
        """The columns that a metric or a computation names."""
        if path in self.tables:
            return list(filter(None, self.origins(path, ROWS)))
        if not (sql := self._query(path)):
            return []
        from mkdocs_okf.databases import lineage  # imports sqlglot

        def find(parts: tuple[str, ...]) -> lineage.KnownTable | None:
            found = self._table_named(parts, self._linked(path, lambda _: True))
            table = self.tables[found] if found else TableColumns()
            names = table.names and (*table.names, *table.lost)
            return lineage.KnownTable(found, names) if found else None

        contract = self._documents[path].meta.contract
        dialect = lineage.dialect_of((contract and contract.runtime) or "")
        return sorted(lineage.columns_named(sql, dialect, find))

    def _query(self, path: str) -> str:
        computation = self._computations.get(path)
        return computation.code if computation else self._documents[path].outline.metric_sql or ""

    def _table_named(self, parts: tuple[str, ...], linked: Collection[str]) -> str | None:
        """Of several, the one that is linked to. Failing that, the one that dbt gives."""
        paths = [
            path
            for path in self._by_name.get(parts[-1], ())
            if path in linked or is_same_table(parts, self.tables[path].table)
        ]
        paths = [path for path in paths if path in linked] or paths
        paths = [p for p in paths if not self._is_copy_of_any(p, paths)]
        return paths[0] if len(paths) == 1 else None

    def _is_copy_of_any(self, path: str, others: Collection[str]) -> bool:
        name = self.tables[path].table
        relied = (each for each in self._relied_on(path) if each in others)
        return any(is_same_table(name, self.tables[each].table) for each in relied)

    @cached_property
    def _by_name(self) -> Mapping[str, list[str]]:
        paths = defaultdict(list)
        for path, each in self.tables.items():
            if each.table and not self._documents[path].is_deprecated:
                paths[each.table[-1].casefold()].append(path)
        return paths

    def _relied_on(self, path: str) -> list[str]:
        return self._linked(path, lambda link: link.reference.role in RELIANCE)

    def _linked(self, path: str, counts: Callable[[Link], bool]) -> list[str]:
        links = (link for link in self._links[path] if link.target.kind is TargetKind.DOCUMENT)
        return [link.target.path for link in links if counts(link)]


def is_same_table(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two names agree, as far back as both go."""
    pairs: Iterator[tuple[str, str]] = zip(reversed(one), reversed(other), strict=False)
    return all(first.casefold() == second.casefold() for first, second in pairs)
