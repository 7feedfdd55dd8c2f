"""Gives a concept the content that a person last signed off."""

from dataclasses import dataclass

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.tree import Tree
from mkdocs_okf.edit.content import WRITTEN_KEYS, with_content_of
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.misplaced import with_frontmatter_in_place
from mkdocs_okf.history.git import HistoryError
from mkdocs_okf.history.on_demand import PastOnDemand
from mkdocs_okf.history.signed_version import OldPage, first_to_hold, relinked_text, signed_version
from mkdocs_okf.trust.verdicts import Verdict


@dataclass(frozen=True, slots=True)
class Restored:
    draft: Draft
    """It keeps its present status, owner, next check, reviews and disputes."""
    commit: str
    files: dict[str, bytes]
    """The images and the code that it showed, as they were, if they are not so now."""


def restored(draft: Draft, bundle: Bundle, verdict: Verdict, git: PastOnDemand) -> Restored:
    """`draft` is the concept's file as it is. Raises RefusedError."""
    concept, review = bundle.documents[draft.path], verdict.last_review
    if review is None:
        raise RefusedError(
            draft.path, "No person has signed it off, so no version is the right one."
        )
    try:
        past = git.require()
        with past.reading() as files:
            # The digest of a rendered page is none that a file has.
            old = first_to_hold(past, concept, review, files) if bundle.is_overlay else None
            old = old or signed_version(past, bundle, concept, review)
            tree = past.tree_at(old.commit, files)
            text = relinked_text(past, tree, old.document, concept, bundle)
            then = {past.present_path(path): tree.data(path) for path in _files_of(old, tree)}
    except HistoryError as error:
        raise RefusedError(draft.path, f"The signed version can't be had, as {error}") from error
    signed = with_frontmatter_in_place(Draft.of(draft.path, text.encode()))
    changed = {
        path: data
        for path, data in then.items()
        if data is not None and not _is_same(data, bundle.tree.data(path))
    }
    return Restored(with_content_of(draft, signed, *WRITTEN_KEYS), old.commit, changed)


def _files_of(old: OldPage, tree: Tree) -> list[str]:
    contract = old.document.meta.contract
    named = contract.computation if contract else None
    return [*old.shown.images, *([tree.resolve(old.document.path, named).path] if named else [])]


def _is_same(old: bytes, new: bytes | None) -> bool:
    return new is not None and old.replace(b"\r\n", b"\n") == new.replace(b"\r\n", b"\n")
