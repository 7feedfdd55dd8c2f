"""A database that SQLAlchemy can reflect, and one of its schemas."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from sqlalchemy import Connection, TableClause, inspect, literal_column, select, text
from sqlalchemy.dialects.postgresql.base import PGInspector
from sqlalchemy.engine.interfaces import ReflectedColumn, ReflectedForeignKeyConstraint
from sqlalchemy.exc import CompileError, NoSuchTableError, SAWarning, SQLAlchemyError
from sqlglot import Dialect

from mkdocs_okf.databases.database import explained, open_database
from mkdocs_okf.databases.errors import WarehouseError
from mkdocs_okf.databases.statements import tables_read
from producer.sql import queries
from producer.sql.database import Resources, require_schema, table_name
from producer.sql.ddl import plain_default, query_of_view, rules_of, sqlite_comments
from producer.tables.facts import Column, Dataset, ForeignKey, Table, TableName

T = TypeVar("T")

_PRODUCTS = {"sqlite": "SQLite", "postgresql": "PostgreSQL", "mysql": "MySQL", "mariadb": "MariaDB"}
_DIALECTS = {"postgresql": "postgres", "mssql": "tsql", "mariadb": "mysql"}
_MYSQL_SCHEMAS = ("mysql", "performance_schema", "sys")
_SECONDS_A_QUERY = 60


@contextmanager
def open_sql(url: str, name: str | None) -> Iterator["SqlDatabase"]:
    with open_database(url, seconds=_SECONDS_A_QUERY) as connection:
        yield SqlDatabase(connection, name)


class SqlDatabase:
    def __init__(self, connection: Connection, name: str | None) -> None:
        """`name` takes the place of the database's own."""
        self.connection = connection
        self.inspector = inspect(connection)
        self.backend, url = connection.dialect.name, connection.engine.url
        self.is_mysql = self.backend in ("mysql", "mariadb")
        in_url = Path(url.database or "").stem if self.backend == "sqlite" else url.database or ""
        is_told = in_url and "dbname" not in url.query
        own = None if self.is_mysql else in_url if is_told else self._asked_name()
        self.resources = Resources(self.backend, name or own)
        self.former_resources = None if own == in_url else Resources(self.backend, in_url)

    def schemas(self) -> Sequence[str]:
        """Without those that the database keeps for itself."""
        system = ("information_schema", *(_MYSQL_SCHEMAS if self.is_mysql else ()))
        with self.reading():
            return [name for name in self.inspector.get_schema_names() if name not in system]

    def source(self, schema: str | None) -> "SqlSource":
        """None stands for the default schema."""
        if schema is None and self.is_mysql and not self.inspector.default_schema_name:
            raise WarehouseError("The URL names no database; add one, or give --schema.")
        return SqlSource(self, schema)

    def rows(
        self, query: Mapping[str, str], schema: str | None = "", name: str = ""
    ) -> Sequence[Any]:
        """Of the query for this kind of database, if there is one."""
        kind = "mariadb" if getattr(self.connection.dialect, "is_mariadb", False) else self.backend
        if kind not in query:
            return []
        return self.connection.execute(text(query[kind]), {"schema": schema, "name": name}).all()

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", SAWarning)  # of types and indexes that we don't use
                self.rows(queries.PLAIN_SEARCH_PATH)
                yield
        except NoSuchTableError:
            raise WarehouseError("It was dropped during the run; run this again.") from None
        except SQLAlchemyError as error:
            raise explained(error, self.connection) from None
        # A long transaction would hold up the database's own upkeep.
        self.connection.rollback()

    def _asked_name(self) -> str:
        with self.reading():
            return next((str(name) for (name,) in self.rows(queries.DATABASE_NAME)), "")


