"""Names what a warning comes from, for a terminal or a finding."""

from collections.abc import Container

from mkdocs_okf.bundle.dependencies import FURTHER_STEPS, SourceChange
from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.trust.verdicts import Verdict
from mkdocs_okf.trust.warnings import Cause

_HIDDEN = "a page that is not published"


def causes_in_words(verdict: Verdict, warning: str, published: Container[str]) -> list[str]:
    return [cause_in_words(each, published) for each in verdict.causes_of(warning)]


def cause_in_words(cause: Cause, published: Container[str]) -> str:
    """With the way to it."""

    def page(path: str) -> str:
        if path == FURTHER_STEPS:
            return "others"
        return quoted(path) if path in published else _HIDDEN

    name = _change_in_words(cause.change) if cause.change else page(cause.path)
    return f"{name}, through {' and then '.join(map(page, cause.via))}" if cause.via else name


def _change_in_words(change: SourceChange) -> str:
    if change.source is None:
        return _HIDDEN if change.secret is not None else "one of several sources"
    return quoted(change.source.name)


def failure_in_words(verdict: Verdict, page: Document) -> list[str]:
    """What fails on a page itself, and since when."""
    return [
        *(f"the test {quoted(name)} failed" for name in page.meta.failed_tests),
        *(f"its table no longer has {quoted(name)}" for name in verdict.lost_columns),
        *([f"failing since {verdict.failing_since.date()}"] if verdict.failing_since else []),
    ]
