"""Gives a concept an owner."""

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.old_digests import V1, digest_v2
from mkdocs_okf.edit.frontmatter import get_value, remove_key, set_value
from mkdocs_okf.edit.log import UNLOGGED
from mkdocs_okf.edit.verify import with_digest
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.trust.verdicts import Verdict


def set_owner(
    writer: Writer, bundle: Bundle, concept: Document, verdict: Verdict, owners: tuple[str, ...]
) -> bool:
    """Stage the change. With no `owners`, the concept takes its folder's again."""
    draft = writer.as_loaded(concept)
    if concept.meta.owners == owners:
        return False
    is_list = bool(owners[1:] or get_value(draft, "owners"))
    key, other = ("owners", "owner") if is_list else ("owner", "owners")
    draft = remove_key(draft, other)
    draft = (
        set_value(draft, [key], owners if is_list else owners[0])
        if owners
        else remove_key(draft, key)
    )
    # Digest v1 covers the owner, so a review that has one would lapse.
    in_v1 = [each for each in verdict.current if each.version == V1]
    return writer.stage(with_digest(draft, in_v1, digest_v2(bundle.tree, concept)), UNLOGGED)
