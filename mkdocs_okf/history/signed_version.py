"""Finds, in git, the version of a concept that a reviewer signed off."""

from dataclasses import dataclass

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import IN_BUNDLE, V3, Shown
from mkdocs_okf.bundle.links.spellings import new_spellings, spellings
from mkdocs_okf.bundle.model import Document, Reference, Verification
from mkdocs_okf.bundle.old_digests import V1, digest_v1, digest_v2
from mkdocs_okf.bundle.tree import Tree
from mkdocs_okf.history.git import HistoryError
from mkdocs_okf.history.old_files import OldFiles
from mkdocs_okf.history.on_demand import NOT_COMMITTED
from mkdocs_okf.history.past import Past
from mkdocs_okf.history.reviews import first_versions

_SHALLOW = "this clone is shallow, and lacks the earlier version; run `git fetch --unshallow`."


@dataclass(frozen=True, slots=True)
class OldPage:
    commit: str
    document: Document
    shown: Shown
    computation: str | None
    """The text of the file that `computation` named."""


def page_at(past: Past, path: str, commit: str, old: OldFiles) -> OldPage | None:
    tree = past.tree_at(commit, old)
    page = tree.page(path)
    if page is None or page.fault:
        return None
    return OldPage(commit, page, Shown(tree, page), tree.computation(page))


def signed_version(past: Past, bundle: Bundle, concept: Document, review: Verification) -> OldPage:
    """Raises HistoryError if the history doesn't hold it."""
    with past.reading() as old:
        if review.digest and not bundle.matches(concept, review):
            found = _with_digest(past, bundle, concept, review, old)
        else:
            found = first_to_hold(past, concept, review, old)
    if found:
        return found
    raise HistoryError(_SHALLOW if past.cut_off else NOT_COMMITTED)


def relinked_text(past: Past, then: Tree, old: Document, page: Document, bundle: Bundle) -> str:
    """An old version, with its links spelled as they must be after the moves since."""

    def leads_to(reference: Reference, path: str) -> bool:
        target = bundle.resolver.resolve(page.path, reference)
        return target.path == path and target.kind in IN_BUNDLE and not target.loose

    text = old.text
    places = {(start, end): reference for reference, start, end in spellings(old, text)}
    for (start, end), reference in sorted(places.items(), reverse=True):
        target = then.resolve(old.path, reference)
        path = past.present_path(target.path)
        if target.kind in IN_BUNDLE and (path, page.folder) != (target.path, old.folder):
            forms = new_spellings(reference, target, path, old.folder, page.folder)
            leading = (
                f for f in (reference.text, *forms) if leads_to(reference._replace(text=f), path)
            )
            text = text[:start] + next(leading, text[start:end]) + text[end:]
    return text


def first_to_hold(
    past: Past, concept: Document, review: Verification, old: OldFiles
) -> OldPage | None:
    """Without a digest, the best witness is the commit that added the review."""
    for _, version, _ in first_versions(past, concept, [review], old):
        first = (
            None
            if version.commit in past.cut_off
            else page_at(past, concept.path, version.commit, old)
        )
        generated = first.document.meta.generated_at if first else None
        written, signed = generated.instant if generated else None, review.at.instant
        return None if written and signed and written > signed else first
    return None


def _with_digest(
    past: Past, bundle: Bundle, concept: Document, review: Verification, old: OldFiles
) -> OldPage | None:
    now, code = Shown(bundle.tree, concept), bundle.computations.get(concept.path)
    files = [concept.path, *now.images, *now.embedded, *([code.file] if code and code.file else [])]
    added = (version.commit for _, version, _ in first_versions(past, concept, [review], old))
    for commit in dict.fromkeys((*added, *past.commits(files))):
        if page := page_at(past, concept.path, commit, old):
            made = digest_v1 if review.version == V1 else digest_v2
            own = (
                page.shown.digests(bundle.moves)
                if review.version == V3
                else {made(past.tree_at(commit, old), page.document)}
            )
            if (review.digest or "").lower() in own:
                return page
    return None
