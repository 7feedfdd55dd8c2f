"""`llms.txt`, which tells a language model what the site holds (https://llmstxt.org)."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from mkdocs_okf.bundle.paths import joined, parent
from mkdocs_okf.bundle.status import DEPRECATED
from mkdocs_okf.export.manifest import MANIFEST_FILE
from mkdocs_okf.export.verdict import in_words
from mkdocs_okf.render.relink import as_text
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.site.urls import OutputPath

LLMS_FILE = "llms.txt"
MAX_ENTRIES = 250
"""Past this many concepts, the root file lists one or more files for each folder."""

_Sections = dict[str, list[str]]


@dataclass(frozen=True, slots=True)
class _Part:
    folder: str
    entries: Sequence[PageSummary]
    place: OutputPath


class LlmsFiles:
    def __init__(
        self, site: SitePlan, description: str | None, site_url: str | None, text: Text
    ) -> None:
        self._site, self._description = site, description or ""
        self._text, self._words = text, text["export"]
        self._base = site_url.rstrip("/") + "/" if site_url else ""
        self._folders: dict[str, list[PageSummary]] = defaultdict(list)
        for bundle in site.bundles:
            for path, node in sorted(bundle.nodes.items(), key=lambda pair: pair[1].entry.order):
                self._folders[bundle.mount.site_path(parent(path))].append(node.entry)
        self._parts = [
            _Part(folder, entries[i : i + MAX_ENTRIES], site.urls.file(joined(folder, LLMS_FILE)))
            for folder, entries in sorted(self._folders.items())
            for i in range(0, len(entries), MAX_ENTRIES)
            if len(site.nodes) > MAX_ENTRIES
        ]

    def part_files(self) -> dict[str, Callable[[], str]]:
        return {part.place.file: partial(self._part_file, part) for part in self._parts}

    def root_file(self) -> str:
        words, base = self._words, self._base
        sections: _Sections = {}
        if self._parts:
            sections[words["folders"]] = [self._part_line(part) for part in self._parts]
        else:
            for folder, entries in sorted(self._folders.items()):
                self._add(sections, folder, entries, base)
        manifest = f"- [{MANIFEST_FILE}]({base}{MANIFEST_FILE}): {words['manifest']}"
        summary = f"{as_text(self._description)} {words['about']}".strip()
        return _file(self._site.name, summary, sections | {words["data"]: [manifest]})

    def _part_line(self, part: _Part) -> str:
        first, last = as_text(part.entries[0].title), as_text(part.entries[-1].title)
        about = fill_plain(self._words["part"], count=len(part.entries), first=first, last=last)
        return f"- [{self._title(part.folder)}]({self._base}{part.place.url}): {about}"

    def _part_file(self, part: _Part) -> str:
        sections: _Sections = {}
        self._add(sections, part.folder, part.entries, self._base or part.place.root)
        return _file(self._site.name, self._words["about"], sections)

    def _add(
        self, sections: _Sections, folder: str, entries: Sequence[PageSummary], base: str
    ) -> None:
        for entry in entries:
            link = f"[{as_text(entry.title)}]({base}{self._site.exports[entry.url].url})"
            about = f"{as_text(entry.description or '')} ({in_words(entry.standing, self._text)})"
            # The convention keeps "Optional" for what a short context can do without.
            title = "Optional" if entry.standing.status == DEPRECATED else self._title(folder)
            sections.setdefault(title, []).append(f"- {link}: {about.strip()}")

    def _title(self, folder: str) -> str:
        return as_text(folder) or str(self._words["concepts"])


def _file(title: str, summary: str, sections: _Sections) -> str:
    names = sorted(sections, key=lambda name: name == "Optional")
    lists = (f"## {name}\n\n" + "\n".join(sections[name]) for name in names)
    return "\n\n".join((f"# {as_text(title)}", f"> {summary}", *lists)) + "\n"
