"""Keeps the URLs that pages and folders had before `okf move`."""

from collections.abc import Sequence
from html import escape

from mkdocs_okf.bundle.moves import Move, former_paths
from mkdocs_okf.bundle.paths import index_of, without_suffix
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.urls import UrlSpace

_PAGE = """<!doctype html>
<html><head><meta charset="utf-8"><title>{url}</title><meta name="robots" content="noindex">
<link rel="canonical" href="{url}">
<script>location.replace(document.querySelector("link").href + location.hash)</script>
<meta http-equiv="refresh" content="0; url={url}"></head>
<body><h1><a href="{url}">{url}</a></h1></body></html>
"""


def redirects(bundle: MountedBundle, moves: Sequence[Move], urls: UrlSpace) -> dict[str, str]:
    """Each file's path under site_dir, and its content. A URL that is in use is left alone."""
    if not moves:
        return {}
    pages = [(path, path, False) for path in bundle.page_paths]
    pages += [(folder, index_of(folder), True) for folder in bundle.listed_folders]
    found = {}
    for path, key, is_folder in pages:
        for old in former_paths(path, moves):
            if place := urls.if_free(bundle.mount.site_path(without_suffix(old)), is_folder):
                found[place.file] = _PAGE.format(url=escape(place.root + bundle.places[key].url))
    return found
