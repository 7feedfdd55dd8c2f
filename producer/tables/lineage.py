"""What a table's page records of its columns, with their lineage if it is a view."""

from urllib.parse import quote, unquote

from mkdocs_okf.bundle.columns import TableColumns
from mkdocs_okf.databases.lineage import KnownTable, trace_columns
from producer.tables.catalog import Catalog
from producer.tables.facts import Table, TableName


def table_columns(table: Table, catalog: Catalog) -> TableColumns:
    names = tuple(column.name for column in table.columns)
    if not table.definition:
        return TableColumns(_parts(table), names or None)

    def find(parts: tuple[str, ...]) -> KnownTable | None:
        alike = [each for each in table.reads if each.name.casefold() == parts[-1]]
        there = [each for each in alike if str(each).casefold().split(".") == [*parts[-2:]]]
        choices = there or [each for each in alike if not each.dataset] or alike
        return _known(choices[0], catalog) if choices else None

    traced = trace_columns(table.definition, catalog.dataset.dialect, find, names)
    return TableColumns(_parts(table), names or None, traced.derivations)


def _known(name: TableName, catalog: Catalog) -> KnownTable:
    if table := catalog.get(name):
        return KnownTable(table.resource, [column.name for column in table.columns])
    dataset = catalog.source.resource_of(name.dataset) if name.dataset else catalog.dataset.resource
    between = "/tables/" if catalog.dataset.dialect == "bigquery" else "/"
    return KnownTable(f"{dataset}{between}{quote(name.name, safe='')}", None)


def _parts(table: Table) -> tuple[str, ...]:
    """Its database, schema and name, as far as it has them."""
    if table.resource.startswith("https:"):  # …/projects/P/datasets/D/tables/T
        return tuple(map(unquote, table.resource.split("/")[-5::2]))
    parts = table.resource.partition(":")[2].split("/")
    return (table.name,) if table.resource.startswith("sqlite:") else tuple(map(unquote, parts))
