"""A whole bundle, as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mkdocs_okf.bundle.findings import Finding
from mkdocs_okf.bundle.links import Resolver
from mkdocs_okf.bundle.model import Computation, Document, Kind, Link, Role, TargetKind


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

    @cached_property
    def concepts(self) -> Mapping[str, Document]:
        """Keyed by id."""
        return {doc.id: doc for doc in self.documents.values() if doc.kind is Kind.CONCEPT}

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
        """The concept that each concept names as its replacement."""
        return {
            doc.path: other
            for doc in self.concepts.values()
            if doc.meta.superseded_by
            for other in self.linked_concepts(doc.path, Role.SUCCESSOR)
        }
