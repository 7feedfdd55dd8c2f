"""Produces the pages of some datasets, which may refer to one another."""

import glob
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.databases.errors import WarehouseError
from producer.run import ProducerRun, Track
from producer.tables.catalog import Catalog
from producer.tables.dataset_run import DatasetRun, Request, earlier_folder
from producer.tables.facts import Source
from producer.tables.pages import table_paths

_UNLINKED = re.compile(r"refers to `[^`]*\.([^`]+)`|the table \S*\.(.+), which has no page here")


def produce_datasets(
    sources: Sequence[Source], run: ProducerRun, request: Request, track: Track
) -> None:
    """Raises WarehouseError or UserError before any page is put."""
    catalogs = [Catalog(source) for source in sources]
    origins = {catalog.dataset.resource for catalog in catalogs}
    if request.is_whole_source:
        catalogs = [each for each in catalogs if each.names or run.pages_of(each.dataset.resource)]
    datasets = [DatasetRun(catalog, run, request, track) for catalog in catalogs]
    if request.patterns and not any(each.wanted for each in datasets):
        asked = " or ".join(map(quoted, request.patterns))
        raise WarehouseError(f"No table matches {asked}; check the spelling and case.")
    for each in datasets:
        each.read()
    others = sorted(run.origins() - origins)
    dropped = []
    if sources and request.is_whole_source and not request.patterns:
        for origin in filter(sources[0].neighbour, others):
            dropped += sorted(run.pages_of(origin).values())
    if not request.may_retire_most:
        gone = {*dropped, *(path for each in datasets for path in each.gone())}
        run.require_most_present(gone.union(*(each.pages() for each in datasets)), gone)
    for each in datasets:
        each.follow_renames()
    new = {name for each in datasets for name in each.new_tables()}
    _place(datasets, run)
    if moves := [move for each in datasets for move in each.moves()]:
        # A move rewrites the targets of links, so their labels must have the new names by then.
        for each in datasets:
            each.put_facts()
        for old_path, new_path in moves:
            run.move(old_path, new_path)
        _place(datasets, run)
    for each in datasets:
        each.write()
    for path in dropped:
        run.retire(path, "its schema is gone.")
    if new:
        _link_from_neighbours(sources[0], others, new, run, track)


def _place(datasets: Sequence[DatasetRun], run: ProducerRun) -> None:
    """Of new tables that want one path, only one in the database's default schema gets it."""
    wishes = Counter(path for each in datasets for path in each.plain_paths())
    contested = {path for path, count in wishes.items() if count > 1}
    paths: dict[str, Mapping[str, str]] = {
        origin: table_paths(run.pages_of(origin)) for origin in run.origins()
    }
    for each in datasets:
        paths[each.origin] = each.place(contested)
        each.catalog.elsewhere = paths


def _link_from_neighbours(
    source: Source, origins: Sequence[str], new: set[str], run: ProducerRun, track: Track
) -> None:
    """Pages that an earlier run wrote for other schemas may name a table that now has a page."""
    run.flush()
    for origin in origins:
        names = {
            name
            for name, path in table_paths(run.pages_of(origin)).items()
            if any((a or b) in new for a, b in _UNLINKED.findall(run.documents[path].text))
        }
        if names and (neighbour := source.neighbour(origin)):
            try:
                request = Request(earlier_folder(run, origin), list(map(glob.escape, names)))
                dataset = DatasetRun(Catalog(neighbour), run, request, track)
                dataset.read()
            except WarehouseError as error:
                run.notice(f"The links from {origin} were not brought up to date. {error}")
                continue
            _place([dataset], run)
            dataset.put_facts()
