"""The review queue, and what changed in one of its pages, for a program."""

import click

from mkdocs_okf.bundle.actors import is_named
from mkdocs_okf.errors import UsageError
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.query.changes import change_lines
from mkdocs_okf.query.lists import PAGE_SIZE, next_offset
from mkdocs_okf.query.published import Answer, PublishedBundle, clipped
from mkdocs_okf.trust.queue import review_items

_MOST_CHARACTERS = 8_000


def queue(published: PublishedBundle, owner: str | None, offset: int) -> Answer:
    now = published.publication.now
    items = [
        item
        for item in review_items(published.publication)
        if item.reasons(now) and (owner is None or any(is_named(o, owner) for o in item.owners))
    ]
    rows = []
    for item in items[offset : offset + PAGE_SIZE]:
        about = published.about(item.concept)
        row = {key: about[key] for key in ("id", "title", "verdict", "disputes") if key in about}
        rows.append(row | {"reasons": item.reasons(now), "owners": item.owners[:5]})
    return {"total": len(items), "concepts": rows, "next_offset": next_offset(offset, items)}


def changes(published: PublishedBundle, judged: JudgedBundle, name: str) -> Answer:
    """`judged` has the version to compare. Raises UsageError."""
    page = published.find(name)[0]
    if judged.changes is None:
        raise UsageError("An overlay's old pages are only for a reviewer; ask a person.")
    if page.path not in judged.publication.verdicts:
        raise UsageError(f"'{page.id}' is no concept, so it has no review; ask for a concept.")
    if page.path in judged.bundle.held:
        text = "An edit waits for a review, and is held back until then."
    else:
        text = click.unstyle("\n".join(change_lines(judged, page.path)))
    return published.about(page) | {"changes": clipped(text, _MOST_CHARACTERS)}
