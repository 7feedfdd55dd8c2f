"""`okf learn next`"""

import json
from pathlib import Path

import click

from mkdocs_okf.cli.commands.learn.workspace import folder_argument, opened
from producer.learn.requests import open_requests


@click.command()
@folder_argument
def next(folder: Path) -> None:
    """Print the open requests as JSON. They stay open until `okf learn record` takes a reply.

    Exits with 1 if there is none because outputs lack their scores; `blocked` then says why.
    """
    with opened(folder) as workspace:
        workspace.score_outputs()
        requests = [request.written() for request in open_requests(workspace)]
        state, blocked = workspace.state, workspace.obstacle()
    place = {"format": 1, "round": state.round, "phase": state.phase.value}
    click.echo(json.dumps({**place, "blocked": blocked, "requests": requests}, indent=2))
    if blocked and not requests:
        raise SystemExit(1)
