"""What the commands that change a bundle have in common."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from mkdocs_okf.cli.terminal import say, show_diff, shown
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.errors import UserError
from mkdocs_okf.project.project import Project

dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show the changes as a diff, and write nothing."
)


@contextmanager
def changing(project: Project, *, dry_run: bool) -> Iterator[Writer]:
    with os_errors_shown(project.root), project.writing(dry_run=dry_run) as writer:
        yield writer


@contextmanager
def os_errors_shown(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        name = error.filename or place
        raise UserError(
            f"{name}: {error.strerror}; check the free space and permissions."
        ) from error


def show_dry_run(bundle: str, drafts: Iterable[Draft]) -> None:
    for draft in drafts:
        old = None if draft.original is None else Draft.of(draft.path, draft.original).text
        show_diff(shown(bundle, draft.path), old, draft.text)
    say("This was a dry run, so nothing was written.")
