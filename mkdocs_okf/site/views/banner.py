"""What the trust banner of one page has to say."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from mkdocs_okf.bundle.model import Document, Target, TargetKind
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import TokenKind
from mkdocs_okf.site.mounted import LinkProblem, MountedBundle, ResolvedLink
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.trust.verdicts import Verdict
from mkdocs_okf.trust.warnings import PageWarning


@dataclass(frozen=True, slots=True)
class ChangedSource:
    lead: ResolvedLink
    name: str | None
    """None for a hidden page."""


@dataclass(frozen=True, slots=True)
class Banner:
    verdict: Verdict | None
    warnings: tuple[PageWarning, ...]
    successor: PageSummary | None
    names_replacement: bool = False
    """Whether `superseded_by` gives no successor, and yet names something worth showing."""
    changed_sources: tuple[ChangedSource, ...] = ()
    owners: tuple[str, ...] = ()
    causes: Mapping[str, ResolvedLink] = field(default_factory=dict)
    """By path, the pages from which a warning comes."""
    disagreements: tuple[tuple[str, str], ...] = ()
    """Each part, and the source's version of it, as plain text."""


def banner(bundle: MountedBundle, document: Document) -> Banner:
    verdict = bundle.publication.verdicts.get(document.path)
    successor = bundle.successor(document.path)
    named = document.meta.superseded_by
    lead = bundle.lead(document.path, named) if named and not successor else None
    names_replacement = lead is not None and lead.gap is not LinkProblem.UNPUBLISHED
    if verdict is None:
        warnings = bundle.entries[document.path].standing.all_warnings
        return Banner(None, warnings, successor, names_replacement)
    causes = (cause.path for warning in verdict.all_warnings for cause in warning.causes)
    return Banner(
        verdict,
        verdict.all_warnings,
        successor,
        names_replacement,
        changed_sources=tuple(_changed_sources(bundle, document, verdict)),
        owners=bundle.publication.owners(document.path),
        causes={path: bundle.lead_to(Target(TargetKind.DOCUMENT, path)) for path in causes},
        disagreements=tuple((_plain(e.part), _plain(e.source)) for e in verdict.disagreements),
    )


def _plain(markdown: str) -> str:
    """Several lines keep their markup, which is all that gives them a shape."""
    if "\n" in markdown:
        return markdown
    words = (t.text for t in tokens(markdown) if t.kind in (TokenKind.TEXT, TokenKind.CODE))
    return "".join(words) or markdown


def _changed_sources(
    bundle: MountedBundle, concept: Document, verdict: Verdict
) -> Iterator[ChangedSource]:
    for path in verdict.changed_sources:
        lead = bundle.lead_to(Target(TargetKind.DOCUMENT, path))
        yield ChangedSource(lead, lead.entry.title if lead.entry else None)
    for source in verdict.modified_sources:
        lead = bundle.lead(concept.path, source.resource)
        yield ChangedSource(lead, source.title or source.resource.text)
