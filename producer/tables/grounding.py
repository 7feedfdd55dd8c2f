"""Checks what a model wrote against the dataset. Each fault is a sentence that it can act on."""

import re
from collections.abc import Collection, Iterable, Iterator

import sqlglot
from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.markdown import tokens
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.tokens import Is
from mkdocs_okf.warehouse.statements import SqlError, parse_query
from producer.merge.base import Base, mark_of
from producer.merge.blocks import text_of
from producer.sources.facts import Column, Table, TableName
from producer.sources.views import tables_of
from producer.tables.catalog import Catalog

_NAME = re.compile(r"`([^`]+)`|\b([^\W_]+(?:_[^\W_]+)+)\b")
_ADDRESS = re.compile(r"://|\bwww\.|\w@\w+\.\w", re.I)
_UNRESOLVED = re.compile(r"Column '(.+?)' could not be resolved|Unknown column: (\S+)")
_PSEUDO_COLUMNS = {
    "bigquery": ("_TABLE_SUFFIX", "_PARTITIONTIME", "_PARTITIONDATE", "_FILE_NAME"),
    "sqlite": ("rowid",),
}


def vocabulary(tables: Iterable[Table]) -> set[str]:
    """The names that prose about these tables may use, those in their comments included."""
    words = set(_PSEUDO_COLUMNS["bigquery"])
    for table in tables:
        texts = [table.comment, *table.details.values()]
        words |= {table.name, table.name.rstrip("_*"), table.sql_name.replace("`", "")}
        for name, column in table.all_columns():
            words |= {name, column.name, f"{table.name}.{name}"}
            texts += [column.comment, column.type]
        words |= set(re.findall(r"\w+", " ".join(texts)))
    return {word.casefold() for word in words}


def prose_fault(text: str, known: Collection[str], longest: int) -> str | None:
    if len(text) > longest:
        return f"is longer than {longest} characters"
    if _ADDRESS.search(text):
        return "holds a web or mail address"
    names = (match[1] or match[2] for match in _NAME.finditer(text))
    unknown = next((name for name in names if name.casefold() not in known), None)
    return unknown and f"names {quoted(unknown)}, which is no table or column"


def tables_used(sql: str, catalog: Catalog) -> list[Table]:
    """Raises SqlError unless this is one read-only query on real tables and columns."""
    dialect = Dialect.get_or_raise(catalog.dataset.dialect)
    query = parse_query(sql, catalog.dataset.dialect)
    try:
        nodes = tables_of(query)
        tables = [_resolved(node, catalog, dialect) for node in nodes]
        if not tables:
            raise SqlError("reads no table")
        schema: dict[str, object] = {}
        for number, (node, table) in enumerate(zip(nodes, tables, strict=True)):
            # Plain names spare sqlglot each database's rules for projects, schemas and shards.
            alias = node.args.get("alias") or exp.TableAlias(this=node.parts[-1].copy())
            stand_in = f"table_{number}_"
            node.set("alias", alias)
            for key, value in (
                ("this", exp.to_identifier(stand_in)),
                ("db", None),
                ("catalog", None),
            ):
                node.set(key, value)
            schema[stand_in] = dict(_columns(table, catalog.dataset.dialect))
        qualified = qualify(query, dialect=dialect, schema=MappingSchema(schema, dialect=dialect))
    except (SqlglotError, RecursionError) as error:
        if match := _UNRESOLVED.search(str(error)):
            name = quoted((match[1] or match[2]).replace('"', ""))
            raise SqlError(
                f"uses {name}, which is no column of its tables, or of several"
            ) from None
        raise SqlError("can't be matched with the tables; write it more plainly") from None
    _require_members(qualified, tables)
    return list({table.name: table for table in tables}.values())


def sql_fault(sql: str, catalog: Catalog, about: Table | None = None) -> str | None:
    try:
        tables = tables_used(sql, catalog)
    except SqlError as error:
        return str(error)
    return f"does not read {about.sql_name}" if about and about not in tables else None


def broken_queries(document: Document, base: Base, part: str, catalog: Catalog) -> list[str]:
    """The faults of the queries in one part of a page, unless a person has edited that part."""
    text = text_of(document.body, mark_of(base.body, part))
    queries = (token.text for token in tokens(text) if token.kind is Is.FENCED)
    faults = [fault for query in queries if (fault := sql_fault(query, catalog))]
    return [] if faults and catalog.has_failures else faults  # an unread table may be the cause


def _resolved(node: exp.Table, catalog: Catalog, dialect: Dialect) -> Table:
    written = [_folded(part, dialect) for part in node.parts]
    alike = (name for name in catalog.names if name.casefold() == node.name.casefold())
    for table in filter(None, (catalog.get(TableName(name)) for name in alike)):
        real = sqlglot.parse_one(table.sql_name, into=exp.Table, dialect=dialect).parts
        # A query may leave out the project, but not the dataset.
        full = [_folded(part, dialect) for part in real]
        if len(written) >= min(len(full), 2) and written == full[-len(written) :]:
            return table
        raise SqlError(f"reads {quoted(exp.table_name(node))}; write that as {table.sql_name}")
    raise SqlError(f"reads {quoted(exp.table_name(node))}, which is no table of this dataset")


def _folded(part: exp.Expr, dialect: Dialect) -> str:
    name = exp.to_identifier(part.name, quoted=bool(part.args.get("quoted")))
    return dialect.normalize_identifier(name).name


def _columns(table: Table, dialect: str) -> Iterator[tuple[exp.Identifier, exp.DataType]]:
    for column in (*table.columns, *(Column(n, "") for n in _PSEUDO_COLUMNS.get(dialect, ()))):
        yield exp.to_identifier(column.name, quoted=True), _shape(column)


def _shape(column: Column) -> exp.DataType:
    """Only the nesting matters, since UNNEST brings a record's members into scope."""
    members: list[exp.Expr] = [
        exp.ColumnDef(this=exp.to_identifier(each.name.lower()), kind=_shape(each))
        for each in column.fields
    ]
    shape = exp.DataType.build("STRUCT" if members else "UNKNOWN", expressions=members, nested=True)
    return (
        exp.DataType.build("ARRAY", expressions=[shape], nested=True) if column.repeated else shape
    )


def _require_members(query: exp.Expr, tables: Iterable[Table]) -> None:
    """sqlglot checks a record's name, but not what follows its dot."""
    columns = [column for table in tables for _, column in table.all_columns()]
    for dot in query.find_all(exp.Dot):
        records = [c for c in columns if c.fields and c.name.casefold() == dot.this.name.casefold()]
        members = {member.name.casefold() for record in records for member in record.fields}
        if records and not dot.is_star and dot.name.casefold() not in members:
            raise SqlError(f"uses {quoted(dot.name)}, which is no field of {records[0].name}")
