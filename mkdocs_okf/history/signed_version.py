"""Finds, in git, the version of a concept that a reviewer signed off."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest_v1, digest_v2
from mkdocs_okf.bundle.meaning import V1
from mkdocs_okf.bundle.model import Document, Kind, Verification
from mkdocs_okf.history.git import HistoryError, ReadBlob, Repository
from mkdocs_okf.history.past import Past, Version
from mkdocs_okf.history.reviews import first_versions, images_changed_since, source_at, text_of

_SHALLOW = "this clone is shallow, and lacks the earlier version; run `git fetch --unshallow`."
_NOT_COMMITTED = "no commit holds the version that was signed off; read the whole page."


@dataclass(frozen=True, slots=True)
class OldConcept:
    commit: str
    document: Document
    computation: str | None
    """The text of the file that `computation` named."""
    digest: str
    """In version 2."""

    def has_digest(self, wanted: str) -> bool:
        is_v1 = wanted.lower().startswith(V1)
        own = digest_v1(self.document, self.computation) if is_v1 else self.digest
        return wanted.lower() == own


def source_as_reviewed(
    past: Past, bundle: Bundle, concept: Document, review: Verification, source: Document
) -> OldConcept:
    """A source as it was in the commit that added a review. Raises HistoryError."""
    if past.repository.is_shallow:
        raise HistoryError(_SHALLOW)
    with past.repository.reading() as read:
        for _, version, _ in first_versions(past, concept, [review], read):
            if then := source_at(past, source.path, version.commit, read):
                old = bundle.reader.parse(then[0], then[1].encode())
                if old.kind is Kind.CONCEPT:
                    return _with_its_files(past, bundle, old, version.commit, read)
    raise HistoryError("git lacks the source as it was at the review; read the whole source.")


def changed_images(past: Past, bundle: Bundle, concept: Document, commit: str) -> list[str]:
    """The paths of those that the concept embeds, and that git has in another version."""
    with past.repository.reading() as read:
        return list(images_changed_since(past, bundle, concept, commit, read))


def past_of(bundle: Bundle) -> Past:
    """Raises HistoryError."""
    repository = Repository.around(bundle.root)
    head = repository.commit("HEAD")
    if head is None:
        raise HistoryError(_NOT_COMMITTED)
    return Past(repository, bundle, head)


def signed_version(
    past: Past, bundle: Bundle, concept: Document, review: Verification
) -> OldConcept:
    """Raises HistoryError if the history doesn't hold it."""
    with past.repository.reading() as read:
        if wanted := review.digest:
            olds = _old_concepts(past, bundle, past.versions(concept.path)[::-1], read)
            found = next((old for old in olds if old.has_digest(wanted)), None)
        else:
            found = _first_to_hold(past, bundle, concept, review, read)
    if found:
        return found
    raise HistoryError(_SHALLOW if past.repository.is_shallow else _NOT_COMMITTED)


def _first_to_hold(
    past: Past, bundle: Bundle, concept: Document, review: Verification, read: ReadBlob
) -> OldConcept | None:
    """Without a digest, the best witness is the commit that added the review."""
    versions = [version for _, version, _ in first_versions(past, concept, [review], read)]
    if versions == past.versions(concept.path)[:1] and past.repository.is_shallow:
        return None  # the history ended before the review did
    first = next(_old_concepts(past, bundle, versions, read), None)
    generated = first.document.meta.generated_at if first else None
    written, signed = generated.instant if generated else None, review.at.instant
    return None if written and signed and written > signed else first


def _old_concepts(
    past: Past, bundle: Bundle, versions: list[Version], read: ReadBlob
) -> Iterator[OldConcept]:
    for version in versions:
        document = bundle.reader.parse(version.path, read(version.blob) or b"")
        if document.kind is Kind.CONCEPT:
            yield _with_its_files(past, bundle, document, version.commit, read)


def _with_its_files(
    past: Past, bundle: Bundle, old: Document, commit: str, read: ReadBlob
) -> OldConcept:
    read_then = partial(past.bytes_at, commit=commit, read=read)
    named = old.meta.contract.computation if old.meta.contract else None
    data = read_then(bundle.resolver.resolve(old.path, named).path) if named else None
    code = None if data is None else text_of(data)
    return OldConcept(commit, old, code, digest_v2(old, code, bundle.resolver, read_then))
