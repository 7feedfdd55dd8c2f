"""Chooses the neighbours that a page shows, and names its relation to each."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mkdocs_okf.bundle.frontmatter.keys import in_any_style
from mkdocs_okf.bundle.model import Document, Reference, Role
from mkdocs_okf.site.mounted import MountedBundle, ResolvedLink
from mkdocs_okf.site.summaries import PageSummary

MAX_BACKLINKS = 12
MAX_OUTGOING = 4
"""Besides its named relations, since the page itself shows its other links."""


@dataclass(frozen=True, slots=True)
class Side:
    shown: tuple[PageSummary, ...]
    more: int
    names: tuple[str, ...]
    """For each of `shown`, its relation to the page. Empty for a plain link."""


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    url: str
    incoming: Side
    outgoing: Side
    relations: Sequence[tuple[str, Reference, ResolvedLink]]
    """The links in the page's frontmatter, each with its name."""
    backlinks_url: str | None
    is_in_graph: bool
    has_lineage: bool


def neighbourhood(
    bundle: MountedBundle, page: Document, backlinks_url: str | None, words: Mapping[str, Any]
) -> Neighbourhood | None:
    """No page is shown twice, unless that leaves a side empty, or the frontmatter names it."""
    publication, verdicts, path = bundle.publication, bundle.publication.verdicts, page.path
    backlinks, linked = publication.backlinks.get(path, ()), publication.linked[path]
    relations = [
        (_key_name(each.key, words), each.reference, bundle.lead(path, each.reference))
        for each in page.meta.relations
    ]
    incoming = _first(bundle, backlinks, MAX_BACKLINKS)
    shown = {bundle.entries[other] for other in incoming} | {lead.entry for *_, lead in relations}
    others = [other for other in linked if page.is_content and bundle.entries[other] not in shown]
    if page.is_content and not (others or relations):  # or it would seem to link to none
        others = list(linked)
    has_lineage = path in verdicts and path in bundle.with_lineage
    if not (incoming or others or relations or has_lineage):
        return None
    outgoing = _first(bundle, others, MAX_OUTGOING)

    def side(paths: Sequence[str], total: int, names: Sequence[str]) -> Side:
        return Side(tuple(bundle.entries[p] for p in paths), total - len(paths), tuple(names))

    mutual = set(linked)
    names_in = [
        _name(bundle, other, path, words, "incoming")
        or _name(bundle, path, other, words, "outgoing")
        or words["mutual"] * (other in mutual)
        for other in incoming
    ]
    names_out = [_name(bundle, path, other, words, "outgoing") for other in outgoing]
    return Neighbourhood(
        bundle.entries[path].url,
        side(incoming, len(backlinks), names_in),
        side(outgoing, len(others), names_out),
        relations,
        backlinks_url,
        is_in_graph=path in verdicts,
        has_lineage=has_lineage,
    )


def _first(bundle: MountedBundle, paths: Sequence[str], count: int) -> list[str]:
    return heapq.nsmallest(count, paths, key=lambda path: bundle.entries[path].order)


def _name(
    bundle: MountedBundle, origin: str, target: str, words: Mapping[str, Any], side: str
) -> str:
    reference = bundle.publication.named_references.get((origin, target))
    if reference is None:
        return ""
    if reference.role is not Role.RELATION:
        return str(words[side][reference.role.value])
    relations = bundle.publication.documents[origin].meta.relations
    return _key_name(next(each.key for each in relations if each.reference == reference), words)


def _key_name(key: str, words: Mapping[str, Any]) -> str:
    return str(words["keys"].get(in_any_style(key), key.replace("_", " ").capitalize()))
