"""`okf verify`"""

import os
import re
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from mkdocs_okf.cli.arguments import find_concept, find_root, read_actor, read_bundle, read_instant
from mkdocs_okf.cli.editing import changing, dry_run_option, show_dry_run
from mkdocs_okf.cli.terminal import WrongUsage, say
from mkdocs_okf.edit.verify import verify as sign_off
from mkdocs_okf.history.git import HistoryError, configured_user
from mkdocs_okf.trust.verdicts import judge, stale_from

_DAYS = re.compile(r"([0-9]{1,5})d")


@click.command()
@click.argument("bundle")
@click.argument("concepts", metavar="CONCEPT...", nargs=-1, required=True)
@click.option(
    "--by",
    metavar="ACTOR",
    help="Who signs: human:ID, or process:ID for a job. On a terminal, git's user by default.",
)
@click.option(
    "--stale-after",
    metavar="WHEN",
    help="When the next check is due: a date, or a number of days such as 90d.",
)
@click.option("--no-log", is_flag=True, help="Add no entry to log.md.")
@dry_run_option
def verify(
    bundle: str,
    concepts: tuple[str, ...],
    by: str | None,
    stale_after: str | None,
    no_log: bool,
    dry_run: bool,
) -> None:
    """Sign off each CONCEPT as it now is. Any later change of meaning outdates the sign-off.

    CONCEPT is an id or a path. If one can't be signed off, none is.
    """
    root = find_root(bundle)
    actor = read_actor(_person_at_the_terminal(root) if by is None else by)
    due = None if stale_after is None else _due(stale_after)
    with changing(root, dry_run=dry_run) as writer:
        loaded = read_bundle(root)
        named = {found.id: found for found in (find_concept(loaded, name) for name in concepts)}
        verdicts = judge(loaded, writer.now)
        signed = {
            id_: sign_off(writer, loaded, each, verdicts[id_], actor, due, is_logged=not no_log)
            for id_, each in named.items()
        }
        drafts = writer.commit()
    if dry_run:
        show_dry_run(bundle, drafts)
        return
    for id_, concept in named.items():
        if signed[id_]:
            say(f"Signed off {id_} as {actor}.")
        else:
            say(f"No change: {actor} has already signed off this version of {id_} today.")
        if due is None and (old := stale_from(concept)) and old <= writer.now:
            say(f"It is still stale, as it has been since {old.date()}; add --stale-after.")


def _person_at_the_terminal(root: Path) -> str:
    # Some CI systems give their jobs a terminal.
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("CI"):
        raise WrongUsage(
            "This is not a person's terminal, so say who signs: "
            "--by human:ID, or --by process:ID for a job."
        )
    with suppress(HistoryError):
        if user := configured_user(root):
            return f"human:{user}"
    raise WrongUsage("git has no `user.email` or `user.name`; say who signs with --by human:ID.")


def _due(text: str) -> datetime:
    now = datetime.now(UTC)
    if days := _DAYS.fullmatch(text.strip()):
        due = now.replace(hour=0, minute=0, second=0) + timedelta(days=int(days[1]))
    else:
        due = read_instant("--stale-after", text, "YYYY-MM-DD, or as days such as 90d")
    if due <= now:
        raise WrongUsage(f"--stale-after is '{text}', which has passed; give a later day.")
    return due.replace(microsecond=0)
