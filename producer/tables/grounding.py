"""Checks what a model wrote against the dataset. Each fault is a sentence that it can act on."""

import re
from collections.abc import Collection, Iterable, Iterator

import sqlglot
from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.schema import MappingSchema

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.databases.statements import SqlError, parse_query, tables_of
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import TokenKind
from producer.merge.base import Base, mark_of
from producer.merge.blocks import text_of
from producer.tables.catalog import Catalog
from producer.tables.facts import Column, Table, TableName
from producer.tables.pages import short_name

_NAME = re.compile(r"`([^`]+)`|\b([^\W_]+(?:_[^\W_]+)+)\b")
_ADDRESS = re.compile(r"://|\bwww\.|\w@\w+\.\w", re.I)
_UNRESOLVED = re.compile(r"Column '(.+?)' could not be resolved|Unknown column: (\S+)")
_PSEUDO_COLUMNS = {
    "bigquery": ("_TABLE_SUFFIX", "_PARTITIONTIME", "_PARTITIONDATE", "_FILE_NAME"),
    "sqlite": ("rowid",),
}


def vocabulary(tables: Iterable[Table], catalog: Catalog) -> set[str]:
    """The names that prose about these tables may use, those in their comments included."""
    words = {*_PSEUDO_COLUMNS["bigquery"], catalog.dataset.name, *catalog.names}
    for table in tables:
        texts = [table.comment, *table.details.values()]
        words |= {table.name, short_name(table.name), table.sql_name.replace("`", "")}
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
    unknown = unknown_name(text, known)
    return unknown and f"names {quoted(unknown)}, which is no table or column"


def unknown_name(text: str, known: Collection[str]) -> str | None:
    """A name is what stands in backticks, or has an underscore."""
    names = (match[1] or match[2] for match in _NAME.finditer(text))
    return next((name for name in names if name.casefold() not in known), None)


def tables_used(sql: str, catalog: Catalog) -> list[Table]:
    """Raises SqlError unless this is one read-only query on real tables and columns."""
    dialect = catalog.dataset.dialect
    query = parse_query(sql, dialect)
    own_names = {name.name for name in query.find_all(exp.Identifier) if _is_alias(name)}
    try:
        nodes = tables_of(query)
        tables = [_resolved(node, catalog) for node in nodes]
        if not tables:
            raise SqlError("reads no table")
        schema: dict[str, object] = {}
        for number, (node, table) in enumerate(zip(nodes, tables, strict=True)):
            _rename(node, f"table_{number}_")
            schema[node.name] = dict(_columns(table, dialect))
        query = qualify(query, dialect=dialect, schema=MappingSchema(schema, dialect=dialect))
    except (SqlglotError, RecursionError) as error:
        if match := _UNRESOLVED.search(str(error)):
            raise _no_column((match[1] or match[2]).replace('"', "")) from None
        raise SqlError("can't be matched with the tables; write it more plainly") from None
    _require_names(query, tables, {*own_names, *_PSEUDO_COLUMNS.get(dialect, ())})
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
    queries = (token.text for token in tokens(text) if token.kind is TokenKind.FENCED)
    faults = [fault for query in queries if (fault := sql_fault(query, catalog))]
    return [] if faults and catalog.has_failures else faults  # an unread table may be the cause


def _resolved(node: exp.Table, catalog: Catalog) -> Table:
    dialect = Dialect.get_or_raise(catalog.dataset.dialect)
    written = [_folded(part, dialect) for part in node.parts]
    alike = (name for name in catalog.names if name.casefold() == node.name.casefold())
    tables = list(filter(None, (catalog.get(TableName(name)) for name in alike)))
    for table in tables:
        parts = sqlglot.parse_one(table.sql_name, into=exp.Table, dialect=dialect).parts
        real = [_folded(part, dialect) for part in parts]
        # A query may leave out the project, but not the dataset.
        if len(written) >= min(len(real), 2) and written == real[-len(written) :]:
            return table
    spellings = " or ".join(table.sql_name for table in tables)
    fault = f"; write that as {spellings}" if tables else ", which is no table here"
    raise SqlError(f"reads {quoted(exp.table_name(node))}{fault}")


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
    if column.repeated:
        return exp.DataType.build("ARRAY", expressions=[shape], nested=True)
    return shape


def _rename(node: exp.Table, name: str) -> None:
    """A plain name spares sqlglot each database's rules for projects, schemas and shards."""
    node.set("alias", node.args.get("alias") or exp.TableAlias(this=node.parts[-1].copy()))
    for key, value in (("this", exp.to_identifier(name)), ("db", None), ("catalog", None)):
        node.set(key, value)


def _is_alias(name: exp.Identifier) -> bool:
    return name.arg_key in ("alias", "offset") or isinstance(name.parent, exp.TableAlias)


def _require_names(query: exp.Expr, tables: Iterable[Table], others: Iterable[str]) -> None:
    """sqlglot passes over names in HAVING, those from UNNEST, and the members of records."""
    columns = [column for table in tables for _, column in table.all_columns()]
    known = {name.casefold() for name in (*others, *(column.name for column in columns))}
    plain = {column.name.casefold() for column in columns if not column.fields}  # perhaps JSON
    members = (
        dot
        for dot in query.find_all(exp.Dot)
        if isinstance(dot.expression, exp.Identifier)
        and not any(part.name.casefold() in plain for part in dot.this.find_all(exp.Identifier))
    )
    for node in (*query.find_all(exp.Column), *members):
        is_made_up = node.name.startswith("_col_")  # by sqlglot, for a column without a name
        if not node.is_star and not is_made_up and node.name.casefold() not in known:
            raise _no_column(node.name)


def _no_column(name: str) -> SqlError:
    return SqlError(f"uses {quoted(name)}, which is no column of its tables, or is one of several")
