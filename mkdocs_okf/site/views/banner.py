"""What the trust banner of one page has to say."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mkdocs_okf.bundle.dependencies import FURTHER_STEPS
from mkdocs_okf.bundle.model import Dispute, Document, Target, TargetKind, Verification
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import TokenKind
from mkdocs_okf.site.mounted import LinkProblem, MountedBundle, ResolvedLink
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.trust.disputes import open_disputes
from mkdocs_okf.trust.verdicts import Verdict
from mkdocs_okf.trust.warnings import Cause, PageWarning

_ON_FORGE = re.compile(r"https?://[\w.:/-]+/(?P<place>pull|issues)/(?P<number>\d+)", re.A)


@dataclass(frozen=True, slots=True)
class ShownCause:
    """What a warning comes from, or a page on the way there."""

    lead: ResolvedLink = field(default_factory=ResolvedLink)
    name: str | None = None
    """None for a hidden page, or if it `is_unknown`."""
    is_unknown: bool = False
    is_gone: bool = False
    via: tuple["ShownCause", ...] = ()


@dataclass(frozen=True, slots=True)
class Banner:
    verdict: Verdict | None
    warnings: tuple[PageWarning, ...]
    successor: PageSummary | None
    names_replacement: bool = False
    """Whether `superseded_by` gives no successor, and yet names something worth showing."""
    owners: tuple[str, ...] = ()
    causes: Mapping[Cause, ShownCause] = field(default_factory=dict)
    disagreements: tuple[tuple[str, str], ...] = ()
    """Each part, and the source's version of it, as plain text."""
    disputes: Sequence[Dispute] = ()
    """The latest few that are open."""

    @property
    def since(self) -> str:
        """What sources are measured from: a `review`, a machine's `check`, or an `edit`."""
        check = self.verdict.last_check if self.verdict else None
        return "edit" if check is None else "review" if check.is_human else "check"


def banner(bundle: MountedBundle, document: Document) -> Banner:
    verdict = bundle.publication.verdicts.get(document.path)
    successor = bundle.successor(document.path)
    named = document.meta.superseded_by
    lead = bundle.lead(document.path, named) if named and not successor else None
    names_replacement = lead is not None and lead.gap is not LinkProblem.UNPUBLISHED
    if verdict is None:
        warnings = bundle.entries[document.path].standing.all_warnings
        return Banner(None, warnings, successor, names_replacement)
    causes = [cause for warning in verdict.all_warnings for cause in warning.causes]
    causes += verdict.causes_of("source-changed")
    return Banner(
        verdict,
        verdict.all_warnings,
        successor,
        names_replacement,
        owners=bundle.publication.owners(document.path),
        causes={cause: shown_cause(bundle, cause) for cause in causes},
        disagreements=tuple((_plain(e.part), _plain(e.source)) for e in verdict.disagreements),
        disputes=open_disputes(document, bundle.publication.now)[-5:],
    )


class HowConfirmed(NamedTuple):
    """`phrase` and `place` are keys of the banner's words, if there is more to say."""

    phrase: str | None = None
    url: str | None = None
    place: str | None = None
    number: str | None = None


def how_confirmed(check: Verification, verdict: Verdict) -> HowConfirmed:
    if verdict.proofs is None or not check.is_human:
        return HowConfirmed()
    if check not in verdict.proofs:
        return HowConfirmed("earlier")
    if found := _ON_FORGE.fullmatch(check.via or ""):
        phrase = "approved" if found["place"] == "pull" else "given"
        return HowConfirmed(phrase, check.via, found["place"], found["number"])
    return HowConfirmed(verdict.proofs[check].value)


def _plain(markdown: str) -> str:
    """Several lines keep their markup, which is all that gives them a shape."""
    if "\n" in markdown:
        return markdown
    words = (t.text for t in tokens(markdown) if t.kind in (TokenKind.TEXT, TokenKind.CODE))
    return "".join(words) or markdown


def shown_cause(bundle: MountedBundle, cause: Cause) -> ShownCause:
    via, change = tuple(_page(bundle, path) for path in cause.via), cause.change
    if change is None or change.secret is not None or cause.path in bundle.publication.documents:
        return replace(_page(bundle, cause.path), via=via)
    if (source := change.source) is None:
        return ShownCause(is_unknown=True, via=via)
    lead = bundle.lead(source.origin, source.reference)
    if source.file is not None and source.url:
        lead = bundle.lead_to_file(source)
    entries = bundle.publication.documents[source.origin].meta.sources
    title = next((each.title for each in entries if each.resource == source.reference), None)
    name = source.name if source.file is not None else title or source.reference.label
    return ShownCause(lead, name, is_gone=change.is_gone, via=via)


def _page(bundle: MountedBundle, path: str) -> ShownCause:
    if path == FURTHER_STEPS:
        return ShownCause(name=path)
    lead = bundle.lead_to(Target(TargetKind.DOCUMENT, path))
    return ShownCause(lead, lead.entry.title if lead.entry else None)
