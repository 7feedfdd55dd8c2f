"""A whole bundle, as it was read."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mkdocs_okf.bundle.dependencies import Dependency, SourceChange
from mkdocs_okf.bundle.document import OverlayReader, Reader
from mkdocs_okf.bundle.files import read_bytes
from mkdocs_okf.bundle.findings import Finding
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.model import (
    Computation,
    Content,
    Document,
    Kind,
    Link,
    Reference,
    Role,
    Target,
    TargetKind,
    Verification,
)
from mkdocs_okf.bundle.moves import Move
from mkdocs_okf.bundle.paths import nfc, paths_by_name
from mkdocs_okf.bundle.proof.reviewers import Reviewers
from mkdocs_okf.bundle.proof.reviews import Proof
from mkdocs_okf.bundle.tree import Tree


@dataclass(frozen=True, slots=True)
class History:
    """What git adds to the files. Its mappings are keyed by a concept's path."""

    edited: Mapping[str, frozenset[Verification]] = field(default_factory=dict)
    """The verifications whose commit holds a concept with another meaning."""
    intact: Mapping[str, frozenset[Verification]] = field(default_factory=dict)
    """Those without digest v3 whose commit holds it with the same."""
    unchecked: Mapping[str, frozenset[Verification]] = field(default_factory=dict)
    """Those without a digest whose commit this clone lacks."""
    changed_words: Mapping[str, Mapping[Verification, int]] = field(default_factory=dict)
    """For a person's review, about how many words of the body have changed since its commit."""
    gap: str | None = None
    """Why a history that there is can't be read, and what to do."""


@dataclass(frozen=True)
class Bundle:
    """Every file of a bundle, with its links resolved. Mappings are keyed by path from the root."""

    root: Path
    documents: Mapping[str, Document]
    assets: frozenset[str]
    links: Mapping[str, tuple[Link, ...]]
    computations: Mapping[str, Computation]
    findings: tuple[Finding, ...]
    """Those that don't depend on the clock."""
    resolver: Resolver = field(repr=False, compare=False)
    reader: Reader
    """That of all its documents, and of their earlier versions."""
    digests: Mapping[str, Set[str]] = field(default_factory=dict)
    """Those of each signed concept's file, in the versions that its verifications use."""
    rendered_digests: Mapping[str, Set[str]] = field(default_factory=dict)
    """Likewise, those of its page under an overlay."""
    rendered: Mapping[str, Content] = field(default_factory=dict)
    """The bodies of an overlay's pages, as far as MkDocs has made them."""
    moves: tuple[Move, ...] = ()
    code_owners: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    held: Mapping[str, int | None] = field(default_factory=dict)
    """The pages that are their signed versions, each with how many words its edit changes."""
    held_files: Mapping[str, bytes] = field(default_factory=dict)
    """Their images and code, which stand in for the files."""
    reviewers: Reviewers | None = None
    proofs: Mapping[Verification, Proof] = field(default_factory=dict)
    history: History = field(default_factory=History)
    dependencies: Mapping[str, Sequence[Dependency]] = field(default_factory=dict)
    """What each concept rests on directly."""
    file_sources: Mapping[str, Mapping[Reference, Dependency]] = field(default_factory=dict)
    """Those that are files, and the files beside the bundle that a body links to, by reference."""
    source_changes: Mapping[str, Sequence[SourceChange]] = field(default_factory=dict)
    """For each concept, what has changed under it since it was last checked."""

    @property
    def is_overlay(self) -> bool:
        return isinstance(self.reader, OverlayReader)

    @property
    def tree(self) -> Tree:
        return Tree(self._resolve, self.documents.get, self._data)

    def _resolve(self, origin: str, reference: Reference) -> Target:
        """The same wherever the bundle is mounted."""
        target = self.resolver.resolve(origin, reference)
        is_of_host = target.kind is TargetKind.HOST
        return self.resolver.in_bundle(origin, reference) if is_of_host else target

    @cached_property
    def _code(self) -> Mapping[str, str]:
        return {each.file: each.code for each in self.computations.values() if each.file}

    def _data(self, path: str) -> bytes | None:
        if path in self._code:  # as it was read, and so as it is shown and run
            return self._code[path].encode()
        if path in self.held_files:
            return self.held_files[path]
        if path in self.assets or path in self.documents:
            return read_bytes(self.root / path)
        host = self.resolver.host
        found = host.find(path, is_absolute=True)
        return read_bytes(host.docs_dir / found) if found else None

    @property
    def version(self) -> str | None:
        """That of the format, if the root's index declares one."""
        index = self.documents.get("index.md")
        return index.meta.okf_version if index else None

    @cached_property
    def concepts(self) -> Mapping[str, Document]:
        """Keyed by id."""
        return {doc.id: doc for doc in self.documents.values() if doc.kind is Kind.CONCEPT}

    def path_of(self, name: str) -> str | None:
        """That of the document with this path or id, in either Unicode form."""
        return name if name in self.documents else self._paths.get(nfc(name))

    @cached_property
    def _paths(self) -> Mapping[str, str]:
        return paths_by_name(self.documents)

    def matches(self, concept: Document, verification: Verification) -> bool:
        """Whether it has a digest, and that is the concept's."""
        return self.has_digest(concept, (verification.digest or "").lower())

    def has_digest(self, concept: Document, digest: str) -> bool:
        known = (each.get(concept.path, ()) for each in (self.digests, self.rendered_digests))
        return any(digest in each for each in known)

    def is_from_before_list(self, verification: Verification) -> bool:
        return bool(self.reviewers and verification.is_human and verification not in self.proofs)

    def linked_concepts(self, path: str, *roles: Role) -> list[str]:
        """The paths of the other concepts that a document refers to in one of these roles."""
        found = (
            target.path
            for reference, target in self.links[path]
            if reference.role in roles and target.kind is TargetKind.DOCUMENT
        )
        return [
            other
            for other in dict.fromkeys(found)
            if other != path and self.documents[other].kind is Kind.CONCEPT
        ]

    @cached_property
    def superseded_by(self) -> Mapping[str, str]:
        """The concept that each page names as its replacement."""
        return {
            doc.path: other
            for doc in self.documents.values()
            if doc.meta.superseded_by
            for other in self.linked_concepts(doc.path, Role.SUCCESSOR)
        }
