"""Which pages are hidden, and the view of a bundle that is left without them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum
from functools import cached_property
from pathlib import Path

from mkdocs_okf.bundle.dependencies import Dependency, SourceChange
from mkdocs_okf.bundle.embeds import Embeds
from mkdocs_okf.bundle.files import Excluded, nothing_excluded
from mkdocs_okf.bundle.findings import Finding
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.model import (
    Computation,
    Document,
    Kind,
    Link,
    Reference,
    Role,
    Target,
    TargetKind,
)
from mkdocs_okf.bundle.paths import ancestors, index_of
from mkdocs_okf.sources.reliance import reversed_edges
from mkdocs_okf.trust.verdicts import Tier, Verdict
from mkdocs_okf.trust.warnings import Cause, PageWarning

_PLAIN_ROLES = (Role.LINK, Role.WIKILINK, Role.RESOURCE, Role.COMPUTATION)


@dataclass(frozen=True, slots=True)
class Policy:
    hide_deprecated: bool = False
    hide_drafts: bool = False
    min_trust: Tier = Tier.UNVERIFIED
    excluded: Excluded = field(default=nothing_excluded, repr=False)
    """Such a file is never read, but a log or git may still tell of it."""
    exempt: frozenset[str] = frozenset()
    """The paths that `min_trust` does not hide."""
    hide_private: bool = True
    """No setting turns this off. It is for what a reviewer asks for at a terminal."""

    @property
    def hides_by_trust(self) -> bool:
        return self.hide_deprecated or self.hide_drafts or self.min_trust is not Tier.UNVERIFIED


class HiddenReason(Enum):
    """Why a page is hidden."""

    PRIVATE = "private"
    DEPRECATED = "deprecated"
    DRAFT = "draft"
    LOW_TRUST = "low_trust"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Publication:
    """The published view of a bundle. Mappings are keyed by path from the root."""

    root: Path
    now: datetime
    """When it was judged."""
    documents: Mapping[str, Document]
    verdicts: Mapping[str, Verdict]
    links: Mapping[str, tuple[Link, ...]]
    computations: Mapping[str, Computation]
    folders: frozenset[str]
    assets: frozenset[str]
    """Only those that something published refers to."""
    hidden: frozenset[str]
    stubs: Mapping[str, HiddenReason]
    """The hidden pages that keep a URL."""
    successors: Mapping[str, str]
    replacements: Mapping[str, Target]
    """What a deprecated page names instead, if that can be reached and is no concept."""
    resolver: Resolver = field(repr=False)
    excluded: Excluded
    reworded: frozenset[str]
    """The paths of the documents whose text is not their file's."""
    relied_on_through_hidden: Mapping[str, Sequence[str]]
    """For a concept, the published ones that it relies on by way of hidden ones."""
    files: Mapping[str, Mapping[Reference, Dependency]]
    """The files of the repository that each page names, by references without their lines."""
    code_owners: Mapping[str, tuple[str, ...]]
    held_files: Mapping[str, bytes]
    """The bytes of the assets that are not as their files."""
    unwritten: frozenset[str] = frozenset()
    """The paths of the documents that have no file."""
    version: str | None = None
    """If it is known, a hash of all that this was made from."""

    def is_secret(self, path: str) -> bool:
        """Whether a file or folder is hidden or excluded."""
        spellings = () if path.startswith("../") else (path, f"{path}.md", f"{path}/")
        return path in self.hidden or any(map(self.excluded, spellings))

    def file_at(self, origin: str, reference: Reference) -> Dependency | None:
        return self.files.get(origin, {}).get(reference._replace(line=0))

    def shows(self, found: Finding) -> bool:
        """Whether a finding tells only of what is published."""
        if found.file in self.reworded:
            return found.about is None and found.line < self.documents[found.file].body_line
        is_published = found.file in self.documents or found.file in self.assets
        names_secret = found.about is not None and self.is_secret(found.about)
        return (is_published or found.file == ".") and not names_secret

    def without_secrets(self, verdict: Verdict, path: str) -> Verdict:
        """A page's verdict, with no hidden page's date, and naming no source that isn't shown."""
        if path in self.reworded:
            shown = {target.path for _, target in self.links[path]}
            verdict = replace(verdict, relies_on=tuple(p for p in verdict.relies_on if p in shown))
        warnings = (self._warning_without_secrets(each) for each in verdict.all_warnings)
        return replace(
            verdict,
            source_changes=tuple(map(self._change_without_secrets, verdict.source_changes)),
            all_warnings=tuple(filter(None, warnings)),
        )

    def _warning_without_secrets(self, warning: PageWarning) -> PageWarning | None:
        if not warning.causes:
            return warning
        causes = []
        for cause in warning.causes:
            if cause.change:
                causes.append(Cause.of_change(self._change_without_secrets(cause.change)))
            elif cause.path not in self.hidden:
                causes.append(cause)
            elif cause.holds:
                causes.append(cause._replace(since=None))
        return (
            PageWarning.caused_by(warning.name, tuple(causes), warning.more_causes)
            if causes
            else None
        )

    def _change_without_secrets(self, change: SourceChange) -> SourceChange:
        source = change.source
        if source is None or source.path in self.documents:
            return change
        is_shown = any(each == source.reference for each, _ in self.links.get(source.origin, ()))
        if is_shown and not self.is_secret(source.path):
            return change
        return SourceChange(None, secret=source.path, via=change.via)

    def embeds(self, page: Document) -> Embeds:
        return Embeds(page, self.resolver.resolve, self.documents.get)

    def owners(self, path: str) -> tuple[str, ...]:
        """Failing its own and its folder's, those that CODEOWNERS gives its file."""
        return owners_of(path, self.documents) or self.code_owners.get(path, ())

    @cached_property
    def linked(self) -> Mapping[str, Sequence[str]]:
        """The other published documents that each one refers to."""
        found = {}
        for path, links in self.links.items():
            targets = dict.fromkeys(t.path for _, t in links if t.kind is TargetKind.DOCUMENT)
            found[path] = [other for other in targets if other != path and other in self.documents]
        return found

    @cached_property
    def named_references(self) -> Mapping[tuple[str, str], Reference]:
        """For two paths, the first reference from one to the other that is more than a link."""
        return {
            (path, target.path): reference
            for path, links in self.links.items()
            for reference, target in reversed(links)
            if reference.role not in _PLAIN_ROLES and target.kind is TargetKind.DOCUMENT
        }

    @cached_property
    def backlinks(self) -> Mapping[str, Sequence[str]]:
        """The concepts and plain pages that refer to each document, if any do."""
        linked = self.linked.items()
        return reversed_edges({p: others for p, others in linked if self.documents[p].is_content})


def owners_of(path: str, documents: Mapping[str, Document]) -> tuple[str, ...]:
    """The page's own, or else those of the nearest index above it that has any."""
    pages = (documents.get(each) for each in (path, *map(index_of, ancestors(path))))
    return next((page.meta.owners for page in pages if page and page.meta.owners), ())


def hidden_reason(document: Document, tier: Tier, policy: Policy) -> HiddenReason | None:
    if (document.meta.is_private and policy.hide_private) or policy.excluded(document.path):
        return HiddenReason.PRIVATE
    if document.kind is Kind.ORDINARY:
        return None
    if document.fault:
        return HiddenReason.UNREADABLE if policy.hides_by_trust else None
    if document.is_deprecated and policy.hide_deprecated:
        return HiddenReason.DEPRECATED
    if document.is_draft and policy.hide_drafts:
        return HiddenReason.DRAFT
    is_exempt = not document.is_content or document.path in policy.exempt
    is_too_low = not is_exempt and tier.rank < policy.min_trust.rank
    return HiddenReason.LOW_TRUST if is_too_low else None
