"""What the trust banner of one page has to say."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from mkdocs_okf.bundle.model import Document, Target, TargetKind
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import TokenKind
from mkdocs_okf.site.mounted import LinkProblem, MountedBundle, ResolvedLink
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.trust.verdicts import Verdict


@dataclass(frozen=True, slots=True)
class UpstreamRisk:
    """Something that the page relies on, and that is weak now or will be from `since`."""

    lead: ResolvedLink
    is_weak: bool
    since: datetime | None
    """None if the clock makes no difference, or the date is a hidden page's to keep."""


@dataclass(frozen=True, slots=True)
class ChangedSource:
    lead: ResolvedLink
    name: str | None
    """None for a hidden page."""


@dataclass(frozen=True, slots=True)
class Banner:
    verdict: Verdict | None
    successor: PageSummary | None
    names_replacement: bool = False
    """Whether `superseded_by` gives no successor, and yet names something worth showing."""
    foundations: tuple[UpstreamRisk, ...] = ()
    unnamed_foundations: int = 0
    changed_sources: tuple[ChangedSource, ...] = ()
    owners: tuple[str, ...] = ()
    foundation_notice: UpstreamRisk | None = None
    """When the notice about foundations holds."""
    disagreements: tuple[tuple[str, str], ...] = ()
    """Each part, and the source's version of it, as plain text."""


def banner(bundle: MountedBundle, document: Document) -> Banner:
    verdict = bundle.publication.verdicts.get(document.path)
    successor = bundle.successor(document.path)
    named = document.meta.superseded_by
    lead = bundle.lead(document.path, named) if named and not successor else None
    names_replacement = lead is not None and lead.gap is not LinkProblem.UNPUBLISHED
    if verdict is None:
        return Banner(None, successor, names_replacement)
    below, standing = verdict.foundations, bundle.entries[document.path].standing
    weak = [_foundation(bundle, path, True) for path in below.weak]
    expiring = [_foundation(bundle, path, False) for path in below.expiring]
    return Banner(
        verdict,
        successor,
        names_replacement,
        foundations=(*weak, *(each for each in expiring if each.since)),
        unnamed_foundations=below.weak_count - len(weak),
        changed_sources=tuple(_changed_sources(bundle, document, verdict)),
        owners=bundle.publication.owners(document.path),
        foundation_notice=UpstreamRisk(ResolvedLink(), standing.is_weak, standing.weak_from),
        disagreements=tuple((_plain(e.part), _plain(e.source)) for e in verdict.disagreements),
    )


def _plain(markdown: str) -> str:
    """Several lines keep their markup, which is all that gives them a shape."""
    if "\n" in markdown:
        return markdown
    words = (t.text for t in tokens(markdown) if t.kind in (TokenKind.TEXT, TokenKind.CODE))
    return "".join(words) or markdown


def _foundation(bundle: MountedBundle, path: str, is_weak: bool) -> UpstreamRisk:
    lead = bundle.lead_to(Target(TargetKind.DOCUMENT, path))
    return UpstreamRisk(lead, is_weak, bundle.publication.weak_from(path))


def _changed_sources(
    bundle: MountedBundle, concept: Document, verdict: Verdict
) -> Iterator[ChangedSource]:
    for path in verdict.changed_sources:
        lead = bundle.lead_to(Target(TargetKind.DOCUMENT, path))
        yield ChangedSource(lead, lead.entry.title if lead.entry else None)
    for source in verdict.modified_sources:
        lead = bundle.lead(concept.path, source.resource)
        yield ChangedSource(lead, source.title or source.resource.text)
