"""Applies a site's own `nav` setting to our pages."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mkdocs.structure.files import Files

from mkdocs_okf.bundle.paths import ancestors, index_of
from mkdocs_okf.mkdocs_plugin.pages import ViewPage
from mkdocs_okf.site.plan import SitePlan


def nav_names(
    site: SitePlan, pages: Mapping[str, ViewPage], ordinary: Files, named: Iterable[str]
) -> Iterator[tuple[str, ViewPage | None]]:
    """Each name that `nav` may use for a page or folder of ours. A hidden one has no page.

    `named` are those that it does use.
    """
    for name, tool in site.tools.items():
        yield f"_okf/{name}/", pages[tool.url]
    for bundle in site.bundles:
        if bundle.mount.is_overlay:
            left_out = {*bundle.publication.hidden, *filter(bundle.publication.is_secret, named)}
            yield from ((path, None) for path in left_out - ordinary.src_uris.keys())
            continue
        paths = (*bundle.publication.documents, *bundle.publication.hidden)
        folders = {folder for path in paths for folder in ancestors(path)}
        names = [
            (name, p)
            for p in (*paths, *map(index_of, folders))
            for name in bundle.mount.names_of(p)
        ]
        names += [
            (f"{name or '.'}/", index_of(f)) for f in folders for name in bundle.mount.names_of(f)
        ]
        for name, path in names:
            if name not in ordinary.src_uris:
                entry = bundle.entries.get(path)
                yield name, pages[entry.url] if entry else None


def prepare_explicit(entries: Any, find: Mapping[str, ViewPage | None]) -> Any:
    """A `nav` setting without its hidden pages, and with its titles applied to ours.

    `find` holds what `nav_names` gives.
    """
    kept = []
    for entry in entries if isinstance(entries, list) else [{k: v} for k, v in entries.items()]:
        for title, value in entry.items() if isinstance(entry, dict) else [(None, entry)]:
            if not isinstance(value, str):
                children = prepare_explicit(value, find)
                value = children if children or not value else None
            elif value.lstrip("/") in find and (page := find[value.lstrip("/")]):
                page.title = title or page.title
                page.unfolds = value.endswith("/")
                value = page.file.src_uri
            elif value.lstrip("/") in find:
                value = None
            if value is not None:
                kept.append({title: value} if title else value)
    return kept
