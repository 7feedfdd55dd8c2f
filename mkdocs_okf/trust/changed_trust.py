"""Finds trust that a change takes away, or gives itself. It compares two versions of a bundle."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from mkdocs_okf.bundle.bundle import Bundle, History
from mkdocs_okf.bundle.digest import V3, digests
from mkdocs_okf.bundle.findings import Finding, Level, finding, quoted
from mkdocs_okf.bundle.model import Document, Verification
from mkdocs_okf.bundle.moves import former_paths
from mkdocs_okf.bundle.proof.reviewers import REVIEWERS_FILE, Reviewers
from mkdocs_okf.bundle.proof.reviews import NotProvenError, id_of, prove, unproven
from mkdocs_okf.bundle.status import DEPRECATED, DRAFT
from mkdocs_okf.history.reviews import shows_other_files
from mkdocs_okf.trust.disputes import open_disputes
from mkdocs_okf.trust.lapses import Lapse, is_postponed
from mkdocs_okf.trust.policy import owners_of
from mkdocs_okf.trust.verdicts import Verdict, judge, stale_from

StandsBehind = Callable[[str], bool]
"""Whether an actor wrote the change, or approved it."""


@dataclass(frozen=True, slots=True)
class Version:
    bundle: Bundle
    verdicts: Mapping[str, Verdict]


class ChangedTrust:
    def __init__(
        self,
        old: Version,
        new: Version,
        moved: Mapping[str, str],
        reviewers: Reviewers | None,
        stands_behind: StandsBehind | None,
        now: datetime,
    ) -> None:
        """`reviewers` are those of the branch that the change is for, so it can't admit itself."""
        self._old, self._new, self._now = old, new, now
        self._reviewers, self._stands_behind = reviewers, stands_behind
        self._by_files = judge(replace(new.bundle, history=History()), now)
        """As a squash leaves them, and as other tools read them."""
        self._earlier = _earlier_pages(old.bundle, new.bundle, moved)

    def findings(self) -> Iterator[Finding]:
        yield from _removed_from_list(self._old.bundle.reviewers, self._new.bundle.reviewers)
        kept = {page.path for page in self._earlier.values()}
        for page in self._old.bundle.concepts.values():
            review = self._old.verdicts[page.id].last_review
            if review and page.path not in kept and not page.is_deprecated:
                message = (
                    f"This page is deleted, with its review by {quoted(review.by)}; put it back, "
                    "and retire it with `okf deprecate`."
                )
                yield finding("trust-removed", page.path, 1, message)
        for page in self._new.bundle.documents.values():
            yield from self._of_page(page, self._earlier.get(page.path))

    def _of_page(self, page: Document, old: Document | None) -> Iterator[Finding]:
        known = {each.key for each in old.meta.verified} if old else set()
        added = [each for each in page.meta.verified if each.key not in known]
        verdict, is_signed_off = self._new.verdicts.get(page.id), False
        for review in (each for each in added if each.is_human):
            if doubt := self._doubt(review):
                yield _failing("unproven-review", page, review, doubt)
            elif verdict and review in verdict.current:
                is_signed_off = True
        if verdict:
            yield from self._unreviewed_changes(page, old, added)
        if old and old.id in self._old.verdicts:
            for what in self._rewritten(page, old):
                yield finding("trust-removed", page.path, 1, f"{what}; put that back as it was.")
            for what in () if is_signed_off else self._removed(page, old):
                message = f"{what}; put that back, or have a person sign the page off."
                yield finding("trust-removed", page.path, 1, message)

    def _doubt(self, review: Verification) -> str | None:
        """Why a person's new review is not to be taken."""
        if self._reviewers:
            try:
                prove(review, self._reviewers)
                # A key that has ended could still sign with an older date.
                prove(review, self._reviewers, self._now)
            except NotProvenError as error:
                return unproven(review, f"on the branch that this is for, {error}")
        elif self._stands_behind and not self._stands_behind(review.by):
            return (
                f"This adds a review by {quoted(review.by)}, who neither opened this request nor "
                "approved its last commit; remove it, or have them do so. They must be named by "
                "their login, or by the address on their commits."
            )
        return None

    def _unreviewed_changes(
        self, page: Document, old: Document | None, added: list[Verification]
    ) -> Iterator[Finding]:
        """Where only git can tell that a review is outdated."""
        current = self._by_files[page.id].current
        edited = self._new.bundle.history.edited.get(page.path, ())
        for review in (each for each in added if each in current and each in edited):
            message = (
                f"The page was edited after the review by {quoted(review.by)} was added, and a "
                "squash would hide that; remove the review, or sign off again with `okf verify`."
            )
            yield _failing("unreviewed-change", page, review, message)
        # A machine's new check does not renew the human review that the tier rests on.
        deciding = [each for each in current if each.is_human] or current
        is_carried_over = deciding and all(not v.digest and v not in added for v in deciding)
        if old and is_carried_over and not page.is_deprecated and self._has_changed(page, old):
            message = (
                f"The content changed, yet by its date the review by {quoted(deciding[0].by)} "
                "still counts; move `generated.at` past it, or sign off again with `okf verify`."
            )
            line = (page.meta.generated_at or deciding[0].at).line
            found = finding("unreviewed-change", page.path, line, message)
            yield replace(found, level=Level.NOTE) if deciding[0] in edited else found

    def _rewritten(self, page: Document, old: Document) -> Iterator[str]:
        """The reviews that now claim more than their reviewers saw, which no sign-off mends."""
        verdict, before = self._new.verdicts.get(page.id), self._old.verdicts[old.id]
        lapsed = {each.key for each, lapse in before.lapsed if lapse is not Lapse.NO_HISTORY}
        for review in (each for each in verdict.current if each.is_human) if verdict else ():
            earlier = [each for each in old.meta.verified if each.key == review.key]
            if not earlier or any(map(_same_but_for_its_line(review), earlier)):
                continue
            has_marks = any(id_of(each) == id_of(review) for each in earlier)
            if not has_marks or review.key in lapsed or self._has_changed(page, old):
                yield f"The review by {quoted(review.by)} is rewritten to cover this version"

    def _removed(self, page: Document, old: Document) -> Iterator[str]:
        before, kept = self._old.verdicts[old.id], {each.key for each in page.meta.verified}
        reviews = (each for each in (*before.current, before.last_review) if each and each.is_human)
        for by in dict.fromkeys(each.by for each in reviews if each.key not in kept):
            yield f"The review by {quoted(by)} is deleted"
        still_open = {each.gist for each in open_disputes(page, self._now)}
        for each in open_disputes(old, self._now):
            is_withdrawn = each.by and self._stands_behind and self._stands_behind(each.by)
            if each.gist not in still_open and not is_withdrawn:
                yield "A dispute is deleted or closed"
        owners = owners_of(page.path, self._new.bundle.documents)
        for owner in owners_of(old.path, self._old.bundle.documents):
            if owner not in owners:
                yield f"{quoted(owner)} is no longer its owner"
        for flag, words in ((DEPRECATED, "deprecated"), (DRAFT, "a draft")):
            if flag in old.meta.flags - page.meta.flags and not page.is_deprecated:
                yield f"It is no longer {words}"
        due = stale_from(old)
        if due and is_postponed(due, page) and not page.is_deprecated:
            yield f"Its next check is put off from {due.date()}"

    def _has_changed(self, page: Document, old: Document) -> bool:
        if page is old and not shows_other_files(page):
            return False
        then = digests(self._old.bundle, old, {V3})
        return then.isdisjoint(digests(self._new.bundle, page, {V3}))


