"""A verdict as programs get it: in words, and as keys."""

from datetime import datetime

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.status import STABLE
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.render.relink import as_text
from mkdocs_okf.site.summaries import TrustSummary
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.trust.disputes import open_disputes
from mkdocs_okf.trust.policy import Publication
from mkdocs_okf.trust.verdicts import Freshness


def in_words(standing: TrustSummary, text: Text) -> str:
    """As Markdown."""
    return as_text(in_plain_words(standing, text))


def in_plain_words(standing: TrustSummary, text: Text) -> str:
    """What a listing's marks say."""
    words, due = text["trust"], standing.stale_after
    has_own_status = standing.status != STABLE and not standing.is_flagged
    marks = [
        has_own_status and standing.status,
        *(text["warnings"][name]["words"] for name in standing.warnings),
        standing.tier and words["tier"][standing.tier],
    ]
    if due and standing.freshness is Freshness.FRESH:
        marks.append(fill_plain(text["export"]["fresh"], date=rfc_3339(due)))
    return ", ".join(mark for mark in marks if mark)


def verdict_keys(concept: Document, publication: Publication) -> dict[str, object]:
    """Whatever gives a verdict to a program gives these."""
    return {**TrustSummary.of(concept, publication).as_json(), "status": concept.status}


def dispute_keys(page: Document, now: datetime) -> list[dict[str, str | None]]:
    """The latest few that are open."""
    return [
        {
            "by": each.by,
            "at": each.at.text if each.at else None,
            "reason": each.reason[:400],
            "quote": each.quote[:200],
        }
        for each in open_disputes(page, now)[-3:]
    ]
