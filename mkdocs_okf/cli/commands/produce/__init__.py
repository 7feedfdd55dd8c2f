"""`okf produce`. Each source has a module, and libraries that only it imports."""

import click

from mkdocs_okf.cli.lazy_group import LazyGroup

_SOURCES = {
    "sql": "Describe the tables of a SQL database.",
    "bigquery": "Describe the tables of a BigQuery dataset.",
    "dbt": "Describe the models of a dbt project.",
    "web": "Save web pages as references.",
}


@click.group(cls=LazyGroup, package=__name__, summaries=_SOURCES)
def produce() -> None:
    """Write a bundle from a source, or bring it up to date. What people wrote in it is kept."""
