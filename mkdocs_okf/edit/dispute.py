"""Says that a concept is wrong, or takes that back."""

from collections.abc import Collection

from mkdocs_okf.bundle.actors import respelled
from mkdocs_okf.bundle.frontmatter.keys import DISPUTE_KEYS
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.model import Dispute, Document
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import append_line, entry_texts, remove_items, with_frontmatter
from mkdocs_okf.edit.log import UNLOGGED, Note
from mkdocs_okf.edit.markup import escaped, one_line
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.trust.disputes import CLOCK_SKEW, open_disputes

MOST_CHARACTERS = 1_000
"""Of a reason or a quotation. Each stands in the banner."""


def dispute(
    writer: Writer,
    concept: Document,
    by: str,
    reason: str,
    quote: str = "",
    *,
    is_logged: bool = True,
) -> bool:
    """Stage it. False if they have said just that already. Raises RefusedError."""
    reason, quote = one_line(reason), one_line(quote)
    if not reason or max(len(reason), len(quote)) > MOST_CHARACTERS:
        message = (
            f"Say what is wrong, and keep that and any quote to {MOST_CHARACTERS:,} characters."
        )
        raise RefusedError(concept.path, message)
    earlier = open_disputes(concept, writer.now)
    if any((each.by, each.reason, each.quote) == (by, reason, quote) for each in earlier):
        return False
    # It must not seem to come before a review that is dated a little ahead.
    times = filter(None, (each.at.instant for each in concept.meta.verified))
    at = max([writer.now, *(each for each in times if each - writer.now <= CLOCK_SKEW)])
    entry = {"by": by, "at": rfc_3339(at), "reason": reason, **({"quote": quote} if quote else {})}
    draft = with_frontmatter(writer.as_loaded(concept), "disputed")
    note = Note("Dispute", f"was disputed by {escaped(by)}.") if is_logged else UNLOGGED
    return writer.stage(append_line(draft, "disputed", entry), note)


def withdraw(writer: Writer, concept: Document, by: str) -> None:
    """Stage the removal of their open disputes. Raises RefusedError."""
    own = [each for each in open_disputes(concept, writer.now) if each.by == by]
    if not own:
        message = f"It has no open dispute by {by}; only its author can withdraw one."
        raise RefusedError(concept.path, message)
    draft = without_disputes(writer.as_loaded(concept), own)
    writer.stage(draft, Note("Dispute", f"is no longer disputed by {escaped(by)}."))


def without_disputes(draft: Draft, disputes: Collection[Dispute]) -> Draft:
    unwanted = {each.gist[:2] for each in disputes}
    for key in DISPUTE_KEYS if disputes else ():
        draft = remove_items(draft, key, lambda item: _by_and_at(item) in unwanted)
    return draft


def _by_and_at(item: Value) -> tuple[str | None, str | None]:
    texts = entry_texts(item)
    return respelled(texts.get("by", "")) or None, texts.get("at") or None