def _earlier_pages(old: Bundle, new: Bundle, moved: Mapping[str, str]) -> dict[str, Document]:
    """By its present path, what each page was: as git or `okf move` says, or by its reviews."""
    gone = {path: page for path, page in old.documents.items() if path not in new.documents}
    renamed = {now: was for was, now in moved.items()}
    by_review = {id_of(each): path for path, page in gone.items() for each in page.meta.verified}
    pages = {}
    for path, page in new.documents.items():
        paths = [path]
        if path not in old.documents:
            paths = [renamed.get(path, ""), *former_paths(path, new.moves)]
            paths += (by_review.get(id_of(each), "") for each in page.meta.verified)
        if found := next(filter(None, map(old.documents.get, paths)), None):
            pages[path] = found
    return pages


def _removed_from_list(old: Reviewers | None, new: Reviewers | None) -> Iterator[Finding]:
    def removed(message: str) -> Finding:
        return finding("trust-removed", REVIEWERS_FILE, 1, message)

    if old and new is None:
        yield removed("The list is deleted, so any claim would count as a review; put it back.")
    if not (old and old.is_readable and new and new.is_readable):
        return
    for key in dict.fromkeys(each.key for each in old.lines):
        if all(each.key != key for each in new.lines):
            yield removed(
                f"The key {key.fingerprint} is deleted, and with it all that it proved; put it "
                "back, and end it with `okf reviewers remove`."
            )
    if not _records(new) <= _records(old):
        yield removed("A review is passed off as one from before the list; remove that line.")


def _records(reviewers: Reviewers) -> set[tuple[str, str]]:
    return {(id_, each) for id_, some in reviewers.earlier.items() for each in ("", *some)}


def _failing(name: str, page: Document, review: Verification, message: str) -> Finding:
    return replace(finding(name, page.path, review.at.line, message), level=Level.ERROR)


def _same_but_for_its_line(review: Verification) -> Callable[[Verification], bool]:
    return lambda other: replace(other, at=review.at) == review
