"""Applies the policy to a judged bundle. Whatever publishes or answers sees only the result."""

from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import replace
from datetime import datetime
from functools import partial

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.dependencies import Dependency
from mkdocs_okf.bundle.files import nothing_excluded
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
from mkdocs_okf.bundle.paths import ancestors, index_of, parent
from mkdocs_okf.sources.reliance import leading_to
from mkdocs_okf.trust.policy import HiddenReason, Policy, Publication, hidden_reason
from mkdocs_okf.trust.redact import HiddenMentions, redact
from mkdocs_okf.trust.verdicts import Tier, Verdict


def hidden_pages(
    bundle: Bundle, verdicts: Mapping[str, Verdict], policy: Policy
) -> dict[str, HiddenReason]:
    """By path."""
    tiers = {id_: verdict.tier for id_, verdict in verdicts.items()}
    return {
        path: reason
        for path, document in bundle.documents.items()
        if (reason := hidden_reason(document, tiers.get(document.id, Tier.UNVERIFIED), policy))
    }


def publish(
    bundle: Bundle,
    verdicts: Mapping[str, Verdict],
    policy: Policy,
    now: datetime,
    wanted: Iterable[str] = (),
    shown: Mapping[str, Document] | None = None,
) -> Publication:
    """`wanted` are the paths that the rest of the site links to.

    `shown` are the pages of an overlay as its site shows them, which stand in for the files.
    """
    reasons = hidden_pages(bundle, verdicts, policy)
    folders = _published_folders(bundle, reasons)
    documents = {
        path: document
        for path, document in (bundle.documents if shown is None else shown).items()
        if path not in reasons and document.folder in folders
    }
    hidden = frozenset(bundle.documents.keys() - documents.keys())
    if reasons or policy.hides_by_trust or policy.excluded is not nothing_excluded:
        mentions = HiddenMentions(bundle, hidden, folders, policy.excluded)
        for path, listing in documents.items():
            if not listing.is_content:
                documents[path] = redact(listing, partial(mentions.is_hidden, listing))
    reworded = {path for path, each in documents.items() if each is not bundle.documents[path]}
    resolver = bundle.resolver
    links = {
        path: resolver.links(document) if path in reworded else bundle.links[path]
        for path, document in documents.items()
    }
    retired = {
        path
        for path, document in bundle.documents.items()
        if document.is_deprecated and reasons.get(path) is not HiddenReason.PRIVATE
    }
    replacements = {
        path: target
        for path in sorted(retired)
        if (target := _last_named(bundle, path, retired))
        if _is_replacement(target, documents, folders)
    }
    referred = _referred_paths(links.values()) | set(wanted)
    named_files = {each.path for each in replacements.values() if each.kind is TargetKind.ASSET}
    publication = Publication(
        root=bundle.root,
        now=now,
        documents=documents,
        verdicts={},
        links=links,
        computations={
            path: computation
            for path, computation in bundle.computations.items()
            if path in documents and computation.file not in hidden
            if path not in reworded or _shows_code(documents[path], computation)
        },
        folders=folders,
        assets=bundle.assets & (referred | named_files),
        hidden=hidden,
        stubs={
            path: reasons[path]
            for path in sorted(reasons.keys() & {*retired, *referred})
            if bundle.documents[path].kind is not Kind.INDEX
            or (path in retired and parent(path) not in folders)
        },
        successors=_successors(bundle, documents, retired),
        replacements=replacements,
        relied_on_through_hidden=_through_hidden(bundle, verdicts, hidden),
        resolver=resolver,
        excluded=policy.excluded,
        reworded=frozenset(reworded),
        code_owners=bundle.code_owners,
        held_files=bundle.held_files,
        files={
            path: {
                named._replace(line=0): each
                for named, each in sources.items()
                if _is_beside(bundle, named, each)
            }
            for path, sources in bundle.file_sources.items()
            if sources and path in documents
        },
    )
    concepts = (each for each in documents.values() if each.kind is Kind.CONCEPT)
    published = {c.path: publication.without_secrets(verdicts[c.id], c.path) for c in concepts}
    return replace(publication, verdicts=published)


def _is_beside(bundle: Bundle, reference: Reference, source: Dependency) -> bool:
    """Whether it is a file of the repository, to which its reference leads no other way."""
    target = bundle.resolver.resolve(source.origin, reference)
    if target.kind is TargetKind.EXTERNAL:
        return not target.path.lower().startswith("http")
    leads_nowhere = target.kind in (TargetKind.MISSING, TargetKind.PROSE)
    return leads_nowhere and (source.has_files or source.path.startswith("../"))


def _shows_code(page: Document, computation: Computation) -> bool:
    if computation.file:
        return page.meta.contract is not None
    return " ".join(computation.code.split()) in " ".join(page.body.split())


def _published_folders(bundle: Bundle, hidden: Collection[str]) -> frozenset[str]:
    """An index or log keeps a folder alive only if the pages it describes aren't all hidden."""
    emptied = {f for path in hidden if bundle.documents[path].is_content for f in ancestors(path)}
    alive = {""}
    for path, document in bundle.documents.items():
        if path not in hidden and (document.is_content or document.folder not in emptied):
            alive.update(ancestors(path))
    return frozenset(alive)


def _through_hidden(
    bundle: Bundle, verdicts: Mapping[str, Verdict], hidden: Set[str]
) -> dict[str, list[str]]:
    relied_on = {page.path: verdicts[id_].relies_on for id_, page in bundle.concepts.items()}
    found = {}
    for path in relied_on.keys() - hidden if hidden else ():
        reached = [other for other in relied_on[path] if other in hidden]
        for other in reached:  # which grows
            reached += [p for p in relied_on.get(other, ()) if other in hidden and p not in reached]
        if shown := [other for other in reached if other not in hidden and other != path]:
            found[path] = shown
    return found


def _last_named(bundle: Bundle, path: str, retired: Set[str]) -> Target | None:
    """Where `superseded_by` leads, by way of any other retired pages."""
    seen = set()
    while path not in seen and (named := bundle.documents[path].meta.superseded_by):
        seen.add(path)
        target = bundle.resolver.resolve(path, named)
        path = index_of(target.path) if target.kind is TargetKind.FOLDER else target.path
        if path not in retired:
            return target
    return None


def _is_replacement(
    target: Target, published: Mapping[str, Document], folders: Collection[str]
) -> bool:
    if target.kind is TargetKind.DOCUMENT:
        return target.path in published and published[target.path].kind is not Kind.CONCEPT
    is_folder = target.kind is TargetKind.FOLDER and target.path in folders
    return is_folder or target.kind in (TargetKind.EXTERNAL, TargetKind.HOST, TargetKind.ASSET)


def _referred_paths(links: Iterable[tuple[Link, ...]]) -> set[str]:
    return {
        target.path
        for some in links
        for reference, target in some
        if target.kind in (TargetKind.DOCUMENT, TargetKind.ASSET)
        and reference.role is not Role.SUCCESSOR  # a banner links to the chain's end, not to this
    }


def _successors(
    bundle: Bundle, published: Collection[str], retired: Collection[str]
) -> dict[str, str]:
    """The first published, non-deprecated concept along each deprecated concept's chain."""
    replaced = bundle.superseded_by
    ends = {path for path in replaced.values() if path in published and path not in retired}
    chains = {path: [successor] for path, successor in replaced.items() if path not in ends}
    return {path: end for path, end in leading_to(chains, ends) if path in retired}
