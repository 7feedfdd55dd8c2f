"""Finds the pages that describe a dataset's tables under a former name."""

from collections.abc import Iterator, Sequence

from producer.merge.base import Marks, mark_of
from producer.merge.grid import wanted_rows, without_gone
from producer.parts import COLUMNS, column_grid
from producer.renames import Rename, are_alike, moved_by_a_person
from producer.run import ProducerRun
from producer.tables.catalog import Catalog
from producer.tables.facts import Table
from producer.tables.pages import columns_of, short_name, table_key, table_paths

_MOST_SUGGESTED = 3


def find_renames(
    tables: Sequence[Table], catalog: Catalog, run: ProducerRun
) -> tuple[list[Rename], list[Rename]]:
    """Those that are certain, and those that are only possible."""
    paths = table_paths(run.pages_of(catalog.dataset.resource))
    gone = {name: path for name, path in sorted(paths.items()) if name not in catalog.names}
    new = [table for table in tables if table.name not in paths] if gone else []
    stems = {name: short_name(name) for name in (*gone, *(table.name for table in new))}
    certain, possible = moved_by_a_person(gone, [table.name for table in new], stems), []
    gone = {name: path for name, path in gone.items() if all(r.old != name for r in certain)}
    taken = {each.new for each in certain}
    shapes = {
        name: _columns(run, path)
        for name, path in paths.items()
        if not run.documents[path].is_deprecated
    }
    names = {table.name: [name for name, _ in table.all_columns()] for table in new}
    for table in (table for table in new if table.name not in taken):
        rows = wanted_rows(columns_of(table, catalog), {})
        marks = {key: row.marks for key, row in rows.items()}
        twins = [name for name, shape in shapes.items() if shape.keys() == marks.keys()]
        if (
            len(twins) == 1
            and twins[0] in gone
            and len(marks) > 1
            and list(names.values()).count(names[table.name]) == 1
            and _has_same_types(table, shapes[twins[0]], marks)
        ):
            certain.append(Rename(twins[0], table.name, gone[twins[0]]))
        else:
            near = [n for n in gone if n in shapes and are_alike(shapes[n].keys(), marks.keys())]
            possible += [Rename(name, table.name, gone[name]) for name in near[:_MOST_SUGGESTED]]
    settled = {each.old for each in certain}
    return certain, [each for each in possible if each.old not in settled]


def pages_under_former_resource(
    tables: Sequence[Table], catalog: Catalog, run: ProducerRun
) -> Iterator[tuple[str, str]]:
    """The name and path of each. That resource may have stood for several databases."""
    dataset = catalog.dataset
    if not dataset.former_resource:
        return
    former, own = run.pages_of(dataset.former_resource), run.pages_of(dataset.resource)
    ours = {
        key
        for table in tables
        if (key := table_key(table.name)) in former
        and are_alike(_columns(run, former[key]).keys(), dict(table.all_columns()).keys())
    }
    current = [key for key, path in former.items() if not run.documents[path].is_deprecated]
    if 2 * len(ours.intersection(current)) >= len(table_paths(dict.fromkeys(current, ""))) and ours:
        ours.update(current)  # the last run was of this database
    yield from ((key, former[key]) for key in sorted(ours) if key not in own)


def _columns(run: ProducerRun, path: str) -> Marks:
    return without_gone(run.bases[path].grids.get(COLUMNS, {}), column_grid(()))


def _has_same_types(table: Table, old: Marks, new: Marks) -> bool:
    """But for those of foreign keys, which name tables that may have been renamed too."""
    keys = {column for key in table.foreign_keys for column in key.columns}
    return all(name in keys or mark_of(old, name) == mark_of(new, name) for name in new)
