"""`okf produce bigquery`"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from mkdocs_okf.cli.commands.produce.tables import produce_tables, table_options
from mkdocs_okf.databases.bigquery import PROJECT, endpoint_url, open_bigquery
from mkdocs_okf.errors import UsageError
from producer.tables.facts import Source

# The `bq` command writes a colon between them.
_DATASET = re.compile(rf"({PROJECT.pattern})[.:](\w+)", PROJECT.flags)


@click.command()
@click.argument("dataset", metavar="PROJECT.DATASET")
@click.option(
    "--billing-project",
    metavar="PROJECT",
    help="The project that pays for sampling views, if not the dataset's.",
)
@click.option("--endpoint", metavar="URL", help="An emulator's address. It is sent no credentials.")
@table_options
def bigquery(
    dataset: str, billing_project: str | None, endpoint: str | None, **options: Any
) -> None:
    """Describe the tables and views of one dataset. Only --sample-rows runs queries."""
    match = _DATASET.fullmatch(dataset)
    if not match:
        raise UsageError(f"'{dataset}' is not PROJECT.DATASET; write it like my-project.sales.")
    if billing_project is not None and not PROJECT.fullmatch(billing_project):
        raise UsageError(f"--billing-project is '{billing_project}'; give an id like my-project.")
    if endpoint is not None and not endpoint_url(endpoint):
        raise UsageError("--endpoint is not a plain URL; write it like http://localhost:9050.")
    produce_tables(_source(match[1], match[2], billing_project, endpoint), **options)


@contextmanager
def _source(
    project: str, dataset: str, billing_project: str | None, endpoint: str | None
) -> Iterator[list[Source]]:
    with open_bigquery(billing_project or project, endpoint) as client:
        from producer.bigquery.source import BigQuerySource  # needs the extra, now known present

        yield [BigQuerySource(client, project, dataset)]
