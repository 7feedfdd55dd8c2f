"""What the commands that describe a dataset share."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, ParamSpec

import click

from mkdocs_okf.cli.commands.produce.producer_run import bundle_options, producing, retiring_option
from mkdocs_okf.cli.model_options import model_options, open_client, usage
from mkdocs_okf.cli.progress import tracked
from mkdocs_okf.cli.terminal import say
from mkdocs_okf.errors import UsageError
from producer.tables.dataset_run import Request
from producer.tables.facts import Source
from producer.tables.produce import produce_datasets
from producer.tables.prose_writer import ProseWriter

P = ParamSpec("P")


def table_options(command: Callable[P, None]) -> Callable[P, None]:
    """Adds the keywords that `produce_tables` takes."""
    table = click.option(
        "--table",
        "patterns",
        multiple=True,
        metavar="GLOB",
        help="Only the tables that match. It may be repeated.",
    )
    sample = click.option(
        "--sample-rows",
        type=click.IntRange(0, 1000),
        default=0,
        metavar="N",
        help="Show the model this many rows of each table.",
    )
    return bundle_options(table(retiring_option(model_options(sample(command)))))


def produce_tables(
    opening: AbstractContextManager[Sequence[Source]],
    *,
    out: str,
    dry_run: bool,
    model: str | None,
    model_url: str | None,
    max_calls: int,
    sample_rows: int,
    **options: Any,
) -> None:
    """`opening` is entered once the options are known to be right. `options` make the `Request`."""
    if sample_rows and not model:
        raise UsageError("Only a model sees sample rows; add --model, or leave out --sample-rows.")
    client = open_client(model, model_url, max_calls)
    try:
        with opening as sources, producing(out, dry_run) as run:
            writer = ProseWriter(client, run, sample_rows) if client else None
            produce_datasets(sources, run, Request(prose_writer=writer, **options), tracked)
    finally:
        if client and client.calls:
            say(usage(client))
