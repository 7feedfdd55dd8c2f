"""Writes the facts of a table or a dataset as a page, with slots for a model's prose."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from sqlalchemy.sql.compiler import RESERVED_WORDS
from sqlglot import Dialect, exp

from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.edit.markup import code, code_in_cell, escaped, fenced, link, one_line, paragraph
from producer.merge.base import fingerprint
from producer.merge.page import BodyPart, Grid, Page, Part, Slot, author
from producer.parts import COLUMNS, column_grid, fact_list, list_section, paragraphs, summary
from producer.tables.catalog import Catalog
from producer.tables.facts import Column, Dataset, ForeignKey, Table, TableName
from producer.tables.lineage import table_columns

DATASET = "dataset"
"""The name of the dataset's own page. A table's is `table_key(name)`."""
OVERVIEW, EXAMPLES = "overview", "Examples"
EACH_EXAMPLE = tuple(f"{EXAMPLES}:{number}" for number in (1, 2, 3))

_MOST_LISTED = 300
_MOST_VALUES = 50


@dataclass(frozen=True, slots=True)
class Prose:
    """What a model wrote, as Markdown but for `description`. None keeps what it wrote before."""

    description: str | None = None
    overview: str | None = None
    notes: Mapping[str, str] | None = None
    examples: Mapping[str, str] = field(default_factory=dict)
    """By the name of the part, the heading's too. One that is missing is kept."""
    memo: Mapping[str, str] = field(default_factory=dict)


def table_key(name: str) -> str:
    return f"table:{name}"


def table_paths(pages: Mapping[str, str]) -> dict[str, str]:
    """By the tables' names, from the paths of a dataset's pages by theirs."""
    start = table_key("")
    return {key.removeprefix(start): path for key, path in pages.items() if key.startswith(start)}


def table_page(
    table: Table, title: str, catalog: Catalog, related: Mapping[str, str], prose: Prose
) -> Page:
    """`related` has the titles, by path, of the metrics and joins that use the table."""
    dataset = catalog.dataset
    columns = columns_of(table, catalog, prose.notes)
    details = {
        "Dataset": link(dataset.name, f"/{catalog.dataset_path}"),
        "Name in SQL": code(table.sql_name),
        "Primary key": _names(table.primary_key) if len(table.primary_key) > 1 else "",
        "Unique together": "; ".join(_names(key) for key in table.unique_keys if len(key) > 1),
        **{label: escaped(text) for label, text in table.details.items()},
    }
    uses = {path: link(name, f"/{path}") for path, name in related.items()}
    joins = sorted(_join(table, key, catalog) for key in table.foreign_keys)
    body: dict[str, BodyPart] = {
        "comment": _rest_of(table.comment),
        OVERVIEW: Slot(prose.overview),
        **fact_list(details),
        "Schema": "# Schema",
        "Schema:none": "" if columns.rows else "The source lists no columns.",
        COLUMNS: columns,
        **list_section("Checks", {fingerprint(each): code(each) for each in table.checks}),
        **list_section("Joins", dict(joins)),
        "Definition": table.definition and "# Definition",
        "Definition:query": table.definition and fenced(table.definition, "sql"),
        **list_section("Used in", uses),
        **{part: Slot(prose.examples.get(part)) for part in (EXAMPLES, *EACH_EXAMPLE)},
    }
    noun = "view" if table.kind.endswith("View") else "table"
    plain = f"A {noun} of {dataset.name}{_with_columns([c.name for c in table.columns])}."
    fields = _fields(table, title, plain, prose)
    fields["sources"] = tuple(_source(name, catalog) for name in dict.fromkeys(table.reads))
    path, key = catalog.paths[table.name], table_key(table.name)
    by, recorded = author(prose.memo), table_columns(table, catalog)
    return Page(path, dataset.resource, key, by, fields, body, prose.memo, recorded)


def columns_of(table: Table, catalog: Catalog, notes: Mapping[str, str] | None = None) -> Grid:
    return column_grid(
        (
            code_in_cell(name),
            _type(name, column, table, catalog),
            escaped(column.comment) or Slot(None if notes is None else notes.get(name, "")),
        )
        for name, column in table.all_columns()
    )


def dataset_page(
    catalog: Catalog, folder: str, diagrams: Mapping[str, BodyPart], prose: Prose
) -> Page:
    """`folder` holds the tables, and lists them if there are too many to list here."""
    dataset = catalog.dataset
    tables = {name: catalog.mention(TableName(name)) for name in sorted(catalog.paths, key=_order)}
    if len(tables) > _MOST_LISTED:
        tables = {"": f"They are listed in {link(folder, f'/{folder}/index.md')}."}
    body: dict[str, BodyPart] = {
        "comment": _rest_of(dataset.comment),
        OVERVIEW: Slot(prose.overview),
        **fact_list({label: escaped(text) for label, text in dataset.details.items()}),
        **list_section("Tables", tables),
        **diagrams,
    }
    product, _, noun = dataset.kind.rpartition(" ")
    fields = _fields(dataset, dataset.name, f"The {product} {noun.lower()} {dataset.name}.", prose)
    path = catalog.dataset_path
    return Page(path, dataset.resource, DATASET, author(prose.memo), fields, body, prose.memo)


