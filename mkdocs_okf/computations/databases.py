"""Runs a sanctioned query on SQLite, PostgreSQL, MySQL or DuckDB."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from mkdocs_okf.computations.approved_query import ApprovedQuery
from mkdocs_okf.computations.parameters import Argument, Scalar
from mkdocs_okf.computations.results import MAX_ROWS, Result
from mkdocs_okf.computations.runtimes import Runtime
from mkdocs_okf.computations.values import spelled
from mkdocs_okf.databases.database import open_database, read_location, shown_location
from mkdocs_okf.databases.duckdb import connect_duckdb, duckdb_cursor, duckdb_file, time_limit
from mkdocs_okf.databases.errors import WarehouseError
from mkdocs_okf.databases.statements import with_strict_names

_DRIVERS = {
    Runtime.SQLITE: "sqlite|sqlite.pysqlite",
    Runtime.POSTGRES: "postgresql.psycopg",
    Runtime.MYSQL: "(mysql|mariadb)(.pymysql|.mysqldb)?",
    Runtime.DUCKDB: "duckdb",
}
"""Patterns for the start of a URL."""
_WANTED = {
    Runtime.SQLITE: "a SQLite file's path",
    Runtime.POSTGRES: "a postgresql:// URL",
    Runtime.MYSQL: "a mysql:// URL",
    Runtime.DUCKDB: "a DuckDB file's path",
}
_ON_MYSQL = {
    "date": "CAST({} AS DATE)",
    "time": "CAST({} AS TIME(6))",
    "timestamp": "CAST({} AS DATETIME(6))",
    "timestamptz": "CONVERT_TZ({}, '+00:00', @@session.time_zone)",
}
"""By PostgreSQL's names for them, the types that MySQL's driver would send as text."""
_USUAL_QUOTING = (
    "SET SESSION sql_mode = REGEXP_REPLACE(@@sql_mode, "
    "'NO_BACKSLASH_ESCAPES|ANSI_QUOTES|ANSI|DB2|MAXDB|MSSQL|ORACLE|POSTGRESQL', '')"
)
"""So that the server ends each string where we did when we checked the query."""


def location_fault(location: str | None, runtime: Runtime) -> str | None:
    """Why `--db` won't do for this runtime."""
    if runtime is Runtime.BIGQUERY:
        return "The runtime is bigquery, which takes no --db; leave it out." if location else None
    remedy = f"give {_WANTED[runtime]} as --db"
    if not location:
        return f"The runtime is {runtime}; {remedy}."
    try:
        url = read_location(location)
    except WarehouseError as error:
        return str(error)
    driver = "duckdb" if duckdb_file(location) else url.drivername
    if not re.fullmatch(_DRIVERS[runtime], driver):
        return f"The runtime is {runtime}, which {shown_location(url)} does not suit; {remedy}."
    return None


def run_on_database(
    query: ApprovedQuery, arguments: Sequence[Argument], location: str, seconds: float
) -> Result:
    if file := duckdb_file(location):
        return _run_on_duckdb(query, arguments, file, seconds)
    with open_database(location, seconds=seconds) as connection:
        values = {each.name: each.value for each in arguments}
        if query.runtime is Runtime.SQLITE:
            sql, values = query.sql, {name: _for_sqlite(value) for name, value in values.items()}
            # This only compiles. The query runs as written, since columns are named by their text.
            if (strict := with_strict_names(sql)) != sql:
                connection.exec_driver_sql(f"EXPLAIN {strict}", values).close()
        elif query.runtime is Runtime.MYSQL:
            casts = {each.name: _ON_MYSQL.get(each.type.postgres, "{}") for each in arguments}
            sql = _with_marks(
                query, {n: cast.format(f"%({n})s") for n, cast in casts.items()}, "%%"
            )
            connection.exec_driver_sql(_USUAL_QUOTING)
        else:
            sql = _with_marks(query, {a.name: _cast(f"%({a.name})s", a) for a in arguments}, "%%")
            _keep_values_whole(connection)
        # A server-side cursor bounds the memory, and can hold only one statement.
        options = {"stream_results": True, "yield_per": MAX_ROWS + 1}
        with connection.exec_driver_sql(sql, values, execution_options=options) as cursor:
            rows = [tuple(row) for row in cursor.fetchmany(MAX_ROWS + 1)]
            return Result(tuple(cursor.keys()), rows)


def _run_on_duckdb(
    query: ApprovedQuery, arguments: Sequence[Argument], file: Path, seconds: float
) -> Result:
    used = [each for each in arguments if query.uses(each.name)]
    # Its `numeric` has three decimal places, so a value keeps the type that the driver gives it.
    marks = {
        each.name: f"(${each.name})"
        if isinstance(each.value, Decimal)
        else _cast(f"${each.name}", each)
        for each in used
    }
    sql, values = _with_marks(query, marks, "%"), {each.name: each.value for each in used}
    with connect_duckdb(file) as connection, time_limit(connection, seconds):
        connection.execute("SET TimeZone = 'UTC'")  # or each machine would use its own
        with duckdb_cursor(connection, sql, values) as cursor:
            columns = tuple(column[0] for column in cursor.description)
            return Result(columns, cursor.fetchmany(MAX_ROWS + 1))


def _for_sqlite(value: Scalar | None) -> Scalar | None:
    """It has no decimals and no dates. A moment is spelled as its `datetime()` spells one."""
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(" ")
    plain: Scalar | None = spelled(value)
    return plain


def _with_marks(query: ApprovedQuery, marks: Mapping[str, str], percent: str) -> str:
    """With each `@name` and each `%` in a driver's spelling."""
    parts, position = [], 0
    for mark in query.marks:
        parts += [query.sql[position : mark.start].replace("%", percent), marks[mark.name]]
        position = mark.end
    return "".join(parts) + query.sql[position:].replace("%", percent)


def _cast(mark: str, argument: Argument) -> str:
    """It gives a null its type, as `@a IS NULL` needs."""
    # As with a literal: many functions take an integer, and no bigint.
    is_big = isinstance(argument.value, int) and not -(2**31) <= argument.value < 2**31
    return f"(CAST({mark} AS {'bigint' if is_big else argument.type.postgres}))"


def _keep_values_whole(connection: Connection) -> None:
    """By default the driver rounds the numbers in JSON, and turns months into days."""
    from psycopg.types.json import set_json_loads  # an extra
    from psycopg.types.string import TextLoader

    driver = connection.connection.driver_connection
    assert driver is not None
    set_json_loads(partial(json.loads, parse_float=Decimal), driver)
    driver.adapters.register_loader("interval", TextLoader)
