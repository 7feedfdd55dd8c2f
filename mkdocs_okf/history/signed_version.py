"""Finds, in git, the version of a concept that a reviewer signed off."""

from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest_of
from mkdocs_okf.bundle.document import parse_document
from mkdocs_okf.bundle.files import as_text
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.links import Resolver
from mkdocs_okf.bundle.model import Document, Kind, Verification
from mkdocs_okf.history.git import HistoryError, Repository


@dataclass(frozen=True, slots=True)
class Version:
    commit: str
    document: Document
    text: str
    computation: str | None
    """The text of the file that `computation` named."""

    def holds(self, review: Verification) -> bool:
        signed = review.by, review.at.instant
        return any((each.by, each.at.instant) == signed for each in self.document.meta.verified)


def signed_version(bundle: Bundle, concept: Document, review: Verification) -> Version:
    """Raises HistoryError if the history doesn't hold it."""
    repository = Repository.around(bundle.root)
    versions = _versions(bundle, repository, concept)
    if review.digest:
        wanted = review.digest.lower()
        found = next((v for v in versions if digest_of(v.document, v.computation) == wanted), None)
    else:
        found = _first_to_hold(review, versions, repository)
    if found:
        return found
    if repository.is_shallow:
        raise HistoryError(
            "this clone is shallow, and lacks the version that was signed off; "
            "run `git fetch --unshallow`."
        )
    raise HistoryError("no commit holds the version that was signed off; read the whole page.")


def _first_to_hold(
    review: Verification, versions: Iterator[Version], repository: Repository
) -> Version | None:
    """Without a digest, the best witness is the commit that added the review."""
    first = None
    for version in versions:
        if version.holds(review):
            first = version
        elif first:
            break
    else:
        if repository.is_shallow:  # the history ended before the review did
            return None
    generated = first.document.meta.generated_at if first else None
    written, signed = generated.instant if generated else None, review.at.instant
    return None if written and signed and written > signed else first


def _versions(bundle: Bundle, repository: Repository, concept: Document) -> Iterator[Version]:
    for commit, path in repository.versions(concept.path):
        data = repository.read(commit, path)
        # The bundle itself may have moved; then paths are taken to have been as they are now.
        is_inside = path.startswith(repository.prefix) and not path.endswith(f"/{concept.path}")
        inner = path.removeprefix(repository.prefix) if is_inside else concept.path
        document = parse_document(inner, data or b"")
        if data and document.kind is Kind.CONCEPT:
            prefix = path.removesuffix(inner) if path.endswith(inner) else repository.prefix
            computation = _computation(bundle, repository, commit, prefix, document)
            yield Version(commit, document, as_text(data, Report(path)), computation)


def _computation(
    bundle: Bundle, repository: Repository, commit: str, prefix: str, document: Document
) -> str | None:
    named = document.meta.contract.computation if document.meta.contract else None
    if named is None:
        return None
    files = repository.ask("ls-tree", "-r", "-z", "--name-only", f"{commit}:{prefix}") or ""
    resolver = Resolver(bundle.root.name, {}, set(files.split("\0")))
    data = repository.read(commit, prefix + resolver.resolve(document.path, named).path)
    try:
        return None if data is None else as_text(data, Report(document.path))
    except UnreadableError:
        return None
