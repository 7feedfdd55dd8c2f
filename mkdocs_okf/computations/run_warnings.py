"""What a computation's trust signals say about running it."""

from dataclasses import dataclass

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.status import DEPRECATED, DRAFT, STABLE
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.trust.causes import causes_in_words, failure_in_words
from mkdocs_okf.trust.policy import Publication
from mkdocs_okf.trust.verdicts import Freshness, Verdict, judge
from mkdocs_okf.trust.warnings import WARNINGS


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


def run_warnings(judged: JudgedBundle, path: str) -> RunWarnings:
    """By the real clock, even for a site that fixes `now`."""
    bundle, publication, concept = judged.bundle, judged.publication, judged.bundle.documents[path]
    verdict = publication.without_secrets(judge(bundle)[concept.id], concept.path)
    name, due = quoted(concept.id), concept.meta.stale_after
    deprecated = stale = None
    if concept.is_deprecated:
        new = publication.successors.get(path)
        successor = f"in favour of {quoted(bundle.documents[new].id)}" if new else ""
        deprecated = f"{name} is deprecated {successor or 'and has no successor'}."
    if due and verdict.freshness is Freshness.STALE:
        stale = f"{name} has been stale since {due.text}."
    elif due and verdict.freshness is Freshness.UNREADABLE:
        stale = f"{name} may be stale: its `stale_after`, {quoted(due.text)}, can't be read."
    doubts = [
        _doubt(concept, warning, verdict, publication)
        for warning in verdict.warnings
        if warning not in ("deprecated", "stale", "unreadable-date")
    ]
    if concept.effective_status not in (STABLE, DRAFT, DEPRECATED):
        doubts.append(f"{name} has the status {quoted(concept.status)}, which is not `stable`.")
    if "unchecked" in verdict.warnings and bundle.history.gap:
        doubts.append(f"Its review can't be checked: {bundle.history.gap}")
    return RunWarnings(verdict, deprecated, stale, tuple(doubts))


def _doubt(concept: Document, warning: str, verdict: Verdict, publication: Publication) -> str:
    named = causes_in_words(verdict, warning, publication.documents)
    if warning == "failing":
        named = failure_in_words(verdict, concept)
    elif warning == "relies-on-failing":
        failing = (publication.verdicts.get(each.path) for each in verdict.causes_of(warning))
        times = [each.failing_since for each in failing if each and each.failing_since]
        named += [f"failing since {min(times).date()}"] if times else []
    said = f" ({'; '.join(named)})" if named else ""
    return f"{quoted(concept.id)} has a warning: {WARNINGS[warning].words}{said}."
