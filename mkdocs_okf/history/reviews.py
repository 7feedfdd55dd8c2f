"""Binds each review to the commit that added it, and finds whether its page has changed since."""

from collections.abc import Iterator, Sequence, Set
from functools import cache, partial
from posixpath import basename
from typing import NamedTuple

from mkdocs_okf.bundle.bundle import Bundle, History
from mkdocs_okf.bundle.covered_keys import without_disputes, words_in_keys
from mkdocs_okf.bundle.digest import Shown
from mkdocs_okf.bundle.fields.reader import FieldReader
from mkdocs_okf.bundle.fields.trust import read_verified
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.placement import find_parts, read_frontmatter
from mkdocs_okf.bundle.links.resolver import is_external
from mkdocs_okf.bundle.model import Document, Role, Verification
from mkdocs_okf.bundle.moves import former_paths
from mkdocs_okf.bundle.old_digests import V1, V2, meaning_v2
from mkdocs_okf.history.old_files import OldFiles
from mkdocs_okf.history.on_demand import PastOnDemand
from mkdocs_okf.history.past import Past, Version
from mkdocs_okf.markdown.words import count_changed_words
from mkdocs_okf.workers import Jobs, workers_for


class _Since(NamedTuple):
    """What git says of one concept's verifications, as `History` has it."""

    edited: frozenset[Verification]
    intact: frozenset[Verification]
    unchecked: frozenset[Verification]
    words: dict[Verification, int]


def read_history(git: PastOnDemand, bundle: Bundle, *, in_parallel: bool) -> History:
    concepts = [each for each in bundle.concepts.values() if _reviews_to_bind(bundle, each)]
    workers = workers_for(len(concepts)) if in_parallel else 1

    def compare(past: Past, share: Sequence[Document]) -> dict[str, _Since]:
        with past.reading() as old:
            comparer = PageComparer(past, bundle, old)
            return {each.path: comparer.since_reviews(each) for each in share}

    found: dict[str, _Since] = {}
    with git.noting_errors():
        if concepts and git.past:
            jobs = [partial(compare, git.past, concepts[n::workers]) for n in range(workers)]
            found = {k: v for share in Jobs(jobs, workers).results() for k, v in share.items()}
    if git.is_unreadable:
        by_hand = {c.path: frozenset(v for v in c.meta.verified if not v.digest) for c in concepts}
        return History(unchecked=by_hand, gap=git.gap)
    return History(
        edited={path: since.edited for path, since in found.items() if since.edited},
        intact={path: since.intact for path, since in found.items()},
        unchecked={path: since.unchecked for path, since in found.items() if since.unchecked},
        changed_words={path: since.words for path, since in found.items() if since.words},
        gap=git.gap,
    )


def first_versions(
    past: Past, concept: Document, reviews: Sequence[Verification], old: OldFiles
) -> Iterator[tuple[Verification, Version, str]]:
    """For each review that is committed, the first version that holds it, and its text."""
    waiting, seen = list(reviews), set[str]()
    for version in past.versions(concept.path):
        if waiting and version.blob not in seen:
            seen.add(version.blob)
            text = past.text_of(concept.path, version, old)
            held = _reviews_in(text, concept)
            yield from ((review, version, text) for review in waiting if review.key in held)
            waiting = [review for review in waiting if review.key not in held]


