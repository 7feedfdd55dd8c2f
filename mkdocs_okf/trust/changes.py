"""What a reviewer has to look at: how a concept, or its sources, differ from what was signed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.covered_keys import on_one_line
from mkdocs_okf.bundle.dependencies import Dependency, SourceChange
from mkdocs_okf.bundle.digest import Shown
from mkdocs_okf.bundle.findings import Report
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.proof.reviews import with_claims_apart
from mkdocs_okf.history.git import HistoryError
from mkdocs_okf.history.reviews import PageComparer
from mkdocs_okf.history.signed_version import OldPage, page_at, relinked_text, signed_version
from mkdocs_okf.sources.as_checked import FileDiff, commit_as_checked, file_diffs
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.trust.policy import Policy, Publication, hidden_reason
from mkdocs_okf.trust.verdicts import tier_from

DELETED_PAGES_STAY = timedelta(days=30)
"""How long the queue lists a signed page after the commit that deleted it."""

_WAS_HIDDEN = "the earlier version is one that this site would not publish."
_SAME_IN_GIT = "git has it as it is now; read the whole source."


@dataclass(frozen=True, slots=True)
class Change:
    """Of one page. Without `old`, `why_unknown` ends the sentence "There is no diff: …"."""

    new: Document
    old: Document | None = None
    why_unknown: str = ""
    """With `old`, why the diff may not be all that has changed."""
    code: tuple[str, str, str] | None = None
    """The path of a computation's file that changed, with its old and its new text."""
    images: Sequence[str] = ()
    """The paths of those that changed."""
    embeds: Sequence["Change"] = ()
    """In the pages that it embeds."""
    keeps_meaning: bool = False
    author: tuple[str | None, datetime | None] | None = None
    """Who made it last, and when. Both are None for a change that only the disk has."""

    @property
    def fields(self) -> list[tuple[str, str, str]]:
        """Each key of the frontmatter that changed, with its old and its new value."""
        old, new = (self.old or self.new).covered, self.new.covered
        values = (
            (k, on_one_line(old.get(k, "")), on_one_line(new.get(k, ""))) for k in {**new, **old}
        )
        return [(key, before, after) for key, before, after in values if before != after]


@dataclass(frozen=True, slots=True)
class FileChange:
    """Of a source that is a file, a folder or a range of lines."""

    source: Dependency
    diffs: Sequence[FileDiff] = ()
    why_unknown: str = ""


