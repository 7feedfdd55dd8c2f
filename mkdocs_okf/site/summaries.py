"""What any page of the site may say about another."""

from dataclasses import dataclass
from datetime import datetime

from mkdocs_okf.bundle.model import DEPRECATED, DRAFT, STABLE, Document
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.trust.verdicts import Freshness, Tier, Verdict, stale_from


@dataclass(frozen=True, slots=True)
class TrustSummary:
    """The part of a verdict that marks show. Only a concept has a tier."""

    status: str = STABLE
    tier: Tier | None = None
    review_outdated: bool = False
    freshness: Freshness = Freshness.NONE
    stale_after: datetime | None = None

    @classmethod
    def of(cls, document: Document, verdict: Verdict | None) -> "TrustSummary":
        if verdict is None:
            return cls(document.status)
        due = stale_from(document)
        return cls(document.status, verdict.tier, verdict.review_outdated, verdict.freshness, due)

    @property
    def is_flagged(self) -> bool:
        return self.status in (DRAFT, DEPRECATED)

    def as_json(self) -> dict[str, str | bool | None]:
        """As `okf.json` lists it, and as `marks()` in site.js takes it."""
        return {
            "status": self.status,
            "tier": self.tier,
            "review_outdated": self.review_outdated,
            "freshness": self.freshness,
            "stale_after": rfc_3339(self.stale_after) if self.stale_after else None,
        }


@dataclass(frozen=True, slots=True)
class PageSummary:
    """A published page. Its text is raw bundle text, and its `url` starts at the site's root."""

    title: str
    url: str
    description: str | None = None
    type: str | None = None
    standing: TrustSummary = TrustSummary()

    @property
    def order(self) -> tuple[int, str, str]:
        """By title, with drafts and then deprecated pages last."""
        flag = {DRAFT: 1, DEPRECATED: 2}.get(self.standing.status, 0)
        return flag, self.title.casefold(), self.url


@dataclass(frozen=True, slots=True)
class GraphNode:
    """A published concept and its edges, each given as the URL of another Node."""

    entry: PageSummary
    links: tuple[str, ...]
    relies_on: tuple[str, ...]
    """Those of `links` that it relies on directly."""
    successor: str | None
