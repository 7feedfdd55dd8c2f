"""What changed in an overlay's page since its review, as MkDocs rendered it then and does now."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import V3
from mkdocs_okf.history.git import HistoryError
from mkdocs_okf.history.on_demand import NOT_COMMITTED
from mkdocs_okf.history.signed_version import OldPage, first_to_hold, page_at
from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.project.written_pages import WrittenSite, build_old_site
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.trust.changes import Change, Changes
from mkdocs_okf.trust.policy import Policy, Publication

_NOT_BUILT = "MkDocs has not built the site as it was then; read the whole page."
_OTHERWISE = (
    "the commit of the review does not render as what was signed; read the whole page. If a part "
    "of it differs on every build, give that the class `okf-not-reviewed`."
)


class OverlayChanges(Changes):
    """For a reviewer. An old page takes a whole build, so it is made only by `prepare`."""

    def __init__(
        self,
        bundle: Bundle,
        watch: SourceWatch,
        publication: Publication,
        policy: Policy,
        *,
        config: Path,
    ) -> None:
        super().__init__(bundle, watch, publication, policy, is_for_reviewer=True)
        self._config = config
        self._old_sites: dict[str, WrittenSite | None] = {}

    def prepare(self, path: str) -> bool:
        if path in self._old_sites or not self._is_of_rendered_page(path):
            return False
        with suppress(HistoryError):
            commit, top = self._file_at_review(path).commit, self._past().repository.top
            self._old_sites[path] = build_old_site(self._config, top, commit)
        return path in self._old_sites

    def since_review(self, path: str) -> Change | None:
        if not self._is_of_rendered_page(path):
            return super().since_review(path)
        concept, review = self._bundle.documents[path], self._publication.verdicts[path].last_review
        try:
            old = self._file_at_review(path)
            in_file = replace(self._change(concept, old), keeps_meaning=False)
        except HistoryError as error:
            return Change(concept, why_unknown=str(error))
        site, old_path = self._old_sites.get(path), old.document.path
        if not (site and review and site.digests.get(old_path) == (review.digest or "").lower()):
            has_changed = in_file.fields or in_file.images or old.document.body != concept.body
            why = _OTHERWISE if site else _NOT_BUILT
            return replace(in_file if has_changed else Change(concept), why_unknown=why)
        page, shown = site.pages[old_path], self._publication.documents[path]
        then = replace(
            old.document, body=f"# {page.title}\n\n{page.markdown}", covered=site.keys[old_path]
        )
        now = replace(concept, body=f"# {shown.title}\n\n{shown.body}", syntax=Syntax.GITHUB)
        return replace(in_file, old=then, new=now, embeds=())

    def _is_of_rendered_page(self, path: str) -> bool:
        verdict = self._publication.verdicts.get(path)
        review = verdict.last_review if verdict else None
        return bool(
            review
            and review.version == V3
            and not self._bundle.matches(self._bundle.documents[path], review)
        )

    def _file_at_review(self, path: str) -> OldPage:
        """One that is not committed yet was of about what the last commit holds."""
        past, review = self._past(), self._publication.verdicts[path].last_review
        with past.reading() as files:
            concept = self._bundle.documents[path]
            old = first_to_hold(past, concept, review, files) if review else None
            old = old or (page_at(past, path, past.head, files) if past.versions(path) else None)
        if old is None:
            raise HistoryError(NOT_COMMITTED)
        return old
