"""Decides what is published. Whatever builds a site sees only the result."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from functools import cached_property, partial
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.model import (
    Computation,
    Document,
    Kind,
    Link,
    Reference,
    Role,
    Target,
    TargetKind,
)
from mkdocs_okf.bundle.paths import ancestors, index_of
from mkdocs_okf.trust.redact import HiddenMentions, redact
from mkdocs_okf.trust.reliance import leading_to, reversed_edges
from mkdocs_okf.trust.verdicts import Tier, Verdict, stale_from

_PLAIN_ROLES = (Role.LINK, Role.WIKILINK, Role.RESOURCE, Role.COMPUTATION)


@dataclass(frozen=True, slots=True)
class Policy:
    hide_deprecated: bool = False
    hide_drafts: bool = False
    min_trust: Tier = Tier.UNVERIFIED


class HiddenReason(Enum):
    """Why a page is hidden."""

    DEPRECATED = "deprecated"
    DRAFT = "draft"
    LOW_TRUST = "low_trust"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Publication:
    """The published view of a bundle. Mappings are keyed by path from the root."""

    root: Path
    now: datetime
    """When it was judged."""
    documents: Mapping[str, Document]
    verdicts: Mapping[str, Verdict]
    links: Mapping[str, tuple[Link, ...]]
    computations: Mapping[str, Computation]
    folders: frozenset[str]
    assets: frozenset[str]
    """Only those that something published refers to."""
    hidden: frozenset[str]
    stubs: Mapping[str, HiddenReason]
    """The hidden pages that keep a URL."""
    successors: Mapping[str, str]
    replacements: Mapping[str, Target]
    """What a deprecated page names instead, if that is published or external, and no concept."""
    resolver: Resolver = field(repr=False)
    unwritten: frozenset[str] = frozenset()
    """The paths of the documents that have no file."""

    def owners(self, path: str) -> tuple[str, ...]:
        """The page's own, or else those of the nearest index above it that has any."""
        pages = (self.documents.get(each) for each in (path, *map(index_of, ancestors(path))))
        return next((page.meta.owners for page in pages if page and page.meta.owners), ())

    def weak_from(self, path: str) -> datetime | None:
        """When relying on a concept becomes a risk. A hidden page keeps its date to itself."""
        concept = self.documents.get(path)
        return stale_from(concept) if concept and not concept.is_deprecated else None

    @cached_property
    def linked(self) -> Mapping[str, Sequence[str]]:
        """The other published documents that each one refers to."""
        found = {}
        for path, links in self.links.items():
            targets = dict.fromkeys(t.path for _, t in links if t.kind is TargetKind.DOCUMENT)
            found[path] = [other for other in targets if other != path and other in self.documents]
        return found

    @cached_property
    def named_references(self) -> Mapping[tuple[str, str], Reference]:
        """For two paths, the first reference from one to the other that is more than a link."""
        return {
            (path, target.path): reference
            for path, links in self.links.items()
            for reference, target in reversed(links)
            if reference.role not in _PLAIN_ROLES and target.kind is TargetKind.DOCUMENT
        }

    @cached_property
    def backlinks(self) -> Mapping[str, Sequence[str]]:
        """The concepts and plain pages that refer to each document, if any do."""
        linked = self.linked.items()
        return reversed_edges({p: others for p, others in linked if self.documents[p].is_content})


def publish(
    bundle: Bundle,
    verdicts: Mapping[str, Verdict],
    policy: Policy,
    now: datetime,
    wanted: Iterable[str] = (),
    unbuilt: Container[str] = (),
) -> Publication:
    """`wanted` are the paths that the rest of the site links to, and `unbuilt` those it drops."""
    tiers = {id_: verdict.tier for id_, verdict in verdicts.items()}
    reasons = {
        path: reason
        for path, document in bundle.documents.items()
        if (reason := hidden_reason(document, tiers.get(document.id, Tier.UNVERIFIED), policy))
    }
    folders = _published_folders(bundle, reasons)
    documents = {
        path: document
        for path, document in bundle.documents.items()
        if path not in reasons and path not in unbuilt and document.folder in folders
    }
    hidden = frozenset(bundle.documents.keys() - documents.keys())
    resolver = bundle.resolver
    links = {path: bundle.links[path] for path in documents}

    mentions = HiddenMentions(bundle, hidden, folders)
    for path, document in documents.items():
        if policy != Policy() and not document.is_content:
            documents[path] = redact(document, partial(mentions.is_hidden, document))
            links[path] = resolver.links(documents[path])

    referred = _referred_paths(links.values()) | set(wanted)
    return Publication(
        root=bundle.root,
        now=now,
        documents=documents,
        verdicts={p: verdicts[d.id] for p, d in documents.items() if d.kind is Kind.CONCEPT},
        links=links,
        computations={
            path: computation
            for path, computation in bundle.computations.items()
            if path in documents and computation.file not in hidden
        },
        folders=folders,
        assets=bundle.assets & referred,
        hidden=hidden,
        stubs={
            path: reason
            for path, reason in reasons.items()
            if bundle.documents[path].kind is not Kind.INDEX
            and (bundle.documents[path].is_deprecated or path in referred)
        },
        successors=_successors(bundle, documents),
        replacements={
            path: target
            for path, document in bundle.documents.items()
            if document.is_deprecated and (named := document.meta.superseded_by)
            if _is_replacement(target := resolver.resolve(path, named), documents, folders)
        },
        resolver=resolver,
    )


def hidden_reason(document: Document, tier: Tier, policy: Policy) -> HiddenReason | None:
    if document.is_left_alone:
        return None
    if document.fault:
        return HiddenReason.UNREADABLE if policy != Policy() else None
    if document.is_deprecated and policy.hide_deprecated:
        return HiddenReason.DEPRECATED
    if document.is_draft and policy.hide_drafts:
        return HiddenReason.DRAFT
    return (
        HiddenReason.LOW_TRUST
        if document.is_content and tier.rank < policy.min_trust.rank
        else None
    )


def _published_folders(bundle: Bundle, hidden: Collection[str]) -> frozenset[str]:
    """An index or log keeps a folder alive only if the pages it describes aren't all hidden."""
    emptied = {f for path in hidden if bundle.documents[path].is_content for f in ancestors(path)}
    alive = {""}
    for path, document in bundle.documents.items():
        if path not in hidden and (document.is_content or document.folder not in emptied):
            alive.update(ancestors(path))
    return frozenset(alive)


def _is_replacement(
    target: Target, published: Mapping[str, Document], folders: Collection[str]
) -> bool:
    if target.kind is TargetKind.DOCUMENT:
        return target.path in published and published[target.path].kind is not Kind.CONCEPT
    is_folder = target.kind is TargetKind.FOLDER and target.path in folders
    return is_folder or target.kind is TargetKind.EXTERNAL


def _referred_paths(links: Iterable[tuple[Link, ...]]) -> set[str]:
    return {
        target.path
        for some in links
        for reference, target in some
        if target.kind in (TargetKind.DOCUMENT, TargetKind.ASSET)
        and reference.role is not Role.SUCCESSOR  # a banner links to the chain's end, not to this
    }


def _successors(bundle: Bundle, published: Collection[str]) -> dict[str, str]:
    """The first published, non-deprecated concept along each deprecated concept's chain."""
    replaced = bundle.superseded_by
    retired = {path for path in bundle.documents if bundle.documents[path].is_deprecated}
    ends = {path for path in replaced.values() if path in published and path not in retired}
    chains = {path: [successor] for path, successor in replaced.items() if path not in ends}
    return {path: end for path, end in leading_to(chains, ends) if path in retired}
