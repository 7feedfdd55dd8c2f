"""The steps that produce one dataset's pages. `produce.py` takes several datasets through them."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from mkdocs_okf.bundle.findings import printable, quoted
from mkdocs_okf.bundle.paths import folded, joined
from mkdocs_okf.databases.errors import WarehouseError
from producer.file_names import candidates
from producer.merge.base import fingerprint, mark_of
from producer.merge.page import BodyPart, Page, Unknown
from producer.renames import Rename
from producer.run import ProducerRun, Track
from producer.tables.catalog import Catalog
from producer.tables.diagrams import HEADING, diagram_parts
from producer.tables.facts import Table
from producer.tables.pages import (
    DATASET,
    Prose,
    dataset_page,
    short_name,
    table_key,
    table_page,
    table_paths,
)
from producer.tables.proposer import Proposer, references, report_broken, uses
from producer.tables.prose import earlier_prose, new_prose
from producer.tables.prose_writer import ProseWriter
from producer.tables.renames import find_renames, pages_under_former_resource
from producer.tables.summaries import introduce

_INTO = "into"


@dataclass(frozen=True, slots=True)
class Request:
    into: str = ""
    patterns: Sequence[str] = ()
    """If there are any, only the tables that match one are read."""
    prose_writer: ProseWriter | None = None
    may_retire_most: bool = False
    is_whole_source: bool = False
    """Whether the datasets are all that their database has."""

    def wants(self, table: str) -> bool:
        matches = (table == each or fnmatchcase(table, each) for each in self.patterns)
        return not self.patterns or any(matches)


def earlier_folder(run: ProducerRun, origin: str) -> str:
    """The `--into` of the last run."""
    path = run.pages_of(origin).get(DATASET)
    return run.bases[path].memo.get(_INTO, "") if path else ""


class DatasetRun:
    def __init__(self, catalog: Catalog, run: ProducerRun, request: Request, track: Track) -> None:
        self.catalog, self._run, self._request, self._track = catalog, run, request, track
        self.origin = catalog.dataset.resource
        self.wanted = [name for name in catalog.names if request.wants(name)]
        self._folder = joined(request.into, "tables")
        self._tables: list[Table] = []
        self._renames: Sequence[Rename] = ()
        self._possible_renames: Sequence[Rename] = ()
        self._qualified: set[str] = set()
        self._memo: dict[str, str] = {}

    def read(self) -> None:
        catalog, run = self.catalog, self._run
        if not catalog.names:
            run.notice(f"{catalog.dataset.name} has no tables.")
        found = self._track(catalog.read(self.wanted), "Reading tables", len(self.wanted))
        for name, table in found:
            if isinstance(table, WarehouseError):
                run.fail(f"The table {quoted(name)} was not read. {table}")
            else:
                self._tables.append(table)
        for name, path in pages_under_former_resource(self._tables, catalog, run):
            run.identify(path, self.origin, name)
        run.flush()
        self._place_dataset()
        self._renames, self._possible_renames = find_renames(self._tables, catalog, run)

    def pages(self) -> Set[str]:
        return set(self._table_paths().values())

    def gone(self) -> list[str]:
        """The paths of the tables that the dataset no longer has."""
        present = {*self.catalog.names, *(each.old for each in self._renames)}
        paths = [path for name, path in self._table_paths().items() if name not in present]
        return [] if self._request.patterns else sorted(paths)

    def follow_renames(self) -> None:
        for each in self._renames:
            self._run.identify(each.path, self.origin, table_key(each.new))
        self._run.flush()

    def new_tables(self) -> list[str]:
        known = self._table_paths()
        return [table.name for table in self._tables if table.name not in known]

    def plain_paths(self) -> Set[str]:
        return {folded(self._plain_path(name)) for name in self.new_tables()}

    def place(self, contested: Set[str]) -> Mapping[str, str]:
        """A table that this run did not read is linked only if it has a page already."""
        run, dataset = self._run, self.catalog.dataset
        taken = {folded(path) for path, base in run.bases.items() if base.origin != self.origin}
        taken |= set() if dataset.is_default else contested
        self._qualified |= {n for n in self.new_tables() if folded(self._plain_path(n)) in taken}
        wishes = {
            table_key(name): self._with_dataset(name) if name in self._qualified else name
            for name in (table.name for table in self._tables)
        }
        placed = run.place(self.origin, self._folder, {k: short_name(w) for k, w in wishes.items()})
        paths = self._table_paths() | table_paths(placed)
        self.catalog.paths = {name: paths[name] for name in self.catalog.names if name in paths}
        return self.catalog.paths

    def moves(self) -> Iterator[tuple[str, str]]:
        """A page that a person has named stays as it is."""
        taken = set(map(folded, (*self._run.documents, *self.catalog.paths.values())))
        for each in self._renames:
            path = each.new_path(short_name(each.old), short_name(each.new))
            if path and folded(path) not in taken:
                yield each.path, path

    def put_facts(self) -> None:
        """Asks no model, and retires nothing."""
        related = uses(self.catalog, self._run)
        for table in self._tables:
            earlier = earlier_prose(table, self.catalog, self._run)
            self._run.put(self._table_page(table, related, earlier))
        self._run.put(self._dataset_page(Prose(memo=self._memo)))

    def write(self) -> None:
        catalog, run = self.catalog, self._run
        is_whole = not self._request.patterns and len(self._tables) == len(catalog.names)
        if is_whole:
            self._read_references()
        related = uses(catalog, run)
        for table in self._track(self._tables, "Writing pages", len(self._tables)):
            self._put_table(table, related)
        for path in self.gone():
            run.retire(path, f"it is no longer in {catalog.dataset.name}.")
        for each in self._possible_renames:
            run.notice(each.advice(run.name, catalog.paths[each.new]))
        prose = Prose(memo=self._memo)
        if is_whole:
            report_broken(catalog, run)
            if self._tables and (writer := self._prose_writer_for(self._dataset_page(prose))):
                prose = introduce(self._tables, self._memo, catalog, writer, run)
        run.put(self._dataset_page(prose))

    def _place_dataset(self) -> None:
        run, into = self._run, self._request.into
        wish = {DATASET: self.catalog.dataset.name}
        path = self.catalog.dataset_path = run.place(self.origin, f"{into}/datasets", wish)[DATASET]
        base, earlier = run.bases.get(path), earlier_folder(run, self.origin)
        is_in_place = f"/{path}".startswith(f"/{into}/datasets/".replace("//", "/"))
        # Another database of the same name would overwrite these pages, and deprecate the rest.
        if base and earlier != into and not is_in_place:
            option = f"with --into {earlier}" if earlier else "without --into"
            raise WarehouseError(
                f"{path} already describes {self.origin}, and was produced {option}. Run it that "
                "way, or move the pages first. Another database of that name needs a --name."
            )
        memo = {**(base.memo if base else {}), _INTO: into}
        self._memo = {key: note for key, note in memo.items() if note}

    def _read_references(self) -> None:
        prose_writer = self._request.prose_writer
        if prose_writer is None:
            return
        proposer = Proposer(self.catalog, prose_writer, self._run, self._request.into)
        fetched = references(self._run)
        for url, reference in self._track(fetched.items(), "Reading references", len(fetched)):
            if prose_writer.is_stopped:
                return
            key = f"reference:{fingerprint(url)}"
            seen = proposer.read(url, reference, self._memo.get(key))
            if seen and seen != self._memo.get(key):
                self._memo[key] = seen
                self._run.put(self._dataset_page(Prose(memo=dict(self._memo))))
                self._run.flush()

    def _put_table(self, table: Table, related: Mapping[str, Mapping[str, str]]) -> None:
        catalog, run = self.catalog, self._run
        earlier = earlier_prose(table, catalog, run)
        page = self._table_page(table, related, earlier)
        if prose_writer := self._prose_writer_for(page):
            prose = new_prose(table, earlier, catalog, prose_writer, run)
            if prose is not earlier:
                run.put(self._table_page(table, related, prose))
                run.flush()  # a reply was paid for, so not even a kill may lose it
                return
        run.put(page)

    def _prose_writer_for(self, page: Page) -> ProseWriter | None:
        """No model is asked about a person's page, or one whose review would otherwise stand."""
        run, prose_writer = self._run, self._request.prose_writer
        if prose_writer is None or prose_writer.is_stopped:
            return None
        is_theirs = page.path in run.documents and page.path not in run.bases
        is_settled = page.path in run.reviewed and not run.would_change(page)
        return None if is_theirs or is_settled else prose_writer

    def _table_page(
        self, table: Table, related: Mapping[str, Mapping[str, str]], prose: Prose
    ) -> Page:
        """A page that was once titled with its dataset's name stays so."""
        base = self._run.bases.get(self.catalog.paths[table.name])
        full = self._with_dataset(table.name)
        full_hash = fingerprint(printable(full).strip())
        was_full = base and mark_of(base.fields, "title").hash == full_hash
        title = full if was_full or table.name in self._qualified else table.name
        return table_page(table, title, self.catalog, related.get(table.name, {}), prose)

    def _dataset_page(self, prose: Prose) -> Page:
        return dataset_page(self.catalog, self._folder, self._diagrams, prose)

    @cached_property
    def _diagrams(self) -> Mapping[str, BodyPart]:
        if not self._request.patterns:
            return diagram_parts(self._tables)
        base = self._run.bases.get(self.catalog.dataset_path)
        return {name: Unknown() for name in (base.body if base else ()) if name.startswith(HEADING)}

    def _table_paths(self) -> dict[str, str]:
        return table_paths(self._run.pages_of(self.origin))

    def _plain_path(self, name: str) -> str:
        return next(candidates(self._folder, "", short_name(name)))

    def _with_dataset(self, name: str) -> str:
        return f"{self.catalog.dataset.name}.{name}"
