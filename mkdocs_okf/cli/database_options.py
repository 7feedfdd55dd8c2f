"""The options by which `okf run` and `okf attest` reach a database."""

from collections.abc import Callable
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., None])

_OPTIONS = (
    click.option(
        "--db",
        "database",
        metavar="URL",
        help="For the runtime sqlite, the file's path; for postgres, the URL.",
    ),
    click.option(
        "--project",
        metavar="ID",
        help="The BigQuery project whose jobs run the query. Default: that of your credentials.",
    ),
    click.option(
        "--location",
        metavar="NAME",
        help="Where BigQuery runs the job, such as EU or europe-west2. Default: where the data is.",
    ),
    click.option(
        "--endpoint", metavar="URL", help="Another BigQuery server. It is sent no credentials."
    ),
    click.option(
        "--timeout",
        "seconds",
        metavar="SECONDS",
        type=click.IntRange(1, 86_400),
        default=120,
        show_default=True,
        help="How long the query may take.",
    ),
)


def access_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
