"""`okf learn trust`"""

from pathlib import Path

import click

from mkdocs_okf.cli.commands.learn.workspace import folder_argument, opened, trust_scorer
from mkdocs_okf.errors import UsageError


@click.command()
@folder_argument
def trust(folder: Path) -> None:
    """Allow DIR's scorer to run with your rights. `okf learn status` shows its command.

    The approval lapses if the command or a file that it names changes, or if DIR moves.
    """
    with opened(folder) as workspace:
        if workspace.state.batch.built_in_scorer:
            raise UsageError(f"'{folder}' has a built-in scorer, which needs no approval.")
        if (scorer := workspace.state.batch.scorer) is None:
            raise UsageError(f"'{folder}' has no scorer; give scores with `okf learn record`.")
        trust_scorer(folder, scorer)
