"""`okf produce sql`"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from mkdocs_okf.cli.commands.produce.tables import produce_tables, table_options
from mkdocs_okf.databases.duckdb import duckdb_file
from mkdocs_okf.errors import UsageError
from producer.sql.duckdb import open_duckdb
from producer.sql.source import open_sql
from producer.tables.facts import Source


@click.command()
@click.argument("url")
@click.option(
    "--schema",
    "schemas",
    metavar="NAME",
    multiple=True,
    help="A schema to describe, if not the default one. It may be repeated.",
)
@click.option("--all-schemas", is_flag=True, help="Describe every schema.")
@click.option("--name", metavar="NAME", help="What to call the database, if not by its own name.")
@table_options
def sql(
    url: str, schemas: Sequence[str], all_schemas: bool, name: str | None, **options: Any
) -> None:
    """Describe the tables and views of a database. It is only read.

    URL is the path of a SQLite or DuckDB file, or a SQLAlchemy URL such as
    postgresql://USER@HOST/NAME.
    """
    if schemas and all_schemas:
        raise UsageError("--all-schemas takes every schema; leave out it or --schema.")
    if name is not None and not name.strip():
        raise UsageError("--name is empty; give a name, such as `shop-eu`.")
    produce_tables(
        _sources(url, name, schemas, all_schemas), is_whole_source=all_schemas, **options
    )


@contextmanager
def _sources(
    url: str, name: str | None, schemas: Sequence[str], all_schemas: bool
) -> Iterator[list[Source]]:
    file = duckdb_file(url)
    with open_duckdb(file, name) if file else open_sql(url, name) as database:
        wanted = database.schemas() if all_schemas else dict.fromkeys(schemas) or [None]
        yield [database.source(schema) for schema in wanted]
