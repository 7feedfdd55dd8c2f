"""`okf verify`"""

import os
import sys
from pathlib import Path

import click

from mkdocs_okf.bundle.actors import HUMAN
from mkdocs_okf.cli.arguments import (
    find_concept,
    find_concepts,
    git_user,
    read_actor,
    read_due,
    with_pages_as_concepts,
)
from mkdocs_okf.cli.editing import (
    changing,
    dry_run_option,
    key_option,
    show_dry_run,
    tell_of_sign_off,
)
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.terminal import fail_with_all, say
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.signing import key_for
from mkdocs_okf.edit.verify import plan_sign_off, stage_sign_offs
from mkdocs_okf.errors import UsageError
from mkdocs_okf.trust.verdicts import judge

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("bundle")
@click.argument("concepts", metavar="CONCEPT-OR-FOLDER...", nargs=-1)
@click.option(
    "--by",
    metavar="ACTOR",
    help="Who signs: human:ID, or process:ID for a job. On a terminal, git's user by default.",
)
@key_option
@click.option(
    "--stale-after",
    metavar="WHEN",
    help="When the next check is due: a date, or a number of days such as 90d.",
)
@click.option("--stable", is_flag=True, help="Also make a draft stable.")
@click.option("--no-log", is_flag=True, help="Add no entry to log.md.")
@click.option(
    "--if-digest",
    metavar="DIGEST",
    help="Refuse if the concept, or what it rests on, has changed since `okf review` gave this.",
)
@click.option(
    "--github-event",
    metavar="FILE",
    help="For a workflow: sign what an issue asks for, or what a pushed pull request had approved.",
)
@click.option(
    "--save-pages",
    metavar="FILE",
    type=_FILE,
    help="For a workflow's job that has no key: only render an overlay's pages into FILE.",
)
@click.option(
    "--load-pages",
    metavar="FILE",
    type=_FILE,
    help="For the job that has it: take them from FILE, and run none of the site's code.",
)
@config_options
@dry_run_option
def verify(
    bundle: str,
    concepts: tuple[str, ...],
    by: str | None,
    key: Path | None,
    stale_after: str | None,
    stable: bool,
    no_log: bool,
    if_digest: str | None,
    github_event: str | None,
    save_pages: Path | None,
    load_pages: Path | None,
    dry_run: bool,
) -> None:
    """Sign off each concept as it now is. Any later change of meaning outdates the sign-off.

    Name a concept by its id or path. A folder stands for the concepts in it that are not
    deprecated. If one can't be signed off, none is.
    """
    project = open_project(bundle)
    due = None if stale_after is None else read_due("--stale-after", stale_after)
    if github_event:
        if concepts or by or if_digest:
            raise UsageError(
                "The event says what to sign; leave out the concept, --by and --if-digest."
            )
        from mkdocs_okf.cli.workflow_sign_off import WorkflowSignOff  # slow to import

        job = WorkflowSignOff(project, github_event, key, due, is_logged=not no_log)
        if save_pages:
            job.save_pages(save_pages)
        elif dry_run:
            show_dry_run(bundle, job.sign(load_pages, dry_run=True))
        else:
            job.sign(load_pages, dry_run=False)
        return
    if save_pages or load_pages:
        raise UsageError("--save-pages and --load-pages are for a workflow; add --github-event.")
    if not concepts:
        raise UsageError("Name a concept or a folder to sign off.")
    if if_digest is not None and len(concepts) > 1:
        raise UsageError("--if-digest is for one concept; name only that.")
    actor = read_actor(_person_at_the_terminal(project.root) if by is None else by)
    with changing(project, dry_run=dry_run) as writer:
        judged = announced(project.rendered(project.judged_files()))
        loaded = with_pages_as_concepts(judged.bundle, concepts)
        if if_digest is None:
            named, refusals = find_concepts(loaded, concepts)
        else:
            named, refusals = [find_concept(loaded, concepts[0])], []
        verdicts, sign_offs = judge(loaded, writer.now), []
        for each in named:
            try:
                sign_offs.append(
                    plan_sign_off(
                        writer,
                        loaded,
                        each,
                        verdicts[each.id],
                        actor,
                        due,
                        watch=judged.watch,
                        is_logged=not no_log,
                        if_digest=if_digest,
                        makes_stable=stable,
                    )
                )
            except RefusedError as error:
                refusals.append(error)
        fail_with_all(refusals)
        signer = key or key_for(actor, loaded.reviewers, loaded.root, writer.now)
        listed = loaded.reviewers.of(actor, writer.now) if loaded.reviewers else ()
        if any(each.key.is_security_key for each in listed) and not dry_run:
            click.echo("If your security key blinks, touch it, once for each page.", err=True)
        changes = stage_sign_offs(writer, loaded, sign_offs, None if dry_run else signer)
        drafts = writer.commit()
    if dry_run:
        show_dry_run(bundle, drafts)
        return
    for sign_off, is_changed in zip(sign_offs, changes, strict=True):
        tell_of_sign_off(sign_off, is_changed, "add --stale-after to set its next check")
    if not actor.startswith(HUMAN):
        say(f"That gives only the tier machine-confirmed, since {actor} is not `human:ID`.")
    elif key and loaded.reviewers is None:
        say("The signature proves nothing until `okf reviewers add` lists its key.")


def _person_at_the_terminal(root: Path) -> str:
    # Some CI systems give their jobs a terminal.
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("CI"):
        raise UsageError(
            "This is not a person's terminal, so say who signs: "
            "--by human:ID, or --by process:ID for a job."
        )
    return git_user(root)
