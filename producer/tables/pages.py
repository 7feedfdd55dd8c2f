"""Writes the facts of a table or a dataset as a page, with slots for a model's prose."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from sqlalchemy.sql.compiler import RESERVED_WORDS
from sqlglot import Dialect, exp

from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.edit.markup import code, code_in_cell, escaped, fenced, link, one_line, paragraph
from producer.merge.page import Grid, Page, Part, Slot, author
from producer.tables.catalog import Catalog
from producer.tables.facts import Column, Dataset, ForeignKey, Table, TableName

DATASET = "dataset"
"""The name of the dataset's own page. A table's is `table_key(name)`."""
OVERVIEW, EXAMPLES = "overview", "Examples"
EACH_EXAMPLE = tuple(f"{EXAMPLES}:{number}" for number in (1, 2, 3))

_MOST_LISTED = 300
_LONGEST_DESCRIPTION = 200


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


def table_page(
    table: Table, catalog: Catalog, dataset_path: str, related: Mapping[str, str], prose: Prose
) -> Page:
    """`related` has the titles, by path, of the metrics and joins that use the table."""
    dataset = catalog.dataset
    columns = list(table.all_columns())
    rows = tuple(
        (
            code_in_cell(name),
            _type(name, column, table, catalog),
            escaped(column.comment)
            or Slot(None if prose.notes is None else prose.notes.get(name, "")),
        )
        for name, column in columns
    )
    details = {
        "Dataset": link(dataset.name, f"/{dataset_path}"),
        "Name in SQL": code(table.sql_name),
        "Primary key": _names(table.primary_key) if len(table.primary_key) > 1 else "",
        "Unique together": "; ".join(_names(key) for key in table.unique_keys if len(key) > 1),
        **{label: escaped(text) for label, text in table.details.items()},
    }
    joins = sorted(_join(table, key, catalog) for key in table.foreign_keys)
    body: dict[str, str | Slot | Grid] = {
        "comment": _rest_of(table.comment),
        OVERVIEW: Slot(prose.overview),
        **_facts(details),
        "Schema": "# Schema",
        "Schema:none": "" if rows else "The source lists no columns.",
        "columns": Grid(("Column", "Type", "Description"), rows, gone="*No longer exists.*"),
        **_section("Joins", dict(joins)),
        "Definition": table.definition and "# Definition",
        "Definition:query": table.definition and fenced(table.definition, "sql"),
        **_section("Used in", {path: link(title, f"/{path}") for path, title in related.items()}),
        **{part: Slot(prose.examples.get(part)) for part in (EXAMPLES, *EACH_EXAMPLE)},
    }
    noun = "view" if table.kind.endswith("View") else "table"
    plain = f"A {noun} of {dataset.name}{_with_columns([c.name for c in table.columns])}."
    fields = _fields(table, plain, prose)
    fields["sources"] = tuple(_source(name, catalog) for name in dict.fromkeys(table.reads))
    path, key = catalog.paths[table.name], table_key(table.name)
    return Page(path, dataset.resource, key, author(prose.memo), fields, body, prose.memo)


def dataset_page(catalog: Catalog, path: str, folder: str, prose: Prose) -> Page:
    """`folder` holds the tables, and lists them if there are too many to list here."""
    dataset = catalog.dataset
    tables = {name: catalog.mention(TableName(name)) for name in sorted(catalog.paths, key=_order)}
    if len(tables) > _MOST_LISTED:
        tables = {"": f"They are listed in {link(folder, f'/{folder}/index.md')}."}
    body: dict[str, str | Slot | Grid] = {
        "comment": _rest_of(dataset.comment),
        OVERVIEW: Slot(prose.overview),
        **_facts({label: escaped(text) for label, text in dataset.details.items()}),
        **_section("Tables", tables),
    }
    product, _, noun = dataset.kind.rpartition(" ")
    fields = _fields(dataset, f"The {product} {noun.lower()} {dataset.name}.", prose)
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


def _fields(subject: Table | Dataset, plain: str, prose: Prose) -> dict[str, Part]:
    return {
        "type": subject.kind,
        "title": printable(subject.name).strip() or repr(subject.name),
        "description": _summary(subject.comment) or Slot(prose.description, one_line(plain)),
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


def _facts(details: Mapping[str, str]) -> dict[str, str]:
    return {label: f"* {escaped(label)}: {text}" for label, text in details.items() if text}


def _section(heading: str, items: Mapping[str, str]) -> dict[str, str]:
    parts = {f"{heading}:{name}": f"* {text}" for name, text in items.items()}
    return {heading: f"# {heading}", **parts} if parts else {}


def _summary(comment: str) -> str:
    """The first paragraph or, if that is long, its first sentence."""
    first = one_line(next(_paragraphs(comment), ""))
    if len(first) > _LONGEST_DESCRIPTION:
        first = re.split(r"(?<=[.!?]) |(?<=。)", first)[0]
    shortened = textwrap.shorten(first, _LONGEST_DESCRIPTION, placeholder="…")
    return shortened if shortened != "…" else f"{first[: _LONGEST_DESCRIPTION - 1]}…"


def _rest_of(comment: str) -> str:
    """What the description leaves out."""
    paragraphs = list(_paragraphs(comment))
    is_said = paragraphs and one_line(paragraphs[0]) == _summary(comment)
    return "\n\n".join(map(paragraph, paragraphs[1:] if is_said else paragraphs))


def _paragraphs(text: str) -> Iterator[str]:
    return (each for each in re.split(r"\n\s*\n", text) if each.strip())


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