class Changes:
    """Reads git only when it is first asked. Nothing that the policy would hide is given out."""

    def __init__(
        self,
        bundle: Bundle,
        watch: SourceWatch,
        publication: Publication,
        policy: Policy,
        *,
        is_for_reviewer: bool,
    ) -> None:
        self.is_for_reviewer = is_for_reviewer
        """Who may see private comments, files, and what a page said before it joined the bundle."""
        self._bundle, self._publication, self._policy = bundle, publication, policy
        self._watch, self._past = watch, watch.git.require

    def prepare(self, path: str) -> bool:
        """Does what is too slow to do for every page. True if its change may now say more."""
        return False

    def since_review(self, path: str) -> Change | None:
        """None if no person has reviewed the concept."""
        concept, review = self._bundle.documents[path], self._publication.verdicts[path].last_review
        if review is None:
            return None
        is_edited = review in self._bundle.history.edited.get(path, ())
        if self._bundle.matches(concept, review) and not is_edited:
            return Change(concept, concept, keeps_meaning=True)
        try:
            return self._change(
                concept, signed_version(self._past(), self._bundle, concept, review)
            )
        except HistoryError as error:
            return Change(concept, why_unknown=str(error))

    def in_sources(self, path: str) -> Iterator[tuple[SourceChange, Change | FileChange]]:
        """Those that may be shown, with those further up."""
        verdict, published = self._publication.verdicts[path], self._publication.documents
        further = (cause.change for cause in verdict.causes_of("relies-on-changed"))
        for each in (*verdict.source_changes, *further):
            if each is None or each.source is None or each.is_gone:
                continue
            if each.source.file is None and each.source.path in published:
                yield each, self._in_page(path, each.source)
            elif each.source.file is not None and self.is_for_reviewer:
                yield each, self._in_files(path, each.source)

    def deleted(self) -> list[Document]:
        """The concepts that a person had signed, and that were deleted without being retired."""
        try:
            past = self._past()
            return [
                page
                for page, commit in past.deleted
                if any(each.is_human for each in page.meta.verified)
                and not (page.is_deprecated or self._is_hidden(page))
                and (
                    commit is None
                    or self._publication.now - past.time_of(commit) < DELETED_PAGES_STAY
                )
            ]
        except HistoryError:
            return []

    def _in_page(self, path: str, source: Dependency) -> Change:
        page = self._bundle.documents[source.path]
        try:
            past, commit = self._past(), self._commit_as_checked(path, source)
            with past.reading() as files:
                old = page_at(past, page.path, commit, files)
            change = self._change(page, old) if old else None
        except HistoryError as error:
            return Change(page, why_unknown=str(error))
        is_news = change and not change.keeps_meaning
        return change if change and is_news else Change(page, why_unknown=_SAME_IN_GIT)

    def _in_files(self, path: str, source: Dependency) -> FileChange:
        try:
            diffs = file_diffs(self._watch, source, self._commit_as_checked(path, source))
        except HistoryError as error:
            return FileChange(source, why_unknown=str(error))
        is_secret, path_of = self._publication.is_secret, self._watch.files.path_of
        shown = [each for each in diffs if not is_secret(path_of(each.name))]
        return FileChange(source, shown, "" if shown else _WAS_HIDDEN if diffs else _SAME_IN_GIT)

    def _commit_as_checked(self, path: str, source: Dependency) -> str:
        check = self._publication.verdicts[path].last_check
        return commit_as_checked(self._watch, self._bundle.documents[path], check, source)

    def _change(self, page: Document, old: OldPage) -> Change:
        """Raises HistoryError."""
        self._require_publishable(page, old.document, old.commit)
        then, now, present = old.shown, Shown(self._bundle.tree, page), self._past().present_path
        images = {present(path): each for path, each in then.images.items()}
        embedded = {present(path): each for path, each in then.embedded.items()}
        with self._past().reading() as files:
            tree = self._past().tree_at(old.commit, files)
            text = relinked_text(self._past(), tree, old.document, page, self._bundle)
        return Change(
            page,
            self._bundle.reader.parse(old.document.path, text.encode()),
            author=self._author(page, old.document),
            code=self._code(page, old.computation),
            images=[
                path
                for path, each in now.images.items()
                if images.get(path, each) != each and not self._is_secret_image(path)
            ],
            embeds=[
                self._in_embedded(each, embedded[path], old.commit)
                for path, each in now.embedded.items()
                if embedded.get(path, each).body != each.body
                if path in self._publication.documents and path != page.path
            ],
            keeps_meaning=then.digest() in now.digests(self._bundle.moves),
        )

    def _author(self, page: Document, old: Document) -> tuple[str | None, datetime | None] | None:
        """As the page says, or else as git does, which only a reviewer is told."""
        written, before = page.meta.generated_at, old.meta.generated_at
        if written and written.instant and written.instant != (before and before.instant):
            return page.meta.generated_by, written.instant
        if not self.is_for_reviewer or (page.body, page.covered) == (old.body, old.covered):
            return None
        with self._past().reading() as files:
            commit = PageComparer(self._past(), self._bundle, files).last_change(page)
        return (
            (self._past().author_of(commit), self._past().time_of(commit))
            if commit
            else (None, None)
        )

    def _is_secret_image(self, path: str) -> bool:
        """As one is that only a hidden page shows."""
        is_unpublished = path in self._bundle.assets and path not in self._publication.assets
        return is_unpublished or self._publication.is_secret(path)

    def _in_embedded(self, page: Document, old: Document, commit: str) -> Change:
        try:
            self._require_publishable(page, old, commit)
        except HistoryError as error:
            return Change(page, why_unknown=str(error))
        return Change(page, old)

    def _code(self, concept: Document, old: str | None) -> tuple[str, str, str] | None:
        shown = self._publication.computations.get(concept.path)
        new = self._bundle.tree.computation(concept)
        return (shown.file, old or "", new) if shown and shown.file and new and new != old else None

    def _require_publishable(self, page: Document, old: Document, commit: str) -> None:
        is_from_outside = not self.is_for_reviewer and self._past().was_outside(page.path, commit)
        if is_from_outside or self._is_hidden(old):
            raise HistoryError(_WAS_HIDDEN)

    def _is_hidden(self, old: Document) -> bool:
        if reviewers := self._bundle.reviewers:
            old, _ = with_claims_apart(old, reviewers, Report(old.path))
        return hidden_reason(old, tier_from(old.meta.verified), self._policy) is not None
