"""`okf learn retry`"""

from pathlib import Path

import click

from mkdocs_okf.cli.commands.learn.workspace import (
    folder_argument,
    opened,
    require_scores,
    rounds_reported,
)
from mkdocs_okf.cli.terminal import counted, say
from mkdocs_okf.learn.events import Retried


@click.command()
@folder_argument
def retry(folder: Path) -> None:
    """Run the scorer on each output that has no score. No task that has an output is done again.

    The next `okf learn run` also tries the requests on which its agent crashed.
    """
    with opened(folder) as workspace, rounds_reported(workspace):
        before = len(workspace.state.scores)
        workspace.score_outputs(retry=True)
        say(f"Scored {counted(len(workspace.state.scores) - before, 'output')}.")
        if count := len(workspace.state.crashes):
            workspace.add(Retried())
            say(f"The next run tries {counted(count, 'request')} again.")
        require_scores(workspace)
