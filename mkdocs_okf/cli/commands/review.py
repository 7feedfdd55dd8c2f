"""`okf review`"""

from collections.abc import Iterator

import click

from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.cli.arguments import find_concept
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.queue_report import QueueReport
from mkdocs_okf.cli.terminal import format_option, print_json, say, word_diff_lines
from mkdocs_okf.export.verdict import verdict_keys
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.trust.changes import Change, Changes
from mkdocs_okf.trust.verdicts import Verdict
from mkdocs_okf.trust.warnings import WARNINGS


@click.command()
@click.argument("bundle")
@click.argument("concept", required=False)
@click.option("--owner", metavar="ACTOR", help="Show only this owner's part of the queue.")
@click.option("--hidden", is_flag=True, help="List the pages that the site hides, too.")
@format_option
@config_options
@click.option("-v", "--verbose", is_flag=True, help="List the whole queue, however long.")
def review(
    bundle: str,
    concept: str | None,
    owner: str | None,
    hidden: bool,
    format_: str,
    verbose: bool,
) -> None:
    """Show BUNDLE's review queue, or what changed in CONCEPT since a person signed it off.

    CONCEPT is an id or a path. The diff comes from git history.
    """
    project = open_project(bundle)
    if concept is not None:
        judged = announced(project.judged()).for_reviewer(with_private=True)
        _show_changes(judged, find_concept(judged.bundle, concept), as_json=format_ == "json")
        return
    if hidden:
        judged = announced(project.judged()).for_reviewer(with_private=True)
    else:
        judged = announced(project.published())
    if format_ == "json":
        QueueReport(judged, owner).as_json()
    else:
        QueueReport(judged, owner).as_text(verbose=verbose)


def _show_changes(judged: JudgedBundle, concept: Document, *, as_json: bool) -> None:
    """`judged` is a reviewer's."""
    bundle, publication, changes = judged.bundle, judged.publication, judged.changes
    assert changes
    verdict = publication.verdicts[concept.path]
    lines = list(_lines(changes, concept, verdict))
    if as_json:
        keys, text = verdict_keys(concept, publication), click.unstyle("\n".join(lines))
        print_json(
            id=concept.id, title=concept.title, **keys, digest=digest(bundle, concept), changes=text
        )
        return
    warnings = (WARNINGS[name].words.lower() for name in verdict.warnings)
    standing = dict.fromkeys((verdict.tier.value, concept.status, *warnings))
    say(f"{concept.title} ({concept.id}): {', '.join(standing)}", bold=True)
    click.echo("\n".join(lines))


def _lines(changes: Changes, concept: Document, verdict: Verdict) -> Iterator[str]:
    own, last = changes.since_review(concept.path), verdict.last_review
    if own is None or last is None:
        yield "There is no diff, because no person has signed it off; read the whole page."
        return
    yield printable(f"Last signed off by {last.by} at {last.at.text}.")
    yield from _diff(own)
    for change in changes.in_sources(concept.path):
        yield printable(f"Its source {change.new.id} changed after that.")
        yield from _diff(change)
    for source in verdict.modified_sources:
        yield printable(f"Its source {source.resource.text} changed after that.")


def _diff(change: Change) -> Iterator[str]:
    if change.old is None:
        yield printable(f"There is no diff: {change.why_unknown}")
    elif change.keeps_meaning:
        yield "Its content has not changed since."
    else:
        for key, old, new in change.fields:
            yield from word_diff_lines(f"{key}: {old}", f"{key}: {new}")
        if change.old.body.split() != change.new.body.split():
            yield from word_diff_lines(change.old.body.lstrip("\n"), change.new.body.lstrip("\n"))
        elif change.old.body != change.new.body:  # spaces count inside code
            yield from word_diff_lines(change.old.body, change.new.body, is_code=True)
        if change.code:
            yield printable(f"In {change.code[0]}:")
            yield from word_diff_lines(
                *(code.rstrip("\n") for code in change.code[1:]), is_code=True
            )
        yield from (printable(f"The image {path} has changed.") for path in change.images)
