"""A DuckDB file, and one of its schemas."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlglot import exp

from mkdocs_okf.databases.duckdb import connect_duckdb, duckdb_cursor
from mkdocs_okf.databases.statements import tables_read
from producer.sql.database import Resources, require_schema, table_name
from producer.sql.ddl import plain_default, query_of_view, rules_of
from producer.tables.facts import Column, Dataset, ForeignKey, Table, TableName

_DEFAULT = "main"
_IN_SCHEMA = "database_name = current_database() AND schema_name = $schema"


@contextmanager
def open_duckdb(path: Path, name: str | None) -> Iterator["DuckDb"]:
    with connect_duckdb(path) as connection:
        yield DuckDb(connection, Resources("duckdb", name or path.stem))


class DuckDb:
    def __init__(self, connection: Any, resources: Resources) -> None:
        self._connection, self.resources = connection, resources

    def schemas(self) -> Sequence[str]:
        query = "SELECT schema_name FROM duckdb_schemas() WHERE database_name = current_database()"
        names = {row["schema_name"] for row in self.rows(query)}
        return sorted(names - {"information_schema", "pg_catalog"})

    def source(self, schema: str | None) -> "DuckDbSource":
        return DuckDbSource(self, schema or _DEFAULT)

    def rows(self, query: str, **values: str) -> list[dict[str, Any]]:
        with duckdb_cursor(self._connection, query, values) as cursor:
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    @cached_property
    def keywords(self) -> set[str]:
        query = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category != 'unreserved'"
        return {row["keyword_name"] for row in self.rows(query)}


class DuckDbSource:
    workers = 1

    def __init__(self, database: DuckDb, schema: str) -> None:
        self._database, self._schema = database, schema
        self._resource = database.resources.of(schema)

    def dataset(self) -> Dataset:
        require_schema(self._schema, self._database.schemas())
        is_default = self._schema == _DEFAULT
        name = (is_default and self._database.resources.database) or self._schema
        return Dataset(name, "DuckDB Schema", self._resource, "duckdb", is_default=is_default)

    def table_names(self) -> Sequence[str]:
        return sorted(self._tables)

    def table(self, name: str) -> Table:
        about, constraints = self._tables[name], self._constraints.get(name, [])
        query = query_of_view(about["sql"], "duckdb") if about["kind"] == "View" else ""
        _, formulas = rules_of(about["sql"], "duckdb")

        def of_type(kind: str) -> list[dict[str, Any]]:
            return [each for each in constraints if each["constraint_type"] == kind]

        def columns_in(key: Mapping[str, Any]) -> tuple[str, ...]:
            return tuple(key["constraint_column_names"])

        return Table(
            name,
            f"DuckDB {about['kind']}",
            f"{self._resource}/{quote(name, safe='')}",
            self._sql_name(name),
            tuple(
                Column(
                    each["column_name"],
                    each["data_type"],
                    required=not each["is_nullable"],
                    comment=each["comment"] or "",
                    default=plain_default(each["column_default"]),
                    generated_as=formulas.get(each["column_name"], ""),
                )
                for each in self._columns.get(name, ())
            ),
            about["comment"] or "",
            primary_key=next(map(columns_in, of_type("PRIMARY KEY")), ()),
            unique_keys=tuple(sorted(set(map(columns_in, of_type("UNIQUE"))))),
            foreign_keys=tuple(
                ForeignKey(
                    columns_in(key),
                    self._name(key["referenced_table"], self._schema),
                    tuple(key["referenced_column_names"]),
                )
                for key in of_type("FOREIGN KEY")
            ),
            checks=tuple(sorted({each["expression"] for each in of_type("CHECK")})),
            definition=query,
            reads=tuple(map(self._read, tables_read(query, "duckdb"))),
        )

    def sample(self, table: Table, rows: int) -> Sequence[Mapping[str, object]]:
        return self._database.rows(f"SELECT * FROM {table.sql_name} LIMIT {rows:d}")

    def resource_of(self, dataset: str) -> str:
        return self._database.resources.of(dataset)

    def neighbour(self, resource: str) -> "DuckDbSource | None":
        schema = self._database.resources.schema_in(resource)
        return DuckDbSource(self._database, schema) if schema else None

    @cached_property
    def _tables(self) -> Mapping[str, Mapping[str, Any]]:
        query = f"""SELECT table_name, 'Table' AS kind, comment, sql FROM duckdb_tables()
            WHERE {_IN_SCHEMA} UNION ALL SELECT view_name, 'View', comment, sql
            FROM duckdb_views() WHERE {_IN_SCHEMA} AND NOT internal"""
        return {name: rows[0] for name, rows in self._by_table(query).items()}

    @cached_property
    def _columns(self) -> Mapping[str, list[dict[str, Any]]]:
        return self._by_table(f"FROM duckdb_columns() WHERE {_IN_SCHEMA} ORDER BY column_index")

    @cached_property
    def _constraints(self) -> Mapping[str, list[dict[str, Any]]]:
        query = f"FROM duckdb_constraints() WHERE {_IN_SCHEMA} ORDER BY constraint_index"
        return self._by_table(query)

    def _by_table(self, query: str) -> dict[str, list[dict[str, Any]]]:
        found: dict[str, list[dict[str, Any]]] = {}
        for row in self._database.rows(query, schema=self._schema):
            found.setdefault(row["table_name"], []).append(row)
        return found

    def _read(self, parts: Sequence[str]) -> TableName:
        """A view looks for a bare name in its own schema first."""
        *place, name = parts
        own = self._name(name, self._schema)
        if not place and own.name in self._tables:
            return own
        return self._name(name, place[-1] if place else _DEFAULT)

    def _name(self, name: str, schema: str) -> TableName:
        return table_name(name, schema, self._schema, self._tables)

    def _sql_name(self, name: str) -> str:
        parts = [name] if self._schema == _DEFAULT else [self._schema, name]
        keywords = self._database.keywords
        names = (exp.to_identifier(part, quoted=part.lower() in keywords or None) for part in parts)
        return ".".join(each.sql("duckdb") for each in names)
