"""Gives a concept an owner."""

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.old_digests import V1, digest_v2
from mkdocs_okf.edit.frontmatter import get_value, remove_key, set_value
from mkdocs_okf.edit.log import UNLOGGED
from mkdocs_okf.edit.verify import as_loaded, with_digest
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.trust.verdicts import Verdict


def set_owner(
    writer: Writer, bundle: Bundle, concept: Document, verdict: Verdict, owner: str
) -> bool:
    """Stage the change. With no `owner`, the concept takes its folder's again."""
    draft = as_loaded(writer, concept)
    if concept.meta.owners == ((owner,) if owner else ()):
        return False
    key, other = ("owners", "owner") if get_value(draft, "owners") else ("owner", "owners")
    draft = remove_key(draft, other)
    value = (owner,) if key == "owners" else owner
    draft = set_value(draft, [key], value) if owner else remove_key(draft, key)
    # Digest v1 covers the owner, so a review that has one would lapse.
    in_v1 = [each for each in verdict.current if each.version == V1]
    return writer.stage(with_digest(draft, in_v1, digest_v2(bundle.tree, concept)), UNLOGGED)
