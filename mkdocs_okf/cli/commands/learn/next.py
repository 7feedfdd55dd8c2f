"""`okf learn next`"""

from pathlib import Path

import click

from mkdocs_okf.cli.commands.learn.workspace import folder_argument, opened
from mkdocs_okf.cli.terminal import print_json
from mkdocs_okf.learn.agents.driving import next_step


@click.command()
@folder_argument
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Print at most this many.")
def next(folder: Path, limit: int | None) -> None:
    """Print the open requests as JSON. They stay open until `okf learn record` takes a reply.

    Exits with 1 if there is none because outputs lack their scores; `blocked` then says why.
    """
    with opened(folder) as workspace:
        step = next_step(workspace, limit)
    print_json(**step)
    if step["blocked"] and not step["requests"]:
        raise SystemExit(1)
