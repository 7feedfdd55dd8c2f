"""A publication with its place in the site: the URL and the entry of everything in it."""

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, cached_property
from urllib.parse import quote

from mkdocs_okf.bundle.dependencies import Dependency
from mkdocs_okf.bundle.findings import Finding, finding
from mkdocs_okf.bundle.model import Document, Kind, Reference, Target, TargetKind
from mkdocs_okf.bundle.paths import ancestors, index_of, parent, without_suffix
from mkdocs_okf.cache import NO_CACHE, Cache
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.render.safety import is_safe_image, is_safe_link
from mkdocs_okf.site.assets import Copy, SourceCode, is_image, read_asset
from mkdocs_okf.site.folder_names import folder_label, index_title
from mkdocs_okf.site.spellings import Spellings
from mkdocs_okf.site.summaries import GraphNode, PageSummary, TrustSummary
from mkdocs_okf.site.urls import OutputPath, UrlSpace
from mkdocs_okf.sources.column_graph import ColumnGraph
from mkdocs_okf.trust.changes import Changes
from mkdocs_okf.trust.policy import Publication


class LinkProblem(Enum):
    """Why a reference leads to no published page."""

    UNWRITTEN = auto()
    UNPUBLISHED = auto()
    NOT_A_LINK = auto()


@dataclass(frozen=True, slots=True)
class ResolvedLink:
    """Where a reference leads on the site. Unless `is_external`, `url` starts at its root."""

    url: str | None = None
    is_external: bool = False
    is_image: bool = False
    entry: PageSummary | None = None
    gap: LinkProblem | None = None
    standing: TrustSummary | None = None
    lacks_section: bool = False
    file: str | None = None
    """The name of a file of the repository."""

    def href(self, root: str) -> str | None:
        return self.url if self.url is None or self.is_external else root + self.url


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the bundles of one site share."""

    log_title: str
    spellings: Spellings
    lead_to_host: Callable[[Target], ResolvedLink]
    cache: Cache = NO_CACHE


class MountedBundle:
    """URLs are claimed in rounds, so that every bundle's pages come before any listing."""

    def __init__(
        self,
        mount: Mount,
        publication: Publication,
        findings: Sequence[Finding],
        name: str,
        surroundings: Surroundings,
        digest: Callable[[Document], str],
        changes: Changes | None,
    ) -> None:
        self.mount = mount
        self.publication = publication
        self.digest = digest
        self.changes = changes
        """None unless the site shows what pages once said."""
        self.findings = list(findings)
        """On hidden pages too, for the build's log."""
        self.places: dict[str, OutputPath] = {}
        """By path. A folder's is that of its index, whether or not one is written."""
        self.assets: dict[str, Copy | SourceCode] = {}
        self._name = name
        self.anchor_pages: dict[tuple[str, str], str] = {}
        """For a long index's path and one of its anchors, the URL of the page that has it."""
        self.spellings, self.cache = surroundings.spellings, surroundings.cache
        self._surroundings = surroundings
        self.lead_to = cache(self._lead_to)

    @property
    def page_paths(self) -> list[str]:
        """The Markdown files with a page of their own. An index shares its folder's."""
        paths = (*self.publication.documents, *self.publication.stubs)
        shared = {index_of(folder) for folder in self.listed_folders}
        return [path for path in paths if path not in shared]

    @property
    def listed_folders(self) -> list[str]:
        """Those that we make a page for."""
        return [] if self.mount.is_overlay else sorted(self.publication.folders)

    def claim_pages(self, urls: UrlSpace) -> None:
        for path in self.page_paths:
            if path not in self.places:  # under `overlay`, MkDocs has given it one
                self.places[path] = _claim_page(urls, self.mount, path)

    def claim_listings(self, urls: UrlSpace) -> None:
        for folder in self.listed_folders:
            self.places[index_of(folder)] = urls.index(self.mount.site_path(folder))

    def claim_assets(self, urls: UrlSpace, trusted: Collection[str]) -> list[Finding]:
        unreadable = []
        for path in () if self.mount.is_overlay else sorted(self.publication.assets):
            try:
                held = self.publication.held_files.get(path)
                asset = read_asset(self.mount.root / path, held, trusted=path in trusted)
            except OSError as error:
                message = f"It can't be opened ({error.strerror}); check its permissions."
                unreadable.append(finding("unreadable-file", path, 1, message))
                continue
            self.assets[path], stem = asset, self.mount.site_path(path)
            if isinstance(asset, Copy):
                self.places[path] = urls.file(stem + asset.suffix)
            else:
                self.places[path] = urls.page(stem)
        return unreadable

    @cached_property
    def entries(self) -> Mapping[str, PageSummary]:
        """By path, as `places` is."""
        publication = self.publication
        entries = {
            path: PageSummary(
                self._surroundings.log_title if _is_untitled_log(document) else document.title,
                self.places[path].url,
                document.description,
                self.spellings.type_of(document),
                TrustSummary.of(document, publication),
            )
            for path, document in publication.documents.items()
        }
        for folder in self.listed_folders:
            path = index_of(folder)
            written = entries.get(path, PageSummary("", self.places[path].url))
            heading = self.heading(folder)
            title = folder_label(folder, heading) if folder else heading or self._name
            entries[path] = replace(written, title=title)
        return entries

    @cached_property
    def contents(self) -> Mapping[str, list[str]]:
        """Each folder's pages, without its index."""
        found: dict[str, list[str]] = {folder: [] for folder in self.publication.folders}
        for path, document in self.publication.documents.items():
            if path != index_of(document.folder):
                found[document.folder].append(path)
        return found

    @cached_property
    def subfolders(self) -> Mapping[str, list[str]]:
        found: dict[str, list[str]] = {folder: [] for folder in self.publication.folders}
        for folder in sorted(self.publication.folders - {""}):
            found[parent(folder)].append(folder)
        return found

    def backlinks(self, path: str) -> list[PageSummary]:
        others = (self.entries[other] for other in self.publication.backlinks.get(path, ()))
        return sorted(others, key=lambda entry: entry.order)

    @cached_property
    def nodes(self) -> Mapping[str, GraphNode]:
        """The graph, by path."""
        verdicts, successors = self.publication.verdicts, self.publication.successors
        linked, further = self.publication.linked, self.publication.relied_on_through_hidden
        return {
            path: GraphNode(
                self.entries[path],
                links=tuple(self.entries[p].url for p in linked[path] if p in verdicts),
                relies_on=tuple(
                    self.entries[p].url
                    for p in (*verdict.relies_on, *further.get(path, ()))
                    if p in verdicts
                ),
                successor=self.entries[successors[path]].url if path in successors else None,
                relies_on_hidden=any(p not in verdicts for p in verdict.relies_on),
            )
            for path, verdict in verdicts.items()
        }

    @cached_property
    def with_lineage(self) -> Set[str]:
        """The paths of the concepts that rely on a page, or that one relies on."""
        further = self.publication.relied_on_through_hidden
        relied_on = {
            p: (*v.relies_on, *further.get(p, ())) for p, v in self.publication.verdicts.items()
        }
        return {each for path, others in relied_on.items() if others for each in (path, *others)}

    @cached_property
    def column_graph(self) -> ColumnGraph:
        publication = self.publication
        return ColumnGraph(publication.documents, publication.links, publication.computations)

    def reword(self, document: Document) -> None:
        """Take in a document that differs only in its wording, which nothing else depends on."""
        documents = {**self.publication.documents, document.path: document}
        self.publication = replace(self.publication, documents=documents)

    def successor(self, path: str) -> PageSummary | None:
        return self.entries.get(self.publication.successors.get(path, ""))

    def trail(self, path: str) -> list[PageSummary]:
        """The folders above a file or folder, from the root down."""
        if self.mount.is_overlay:
            return []
        folders = (f for f in ancestors(path) if f in self.publication.folders)
        return [self.entries[index_of(folder)] for folder in folders][::-1]

    def lead(self, origin: str, reference: Reference) -> ResolvedLink:
        if file := self.publication.file_at(origin, reference):
            return self.lead_to_file(file)
        return self.lead_to(self.publication.resolver.resolve(origin, reference))

    def lead_to_file(self, file: Dependency) -> ResolvedLink:
        if self.publication.is_secret(file.path):
            return ResolvedLink(gap=LinkProblem.UNPUBLISHED)
        if file.url and is_safe_link(file.url):
            return ResolvedLink(file.url, is_external=True, file=file.name)
        return ResolvedLink(gap=LinkProblem.NOT_A_LINK, file=file.name if file.has_files else None)

    def _lead_to(self, target: Target) -> ResolvedLink:
        if target.kind is TargetKind.EXTERNAL:
            image = is_safe_image(target.path)
            if image or is_safe_link(target.path):
                return ResolvedLink(target.path, is_external=True, is_image=image)
        if target.kind is TargetKind.ORIGINAL and is_safe_link(target.path):
            return ResolvedLink(target.path, is_external=True)  # no image, which would call it
        if target.kind is TargetKind.HOST:
            return self._surroundings.lead_to_host(target)
        if target.kind in (TargetKind.EXTERNAL, TargetKind.ORIGINAL, TargetKind.PROSE):
            return ResolvedLink(gap=LinkProblem.NOT_A_LINK)
        if target.kind is TargetKind.MISSING and not self.publication.is_secret(target.path):
            return ResolvedLink(gap=LinkProblem.UNWRITTEN)
        path = index_of(target.path) if target.kind is TargetKind.FOLDER else target.path
        if path not in self.places:
            return ResolvedLink(gap=LinkProblem.UNPUBLISHED)
        page = self.anchor_pages.get((path, target.fragment), self.places[path].url)
        url = with_fragment(page, target.fragment)
        if reason := self.publication.stubs.get(path):
            return ResolvedLink(
                url, gap=LinkProblem.UNPUBLISHED, standing=TrustSummary.of_stub(reason)
            )
        entry = self.entries.get(path)
        if entry is None:
            return ResolvedLink(url, is_image=is_image(path))
        return ResolvedLink(
            url, entry=entry, standing=entry.standing, lacks_section=target.lacks_section
        )

    def heading(self, folder: str) -> str | None:
        """The title that a folder's index gives it."""
        documents = self.publication.documents
        types = (documents[path].type for path in self.contents[folder])
        return index_title(documents.get(index_of(folder)), {t for t in types if t})


def with_fragment(url: str, fragment: str) -> str:
    return f"{url}#{quote(fragment, safe='/=&,:')}" if fragment else url


def _claim_page(urls: UrlSpace, mount: Mount, path: str) -> OutputPath:
    name = path.rpartition("/")[2]
    if name == "index.md" or (mount.is_overlay and name == "README.md"):
        return urls.index(mount.site_path(parent(path)))
    return urls.page(mount.site_path(without_suffix(path)))


def _is_untitled_log(document: Document) -> bool:
    return document.kind is Kind.LOG and document.title == "log"
