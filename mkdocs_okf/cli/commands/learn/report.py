"""`okf learn report`"""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from mkdocs_okf.cli.commands.learn.playing import chosen_player, last_player, play, player_options
from mkdocs_okf.cli.commands.learn.workspace import folder_argument, opened
from mkdocs_okf.cli.terminal import counted, format_option, print_json, say
from mkdocs_okf.errors import UserError
from mkdocs_okf.learn.events import Unsealed
from mkdocs_okf.learn.gate import better
from mkdocs_okf.learn.history import Phase, Study
from mkdocs_okf.learn.study import gain_of, retained_means
from mkdocs_okf.learn.tasks.approval import command_for
from mkdocs_okf.learn.wiki.pages import NOT_ISOLATED
from mkdocs_okf.learn.workspace import WIKI


@click.command()
@folder_argument
@format_option
@player_options
def report(folder: Path, format_: str, retry: bool, **options: Any) -> None:
    """Run the starting and the retained skill on the test tasks, once, and give the gain.

    The tasks are done by the agent or model of your last `okf learn run`, unless you name another.
    An agent is isolated as that run was.
    """
    with opened(folder) as workspace:
        player = chosen_player(last_player(workspace), **options)
        state = workspace.state
        if not state.batch.tasks.test:
            raise UserError("This batch has no test tasks; start one with --test FILE.")
        if state.phase not in (Phase.TEST, Phase.DONE):
            raise UserError(f"The batch has not ended; go on with `{command_for('run', folder)}`.")
        if state.awaits_test:
            workspace.add(Unsealed())
        workspace.score_outputs()
        if state.study is None and player:
            with redirect_stdout(sys.stderr if format_ == "json" else sys.stdout):
                play(workspace, player, retry=retry)
        if state.study is None:
            remedy = (
                f"add --agent or --model, or answer them through `{command_for('next', folder)}`"
            )
            raise UserError(workspace.obstacle() or f"The test tasks are open; {remedy}.")
        page = folder / WIKI / workspace.wiki.path_for(f"study-{state.round}", "studies")
    if format_ == "json":
        _print_data(state.study, page)
    else:
        _show(state.study, page)


def _print_data(study: Study, page: Path) -> None:
    gain = gain_of(study)
    verdict = gain.verdict
    print_json(
        tasks=verdict.tasks,
        direction=study.batch.direction,
        starting_mean=verdict.before,
        retained_mean=verdict.after,
        won=len(verdict.won),
        lost=len(verdict.lost),
        interval=gain.interval,
        may_be_luck=gain.may_be_luck,
        is_isolated=study.is_isolated,
        conclusion=gain.conclusion,
        validation_means=retained_means(study),
        page=str(page),
    )


def _show(study: Study, page: Path) -> None:
    gain = gain_of(study)
    verdict, (before, after) = gain.verdict, gain.verdict.means
    say(f"On {counted(verdict.tasks, 'test task')} ({better(study.batch)}):", bold=True)
    say(f"  Starting skill: {before}")
    say(f"  Retained skill: {after}")
    say(f"  Difference:     {gain.difference}")
    for word, tasks in (("Won: ", verdict.won), ("Lost:", verdict.lost)):
        names = f" ({', '.join(tasks[:8])}{', …' if len(tasks) > 8 else ''})" if tasks else ""
        say(f"  {word}           {len(tasks):,}{names}")
    say(gain.conclusion, bold=True)
    if not study.is_isolated:
        say(NOT_ISOLATED, colour="yellow")
    say(f"The wiki has this in {page}.")
