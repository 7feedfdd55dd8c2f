"""Runs a sanctioned query on SQLite or PostgreSQL."""

import json
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial

from sqlalchemy import Connection

from mkdocs_okf.computations.approved_query import ApprovedQuery
from mkdocs_okf.computations.parameters import Argument, Scalar
from mkdocs_okf.computations.results import MAX_ROWS, Result
from mkdocs_okf.computations.runtimes import Runtime
from mkdocs_okf.computations.values import spelled
from mkdocs_okf.databases.database import open_database, read_location, shown_location
from mkdocs_okf.databases.errors import WarehouseError
from mkdocs_okf.databases.statements import with_strict_names

_DRIVERS = {
    Runtime.SQLITE: ("sqlite", "sqlite+pysqlite"),
    Runtime.POSTGRES: ("postgresql+psycopg",),
}
_WANTED = {Runtime.SQLITE: "a SQLite file's path", Runtime.POSTGRES: "a postgresql:// URL"}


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
    if url.drivername not in _DRIVERS[runtime]:
        return f"The runtime is {runtime}, which {shown_location(url)} does not suit; {remedy}."
    return None


def run_on_database(
    query: ApprovedQuery, arguments: Sequence[Argument], location: str, seconds: float
) -> Result:
    with open_database(location, seconds=seconds) as connection:
        if query.runtime is Runtime.SQLITE:
            sql, values = query.sql, {each.name: _for_sqlite(each.value) for each in arguments}
            # This only compiles. The query runs as written, since columns are named by their text.
            if (strict := with_strict_names(sql)) != sql:
                connection.exec_driver_sql(f"EXPLAIN {strict}", values).close()
        else:
            sql, values = _for_postgres(query, arguments), {a.name: a.value for a in arguments}
            _keep_values_whole(connection)
        # A server-side cursor bounds the memory, and can hold only one statement.
        options = {"stream_results": True, "yield_per": MAX_ROWS + 1}
        with connection.exec_driver_sql(sql, values, execution_options=options) as cursor:
            rows = [tuple(row) for row in cursor.fetchmany(MAX_ROWS + 1)]
            return Result(tuple(cursor.keys()), rows)


def _for_sqlite(value: Scalar | None) -> Scalar | None:
    """It has no decimals and no dates. A moment is spelled as its `datetime()` spells one."""
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(" ")
    plain: Scalar | None = spelled(value)
    return plain


def _for_postgres(query: ApprovedQuery, arguments: Sequence[Argument]) -> str:
    """In the driver's spelling. The cast gives a null its type, as `@a IS NULL` needs."""
    types = {each.name: _postgres_type(each) for each in arguments}
    parts, position = [], 0
    for mark in query.marks:
        parts.append(query.sql[position : mark.start].replace("%", "%%"))
        parts.append(f"(CAST(%({mark.name})s AS {types[mark.name]}))")
        position = mark.end
    return "".join(parts) + query.sql[position:].replace("%", "%%")


def _postgres_type(argument: Argument) -> str:
    # As with a literal: many functions take an integer, and no bigint.
    is_big = isinstance(argument.value, int) and not -(2**31) <= argument.value < 2**31
    return "bigint" if is_big else argument.type.postgres


def _keep_values_whole(connection: Connection) -> None:
    """By default the driver rounds the numbers in JSON, and turns months into days."""
    from psycopg.types.json import set_json_loads  # an extra
    from psycopg.types.string import TextLoader

    driver = connection.connection.driver_connection
    assert driver is not None
    set_json_loads(partial(json.loads, parse_float=Decimal), driver)
    driver.adapters.register_loader("interval", TextLoader)
