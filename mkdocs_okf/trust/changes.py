"""What a reviewer has to look at: how a concept, or its sources, differ from what was signed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import computation_file, digest
from mkdocs_okf.bundle.meaning import stated_fields
from mkdocs_okf.bundle.model import Document, Verification
from mkdocs_okf.history.git import HistoryError, NoRepositoryError
from mkdocs_okf.history.past import Past
from mkdocs_okf.history.signed_version import (
    OldConcept,
    changed_images,
    past_of,
    signed_version,
    source_as_reviewed,
)
from mkdocs_okf.trust.policy import Policy, Publication, hidden_reason
from mkdocs_okf.trust.verdicts import tier_from

DELETED_PAGES_STAY = timedelta(days=30)
"""How long the queue lists a signed page after the commit that deleted it."""

_WAS_HIDDEN = "the earlier version is one that this site would not publish."
_TURNED_OFF = "this site does not read git; set `history: true`."


@dataclass(frozen=True, slots=True)
class Change:
    """Of one page. Without `old`, `why_unknown` ends the sentence "There is no diff: …"."""

    new: Document
    old: Document | None = None
    why_unknown: str = ""
    code: tuple[str, str, str] | None = None
    """The path of a computation's file that changed, with its old and its new text."""
    images: Sequence[str] = ()
    """The paths of those that changed."""
    keeps_meaning: bool = False

    @property
    def fields(self) -> list[tuple[str, str, str]]:
        """Each key of the frontmatter that changed, with its old and its new value."""
        old, new = (stated_fields(each) for each in (self.old or self.new, self.new))
        values = ((key, old.get(key, ""), new.get(key, "")) for key in new | old)
        return [(key, before, after) for key, before, after in values if before != after]


class Changes:
    """Reads git only when it is first asked. Nothing that the policy would hide is given out."""

    def __init__(
        self,
        bundle: Bundle,
        publication: Publication,
        policy: Policy,
        *,
        uses_history: bool,
        is_for_reviewer: bool,
    ) -> None:
        self.is_for_reviewer = is_for_reviewer
        """Who may see private comments, and what a page said before it joined the bundle."""
        self._bundle, self._publication, self._policy = bundle, publication, policy
        self._uses_history = uses_history

    def since_review(self, path: str) -> Change | None:
        """None if no person has reviewed the concept."""
        concept, review = self._bundle.documents[path], self._publication.verdicts[path].last_review
        if review is None:
            return None
        if self._bundle.matches(concept, review):
            return Change(concept, concept, keeps_meaning=True)
        try:
            old = signed_version(self._past(), self._bundle, concept, review)
            self._require_publishable(concept, old)
            images = changed_images(self._past(), self._bundle, concept, old.commit)
        except HistoryError as error:
            return Change(concept, why_unknown=str(error))
        code = self._code(concept, old.computation)
        keeps_meaning = old.digest == digest(self._bundle, concept)
        return Change(concept, old.document, code=code, images=images, keeps_meaning=keeps_meaning)

    def in_sources(self, path: str) -> Iterator[Change]:
        documents, verdict = self._bundle.documents, self._publication.verdicts[path]
        for source in verdict.changed_sources:
            if source in self._publication.documents and verdict.last_review:
                yield self._in_source(documents[source], documents[path], verdict.last_review)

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
                    or self._publication.now - past.repository.time_of(commit) < DELETED_PAGES_STAY
                )
            ]
        except HistoryError:
            return []

    def _in_source(self, source: Document, concept: Document, review: Verification) -> Change:
        try:
            old = source_as_reviewed(self._past(), self._bundle, concept, review, source)
            self._require_publishable(source, old)
            images = changed_images(self._past(), self._bundle, source, old.commit)
        except HistoryError as error:
            return Change(source, why_unknown=str(error))
        if old.digest == digest(self._bundle, source):
            return Change(source, why_unknown="git has it as it is now; read the whole source.")
        return Change(source, old.document, code=self._code(source, old.computation), images=images)

    def _code(self, concept: Document, old: str | None) -> tuple[str, str, str] | None:
        shown = self._publication.computations.get(concept.path)
        new = computation_file(self._bundle, concept)
        return (shown.file, old or "", new) if shown and shown.file and new and new != old else None

    def _require_publishable(self, page: Document, old: OldConcept) -> None:
        is_from_outside = not self.is_for_reviewer and self._past().was_outside(
            page.path, old.commit
        )
        if is_from_outside or self._is_hidden(old.document):
            raise HistoryError(_WAS_HIDDEN)

    def _is_hidden(self, old: Document) -> bool:
        return hidden_reason(old, tier_from(old.meta.verified), self._policy) is not None

    def _past(self) -> Past:
        if isinstance(past := self._past_or_why_not, str):
            raise HistoryError(past)
        return past

    @cached_property
    def _past_or_why_not(self) -> Past | str:
        try:
            return past_of(self._bundle) if self._uses_history else _TURNED_OFF
        except NoRepositoryError:  # its message has the folder's path, which is not for a site
            return "the bundle is not in a git repository; keep it in one to have a history."
        except HistoryError as error:
            return str(error)
