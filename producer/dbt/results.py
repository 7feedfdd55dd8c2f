"""Turns the results of dbt's tests into a page's machine confirmation, or its failed tests."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest, digests
from mkdocs_okf.bundle.frontmatter.keys import FAILED_TESTS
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
from mkdocs_okf.trust.verdicts import resolve_now
from producer.dbt.artifacts import Artifacts, Node
from producer.dbt.project import Project
from producer.merge.staging import Outcome, Result

ACTOR = "process:dbt-test"
BUILD, FRESHNESS = "the build", "freshness"
"""These count as tests that can fail, but confirm nothing."""

_TESTING = ("build", "test", "retry")
_BUILDING = (*_TESTING, "run", "seed", "snapshot")
_FAILED = ("fail", "warn", "error", "runtime error")


@dataclass(frozen=True, slots=True)
class Standing:
    """What a page should say of its tests."""

    failed: tuple[str, ...]
    is_confirmed: bool | None
    """None if these results can't tell."""


class TestResults:
    def __init__(self, artifacts: Artifacts, project: Project) -> None:
        self._project, self._run = project, artifacts.run_results
        self._invocation = artifacts.manifest.metadata.invocation_id
        run, freshness = self._run, artifacts.freshness
        # `dbt docs generate` and `dbt compile` call every test a success without running it.
        self._is_real = run is not None and run.args.which in _BUILDING and not run.args.empty
        self._results = {r.unique_id: r for r in run.results} if run and self._is_real else {}
        self._freshness = {r.unique_id: r.status for r in freshness.results} if freshness else {}

    def notices(self) -> Iterator[str]:
        remedy = "Run `dbt build` or `dbt test` last."
        if self._run and not self._is_real:
            command = f"dbt {self._run.args.which}".replace("generate", "docs generate")
            command += " --empty" if self._run.args.empty else ""
            yield f"run_results.json is from `{command}`, which tests no data. {remedy}"
        elif count := sum(map(self._is_newer, self._project.shown.values())):
            yield f"{count:,} of the project's resources changed after its tests ran. {remedy}"

    def standing(self, node: Node, failed_before: tuple[str, ...]) -> Standing:
        """A test that did not run this time keeps its last result."""
        ids = {test.name: test.unique_id for test in self._project.tests[node.unique_id]}
        status = {name: self._status(id_) for name, id_ in (ids | {BUILD: node.unique_id}).items()}
        if status[BUILD] == "warn":  # as dbt 2 calls a build that succeeded with a warning
            status[BUILD] = "success"
        status[FRESHNESS] = self._freshness.get(node.unique_id)
        failed = tuple(
            name
            for name, found in sorted(status.items())
            if found in _FAILED or (name in failed_before and found not in ("pass", "success"))
        )
        if failed:
            return Standing(failed, False)
        has_passed = ids and all(status[name] == "pass" for name in ids)
        return Standing((), True if has_passed and not self._is_newer(node) else None)

    def _status(self, id_: str) -> str | None:
        return self._results[id_].status if id_ in self._results else None

    def _is_newer(self, node: Node) -> bool:
        """Than the results, as when it was edited and then only parsed. In doubt, it is."""
        about = self._run.metadata if self._run else None
        if about is None or about.generated_at is None or about.invocation_id == self._invocation:
            return False
        result = self._results.get(node.unique_id)
        is_same = result and result.compiled_code and result.compiled_code == node.compiled_code
        parsed = inf if node.created_at is None else node.created_at
        return not is_same and parsed > resolve_now(about.generated_at).timestamp()


def stage_standing(writer: Writer, bundle: Bundle, draft: Draft, standing: Standing) -> Outcome:
    """No digest covers these keys, so a person's review is as it was."""
    page, failed = draft.document, standing.failed
    ours = [each for each in page.meta.verified if each.by == ACTOR]
    # Tests can't vouch for a page that contradicts the project.
    is_true = all(is_adopted(each, page) for each in page.meta.disagreements)
    content = digest(bundle, page) if standing.is_confirmed and is_true else None
    is_news = content is not None and not any(_counts(each, bundle, page) for each in ours)
    if ours and (is_news or standing.is_confirmed is False):
        draft = remove_items(draft, "verified", _is_ours)
    if content and is_news:
        at = rfc_3339(time_of_signing(page, writer.now))
        entry = {"by": ACTOR, "at": at, "x-okf-digest": content}
        draft = append_line(draft, "verified", entry)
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