class SqlSource:
    workers = 1

    def __init__(self, database: SqlDatabase, schema: str | None) -> None:
        self._database, self._reading = database, database.reading
        self._connection, self._inspector = database.connection, database.inspector
        self._backend = database.backend
        self._product = _PRODUCTS.get(self._backend, "SQL")
        default = self._inspector.default_schema_name
        # Not the role's own default, so that every role gets the same pages.
        self._implied = "public" if self._backend == "postgresql" else default
        self._schema = schema or default or self._implied
        self._is_default = self._schema == self._implied
        self._resource = database.resources.of(self._schema)
        dialect = _DIALECTS.get(self._backend, self._backend)
        self._dialect = dialect if Dialect.get(dialect) else ""

    def dataset(self) -> Dataset:
        with self._reading():
            if self._schema:
                require_schema(self._schema, self._inspector.get_schema_names())
            comments = self._rows(queries.SCHEMA_COMMENT)
        name = (self._is_default and self._database.resources.database) or self._schema
        kind = f"{self._product} {'Database' if self._backend == 'sqlite' else 'Schema'}"
        comment = (comments[0][0] or "") if comments else ""
        earlier = self._database.former_resources
        former = earlier.of(self._schema) if earlier else ""
        return Dataset(
            name or self._backend,
            kind,
            self._resource,
            self._dialect,
            "" if comment == "standard public schema" else comment,
            is_default=self._is_default,
            former_resource=former if former != self._resource else "",
        )

    def resource_of(self, dataset: str) -> str:
        return self._database.resources.of(dataset)

    def neighbour(self, resource: str) -> "SqlSource | None":
        schema = self._database.resources.schema_in(resource)
        return SqlSource(self._database, schema) if schema else None

    def table_names(self) -> Sequence[str]:
        with self._reading():
            return sorted(self._kinds)

    def sample(self, table: Table, rows: int) -> Sequence[Mapping[str, object]]:
        whole = TableClause(table.name, schema=self._schema)
        with self._reading():
            query: Any = select(literal_column("*")).select_from(whole).limit(rows)
            return [dict(row) for row in self._connection.execute(query).mappings()]

    def table(self, name: str) -> Table:
        with self._reading():
            return self._table(name)

    def _table(self, name: str) -> Table:
        inspector, kind = self._inspector, self._kinds[name]
        where = (name, self._schema)
        statement = next((sql or "" for (sql,) in self._rows(queries.STATEMENT, name)), None)
        if statement is None:
            comment, checks = self._comment(name), self._checks(name)
            notes, formulas = dict[str, str](), dict[str, str]()
        else:
            comment, notes = sqlite_comments(statement)
            checks, formulas = rules_of(statement, "sqlite")
        types = dict(self._rows(queries.DECLARED_TYPES, name))
        columns = tuple(
            Column(
                each["name"],
                types[each["name"]] if each["name"] in types else self._spelled(each["type"]),
                required=not each["nullable"],
                comment=each.get("comment") or notes.get(each["name"], ""),
                values=() if self._database.is_mysql else _enum_values(each["type"]),
                default=plain_default(each.get("default")),
                generated_as=formulas.get(each["name"]) or _formula(each),
            )
            for each in inspector.get_columns(*where)
        )
        definition = inspector.get_view_definition(*where) if kind.endswith("View") else ""
        query = query_of_view(definition, self._dialect)
        derived = {constraint for (constraint,) in self._rows(queries.DERIVED_KEYS, name)}
        keys = (each for each in inspector.get_foreign_keys(*where) if each["name"] not in derived)
        key = self._partition_keys.get(name)
        inherited = self._keys_of_partitions(name) if key else ()
        return Table(
            name,
            f"{self._product} {kind}",
            f"{self._resource}/{quote(name, safe='')}",
            self._sql_name(name),
            columns,
            comment,
            primary_key=tuple(inspector.get_pk_constraint(*where)["constrained_columns"]),
            unique_keys=tuple(sorted(set(self._unique_keys(name)))),
            foreign_keys=tuple(dict.fromkeys([*map(self._foreign_key, keys), *inherited])),
            checks=tuple(sorted({" ".join(check.split()) for check in checks})),
            definition=query,
            reads=tuple(
                self._name(parts[-1], ".".join(parts[:-1]))
                for parts in tables_read(query, self._dialect)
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
            for name in _if_supported(listing, self._schema) or ()
        }
        parts = {name for (name,) in self._rows(queries.PARTS)}
        return {name: kind for name, kind in kinds.items() if name not in parts}

    @cached_property
    def _partition_keys(self) -> Mapping[str, str]:
        return dict(self._rows(queries.PARTITION_KEYS))

    def _comment(self, name: str) -> str:
        found = _if_supported(self._inspector.get_table_comment, name, self._schema)
        return (found["text"] or "") if found else ""

    def _checks(self, name: str) -> list[str]:
        found = _if_supported(self._inspector.get_check_constraints, name, self._schema)
        more = self._rows(queries.COLUMN_CHECKS, name)
        return [*(each["sqltext"] for each in found or ()), *(check for (check,) in more)]

    def _keys_of_partitions(self, name: str) -> Iterator[ForeignKey]:
        for columns, schema, other, referred in self._rows(queries.KEYS_OF_PARTITIONS, name):
            yield ForeignKey(tuple(columns), self._name(other, schema), tuple(referred))

    def _unique_keys(self, name: str) -> list[tuple[str, ...]]:
        if self._backend not in queries.UNIQUE_COLUMNS:
            found = _if_supported(self._inspector.get_unique_constraints, name, self._schema)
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
        return table_name(name, schema or self._implied, self._schema, self._kinds)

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
        return self._database.rows(query, self._schema, name)


def _enum_values(type_: Any) -> tuple[str, ...]:
    """Also of an array of an enum, or a domain over one."""
    inner = getattr(type_, "item_type", None) or getattr(type_, "data_type", None)
    return _enum_values(inner) if inner is not None else tuple(getattr(type_, "enums", ()))


def _formula(column: ReflectedColumn) -> str:
    return column["computed"]["sqltext"] if "computed" in column else ""


def _if_supported(read: Callable[..., T], *arguments: str | None) -> T | None:
    try:
        return read(*arguments)
    except NotImplementedError:
        return None
