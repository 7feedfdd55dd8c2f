"""One schema of a database that SQLAlchemy can reflect."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from sqlalchemy import Connection, inspect, literal_column, select, table, text
from sqlalchemy.dialects.postgresql.base import PGInspector
from sqlalchemy.engine.interfaces import ReflectedForeignKeyConstraint
from sqlalchemy.exc import CompileError, NoSuchTableError, SAWarning, SQLAlchemyError
from sqlglot import Dialect

from mkdocs_okf.warehouse.database import explained
from mkdocs_okf.warehouse.errors import WarehouseError
from producer.sql import queries
from producer.sql.ddl import query_of_view, sqlite_comments
from producer.tables.facts import Column, Dataset, ForeignKey, Table, TableName
from producer.tables.views import tables_read

T = TypeVar("T")

_PRODUCTS = {"sqlite": "SQLite", "postgresql": "PostgreSQL", "mysql": "MySQL"}
_DIALECTS = {"postgresql": "postgres", "mssql": "tsql", "mariadb": "mysql"}


class SqlSource:
    workers = 1

    def __init__(self, connection: Connection, schema: str | None = None) -> None:
        self._connection = connection
        self._inspector = inspect(connection)
        self._backend = connection.dialect.name
        self._product = _PRODUCTS.get(self._backend, "SQL")
        default = self._inspector.default_schema_name
        # Not the role's own default, so that every role gets the same pages.
        self._implied = "public" if self._backend == "postgresql" else default
        self._schema = schema or default or self._implied
        self._is_default = self._schema == self._implied
        dialect = _DIALECTS.get(self._backend, self._backend)
        self._dialect = dialect if Dialect.get(dialect) else ""

    def dataset(self) -> Dataset:
        with self._reading():
            schemas = self._inspector.get_schema_names()
            if self._schema and self._schema not in schemas:
                known = ", ".join(schemas)
                raise WarehouseError(f"There is no schema '{self._schema}'; give one of {known}.")
            comments = self._rows(queries.SCHEMA_COMMENT)
        name = self._database if self._is_default else self._schema
        kind = f"{self._product} {'Database' if self._backend == 'sqlite' else 'Schema'}"
        comment = (comments[0][0] or "") if comments else ""
        comment = "" if comment == "standard public schema" else comment
        return Dataset(name or self._backend, kind, self._resource, self._dialect, comment)

    def table_names(self) -> Sequence[str]:
        with self._reading():
            return sorted(self._kinds)

    def table(self, name: str) -> Table:
        with self._reading():
            return self._table(name)

    def sample(self, table: Table, rows: int) -> Sequence[Mapping[str, object]]:
        with self._reading():
            query = _all_of(table.name, self._schema).limit(rows)
            return [dict(row) for row in self._connection.execute(query).mappings()]

    def _table(self, name: str) -> Table:
        inspector, kind = self._inspector, self._kinds[name]
        where = (name, self._schema)
        comment, notes = self._comments(name)
        types = dict(self._rows(queries.DECLARED_TYPES, name))
        columns = tuple(
            Column(
                each["name"],
                types[each["name"]] if each["name"] in types else self._spelled(each["type"]),
                required=not each["nullable"],
                comment=each.get("comment") or notes.get(each["name"], ""),
            )
            for each in inspector.get_columns(*where)
        )
        is_view = kind.endswith("View")
        query = (
            query_of_view(inspector.get_view_definition(*where), self._dialect) if is_view else ""
        )
        derived = {constraint for (constraint,) in self._rows(queries.DERIVED_KEYS, name)}
        keys = (each for each in inspector.get_foreign_keys(*where) if each["name"] not in derived)
        key = self._partition_keys.get(name)
        return Table(
            name,
            f"{self._product} {kind}",
            f"{self._resource}/{quote(name, safe='')}",
            self._sql_name(name),
            columns,
            comment,
            primary_key=tuple(inspector.get_pk_constraint(*where)["constrained_columns"]),
            unique_keys=tuple(sorted(set(self._unique_keys(name)))),
            foreign_keys=tuple(map(self._foreign_key, keys)),
            definition=query,
            reads=tuple(
                self._name(parts[-1], ".".join(parts[:-1]))
                for parts in (tables_read(query, self._dialect) if query else ())
            ),
            details={"Partitioned by": key} if key else {},
        )

    @cached_property
    def _kinds(self) -> Mapping[str, str]:
        """Without the tables that only store another's rows."""
        inspector = self._inspector
        listings: dict[str, Callable[[str | None], list[str]]] = {
            "Table": inspector.get_table_names,
            "View": inspector.get_view_names,
            "Materialized View": inspector.get_materialized_view_names,
        }
        if isinstance(inspector, PGInspector):
            listings["Foreign Table"] = inspector.get_foreign_table_names
        kinds = {
            name: kind
            for kind, listing in listings.items()
            for name in _if_supported(partial(listing, self._schema)) or ()
        }
        parts = {name for (name,) in self._rows(queries.PARTS)}
        return {name: kind for name, kind in kinds.items() if name not in parts}

    @cached_property
    def _partition_keys(self) -> Mapping[str, str]:
        return dict(self._rows(queries.PARTITION_KEYS))

    @cached_property
    def _database(self) -> str:
        name = self._connection.engine.url.database or ""
        return Path(name).stem if self._backend in ("sqlite", "duckdb") else name

    @cached_property
    def _resource(self) -> str:
        """With no host or folder, so that a replica or another machine gives the same bundle."""
        schema = None if self._backend == "sqlite" else self._schema
        parts = (quote(part, safe="") for part in (self._database, schema) if part)
        return f"{self._backend}:{'/'.join(parts)}"

    def _comments(self, name: str) -> tuple[str, Mapping[str, str]]:
        if rows := self._rows(queries.STATEMENT, name):
            return sqlite_comments(rows[0][0] or "")
        found = _if_supported(lambda: self._inspector.get_table_comment(name, self._schema))
        return (found["text"] or "") if found else "", {}

    def _unique_keys(self, name: str) -> list[tuple[str, ...]]:
        if self._backend not in queries.UNIQUE_COLUMNS:
            found = _if_supported(
                lambda: self._inspector.get_unique_constraints(name, self._schema)
            )
            return [tuple(each["column_names"]) for each in found or ()]
        indexes = groupby(self._rows(queries.UNIQUE_COLUMNS, name), key=lambda row: row[0])
        keys = (tuple(column for _, column in rows) for _, rows in indexes)
        return [key for key in keys if None not in key]

    def _foreign_key(self, key: ReflectedForeignKeyConstraint) -> ForeignKey:
        other = self._name(key["referred_table"], key["referred_schema"])
        referred = key["referred_columns"]
        if not referred and other.name in self._kinds:  # SQLite leaves the primary key implied
            referred = self._inspector.get_pk_constraint(other.name)["constrained_columns"]
        return ForeignKey(tuple(key["constrained_columns"]), other, tuple(referred))

    def _name(self, name: str, schema: str | None) -> TableName:
        schema = schema or self._implied
        if (schema or "").casefold() != (self._schema or "").casefold():
            return TableName(name, schema)
        alike = (each for each in self._kinds if each.casefold() == name.casefold())
        return TableName(name if name in self._kinds else next(alike, name))

    def _sql_name(self, name: str) -> str:
        quoted = self._connection.dialect.identifier_preparer.quote
        parts = [name] if self._is_default or not self._schema else [self._schema, name]
        doubles = self._connection.dialect.paramstyle in ("format", "pyformat")
        return ".".join(quoted(p).replace("%%", "%") if doubles else quoted(p) for p in parts)

    def _spelled(self, type_: Any) -> str:
        try:
            return str(type_.compile(self._connection.dialect))
        except CompileError:
            return ""

    def _rows(self, query: Mapping[str, str], name: str = "") -> Sequence[Any]:
        """Of the query for this kind of database, if there is one."""
        if self._backend not in query:
            return []
        values = {"schema": self._schema, "name": name}
        return self._connection.execute(text(query[self._backend]), values).all()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", SAWarning)  # of types and indexes that we don't use
                self._rows(queries.PLAIN_SEARCH_PATH)
                yield
        except NoSuchTableError:
            raise WarehouseError("It was dropped during the run; run this again.") from None
        except SQLAlchemyError as error:
            raise explained(error, self._connection) from None
        # A long transaction would hold up the database's own upkeep.
        self._connection.rollback()


def _all_of(name: str, schema: str | None) -> Any:
    return select(literal_column("*")).select_from(table(name, schema=schema))


def _if_supported(read: Callable[[], T]) -> T | None:
    try:
        return read()
    except NotImplementedError:
        return None