class PageComparer:
    """Compares pages with their earlier versions, by what they show."""

    def __init__(self, past: Past, bundle: Bundle, old: OldFiles) -> None:
        self._past, self._bundle, self._old = past, bundle, old
        self._digests = cache(self._present_digests)

    def since_reviews(self, concept: Document) -> _Since:
        edited, intact, unchecked, words = set(), set(), set(), {}
        reviews = _reviews_to_bind(self._bundle, concept)
        for review, version, text in first_versions(self._past, concept, reviews, self._old):
            if review.is_human and (text != concept.text or concept.meta.contract):
                words[review] = self._changed_words(concept, version, text)
            if not _needs_git(self._bundle, concept, review):
                continue
            if self.differs(concept, version.commit, version.path, text) or (
                not review.digest and self._may_show_otherwise(concept, version.path, text)
            ):
                edited.add(review)
            elif version.commit not in self._past.cut_off:
                intact.add(review)
            elif not review.digest:
                unchecked.add(review)
        return _Since(frozenset(edited), frozenset(intact), frozenset(unchecked), words)

    def differs(self, page: Document, commit: str | None, path: str, text: str) -> bool:
        """`path` and `text` are the page's in that commit. With none, only its own text counts."""
        is_same_text = (path, text) == (page.path, page.text)
        then = page if is_same_text else self._bundle.reader.parse(path, text.encode())
        if then.fault or page.fault:
            return not is_same_text
        is_same = (path, then.body, then.covered) == (page.path, page.body, page.covered)
        if is_same and not (commit and shows_other_files(page)):
            return False
        shown = Shown(self._past.tree_at(commit, self._old), then)
        followed = shown.digest(self._past.present_path)
        return self._digests(page.path).isdisjoint((shown.digest(), followed))

    def last_change(self, concept: Document) -> str | None:
        """The commit that gave a page its meaning. None if that is not committed."""
        found = None
        for version in reversed(self._past.versions(concept.path)):
            text = self._past.text_of(concept.path, version, self._old)
            if self.differs(concept, None, version.path, text):
                break
            found = version.commit
        return found

    def _changed_words(self, concept: Document, version: Version, text: str) -> int:
        """In its body, its frontmatter and its computation's file."""
        then = self._bundle.reader.parse(version.path, text.encode())
        trees = self._past.tree_at(version.commit, self._old), self._bundle.tree
        old, new = (
            "\n".join((page.body, words_in_keys(page.covered), tree.computation(page) or ""))
            for tree, page in zip(trees, (then, concept), strict=True)
        )
        return count_changed_words(old, new)

    def _may_show_otherwise(self, concept: Document, path: str, text: str) -> bool:
        """Whether its title came from another file name, or MkDocs may show what we would hide."""
        if self._bundle.is_overlay and text != concept.text:
            then = self._bundle.reader.parse(path, text.encode())
            return len({meaning_v2(each, without_disputes).hash for each in (then, concept)}) > 1
        paths = (concept.path, *former_paths(concept.path, self._bundle.moves))
        return not concept.has_own_title and basename(path) not in map(basename, paths)

    def _present_digests(self, path: str) -> Set[str]:
        return Shown(self._bundle.tree, self._bundle.documents[path]).digests(self._bundle.moves)


def _needs_git(bundle: Bundle, concept: Document, review: Verification) -> bool:
    """Whether only its commit can tell what the page showed."""
    return not review.digest or (review.version in (V1, V2) and bundle.matches(concept, review))


def _reviews_to_bind(bundle: Bundle, concept: Document) -> list[Verification]:
    """A digest tells that a concept has changed, but not by how much."""
    return [
        each
        for each in concept.meta.verified
        if each.at.instant
        if _needs_git(bundle, concept, each)
        or (each.is_human and not bundle.matches(concept, each))
    ]


def shows_other_files(page: Document) -> bool:
    """Whether it has an image, an embed or a computation that may be a file of its own."""
    pairs = zip(page.outline.references, page.outline.spans, strict=True)
    images = (reference for reference, span in pairs if span.alt is not None)
    has_own = any(each.role is not Role.LINK or not is_external(each.text) for each in images)
    return has_own or page.meta.contract is not None


def _reviews_in(text: str, concept: Document) -> Set[object]:
    verified = concept.meta.verified
    if concept.irregular_text or not text.startswith(f"---\n{concept.head}---\n"):
        if "verified" not in text.lower():
            return set()
        report = Report("")
        try:
            root = read_frontmatter(find_parts(text), report)
            verified, _ = read_verified(FieldReader(root, report, {}))
        except UnreadableError:
            return set()
    return {each.key for each in verified}
