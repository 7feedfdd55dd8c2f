"""Binds each review to the commit that added it, and finds what has changed since."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import partial
from typing import NamedTuple

from mkdocs_okf.bundle.bundle import Bundle, History
from mkdocs_okf.bundle.digest import computation_file, embedded, image_hash, read_image
from mkdocs_okf.bundle.fields.reader import FieldReader
from mkdocs_okf.bundle.fields.trust import read_verified
from mkdocs_okf.bundle.files import as_text
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.placement import find_parts, read_frontmatter
from mkdocs_okf.bundle.meaning import meaning_of, meaning_of_text
from mkdocs_okf.bundle.model import Document, TargetKind, Verification
from mkdocs_okf.history.git import ReadBlob
from mkdocs_okf.history.past import Past, Version
from mkdocs_okf.workers import Jobs

Sources = Mapping[str, Sequence[str]]
"""For each concept's path, those of the concepts that it relies on directly."""


class _Since(NamedTuple):
    """What has changed since each of a concept's reviews."""

    edited: frozenset[Verification]
    sources: Mapping[Verification, frozenset[str]]


def needs_history(concept: Document, sources: Sources) -> bool:
    return bool(_reviews_to_bind(concept, sources))


def read_history(past: Past, bundle: Bundle, sources: Sources, workers: int) -> History:
    concepts = [each for each in bundle.concepts.values() if needs_history(each, sources)]

    def compare(share: Sequence[Document]) -> dict[str, _Since]:
        with past.repository.reading() as read:
            comparer = _Comparer(past, bundle, read)
            return {each.path: comparer.since_reviews(each, sources) for each in share}

    jobs = [partial(compare, concepts[first::workers]) for first in range(workers)]
    found = {
        path: since for share in Jobs(jobs, workers).results() for path, since in share.items()
    }
    return History(
        edited={path: since.edited for path, since in found.items() if since.edited},
        changed_sources={path: since.sources for path, since in found.items() if since.sources},
    )


def first_versions(
    past: Past, concept: Document, reviews: Sequence[Verification], read: ReadBlob
) -> Iterator[tuple[Verification, Version, str]]:
    """For each review that is committed, the first version that holds it, and its text."""
    waiting, seen = list(reviews), set[str]()
    for version in past.versions(concept.path):
        if waiting and version.blob not in seen:
            seen.add(version.blob)
            text = text_of(read(version.blob))
            held = _reviews_in(text, concept)
            yield from ((review, version, text) for review in waiting if review.key in held)
            waiting = [review for review in waiting if review.key not in held]


def text_of(data: bytes | None) -> str:
    """Empty for what is no text."""
    try:
        return as_text(data or b"", Report(""))
    except UnreadableError:
        return ""


def _reviews_to_bind(concept: Document, sources: Sources) -> list[Verification]:
    """A digest speaks for the concept itself, but not for its sources."""
    return [
        each
        for each in concept.meta.verified
        if each.at.instant and (not each.digest or (each.is_human and sources[concept.path]))
    ]


def _reviews_in(text: str, concept: Document) -> Set[object]:
    verified = concept.meta.verified
    if concept.irregular_text or not text.startswith(f"---\n{concept.head}---\n"):
        if "verified" not in text.lower():
            return set()
        report = Report("")
        try:
            verified, _ = read_verified(
                FieldReader(read_frontmatter(find_parts(text), report), report, {})
            )
        except UnreadableError:
            return set()
    return {each.key for each in verified}


class _Comparer:
    def __init__(self, past: Past, bundle: Bundle, read: ReadBlob) -> None:
        self._past, self._bundle, self._read = past, bundle, read
        self._known: dict[tuple[str, str], bool] = {}

    def since_reviews(self, concept: Document, sources: Sources) -> _Since:
        edited, changed = set(), {}
        reviews = _reviews_to_bind(concept, sources)
        for review, version, text in first_versions(self._past, concept, reviews, self._read):
            if not review.digest and self._differs(concept, version.commit, version.path, text):
                edited.add(review)
            elif review.is_human:
                paths = [p for p in sources[concept.path] if self._has_changed(p, version.commit)]
                changed.update({review: frozenset(paths)} if paths else {})
        return _Since(frozenset(edited), changed)

    def _has_changed(self, path: str, commit: str) -> bool:
        """A source that was committed only later is compared with its first version."""
        if (path, commit) not in self._known and (versions := self._past.versions(path)):
            then = self._past.version_at(path, commit, self._read) if versions[1:] else None
            old_path, data = then or (versions[0].path, self._read(versions[0].blob))
            source = self._bundle.documents[path]
            self._known[path, commit] = self._differs(source, commit, old_path, text_of(data))
        return self._known.get((path, commit), False)

    def _differs(self, concept: Document, commit: str, old_path: str, old_text: str) -> bool:
        if (old_path, old_text) != (concept.path, concept.text):
            try:
                if meaning_of_text(old_path, old_text).hash != meaning_of(concept).hash:
                    return True
            except UnreadableError:
                return True
        return self._code_differs(concept, commit) or self._images_differ(concept, commit)

    def _code_differs(self, concept: Document, commit: str) -> bool:
        named = concept.meta.contract.computation if concept.meta.contract else None
        if named is None:
            return False
        file = self._bundle.resolver.resolve(concept.path, named).path
        old = text_of(self._past.bytes_at(file, commit, self._read))
        return old.rstrip("\n") != (computation_file(self._bundle, concept) or "").rstrip("\n")

    def _images_differ(self, concept: Document, commit: str) -> bool:
        """An image that git has never had, as one that it ignores, can't be told to differ."""
        if all(span.alt is None for span in concept.outline.spans):
            return False
        bundle = self._bundle
        for path in embedded(
            concept.path, meaning_of(concept), bundle.resolver, TargetKind.MISSING
        ):
            if self._past.versions(path):
                now = read_image(bundle.root, path) if path in bundle.assets else None
                then = self._past.bytes_at(path, commit, self._read)
                if image_hash(path, now) != image_hash(path, then):
                    return True
        return False
