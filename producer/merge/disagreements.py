"""Keeps, in a page's frontmatter, the source's version of each part that a person has changed."""

from collections.abc import Mapping

from mkdocs_okf.bundle.digest import digest_alone
from mkdocs_okf.bundle.frontmatter.keys import DISAGREES
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.old_digests import digest_v2
from mkdocs_okf.bundle.tree import Tree
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.frontmatter import append_item, remove_items
from mkdocs_okf.trust.disagreements import is_adopted
from producer.merge.base import fingerprint
from producer.merge.changes import Changes


def with_disagreements(draft: Draft, before: Document, changes: Changes) -> Draft:
    """For a page that is changing anyway, since the list is part of what a review covers."""
    known = {(each.part, fingerprint(each.source)): each for each in before.meta.disagreements}
    is_settled = _was_signed_since_it_was_written(before)
    ended = {
        key
        for key, each in known.items()
        if is_settled or key in changes.superseded or is_adopted(each, draft.document)
    }
    if ended:
        draft = remove_items(draft, DISAGREES, lambda item: _key(item) in ended)
    for conflict in (each for each in changes.conflicts if each.is_fact):
        earlier = known.get((conflict.part, conflict.old_hash))
        was = earlier.was if earlier else conflict.old_hash
        if fingerprint(conflict.wanted) != was:  # else the source has gone back to it
            entry = {"part": conflict.part, "row": conflict.row, "source": conflict.wanted}
            written = {key: text for key, text in (entry | {"was": was}).items() if text}
            draft = append_item(draft, DISAGREES, written)
    return draft


def without_adopted(draft: Draft) -> Draft:
    """So that a later edit doesn't open them again. A page that is signed off is left as it is."""
    page = draft.document
    adopted = {
        (e.part, fingerprint(e.source)) for e in page.meta.disagreements if is_adopted(e, page)
    }
    if not adopted or _was_signed_since_it_was_written(page):
        return draft
    return remove_items(draft, DISAGREES, lambda item: _key(item) in adopted)


def _key(item: Value) -> tuple[str, str] | None:
    if not isinstance(item, Mapping):
        return None
    return str(item.get("part")), fingerprint(item.get("source", ""))


def _was_signed_since_it_was_written(page: Document) -> bool:
    """Times are in whole seconds, so within one second only the digest can tell."""
    written = page.meta.generated_at and page.meta.generated_at.instant
    return any(
        (each.at.instant and written and each.at.instant > written)
        or each.digest in (digest_alone(page), digest_v2(Tree.of_page(page), page))
        for each in page.meta.verified
        if each.is_human
    )
