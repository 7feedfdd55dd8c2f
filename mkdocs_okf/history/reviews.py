"""Binds each review to the commit that added it, and finds what has changed since."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache, cached_property, partial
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
from mkdocs_okf.history.moved_links import MovedLinks
from mkdocs_okf.history.past import Past, Version
from mkdocs_okf.markdown.words import count_changed_words
from mkdocs_okf.workers import Jobs

Sources = Mapping[str, Sequence[str]]
"""For each concept's path, those of the concepts that it relies on directly."""


class _Since(NamedTuple):
    """What has changed since each of a concept's reviews."""

    edited: frozenset[Verification]
    sources: Mapping[Verification, Mapping[str, int]]
    words: Mapping[Verification, int]


def needs_history(bundle: Bundle, concept: Document, sources: Sources) -> bool:
    return bool(_reviews_to_bind(bundle, concept, sources))


def read_history(past: Past, bundle: Bundle, sources: Sources, workers: int) -> History:
    concepts = [each for each in bundle.concepts.values() if needs_history(bundle, each, sources)]

    def compare(share: Sequence[Document]) -> dict[str, _Since]:
        with past.repository.reading() as read:
            comparer = _Comparer(past, bundle, read)
            return {each.path: comparer.since_reviews(each, sources) for each in share}

    jobs = [partial(compare, concepts[first::workers]) for first in range(workers)]
    shares = Jobs(jobs, workers).results()
    found = {path: since for share in shares for path, since in share.items()}
    return History(
        edited={path: since.edited for path, since in found.items() if since.edited},
        changed_sources={path: since.sources for path, since in found.items() if since.sources},
        changed_words={path: since.words for path, since in found.items() if since.words},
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


def source_at(past: Past, path: str, commit: str, read: ReadBlob) -> tuple[str, str] | None:
    """A source's path and text in a commit. One that came only later is taken as it first was."""
    versions = past.versions(path)
    if not versions:
        return None
    then = past.version_at(path, commit, read) if versions[1:] else None
    old_path, data = then or (versions[0].path, read(versions[0].blob))
    return old_path, text_of(data)


def images_changed_since(
    past: Past, bundle: Bundle, concept: Document, commit: str, read: ReadBlob
) -> Iterator[str]:
    """An image that git has never had, as one that it ignores, can't be told to differ."""
    if all(span.alt is None for span in concept.outline.spans):
        return
    for path in embedded(concept.path, meaning_of(concept), bundle.resolver, TargetKind.MISSING):
        if past.versions(path):
            now = read_image(bundle.root, path) if path in bundle.assets else None
            if image_hash(path, now) != image_hash(path, past.bytes_at(path, commit, read)):
                yield path


def text_of(data: bytes | None) -> str:
    """Empty for what is no text."""
    try:
        return as_text(data or b"", Report(""))
    except UnreadableError:
        return ""


def _reviews_to_bind(bundle: Bundle, concept: Document, sources: Sources) -> list[Verification]:
    """A digest tells whether the concept changed, but not by how much, nor about its sources."""
    return [
        each
        for each in concept.meta.verified
        if each.at.instant
        if not each.digest
        or (each.is_human and (sources[concept.path] or not bundle.matches(concept, each)))
    ]


def _changed_words(old_text: str, concept: Document) -> int:
    return count_changed_words(find_parts(old_text).body, concept.body)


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


class _Comparer:
    def __init__(self, past: Past, bundle: Bundle, read: ReadBlob) -> None:
        self._past, self._bundle, self._read = past, bundle, read
        self._change_in = cache(self._words_changed_in)

    def since_reviews(self, concept: Document, sources: Sources) -> _Since:
        edited, changed, words = set(), {}, {}
        reviews = _reviews_to_bind(self._bundle, concept, sources)
        for review, version, text in first_versions(self._past, concept, reviews, self._read):
            if not review.digest and self._differs(concept, version.commit, version.path, text):
                edited.add(review)
            elif review.is_human:
                sizes = {p: self._change_in(p, version.commit) for p in sources[concept.path]}
                found = {path: size for path, size in sizes.items() if size is not None}
                if found:
                    changed[review] = found
            if review.is_human and text != concept.text:
                words[review] = _changed_words(text, concept)
        return _Since(frozenset(edited), changed, words)

    def _words_changed_in(self, path: str, commit: str) -> int | None:
        """How many words of a source have changed. None if its meaning has not."""
        source, then = self._bundle.documents[path], source_at(self._past, path, commit, self._read)
        if then and self._differs(source, commit, *then, follows_moves=True):
            return _changed_words(then[1], source)
        return None

    @cached_property
    def _moved_links(self) -> MovedLinks:
        return MovedLinks(self._past, self._bundle)

    def _differs(
        self, concept: Document, commit: str, path: str, text: str, *, follows_moves: bool = False
    ) -> bool:
        """`path` and `text` are the concept's in that commit."""
        try:
            is_same = (path, text) == (concept.path, concept.text) or (
                meaning_of_text(path, text).hash == meaning_of(concept).hash
            )
        except UnreadableError:
            return True
        if follows_moves and not is_same:
            is_same = self._moved_links.is_all_that_changed(path, text, concept)
        if not is_same:
            return True
        return self._code_differs(concept, commit) or any(
            images_changed_since(self._past, self._bundle, concept, commit, self._read)
        )

    def _code_differs(self, concept: Document, commit: str) -> bool:
        named = concept.meta.contract.computation if concept.meta.contract else None
        if named is None:
            return False
        file = self._bundle.resolver.resolve(concept.path, named).path
        old = text_of(self._past.bytes_at(file, commit, self._read))
        return old.rstrip("\n") != (computation_file(self._bundle, concept) or "").rstrip("\n")
