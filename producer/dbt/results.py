"""Turns the results of dbt's tests into a page's machine confirmation, or its failed tests."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest, digests
from mkdocs_okf.bundle.frontmatter.keys import FAILED_TESTS, FAILING_SINCE
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.model import Document, Verification
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.frontmatter import append_line, remove_items, remove_key, set_value
from mkdocs_okf.edit.log import UNLOGGED, Note
from mkdocs_okf.edit.markup import code
from mkdocs_okf.edit.verify import time_of_signing
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.trust.disagreements import is_adopted
from producer.dbt.artifacts import Node, Results
from producer.dbt.project import BUILT, Project
from producer.dbt.warehouse import Warehouse, time_of
from producer.merge.staging import Outcome, Result

ACTOR = "process:dbt-test"
BUILD, FRESHNESS = "the build", "freshness"
"""These count as tests that can fail, but confirm nothing."""

_FAILED = ("fail", "warn", "error", "runtime error")
_PASSED = ("pass", "success")


@dataclass(frozen=True, slots=True)
class TestVerdict:
    """What a page should say of its tests."""

    failed: tuple[str, ...]
    is_confirmed: bool | None
    """None if these results can't tell."""
    failed_at: datetime | None = None
    is_unbuilt: bool = False
    """Whether its tests passed on a table that may be from other code."""


class TestResults:
    def __init__(self, project: Project, warehouse: Warehouse, freshness: Results | None) -> None:
        self._project, self._warehouse = project, warehouse
        self._freshness = {r.unique_id: r.status for r in freshness.results} if freshness else {}
        self._checked_at = time_of(freshness)

    def verdict(self, node: Node, failed_before: tuple[str, ...], is_built: bool) -> TestVerdict:
        """A test that did not run this time keeps its last result.

        `is_built` is whether the warehouse is known to hold what its present code gives.
        """
        status, tests = self._statuses(node), self._project.tests[node.unique_id]
        status |= self._unlisted_statuses(node)
        failed = tuple(
            name
            for name, found in sorted(status.items())
            if found in _FAILED or (name in failed_before and found not in _PASSED)
        )
        if failed:
            at = self._checked_at if failed == (FRESHNESS,) else self._warehouse.ran_at
            return TestVerdict(failed, False, at)
        if not tests or any(status[test.name] != "pass" for test in tests):
            return TestVerdict((), None)
        if any(map(self._warehouse.is_newer, (node, *tests))):
            return TestVerdict((), None)
        return TestVerdict((), is_built or None, is_unbuilt=not is_built)

    def _unlisted_statuses(self, node: Node) -> Iterator[tuple[str, str | None]]:
        """What has no page can't be seen to fail, so its nearest pages fail for it, unnamed."""
        found = defaultdict(set)
        for each in self._project.unlisted_above(node):
            for name, status in self._statuses(each).items():
                if name != FRESHNESS or status:  # not every source is checked
                    found[name if name in (BUILD, FRESHNESS) else "a test"].add(status)
        for kind, statuses in found.items():
            passed = "pass" if statuses <= {*_PASSED} else None
            yield f"{kind} upstream", "fail" if statuses & {*_FAILED} else passed

    def _statuses(self, node: Node) -> dict[str, str | None]:
        """By the name of each check that it has."""
        warehouse = self._warehouse
        status = {test.name: warehouse.status(test) for test in self._project.tests[node.unique_id]}
        if node.resource_type == "source":
            status[FRESHNESS] = self._freshness.get(node.unique_id)
        elif node.resource_type in BUILT and node.config.materialized != "ephemeral":
            status[BUILD] = "success" if warehouse.was_built(node) else warehouse.status(node)
        return status


def stage_verdict(writer: Writer, bundle: Bundle, draft: Draft, verdict: TestVerdict) -> Outcome:
    """No digest covers these keys, so a person's review is as it was."""
    page, failed = draft.document, verdict.failed
    ours = [each for each in page.meta.verified if each.by == ACTOR]
    # Tests can't vouch for a page that contradicts the project.
    is_true = all(is_adopted(each, page) for each in page.meta.disagreements)
    content = digest(bundle, page) if verdict.is_confirmed and is_true else None
    is_news = content is not None and not any(_counts(each, bundle, page) for each in ours)
    if ours and (is_news or verdict.is_confirmed is False):
        draft = remove_items(draft, "verified", _is_ours)
    if content and is_news:
        at = rfc_3339(time_of_signing(page, writer.now))
        entry = {"by": ACTOR, "at": at, "x-okf-digest": content}
        draft = append_line(draft, "verified", entry)
    if failed and not (page.meta.failed_tests and page.meta.failing_since):
        draft = set_value(
            draft, [FAILING_SINCE], rfc_3339(min(verdict.failed_at or writer.now, writer.now))
        )
    elif not failed and page.meta.failing_since:
        draft = remove_key(draft, FAILING_SINCE)
    if failed == page.meta.failed_tests:
        if not writer.stage(draft, UNLOGGED):
            return Outcome(Result.UNCHANGED)
        return Outcome(Result.UPDATED, "its tests passed" if is_news else "")
    draft = set_value(draft, [FAILED_TESTS], failed) if failed else remove_key(draft, FAILED_TESTS)
    summary = f"failed {', '.join(map(code, failed))}" if failed else "no longer fails a test"
    writer.stage(draft, Note("Test", f"{summary}."))
    return Outcome(Result.UPDATED, summary)


def _counts(verification: Verification, bundle: Bundle, page: Document) -> bool:
    at, written = verification.at.instant, page.meta.generated_at and page.meta.generated_at.instant
    is_of_page = verification.digest in digests(bundle, page, {verification.version})
    return is_of_page and at is not None and at >= (written or at)


def _is_ours(entry: Value) -> bool:
    return isinstance(entry, Mapping) and entry.get("by") == ACTOR
