"""`okf learn run`"""

from pathlib import Path

import click

from mkdocs_okf.cli.commands.learn.workspace import folder_argument, opened, say_round, say_tasks
from mkdocs_okf.cli.model_options import model_options, open_client, usage
from mkdocs_okf.cli.terminal import Failure, WrongUsage, say
from producer.learn.approval import command_for, reason_to_refuse
from producer.learn.model_roles import play_roles
from producer.learn.requests import open_requests
from producer.learn.workspace import Workspace
from producer.models import ModelError
from producer.models.structured_client import StructuredClient


@click.command()
@folder_argument
@model_options
def run(folder: Path, model: str | None, model_url: str | None, max_calls: int) -> None:
    """Have a model do the tasks, keep the wiki and propose skills, until the last round ends.

    If it stops early, run it again: it goes on where it was.
    """
    if (client := open_client(model, model_url, max_calls)) is None:
        raise WrongUsage("There is no model; add --model, or drive DIR with `okf learn next`.")
    with opened(folder) as workspace:
        try:
            _play_on(workspace, client)
        except ModelError as error:
            raise Failure(error) from error
        finally:
            say(usage(client))
        if obstacle := workspace.obstacle():
            raise Failure(obstacle)
    say(f"All rounds are done; `{command_for('export', folder)} OUT` writes the retained skill.")


def _play_on(workspace: Workspace, client: StructuredClient) -> None:
    state = workspace.state
    reported, place = len(state.rounds), None
    while True:
        workspace.score_outputs()
        for ended in state.rounds[reported:]:
            say_round(ended)
            say_tasks(ended)
        reported = len(state.rounds)
        if (request := next(open_requests(workspace), None)) is None:
            return
        if state.batch.scorer and (reason := reason_to_refuse(workspace.root, state.batch.scorer)):
            raise Failure(reason)
        if place != (place := (state.round, state.phase)):
            say(f"Round {state.round}: {state.phase}")
        play_roles(workspace, request, client)
