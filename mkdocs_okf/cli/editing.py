"""What the commands that change a bundle have in common."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from mkdocs_okf.cli.terminal import say, show_diff, shown
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.verify import SignOff
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.errors import UserError
from mkdocs_okf.project.project import Project
from mkdocs_okf.trust.verdicts import Freshness

dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show the changes as a diff, and write nothing."
)
key_option = click.option(
    "--key",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The SSH key that signs. Default: git's user.signingkey, or a listed one in ssh-agent.",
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


def tell_of_sign_off(sign_off: SignOff, is_changed: bool, if_stale: str) -> None:
    """`if_stale` says how to set the next check."""
    id_, verdict, review = sign_off.concept.id, sign_off.verdict, sign_off.review
    if is_changed:
        say(f"Signed off {id_} as {review.by}.")
    else:
        say(f"No change: {review.by} has already signed off this version of {id_} today.")
    for kept in verdict.disagreements if review.is_human else ():
        say(f"That keeps the page's version of {kept.part}, though the source disagrees.")
    if sign_off.draft.document.is_draft:
        say(f"{id_} is still a draft; `okf verify --stable` ends that.")
    if not sign_off.stale_after and verdict.freshness in (Freshness.STALE, Freshness.UNREADABLE):
        say(f"{id_} is still stale; {if_stale}.")


def show_dry_run(bundle: str, drafts: Iterable[Draft]) -> None:
    for draft in drafts:
        old = None if draft.original is None else Draft.of(draft.path, draft.original).text
        show_diff(shown(bundle, draft.path), old, draft.text)
    say("This was a dry run, so nothing was written.")
