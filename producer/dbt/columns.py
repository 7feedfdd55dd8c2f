"""Writes the parts of a dbt page that are about its columns."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sqlglot import exp
from sqlglot.errors import SqlglotError

from mkdocs_okf.edit.markup import code, code_in_cell, escaped, one_line
from producer.dbt.artifacts import Column, Node, WarehouseColumn
from producer.dbt.descriptions import as_blocks, in_cell, lead_of
from producer.merge.page import Cell, Grid, Unknown
from producer.parts import column_grid, list_section
from producer.passwords import without_passwords

PII = "pii"

_PII = re.compile(r"(?<!no.)(?<!non.)(?<!not.)(?<![a-z])pii(?![a-z])", re.I)
_HAS_FIELDS = re.compile(r"struct|record|row\b|json|variant|object|super|map\b", re.I)


class KnownColumns(NamedTuple):
    """A table's columns, besides those that are documented."""

    listed: Sequence[WarehouseColumn]
    """By a catalog that is current."""
    earlier: Sequence[str]
    """By an earlier one, if there is none."""
    dialect: str


def schema_grid(
    node: Node,
    known: KnownColumns,
    tests: Mapping[str, Sequence[str]],
    markdown: Callable[[str], str],
) -> Grid:
    """`tests` are in Markdown, by the name of their column."""
    listed = {key_of(each.name): each for each in _with_fields(known.listed, known.dialect)}
    documented = {key_of(each.name): each for each in node.columns.values()}
    earlier = {key_of(name): name for name in known.earlier}
    names = {key: each.name for key, each in listed.items()} | earlier
    names |= {key: each.name for key, each in documented.items()}
    tested: dict[str, list[str]] = {}
    for name, some in tests.items():
        names.setdefault(key_of(name), name)
        tested.setdefault(key_of(name), []).extend(some)

    def row(key: str, column: Column) -> tuple[Cell, ...]:
        declared = column.data_type and code_in_cell(column.data_type)
        type_: Cell = (
            "*Not in the warehouse.*" if listed and not _may_hold(key, listed) else declared
        )
        comment: Cell = ""
        if key in listed:
            type_, comment = code_in_cell(listed[key].type), escaped(listed[key].comment)
        elif key in earlier:
            type_, comment = Unknown(), Unknown()
        description = in_cell(markdown(column.description)) or comment
        return (
            code_in_cell(column.name),
            type_,
            description,
            in_cell(", ".join(tested.get(key, ()))),
        )

    rows = (row(key, documented.get(key) or Column(name=name)) for key, name in names.items())
    return column_grid(rows, "Tests")


def long_descriptions(node: Node, markdown: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Those that don't fit a cell."""
    for column in node.columns.values():
        text = markdown(column.description)
        if lead_of(text) != one_line(text):
            yield f"Schema:{column.name}", f"## {code(column.name)}\n\n{as_blocks(text)}"


def labels_section(node: Node) -> dict[str, str]:
    """Each column's tags and meta."""
    items = {}
    for column in node.columns.values():
        tags, meta = tags_of(column), column.meta | column.config.meta
        said = [
            "**personal data (PII)**" if is_pii(column) else "",
            f"tagged {', '.join(map(code, tags))}" if tags else "",
            *(code(without_passwords(f"{key}: {_spelled(value)}")) for key, value in meta.items()),
        ]
        if any(said):
            items[column.name] = f"{code(column.name)}: {'; '.join(filter(None, said))}"
    return list_section("Column tags and meta", items)


def tags_of(subject: Column | Node) -> list[str]:
    configured = subject.config.tags
    return [
        *dict.fromkeys(
            [*subject.tags, *([configured] if isinstance(configured, str) else configured)]
        )
    ]


def is_pii(column: Column) -> bool:
    """By a tag, or by meta such as `contains_pii: true` or `classification: pii`."""
    pairs = (column.meta | column.config.meta).items()
    said = (f"{k} {v}" for k, v in pairs if v and str(v).lower() not in ("false", "no", "none"))
    return any(map(_PII.search, (*tags_of(column), *said)))


def key_of(column: str) -> str:
    """Some warehouses give every name in upper case."""
    return column.strip('"`').casefold()


def _with_fields(columns: Sequence[WarehouseColumn], dialect: str) -> Iterator[WarehouseColumn]:
    """Each is followed by the fields of its struct. A catalog that lists those itself wins."""
    for column in columns:
        yield column
        if re.search(r"struct|row\b", column.type, re.I):
            with suppress(SqlglotError, RecursionError):
                yield from _fields(column.name, exp.DataType.build(column.type, dialect), dialect)


def _fields(prefix: str, type_: exp.Expr, dialect: str) -> Iterator[WarehouseColumn]:
    for each in type_.expressions:
        if isinstance(each, exp.ColumnDef) and each.kind:
            name = f"{prefix}.{each.name}"
            yield WarehouseColumn(name=name, type=each.kind.sql(dialect))
            yield from _fields(name, each.kind, dialect)
        elif type_.this is exp.DataType.Type.ARRAY:
            yield from _fields(prefix, each, dialect)


def _may_hold(key: str, listed: Mapping[str, WarehouseColumn]) -> bool:
    """Whether it is a field of a column whose fields are not known, such as one of JSON."""
    top = key.partition(".")[0]
    is_open = top in listed and bool(_HAS_FIELDS.search(listed[top].type))
    return is_open and not any(each.startswith(f"{top}.") for each in listed)


def _spelled(value: Any) -> str:
    return one_line(json.dumps(value, ensure_ascii=False))
