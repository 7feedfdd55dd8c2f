"""A dataset's tables as one run sees them: each is read once, and some have a page."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from mkdocs_okf.databases.errors import UnreachableError, WarehouseError
from mkdocs_okf.edit.markup import code, link
from producer.passwords import without_passwords
from producer.tables.facts import Source, Table, TableName


class Catalog:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.dataset = source.dataset()
        self.names = dict.fromkeys(source.table_names()).keys()
        self.dataset_path = ""
        self.paths: Mapping[str, str] = {}
        """Of the tables that will have a page when the run ends."""
        self.elsewhere: Mapping[str, Mapping[str, str]] = {}
        """The same for other datasets, by their resources."""
        self._read: dict[str, Table | WarehouseError] = {}

    @property
    def has_failures(self) -> bool:
        return any(isinstance(found, WarehouseError) for found in self._read.values())

    def read(self, names: Sequence[str]) -> Iterator[tuple[str, Table | WarehouseError]]:
        """In order. An error that every table would have is raised."""
        if self.source.workers == 1:  # a connection may belong to its thread
            yield from zip(names, map(self._table, names), strict=True)
            return
        pool = ThreadPoolExecutor(self.source.workers)
        try:
            yield from zip(names, pool.map(self._table, names), strict=True)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def get(self, name: TableName) -> Table | None:
        """None for a table that is elsewhere, gone or unreadable."""
        if name.dataset or name.name not in self.names:
            return None
        found = self._table(name.name)
        return found if isinstance(found, Table) else None

    def path_of(self, name: TableName) -> str | None:
        if name.dataset:
            return self.elsewhere.get(self.source.resource_of(name.dataset), {}).get(name.name)
        return self.paths.get(name.name)

    def mention(self, name: TableName) -> str:
        """A link, if the table has a page."""
        path = self.path_of(name)
        return link(str(name), f"/{path}") if path else code(str(name))

    def _table(self, name: str) -> Table | WarehouseError:
        if name not in self._read:
            try:
                table = self.source.table(name)
                self._read[name] = replace(table, definition=without_passwords(table.definition))
            except UnreachableError:
                raise
            except WarehouseError as error:
                self._read[name] = error
        return self._read[name]
