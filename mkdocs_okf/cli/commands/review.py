"""`okf review`"""

import click

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.cli.arguments import find_concept
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.queue_report import QueueReport
from mkdocs_okf.cli.terminal import format_option, print_json, say, say_styled
from mkdocs_okf.export.verdict import verdict_keys
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.query.changes import change_lines
from mkdocs_okf.trust.disputes import open_disputes
from mkdocs_okf.trust.warnings import WARNINGS


@click.command()
@click.argument("bundle")
@click.argument("concept", required=False)
@click.option("--owner", metavar="ACTOR", help="Show only this owner's part of the queue.")
@click.option(
    "--minutes",
    metavar="N",
    type=click.IntRange(1),
    help="List what matters most, and can be read in this time.",
)
@click.option("--hidden", is_flag=True, help="List the pages that the site hides, too.")
@format_option
@config_options
@click.option("-v", "--verbose", is_flag=True, help="List the whole queue, however long.")
def review(
    bundle: str,
    concept: str | None,
    owner: str | None,
    minutes: int | None,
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
        QueueReport(judged, owner, minutes).as_json()
    else:
        QueueReport(judged, owner, minutes).as_text(verbose=verbose)


def _show_changes(judged: JudgedBundle, concept: Document, *, as_json: bool) -> None:
    """`judged` is a reviewer's."""
    publication, changes = judged.publication, judged.changes
    assert changes
    changes.prepare(concept.path)
    verdict = publication.verdicts[concept.path]
    lines = list(change_lines(judged, concept.path))
    if as_json:
        keys, text = verdict_keys(concept, publication), click.unstyle("\n".join(lines))
        print_json(
            id=concept.id, title=concept.title, **keys, digest=judged.digest(concept), changes=text
        )
        return
    warnings = (WARNINGS[name].words.lower() for name in verdict.warnings)
    standing = dict.fromkeys((verdict.tier.value, concept.status, *warnings))
    say(f"{concept.title} ({concept.id}): {', '.join(standing)}", bold=True)
    for each in open_disputes(concept, judged.now):
        about = f" About {quoted(each.quote)}." if each.quote else ""
        say(f"Disputed by {each.by or 'someone'}: {each.reason}{about}")
    say_styled("\n".join(lines))
