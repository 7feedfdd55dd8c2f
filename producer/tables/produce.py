"""Produces the pages of one dataset."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.warehouse.errors import WarehouseError
from producer.merge.base import fingerprint
from producer.merge.page import Page
from producer.models.structured_client import StructuredClient
from producer.run import ProducerRun
from producer.tables.catalog import Catalog
from producer.tables.facts import Source, Table
from producer.tables.pages import DATASET, Prose, dataset_page, short_name, table_key, table_page
from producer.tables.proposer import Proposer, references, report_broken, uses
from producer.tables.prose import earlier_prose, new_prose
from producer.tables.prose_writer import ProseWriter
from producer.tables.summaries import introduce

Track = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Shows progress through some items, given a label and their number."""

_INTO = "into"


@dataclass(frozen=True, slots=True)
class Request:
    into: str = ""
    patterns: Sequence[str] = ()
    """If there are any, only the tables that match one are read."""
    client: StructuredClient | None = None
    sample_rows: int = 0


def produce_dataset(
    source: Source, run: ProducerRun, request: Request, track: Track = lambda items, *_: items
) -> None:
    """Raises WarehouseError, before any page is put, if the dataset as a whole can't be read."""
    _Run(Catalog(source), run, request, track).produce()


class _Run:
    def __init__(self, catalog: Catalog, run: ProducerRun, request: Request, track: Track) -> None:
        self._catalog, self._run, self._request, self._track = catalog, run, request, track
        self._prose_writer = ProseWriter(request.client, run) if request.client else None
        self._origin = catalog.dataset.resource
        self._folder = f"{request.into}/tables".lstrip("/")
        wish = {DATASET: catalog.dataset.name}
        self._path = run.place(self._origin, f"{request.into}/datasets", wish)[DATASET]
        base = run.bases.get(self._path)
        self._memo = dict(base.memo) if base else {}
        earlier = self._memo.get(_INTO, "")
        is_in_place = f"/{self._path}".startswith(f"/{request.into}/datasets/".replace("//", "/"))
        # Another database of the same name would overwrite these pages, and deprecate the rest.
        if base and earlier != request.into and not is_in_place:
            option = f"with --into {earlier}" if earlier else "without --into"
            raise WarehouseError(
                f"{self._path} already describes {self._origin}, and was produced {option}. Run it "
                "that way, or move the pages first. Another database of that name needs its own "
                "bundle."
            )
        self._memo = {
            key: note for key, note in (self._memo | {_INTO: request.into}).items() if note
        }

    def produce(self) -> None:
        catalog, run = self._catalog, self._run
        tables = self._read()
        is_whole = not self._request.patterns and len(tables) == len(catalog.names)
        self._place(tables)
        if is_whole:
            self._read_references()
        related = uses(catalog, run)
        for table in self._track(tables, "Writing pages", len(tables)):
            self._put_table(table, related.get(table.name, {}))
        prose = Prose(memo=self._memo)
        if is_whole:
            self._retire_the_gone()
            report_broken(catalog, run)
            if tables and (prose_writer := self._scribe_for(self._dataset_page(prose))):
                prose = introduce(self._path, tables, self._memo, catalog, prose_writer, run)
        run.put(self._dataset_page(prose))

    def _read(self) -> list[Table]:
        patterns, names = self._request.patterns, list(self._catalog.names)
        if patterns:
            names = [name for name in names if any(_matches(name, each) for each in patterns)]
            if not names:
                asked = " or ".join(map(quoted, patterns))
                raise WarehouseError(f"No table matches {asked}; check the spelling and case.")
        elif not names:
            self._run.notice(f"{self._catalog.dataset.name} has no tables.")
        tables = []
        for name, found in self._track(self._catalog.read(names), "Reading tables", len(names)):
            if isinstance(found, WarehouseError):
                self._run.fail(f"The table {quoted(name)} was not read. {found}")
            else:
                tables.append(found)
        return tables

    def _place(self, tables: Sequence[Table]) -> None:
        """A table that this run did not read is linked only if it has a page already."""
        wishes = {table_key(table.name): short_name(table.name) for table in tables}
        paths = self._run.pages_of(self._origin)
        paths |= self._run.place(self._origin, self._folder, wishes)
        keys = {name: table_key(name) for name in self._catalog.names}
        self._catalog.paths = {name: paths[key] for name, key in keys.items() if key in paths}

    def _read_references(self) -> None:
        if self._prose_writer is None:
            return
        proposer = Proposer(self._catalog, self._prose_writer, self._run, self._request.into)
        fetched = references(self._run)
        for url, reference in self._track(fetched.items(), "Reading references", len(fetched)):
            if self._prose_writer.is_stopped:
                return
            key = f"reference:{fingerprint(url)}"
            seen = proposer.read(url, reference, self._memo.get(key))
            if seen and seen != self._memo.get(key):
                self._memo[key] = seen
                self._run.put(self._dataset_page(Prose(memo=dict(self._memo))))
                self._run.flush()

    def _put_table(self, table: Table, related: Mapping[str, str]) -> None:
        catalog, run = self._catalog, self._run
        earlier = earlier_prose(table, catalog, run)
        page = table_page(table, catalog, self._path, related, earlier)
        if prose_writer := self._scribe_for(page):
            prose = new_prose(table, earlier, catalog, prose_writer, run, self._request.sample_rows)
            if prose is not earlier:
                run.put(table_page(table, catalog, self._path, related, prose))
                run.flush()  # a reply was paid for, so not even a kill may lose it
                return
        run.put(page)

    def _scribe_for(self, page: Page) -> ProseWriter | None:
        """No model is asked about a person's page, or one whose review would otherwise stand."""
        run = self._run
        if self._prose_writer is None or self._prose_writer.is_stopped:
            return None
        is_theirs = page.path in run.documents and page.path not in run.bases
        is_settled = page.path in run.reviewed and not run.would_change(page)
        return None if is_theirs or is_settled else self._prose_writer

    def _retire_the_gone(self) -> None:
        present = {table_key(name) for name in self._catalog.names}
        for key, path in sorted(self._run.pages_of(self._origin).items()):
            if key.startswith(table_key("")) and key not in present:
                self._run.retire(path, f"it is no longer in {self._catalog.dataset.name}.")

    def _dataset_page(self, prose: Prose) -> Page:
        return dataset_page(self._catalog, self._path, self._folder, prose)


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)
