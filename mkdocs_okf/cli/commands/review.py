"""`okf review`"""

from collections.abc import Container, Iterator

import click

from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.cli.arguments import find_concept
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.queue_report import QueueReport
from mkdocs_okf.cli.terminal import format_option, line_diff_lines, print_json, say, word_diff_lines
from mkdocs_okf.export.verdict import verdict_keys
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.trust.causes import cause_in_words
from mkdocs_okf.trust.changes import Change, Changes, FileChange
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
        judged = announced(project.rendered(project.judged_files())).for_reviewer(with_private=True)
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
    publication, changes = judged.publication, judged.changes
    assert changes
    changes.prepare(concept.path)
    verdict = publication.verdicts[concept.path]
    lines = list(_lines(changes, concept, verdict, publication.documents))
    if as_json:
        keys, text = verdict_keys(concept, publication), click.unstyle("\n".join(lines))
        print_json(
            id=concept.id, title=concept.title, **keys, digest=judged.digest(concept), changes=text
        )
        return
    warnings = (WARNINGS[name].words.lower() for name in verdict.warnings)
    standing = dict.fromkeys((verdict.tier.value, concept.status, *warnings))
    say(f"{concept.title} ({concept.id}): {', '.join(standing)}", bold=True)
    click.echo("\n".join(lines))


def _lines(
    changes: Changes, concept: Document, verdict: Verdict, pages: Container[str]
) -> Iterator[str]:
    own, last = changes.since_review(concept.path), verdict.last_review
    if own is None or last is None:
        yield "There is no diff, because no person has signed it off; read the whole page."
    else:
        yield printable(f"Last signed off by {last.by} at {last.at.text}.")
        yield from _diff(own)
    diffs = dict(changes.in_sources(concept.path))
    check = verdict.last_check
    when = "it was last edited" if check is None else "that" if check.is_human else "its last check"
    for cause in (*verdict.causes_of("source-changed"), *verdict.causes_of("relies-on-changed")):
        verb = "was deleted" if cause.change and cause.change.is_gone else "changed"
        what = "Further up" if cause.via else "Among its sources"
        name = cause_in_words(cause, pages) + ("," if cause.via else "")
        yield printable(f"{what}, {name} {verb} after {when}.")
        if cause.change in diffs:
            diff = diffs[cause.change]
            yield from _diff(diff) if isinstance(diff, Change) else _file_diff(diff)


def _file_diff(change: FileChange) -> Iterator[str]:
    if change.why_unknown:
        yield printable(f"There is no diff: {change.why_unknown}")
    for name, old, new in change.diffs:
        if name != change.source.file or old == new:
            yield printable(
                f"In {name}:" if old != new else f"{name} is new, binary or not compared."
            )
        yield from line_diff_lines(old, new)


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
        for embedded in change.embeds:
            yield printable(f"In {embedded.new.id}, which it embeds:")
            yield from _diff(embedded)
        if change.why_unknown:
            yield printable(f"That is only its file's change, because {change.why_unknown}")
