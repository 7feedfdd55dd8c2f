"""`okf learn run`"""

from pathlib import Path
from typing import Any

import click

from mkdocs_okf.cli.commands.learn.playing import chosen_player, play, player_options
from mkdocs_okf.cli.commands.learn.workspace import folder_argument, opened
from mkdocs_okf.cli.terminal import say
from mkdocs_okf.errors import UsageError
from mkdocs_okf.learn.tasks.approval import command_for


@click.command()
@folder_argument
@player_options
def run(folder: Path, retry: bool, **options: Any) -> None:
    """Have an agent or a model do the tasks, keep the wiki and propose skills, to the last round.

    The command of --agent gets each request as JSON on standard input, and prints its reply. It
    runs in a new folder, and sees none of your other files where bubblewrap works.
    If the run stops early, run it again: it goes on where it was.
    """
    if (player := chosen_player(None, **options)) is None:
        raise UsageError(
            "There is no model; add --model or --agent, or drive DIR with `okf learn next`."
        )
    with opened(folder) as workspace:
        play(workspace, player, retry=retry)
    say(f"All rounds are done; `{command_for('export', folder)} OUT` writes the retained skills.")
    if workspace.state.batch.tasks.test:
        say(f"`{command_for('report', folder)}` measures its gain on the test tasks.")
