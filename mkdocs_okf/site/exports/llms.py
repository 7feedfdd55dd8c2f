"""`llms.txt`, which tells a language model what the site holds (https://llmstxt.org)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_okf.bundle.model import DEPRECATED, parent
from mkdocs_okf.render.relink import as_text
from mkdocs_okf.site.entries import Entry
from mkdocs_okf.site.exports.manifest import MANIFEST_FILE
from mkdocs_okf.site.exports.markdown import in_words
from mkdocs_okf.site.mounts import joined
from mkdocs_okf.site.site import Site
from mkdocs_okf.site.text import Text, fill_plain

LLMS_FILE = "llms.txt"
MAX_ENTRIES = 250
"""Past this many concepts, the root file lists one or more files for each folder."""

_Sections = dict[str, list[str]]


def llms_files(
    site: Site, name: str, description: str | None, site_url: str | None, text: Text
) -> Iterator[tuple[str, str]]:
    """Each file's path under site_dir, and its content."""
    words = text["export"]
    base = site_url and site_url.rstrip("/") + "/"
    folders: dict[str, list[Entry]] = defaultdict(list)
    for bundle in site.bundles:
        for path, node in sorted(bundle.nodes.items(), key=lambda pair: pair[1].entry.order):
            folders[bundle.mount.site_path(parent(path))].append(node.entry)

    def add(sections: _Sections, folder: str, entries: Sequence[Entry], root: str) -> None:
        for entry in entries:
            link = f"[{as_text(entry.title)}]({base or root}{site.exports[entry.url].url})"
            about = f"{as_text(entry.description or '')} ({in_words(entry.standing, text)})"
            # The convention keeps "Optional" for what a short context can do without.
            is_optional = entry.standing.status == DEPRECATED
            title = "Optional" if is_optional else as_text(folder) or words["concepts"]
            sections.setdefault(title, []).append(f"- {link}: {about.strip()}")

    top: _Sections = {}
    for folder, entries in sorted(folders.items()):
        if len(site.nodes) <= MAX_ENTRIES:
            add(top, folder, entries, "")
            continue
        for start in range(0, len(entries), MAX_ENTRIES):
            part, sections = entries[start : start + MAX_ENTRIES], _Sections()
            place = site.urls.file(joined(folder, LLMS_FILE))
            add(sections, folder, part, place.root)
            yield (
                place.file,
                _file(f"{name}: {folder or words['concepts']}", words["about"], sections),
            )
            first, last = as_text(part[0].title), as_text(part[-1].title)
            about = fill_plain(words["part"], count=len(part), first=first, last=last)
            link = f"[{as_text(folder) or words['concepts']}]({base or ''}{place.url})"
            top.setdefault(words["folders"], []).append(f"- {link}: {about}")
    top[words["data"]] = [f"- [{MANIFEST_FILE}]({base or ''}{MANIFEST_FILE}): {words['manifest']}"]
    yield LLMS_FILE, _file(name, f"{as_text(description or '')} {words['about']}".strip(), top)


def _file(title: str, summary: str, sections: _Sections) -> str:
    names = sorted(sections, key=lambda name: name == "Optional")
    lists = (f"## {name}\n\n" + "\n".join(sections[name]) for name in names)
    return "\n\n".join((f"# {as_text(title)}", f"> {summary}", *lists)) + "\n"
