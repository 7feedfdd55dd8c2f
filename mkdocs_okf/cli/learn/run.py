"""`okf learn run`"""

from pathlib import Path

import click

from mkdocs_okf.cli.learn.opening import folder_argument, opened, say_round, say_tasks
from mkdocs_okf.cli.models import model_options, open_asker, usage
from mkdocs_okf.cli.terminal import Failure, WrongUsage, say
from producer.learn.approval import command_for, objection
from producer.learn.playing import play
from producer.learn.requests import open_requests
from producer.learn.workspace import Workspace
from producer.models import ModelError
from producer.models.asker import Asker


@click.command()
@folder_argument
@model_options
def run(folder: Path, model: str | None, model_url: str | None, max_calls: int) -> None:
    """Have a model do the tasks, keep the wiki and propose skills, until the last round ends.

    If it stops early, run it again: it goes on where it was.
    """
    if (asker := open_asker(model, model_url, max_calls)) is None:
        raise WrongUsage("There is no model; add --model, or drive DIR with `okf learn next`.")
    with opened(folder) as workspace:
        try:
            _play_on(workspace, asker)
        except ModelError as error:
            raise Failure(error) from error
        finally:
            say(usage(asker))
        if obstacle := workspace.obstacle():
            raise Failure(obstacle)
    say(f"All rounds are done; `{command_for('export', folder)} OUT` writes the retained skill.")


def _play_on(workspace: Workspace, asker: Asker) -> None:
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
        if state.batch.scorer and (reason := objection(workspace.root, state.batch.scorer)):
            raise Failure(reason)
        if place != (place := (state.round, state.phase)):
            say(f"Round {state.round}: {state.phase}")
        play(workspace, request, asker)
