"""A bundle as its readers may see it, and what every answer says about a page."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cached_property
from urllib.parse import unquote

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.paths import index_of, without_suffix
from mkdocs_okf.errors import UsageError
from mkdocs_okf.export.verdict import in_words, verdict_keys
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.site.mounted import LinkProblem, MountedBundle, ResolvedLink, Surroundings
from mkdocs_okf.site.spellings import Spellings
from mkdocs_okf.site.text import THEME_DIR, load_text
from mkdocs_okf.site.urls import OutputPath
from mkdocs_okf.trust.policy import HiddenReason

Answer = dict[str, object]


class PublishedBundle:
    def __init__(self, judged: JudgedBundle) -> None:
        self.judged, self.publication = judged, judged.publication
        self.text = load_text([str(THEME_DIR)], "en")

    @cached_property
    def mounted(self) -> MountedBundle:
        """Each page's address is its path, which can be asked for in turn."""
        publication, mount = self.publication, Mount(self.publication.root, "", None)
        spellings = Spellings.of([*publication.documents.values()], self.text["listing"]["untyped"])
        unpublished = ResolvedLink(gap=LinkProblem.UNPUBLISHED)
        around = Surroundings(self.text["page"]["log"], spellings, lambda _: unpublished)
        digest = self.judged.digest
        mounted = MountedBundle(mount, publication, (), mount.root.name, around, digest, None)
        paths = (*publication.documents, *publication.assets, *map(index_of, publication.folders))
        mounted.places = {path: OutputPath(path, path.replace(" ", "%20")) for path in paths}
        return mounted

    def find(self, name: str) -> tuple[Document, str]:
        """By its id or path, with the anchor that follows a `#`. Raises UsageError."""
        for page, anchor in ((name, ""), name.rpartition("#")[::2]):
            for spelling in (page, unquote(page), index_of(page.strip("/"))) if page else ():
                path = self.judged.bundle.path_of(spelling.removeprefix("./").strip("/"))
                if path and path in self.publication.documents:
                    return self.publication.documents[path], unquote(anchor)
                if path and self.publication.stubs.get(path) is HiddenReason.DEPRECATED:
                    raise UsageError(self._retired(path))
        ids = [each.id for each in self.publication.documents.values()]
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
        }

    def passing(
        self, pages: Iterable[Document], filters: Mapping[str, str | None]
    ) -> list[Document]:
        """The filters are the browser's: `type`, `tag`, `tier`, `status` and `freshness`."""
        wanted = {name: value.casefold() for name, value in filters.items() if value}
        return [
            page
            for page in pages
            if all(value in self._values(page, name) for name, value in wanted.items())
        ]

    def _values(self, page: Document, name: str) -> list[str]:
        entry = self.mounted.entries[page.path]
        values: dict[str, Iterable[str | None]] = {
            "type": [entry.type],
            "tag": page.tags,
            "tier": [entry.standing.tier],
            "status": [entry.standing.status],
            "freshness": ["stale" if entry.standing.freshness == "stale" else "not-stale"],
        }
        return [value.casefold() for value in values[name] if value]

    def _retired(self, path: str) -> str:
        """As much as a site's stub says."""
        successor = self.publication.documents.get(self.publication.successors.get(path, ""))
        advice = f"use {quoted(successor.id)} instead" if successor else "it has no successor"
        return f"{quoted(without_suffix(path))} has been retired; {advice}."


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
