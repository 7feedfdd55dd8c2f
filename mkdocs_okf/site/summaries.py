"""What any page of the site may say about another."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.status import DEPRECATED, DRAFT, STABLE
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.trust.policy import HiddenReason, Publication
from mkdocs_okf.trust.verdicts import Freshness, Tier, freshness, page_warnings, stale_from
from mkdocs_okf.trust.warnings import PageWarning

CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
"""The only markup that a description may have."""
_NUMBER = re.compile(r"[0-9]+")


@lru_cache(maxsize=100_000)
def natural_order(name: str) -> str:
    """A key that puts "Page 2" before "Page 10"."""
    return _NUMBER.sub(lambda number: number[0].zfill(20), name.casefold())


@dataclass(frozen=True, slots=True)
class TrustSummary:
    """The part of a verdict that marks show. Only a concept has a tier."""

    status: str = STABLE
    """As it takes effect, so `retired` is `deprecated`."""
    tier: Tier | None = None
    freshness: Freshness = Freshness.NONE
    stale_after: datetime | None = None
    all_warnings: tuple[PageWarning, ...] = ()
    """With those that the clock will bring, and without their causes."""
    proven: bool = False

    @classmethod
    def of(cls, document: Document, publication: Publication) -> "TrustSummary":
        verdict, now = publication.verdicts.get(document.path), publication.now
        warnings = verdict.all_warnings if verdict else page_warnings(document, now)
        return cls(
            document.effective_status,
            verdict.tier if verdict else None,
            freshness(document, now),
            stale_from(document),
            tuple(PageWarning(each.name, each.holds, each.since) for each in warnings),
            bool(verdict and verdict.proven),
        )

    @classmethod
    def of_stub(cls, reason: HiddenReason) -> "TrustSummary":
        is_flagged = reason.value in (DRAFT, DEPRECATED)
        return cls(reason.value, all_warnings=(PageWarning(reason.value),) if is_flagged else ())

    @property
    def warnings(self) -> list[str]:
        return [each.name for each in self.all_warnings if each.holds]

    @property
    def is_flagged(self) -> bool:
        return self.status in (DRAFT, DEPRECATED)

    def as_json(self) -> dict[str, object]:
        """As `okf.json` lists it."""
        warnings = self.warnings
        return {
            "status": self.status,
            "tier": self.tier,
            "proven": self.proven,
            "warnings": warnings,
            "review_outdated": "outdated" in warnings,
            "freshness": self.freshness,
            "stale_after": rfc_3339(self.stale_after) if self.stale_after else None,
            "source_changed": "source-changed" in warnings,
            "source_disagrees": "source-disagrees" in warnings,
            "tests_failed": "failing" in warnings,
        }

    def for_scripts(self) -> dict[str, object]:
        """As site.js takes it. Each warning is `true`, or says from when it holds."""
        keys = self.as_json()
        warnings = {w.name: rfc_3339(w.since) if w.since else True for w in self.all_warnings}
        shared = {key: keys[key] for key in ("status", "tier", "freshness", "stale_after")}
        return shared | {"warnings": warnings}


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
        return flag, natural_order(self.title), self.url


@dataclass(frozen=True, slots=True)
class GraphNode:
    """A published concept and its edges, each given as the URL of another Node."""

    entry: PageSummary
    links: tuple[str, ...]
    relies_on: tuple[str, ...]
    """Those that it relies on directly, or by way of hidden pages alone."""
    successor: str | None
    relies_on_hidden: bool = False
