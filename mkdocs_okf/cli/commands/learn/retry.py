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


@click.command()
@folder_argument
def retry(folder: Path) -> None:
    """Run the scorer on each output that has no score. No task is done again."""
    with opened(folder) as workspace, rounds_reported(workspace):
        before = len(workspace.state.scores)
        workspace.score_outputs(retry=True)
        say(f"Scored {counted(len(workspace.state.scores) - before, 'output')}.")
        require_scores(workspace)
