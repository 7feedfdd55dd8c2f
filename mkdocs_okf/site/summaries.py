"""What any page of the site may say about another."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.status import DEPRECATED, DRAFT, STABLE
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.trust.policy import Publication
from mkdocs_okf.trust.verdicts import Freshness, Tier, freshness, stale_from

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
    review_outdated: bool = False
    freshness: Freshness = Freshness.NONE
    stale_after: datetime | None = None
    source_changed: bool = False
    is_weak: bool = False
    """Whether it relies on something stale or deprecated."""
    weak_from: datetime | None = None
    """When that began or will begin. None if the clock makes no difference."""
    source_disagrees: bool = False
    tests_failed: bool = False

    @classmethod
    def of(cls, document: Document, publication: Publication) -> "TrustSummary":
        status, due = document.effective_status, stale_from(document)
        verdict = publication.verdicts.get(document.path)
        if verdict is None:
            return cls(status, freshness=freshness(document, publication.now), stale_after=due)
        risks = verdict.foundations
        weak = [publication.weak_from(path) for path in risks.weak]
        dates = filter(None, (*weak, *map(publication.weak_from, risks.expiring)))
        return cls(
            status,
            verdict.tier,
            verdict.review_outdated,
            verdict.freshness,
            due,
            verdict.source_changed,
            is_weak=bool(weak),
            weak_from=None if None in weak or risks.has_deprecated else min(dates, default=None),
            source_disagrees=bool(verdict.disagreements),
            tests_failed=bool(document.meta.failed_tests),
        )

    @property
    def is_flagged(self) -> bool:
        return self.status in (DRAFT, DEPRECATED)

    @property
    def has_warning(self) -> bool:
        """Other than its status."""
        is_due = self.freshness in (Freshness.STALE, Freshness.UNREADABLE)
        is_doubted = self.source_disagrees or self.tests_failed or self.is_weak
        return is_due or is_doubted or self.review_outdated or self.source_changed

    def as_json(self) -> dict[str, str | bool | None]:
        """As `okf.json` lists it."""
        return {
            "status": self.status,
            "tier": self.tier,
            "review_outdated": self.review_outdated,
            "freshness": self.freshness,
            "stale_after": rfc_3339(self.stale_after) if self.stale_after else None,
            "source_changed": self.source_changed,
            "source_disagrees": self.source_disagrees,
            "tests_failed": self.tests_failed,
        }

    def for_scripts(self) -> dict[str, str | bool | None]:
        """As `marks()` in site.js takes it."""
        weak = rfc_3339(self.weak_from) if self.weak_from else self.is_weak
        return self.as_json() | {"weak": weak}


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
    """Those of `links` that it relies on directly."""
    successor: str | None
    relies_on_hidden: bool = False
