"""`okf review`"""

from datetime import datetime

import click

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest, digests
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.cli.arguments import find_concept, find_root, read_bundle
from mkdocs_okf.cli.queue_report import show_queue
from mkdocs_okf.cli.site_config import find_settings
from mkdocs_okf.cli.terminal import say, show_diff, shown
from mkdocs_okf.history.git import HistoryError
from mkdocs_okf.history.signed_version import past_of, signed_version
from mkdocs_okf.trust.verdicts import Freshness, judge, resolve_now


@click.command()
@click.argument("bundle")
@click.argument("concept", required=False)
@click.option("--config", metavar="FILE", help="Show the queue of this mkdocs.yml's site.")
@click.option("-v", "--verbose", is_flag=True, help="List the whole queue, however long.")
def review(bundle: str, concept: str | None, config: str | None, verbose: bool) -> None:
    """Show BUNDLE's review queue, or what changed in CONCEPT since a person signed it off.

    CONCEPT is an id or a path. The diff comes from git history.
    """
    root = find_root(bundle)
    settings = find_settings(config, root)
    loaded = read_bundle(root, settings.excluded, in_parallel=True, history=settings.history)
    now = resolve_now(settings.now)
    if concept is None:
        show_queue(loaded, settings, now, verbose=verbose)
    else:
        _show_changes(bundle, loaded, find_concept(loaded, concept), now)


def _show_changes(typed: str, bundle: Bundle, concept: Document, now: datetime) -> None:
    verdict = judge(bundle, now)[concept.id]
    standing = [verdict.tier.value, concept.status]
    standing += ["review outdated"] * verdict.review_outdated
    standing += ["stale"] * (verdict.freshness is Freshness.STALE)
    say(f"{concept.title} ({concept.id}): {', '.join(standing)}", bold=True)
    last = verdict.last_review
    if last is None:
        say("There is no diff, because no person has signed it off; read the whole page.")
        return
    say(f"Last signed off by {last.by} at {last.at.text}.")
    for name in verdict.changed_source_names:
        say(f"Its source {name} changed after that.")
    try:
        is_unchanged = (last.digest or "").lower() in digests(bundle, concept)
        signed = None if is_unchanged else signed_version(past_of(bundle), bundle, concept, last)
    except HistoryError as error:
        say(f"There is no diff: {error}")
        return
    if signed is None or signed.digest == digest(bundle, concept):
        say("Its content has not changed since.")
        return
    say(f"Changes since commit {signed.commit[:10]}:")
    show_diff(shown(typed, concept.path), signed.document.text, concept.text)
    computation = bundle.computations.get(concept.path)
    if computation and computation.file:
        show_diff(shown(typed, computation.file), signed.computation, computation.code)
