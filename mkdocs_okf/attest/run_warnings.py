"""What a computation's trust signals say about running it."""

from dataclasses import dataclass
from datetime import datetime

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import DEPRECATED, DRAFT, Document
from mkdocs_okf.trust.policy import Policy, publish
from mkdocs_okf.trust.verdicts import Freshness, Verdict, judge


@dataclass(frozen=True, slots=True)
class RunWarnings:
    """Each text is a sentence."""

    verdict: Verdict
    deprecated: str | None
    stale: str | None
    doubts: tuple[str, ...]
    """These refuse no run."""

    @property
    def notices(self) -> list[str]:
        return [each for each in (self.deprecated, self.stale, *self.doubts) if each]


def run_warnings(bundle: Bundle, concept: Document, now: datetime) -> RunWarnings:
    verdicts = judge(bundle, now)
    verdict, name, due = verdicts[concept.id], quoted(concept.id), concept.meta.stale_after
    deprecated = stale = None
    if concept.status == DEPRECATED:
        path = publish(bundle, verdicts, Policy()).successors.get(concept.path)
        successor = f"in favour of {quoted(bundle.documents[path].id)}" if path else ""
        deprecated = f"{name} is deprecated {successor or 'and has no successor'}."
    if due and verdict.freshness is Freshness.STALE:
        stale = f"{name} has been stale since {due.text}."
    elif due and verdict.freshness is Freshness.UNREADABLE:
        stale = f"{name} may be stale: its `stale_after`, {quoted(due.text)}, can't be read."
    doubts = []
    if concept.status == DRAFT:
        doubts.append(f"{name} is a draft.")
    if verdict.review_outdated:
        doubts.append(f"The human review of {name} is outdated.")
    if weak := verdict.foundations.weak:
        doubts.append(f"{name} relies on {quoted(weak[0])}, which is stale or deprecated.")
    return RunWarnings(verdict, deprecated, stale, tuple(doubts))
