"""A bundle at one moment: its files, their verdicts, and what its site publishes of them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.findings import Finding
from mkdocs_okf.bundle.model import Content, Document
from mkdocs_okf.project.config_file import config_name
from mkdocs_okf.project.examine import examined, with_rendered
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.project.overlay_changes import OverlayChanges
from mkdocs_okf.project.settings import Settings
from mkdocs_okf.project.snapshot import Snapshot
from mkdocs_okf.project.written_pages import WrittenPage, as_written, without_text
from mkdocs_okf.sources.watch import SourceWatch
from mkdocs_okf.trust.changes import Changes
from mkdocs_okf.trust.check import all_findings
from mkdocs_okf.trust.lapses import Lapse, Period, unchanging_period
from mkdocs_okf.trust.policy import HiddenReason, Policy, Publication
from mkdocs_okf.trust.publish import hidden_pages, publish
from mkdocs_okf.trust.verdicts import Verdict, judge


@dataclass(frozen=True)
class JudgedBundle:
    """`bundle` has every page. Whatever publishes or answers uses `publication` alone."""

    mount: Mount
    settings: Settings
    policy: Policy
    snapshot: Snapshot
    watch: SourceWatch
    bundle: Bundle
    verdicts: Mapping[str, Verdict]
    now: datetime
    wanted: Collection[str] = ()
    """The paths that the rest of the site links to."""
    pages: Mapping[str, WrittenPage | None] | None = None
    """Those that an overlay's site has, by path. One that is not yet written is None."""
    all_pages: Mapping[str, WrittenPage] | None = None
    """Those that it has if it hides nothing. They are only for a reviewer."""
    is_for_reviewer: bool = False
    with_edits: "JudgedBundle | None" = None
    """The files as they are, if this holds edits back."""

    @property
    def needs_rendering(self) -> bool:
        """Whether a review is of an overlay's page that MkDocs has not made."""
        lapses = (lapse for each in self.verdicts.values() for _, lapse in each.lapsed)
        return Lapse.NOT_RENDERED in lapses

    def with_rendered(self, bodies: Mapping[str, Content]) -> "JudgedBundle":
        """Judged again, now that an overlay's pages are known."""
        bundle = with_rendered(self.watch.bundle, bodies)
        bundle = examined(bundle, self.watch, self.now, in_parallel=False)
        return replace(self, bundle=bundle, verdicts=judge(bundle, self.now))

    def showing(self, path: str) -> "JudgedBundle":
        """With a page that is hidden only because its edit has lowered its tier."""
        return replace(self, policy=replace(self.policy, exempt=frozenset({path})))

    def for_reviewer(self, *, with_private: bool = False) -> "JudgedBundle":
        """With the pages that the site hides, which are those that most need a review."""
        policy = (
            Policy(hide_private=False) if with_private else Policy(excluded=self.policy.excluded)
        )
        return replace(self, policy=policy, pages=self.all_pages, is_for_reviewer=True)

    @cached_property
    def period(self) -> Period:
        return unchanging_period(self.bundle, self.now)

    @cached_property
    def hidden(self) -> Mapping[str, HiddenReason]:
        """By path."""
        return hidden_pages(self.bundle, self.verdicts, self.policy)

    @property
    def summary(self) -> str:
        """A sentence on which config applies, and how much is hidden. It may be empty."""
        settings, count = self.settings, len(self.hidden)
        pages = f"{count:,} {'page' if count == 1 else 'pages'}"
        if settings.file is None:
            return f"Marked as not for publishing: {pages}." if count else ""
        more = " besides the files that it excludes" if settings.excludes else ""
        return f"Using {config_name(settings.file)}, which hides {pages}{more}."

    @cached_property
    def publication(self) -> Publication:
        shows_files = not self.mount.is_overlay or (self.is_for_reviewer and self.pages is None)
        shown = None if shows_files else self._overlay_pages()
        return publish(self.bundle, self.verdicts, self.policy, self.now, self.wanted, shown)

    @cached_property
    def changes(self) -> Changes | None:
        """None for an overlay's readers, since an old file is not what its page once showed."""
        if self.mount.is_overlay and not self.is_for_reviewer:
            return None
        parts = self.bundle, self.watch, self.publication, self.policy
        if self.mount.is_overlay and self.settings.file:
            return OverlayChanges(*parts, config=self.settings.file)
        return Changes(*parts, is_for_reviewer=self.is_for_reviewer)

    def findings(self, more: Iterable[Finding] = ()) -> list[Finding]:
        """On hidden pages too. `Publication.shows` tells which may be given out."""
        return all_findings(self.bundle, self.verdicts, self.settings.rules, more)

    def digest(self, concept: Document) -> str:
        """What `--if-digest` takes for a published concept."""
        file = self.bundle.documents[concept.path] if self.mount.is_overlay else concept
        return self.watch.state(concept.path, digest(self.bundle, file))

    def _overlay_pages(self) -> dict[str, Document]:
        bundle, files = self.bundle, self.bundle.documents
        pages = dict.fromkeys(files) if self.pages is None else self.pages
        return {
            path: as_written(file, page, bundle) if (page := pages[path]) else without_text(file)
            for path, file in files.items()
            if path in pages
        }