def short_name(table: str) -> str:
    """Without the wildcard that stands for a table's shards."""
    return table.removesuffix("*").rstrip("_") if table.endswith("*") else table


def join_condition(table: str, other: str, pairs: Iterable[tuple[str, str]], dialect: str) -> str:
    """As it reads in a query that calls each table by its short name."""

    def spelled(table: str, column: str) -> str:
        path = column.split(".") if dialect == "bigquery" else [column]
        return ".".join(_identifier(name, dialect) for name in (short_name(table), *path))

    alias = _alias(other, table)
    return " AND ".join(f"{spelled(table, one)} = {spelled(alias, two)}" for one, two in pairs)


def join_query(table: Table, other: Table, pairs: Iterable[tuple[str, str]], dialect: str) -> str:
    def spelled(table: Table, name: str) -> str:
        alias = _identifier(short_name(name), dialect)
        return alias if alias == table.sql_name else f"{table.sql_name} AS {alias}"

    left, right = spelled(table, table.name), spelled(other, _alias(other.name, table.name))
    condition = join_condition(table.name, other.name, pairs, dialect)
    return f"SELECT *\nFROM {left}\nJOIN {right} ON {condition}"


def _alias(other: str, table: str) -> str:
    return f"other_{other}" if other == table else other


def _identifier(name: str, dialect: str) -> str:
    is_plain = name.isascii() and name.isidentifier() and name.lower() not in RESERVED_WORDS
    is_quoted = not is_plain or Dialect.get_or_raise(dialect).case_sensitive(name)
    return exp.to_identifier(name, quoted=is_quoted).sql(dialect)


def _fields(subject: Table | Dataset, title: str, plain: str, prose: Prose) -> dict[str, Part]:
    return {
        "type": subject.kind,
        "title": printable(title).strip() or repr(title),
        "description": summary(subject.comment) or Slot(prose.description, one_line(plain)),
        "resource": subject.resource,
        "tags": tuple(tag.replace(",", " ") for tag in subject.tags),
    }


def _type(name: str, column: Column, table: Table, catalog: Catalog) -> str:
    notes = [code_in_cell(column.type) if column.type else "any"]
    if column.repeated:
        notes.append("repeated")
    if name in table.primary_key:
        notes.append("primary key")
    elif column.required:
        notes.append("required")
    if (name,) in table.unique_keys:
        notes.append("unique")
    if column.values:
        left_out = len(column.values) - _MOST_VALUES
        more = f" and {left_out} more" if left_out > 0 else ""
        notes.append(f"one of {' '.join(map(code_in_cell, column.values[:_MOST_VALUES]))}{more}")
    if column.generated_as:
        notes.append(f"generated as {code_in_cell(one_line(column.generated_as))}")
    elif column.default:
        notes.append(f"default {code_in_cell(one_line(column.default))}")
    referred = sorted({key.table for key in table.foreign_keys if name in key.columns}, key=str)
    for other in referred:
        shown = catalog.mention(other) if catalog.path_of(other) else code_in_cell(str(other))
        notes.append(f"refers to {shown}")
    return ", ".join(notes)


def _join(table: Table, key: ForeignKey, catalog: Catalog) -> tuple[str, str]:
    # SQLite lets a key name no columns of a table that is missing.
    pairs = zip(key.columns, key.referred, strict=False)
    condition = join_condition(table.name, key.table.name, pairs, catalog.dataset.dialect)
    on = f" on {code(condition)}" if condition else ""
    return f"{','.join(key.columns)}>{key.table}", f"{catalog.mention(key.table)}{on}"


def _source(name: TableName, catalog: Catalog) -> Value:
    if path := catalog.path_of(name):
        return {"resource": f"/{quote(path)}"}
    return {"resource": f"the table {printable(str(name))}, which has no page here"}


def _rest_of(comment: str) -> str:
    """What the description leaves out."""
    texts = list(paragraphs(comment))
    is_said = texts and one_line(texts[0]) == summary(comment)
    return "\n\n".join(map(paragraph, texts[1:] if is_said else texts))


def _with_columns(names: Sequence[str]) -> str:
    if len(names) < 2:
        return f", with the column {names[0]}" if names else ""
    shown = min(len(names) - 1, 4)
    last = names[-1] if shown == len(names) - 1 else f"{len(names) - shown} more"
    return f", with the columns {', '.join(names[:shown])} and {last}"


def _names(columns: Iterable[str]) -> str:
    return ", ".join(map(code, columns))


def _order(name: str) -> tuple[str, str]:
    return name.casefold(), name
