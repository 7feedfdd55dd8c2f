"""What the trust banner of one page has to say."""

from dataclasses import dataclass
from datetime import datetime

from mkdocs_okf.bundle.model import DEPRECATED, Document, Target, TargetKind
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
class Banner:
    verdict: Verdict | None
    successor: PageSummary | None
    names_replacement: bool = False
    """Whether `superseded_by` gives no successor, and yet names something worth showing."""
    foundations: tuple[UpstreamRisk, ...] = ()
    unnamed_foundations: int = 0

    @property
    def foundation_notice(self) -> UpstreamRisk:
        """The foundation that brings the notice about."""
        timeless = (each for each in self.foundations if each.since is None)
        dated = {each.since: each for each in self.foundations if each.since}
        return next(timeless, None) or dated[min(dated)]


def banner(bundle: MountedBundle, document: Document) -> Banner:
    verdict = bundle.publication.verdicts.get(document.path)
    successor = bundle.successor(document.path)
    if verdict is None:
        return Banner(None, successor)
    below = verdict.foundations
    weak = [_foundation(bundle, path, True) for path in below.weak]
    expiring = [_foundation(bundle, path, False) for path in below.expiring]
    known = (*weak, *(each for each in expiring if each.since))
    named = document.meta.superseded_by
    lead = bundle.lead(document.path, named) if named and not successor else None
    names_replacement = lead is not None and lead.gap is not LinkProblem.UNPUBLISHED
    return Banner(verdict, successor, names_replacement, known, below.weak_count - len(weak))


def _foundation(bundle: MountedBundle, path: str, is_weak: bool) -> UpstreamRisk:
    lead = bundle.lead_to(Target(TargetKind.DOCUMENT, path))
    if lead.entry is None or lead.entry.standing.status == DEPRECATED:
        return UpstreamRisk(lead, is_weak, None)
    return UpstreamRisk(lead, is_weak, lead.entry.standing.stale_after)
