"""What the commands of `okf learn` have in common."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from click.core import ParameterSource

from mkdocs_okf.cli.editing import os_errors_shown
from mkdocs_okf.cli.terminal import say
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.learn.events import Command
from mkdocs_okf.learn.history import Round
from mkdocs_okf.learn.journal import JOURNAL
from mkdocs_okf.learn.tasks.approval import approve, files_of
from mkdocs_okf.learn.wiki.pages import summary
from mkdocs_okf.learn.workspace import Workspace

PATH = click.Path(path_type=Path, readable=False)
folder_argument = click.argument("folder", metavar="DIR", type=PATH)


def is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is not ParameterSource.DEFAULT


@contextmanager
def opened(folder: Path) -> Iterator[Workspace]:
    with os_errors_shown(folder):
        if not (folder / JOURNAL).is_file():
            remedy = "check the path, or make one with `okf learn start`"
            raise UsageError(f"'{folder}' is no workspace, as it has no {JOURNAL}; {remedy}.")
        yield Workspace(folder)


@contextmanager
def as_usage() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        raise UsageError(error) from error


@contextmanager
def rounds_reported(workspace: Workspace) -> Iterator[None]:
    """Those that end inside the block. Tasks go unnamed, since the caller may be an agent."""
    before = len(workspace.state.rounds)
    yield
    for ended in workspace.state.rounds[before:]:
        say_round(ended)


def say_round(ended: Round) -> None:
    colour = "green" if ended.result == "admitted" else None
    say(f"Round {ended.number} {summary(ended)}", colour=colour)


def say_tasks(ended: Round) -> None:
    if verdict := ended.verdict:
        for word, tasks in (("won", verdict.won), ("lost", verdict.lost)):
            if tasks:
                say(f"  {word}: {', '.join(tasks)}")


def require_scores(workspace: Workspace, request: str | None = None) -> None:
    if workspace.state.batch.has_scorer and (obstacle := workspace.obstacle(request)):
        raise UserError(obstacle)


def trust_scorer(folder: Path, scorer: Command) -> None:
    approve(folder, scorer)
    say(f"Approved `{shlex.join(scorer.command)}` in {scorer.folder}, until one of these changes:")
    for file in files_of(scorer):
        say(f"  {file}")
