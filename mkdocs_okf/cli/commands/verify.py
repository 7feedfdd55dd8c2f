"""`okf verify`"""

import os
import re
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from mkdocs_okf.bundle.actors import HUMAN
from mkdocs_okf.cli.arguments import (
    find_concept,
    find_concepts,
    git_user,
    read_actor,
    read_instant,
    with_pages_as_concepts,
)
from mkdocs_okf.cli.editing import changing, dry_run_option, show_dry_run
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.terminal import fail_with_all, say
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.sign_off_request import SignOffRequest, read_event
from mkdocs_okf.edit.verify import verify as sign_off
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.trust.verdicts import Freshness, judge

_DAYS = re.compile(r"([0-9]{1,5})d")


@click.command()
@click.argument("bundle")
@click.argument("concepts", metavar="CONCEPT-OR-FOLDER...", nargs=-1)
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
@click.option(
    "--if-digest",
    metavar="DIGEST",
    help="Refuse if the concept, or what it rests on, has changed since `okf review` gave this.",
)
@click.option(
    "--github-event",
    metavar="FILE",
    help="For a workflow: take the concept, its digest and who signs from an issue's event.",
)
@config_options
@dry_run_option
def verify(
    bundle: str,
    concepts: tuple[str, ...],
    by: str | None,
    stale_after: str | None,
    no_log: bool,
    if_digest: str | None,
    github_event: str | None,
    dry_run: bool,
) -> None:
    """Sign off each concept as it now is. Any later change of meaning outdates the sign-off.

    Name a concept by its id or path. A folder stands for the concepts in it that are not
    deprecated. If one can't be signed off, none is.
    """
    project = open_project(bundle)
    if github_event:
        if concepts or by or if_digest:
            raise UsageError(
                "The issue says what to sign; leave out the concept, --by and --if-digest."
            )
        request, by = _read_event(github_event)
        concepts, if_digest = (f"/{request.concept_id}",), request.digest
    elif not concepts:
        raise UsageError("Name a concept or a folder to sign off.")
    if if_digest is not None and len(concepts) > 1:
        raise UsageError("--if-digest is for one concept; name only that.")
    actor = read_actor(_person_at_the_terminal(project.root) if by is None else by)
    due = None if stale_after is None else _due(stale_after)
    with changing(project, dry_run=dry_run) as writer:
        judged = announced(project.rendered(project.judged_files()))
        loaded = with_pages_as_concepts(judged.bundle, concepts)
        if if_digest is None:
            named, refusals = find_concepts(loaded, concepts)
        else:
            named, refusals = [find_concept(loaded, concepts[0])], []
        verdicts, signed = judge(loaded, writer.now), {}
        for each in named:
            try:
                signed[each.id] = sign_off(
                    writer,
                    loaded,
                    each,
                    verdicts[each.id],
                    actor,
                    due,
                    watch=judged.watch,
                    is_logged=not no_log,
                    if_digest=if_digest,
                )
            except RefusedError as error:
                refusals.append(error)
        fail_with_all(refusals)
        drafts = writer.commit()
    if dry_run:
        show_dry_run(bundle, drafts)
        return
    for concept in named:
        if signed[concept.id]:
            say(f"Signed off {concept.id} as {actor}.")
        else:
            say(f"No change: {actor} has already signed off this version of {concept.id} today.")
        for kept in verdicts[concept.id].disagreements if actor.startswith(HUMAN) else ():
            say(f"That keeps the page's version of {kept.part}, though the source disagrees.")
        if due is None and verdicts[concept.id].freshness in (
            Freshness.STALE,
            Freshness.UNREADABLE,
        ):
            say(f"{concept.id} is still stale; add --stale-after to set its next check.")
    if not actor.startswith(HUMAN):
        say(f"That gives only the tier machine-confirmed, since {actor} is not `human:ID`.")


def _read_event(file: str) -> tuple[SignOffRequest, str]:
    try:
        return read_event(Path(file).read_bytes())
    except OSError as error:
        raise UsageError(f"'{file}' can't be read ({error.strerror}); check the path.") from error
    except ValueError as error:
        raise UserError(error) from error


def _person_at_the_terminal(root: Path) -> str:
    # Some CI systems give their jobs a terminal.
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("CI"):
        raise UsageError(
            "This is not a person's terminal, so say who signs: "
            "--by human:ID, or --by process:ID for a job."
        )
    return git_user(root)


def _due(text: str) -> datetime:
    now = datetime.now(UTC)
    if days := _DAYS.fullmatch(text.strip()):
        due = now.replace(hour=0, minute=0, second=0) + timedelta(days=int(days[1]))
    else:
        due = read_instant("--stale-after", text, "YYYY-MM-DD, or as days such as 90d")
    if due <= now:
        raise UsageError(f"--stale-after is '{text}', which has passed; give a later day.")
    return due.replace(microsecond=0)
