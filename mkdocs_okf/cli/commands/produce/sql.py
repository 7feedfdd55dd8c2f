"""`okf produce sql`"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from mkdocs_okf.cli.commands.produce.tables import produce_tables, table_options
from mkdocs_okf.warehouse.database import open_database
from producer.sql.source import SqlSource

_SECONDS_A_QUERY = 60


@click.command()
@click.argument("url")
@click.option("--schema", metavar="NAME", help="The schema to describe, if not the default one.")
@table_options
def sql(url: str, schema: str | None, **options: Any) -> None:
    """Describe the tables and views of one schema. The database is only read.

    URL is the path of a SQLite file, or a SQLAlchemy URL such as postgresql://USER@HOST/NAME.
    """
    produce_tables(_source(url, schema), **options)


@contextmanager
def _source(url: str, schema: str | None) -> Iterator[SqlSource]:
    with open_database(url, seconds=_SECONDS_A_QUERY) as connection:
        yield SqlSource(connection, schema)
