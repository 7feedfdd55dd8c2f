"""A bundle as its readers may see it, and what every answer says about a page."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.paths import index_of, nfc, paths_by_name, without_suffix
from mkdocs_okf.cache import Cache, key_of
from mkdocs_okf.errors import UsageError
from mkdocs_okf.export.verdict import dispute_keys, in_words, verdict_keys
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.site.mounted import LinkProblem, MountedBundle, ResolvedLink, Surroundings
from mkdocs_okf.site.spellings import Spellings
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.text import THEME_DIR, load_text
from mkdocs_okf.site.urls import OutputPath
from mkdocs_okf.trust.policy import HiddenReason, Publication
from mkdocs_okf.trust.verdicts import Freshness
from mkdocs_okf.trust.warnings import WARNINGS

Answer = dict[str, object]

_FRESHNESS = {Freshness.STALE: "stale", Freshness.UNREADABLE: None}


class _Overview(NamedTuple):
    """What answers need of every page, by path."""

    spellings: Spellings
    entries: Mapping[str, PageSummary]
    tags: Mapping[str, Sequence[str]]


class PublishedBundle:
    def __init__(self, publication: Publication, cache: Cache) -> None:
        self.publication, self.cache = publication, cache
        self.text = load_text([str(THEME_DIR)], "en")
        self.version = publication.version and key_of(publication.version, self.text)

    @cached_property
    def mounted(self) -> MountedBundle:
        mounted = self._mounted(self._overview.spellings)
        mounted.entries = self._overview.entries
        return mounted

    @cached_property
    def _overview(self) -> _Overview:
        def make() -> _Overview:
            pages = [*self.publication.documents.values()]
            spellings = Spellings.of(pages, self.text["listing"]["untyped"])
            tags = {page.path: page.tags for page in pages}
            return _Overview(spellings, self._mounted(spellings).entries, tags)

        return self.cache.result(("overview", self.version), make) if self.version else make()

    def _mounted(self, spellings: Spellings) -> MountedBundle:
        """Each page's address is its path, which can be asked for in turn."""
        publication, mount = self.publication, Mount(self.publication.root, "", None)
        unpublished = ResolvedLink(gap=LinkProblem.UNPUBLISHED)
        around = Surroundings(self.text["page"]["log"], spellings, lambda _: unpublished)
        mounted = MountedBundle(mount, publication, (), mount.root.name, around, lambda _: "", None)
        paths = (*publication.documents, *publication.assets, *map(index_of, publication.folders))
        mounted.places = {path: OutputPath(path, path.replace(" ", "%20")) for path in paths}
        return mounted

    def find(self, name: str) -> tuple[Document, str]:
        """By its id or path, with the anchor that follows a `#`. Raises UsageError."""
        paths = paths_by_name((*self.publication.documents, *self.publication.stubs))
        for page, anchor in ((name, ""), name.rpartition("#")[::2]):
            for spelling in (page, unquote(page), index_of(page.strip("/"))) if page else ():
                path = paths.get(nfc(spelling.removeprefix("./").strip("/")))
                if path and path in self.publication.documents:
                    return self.publication.documents[path], unquote(anchor)
                if path and self.publication.stubs.get(path) is HiddenReason.DEPRECATED:
                    raise UsageError(self._retired(path))
        ids = map(without_suffix, self.publication.documents)
        near = get_close_matches(name.partition("#")[0][:200], ids, n=3)
        advice = f"did you mean {' or '.join(map(quoted, near))}?" if near else "search for it."
        raise UsageError(f"No published page is named {quoted(name)}; {advice}")

    def about(self, page: Document) -> Answer:
        """Its name and its verdict."""
        standing, publication = self.mounted.entries[page.path].standing, self.publication
        successor = publication.documents.get(publication.successors.get(page.path, ""))
        return {
            "id": page.id,
            "title": clipped(page.title, 200),
            "verdict": in_words(standing, self.text) or self.text["export"]["no_tier"],
            **verdict_keys(page, publication),
            "status": clipped(page.status, 60),
            "superseded_by": successor.id if successor else None,
            **({"disputes": said} if (said := dispute_keys(page, publication.now)) else {}),
        }

    def passing(self, paths: Iterable[str], filters: Mapping[str, str | None]) -> list[str]:
        """As in the browser: `type`, `tag`, `tier`, `status`, `freshness`, `warning`."""
        wanted = {name: value.casefold() for name, value in filters.items() if value}
        if (name := wanted.get("warning")) and name not in WARNINGS:
            raise UsageError(f"No warning is named {quoted(name)}; try {', '.join(WARNINGS)}.")
        return [
            path
            for path in paths
            if all(value in self._values(path, name) for name, value in wanted.items())
        ]

    def _values(self, path: str, name: str) -> list[str]:
        entry = self.mounted.entries[path]
        values: dict[str, Iterable[str | None]] = {
            "type": [entry.type],
            "tag": self._overview.tags[path],
            "tier": [entry.standing.tier],
            "status": [entry.standing.status],
            "freshness": [_FRESHNESS.get(entry.standing.freshness, "not-stale")],
            "warning": entry.standing.warnings,
        }
        return [value.casefold() for value in values[name] if value]

    def _retired(self, path: str) -> str:
        """As much as a site's stub says."""
        successor = self.publication.documents.get(self.publication.successors.get(path, ""))
        advice = f"use {quoted(successor.id)} instead" if successor else "it has no successor"
        return f"{quoted(without_suffix(path))} has been retired; {advice}."


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
