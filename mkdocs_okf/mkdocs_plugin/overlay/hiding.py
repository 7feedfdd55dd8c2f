"""Keeps hidden pages out of an overlay's site, with the files that only they use."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from itertools import chain
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from mkdocs_okf.mkdocs_plugin.overlay.to_markdown import site_file
from mkdocs_okf.project.exclusions import excluded_by_patterns
from mkdocs_okf.project.judged import JudgedBundle

_ADDRESS = re.compile(
    r"""(?:(?:href|src|srcset|poster|data|content)=|url\()\s*+"""
    r"""(?:"([^"<>]*+)"|'([^'<>]*+)'|([^\s"'<>)]++))""",
    re.I,
)


def remove_hidden_pages(files: Files, docs: JudgedBundle, docs_dir: str) -> None:
    """And whatever the option `exclude` names, before any other plugin sees it."""
    excluded = excluded_by_patterns(docs.settings, docs.mount.root)
    for file in [file for file in files if file.src_dir == docs_dir]:
        is_ours_to_exclude = not file.inclusion.is_excluded() and excluded(file.src_uri)
        if file.src_uri in docs.hidden or is_ours_to_exclude:
            files.remove(file)


def assets_of_hidden_pages(files: Files, docs: JudgedBundle) -> list[File]:
    """Those whose names a hidden page holds, in any kind of markup."""
    text = "\n".join(docs.bundle.documents[path].text for path in docs.hidden)
    names = {path: posixpath.basename(path) for path in docs.bundle.assets} if text else {}
    named = (path for path, name in names.items() if name in text or quote(name) in text)
    return [files.src_uris[path] for path in named if path in files.src_uris]


def in_use(
    assets: Sequence[File], config: MkDocsConfig, more: Iterable[tuple[str, str]]
) -> list[File]:
    """Those that the written pages and styles refer to, or any of `more` does.

    `more` has the URL and the HTML of pages before they were encrypted.
    """
    site, base = Path(config.site_dir), urlsplit(config.site_url or "/")
    written = (
        (quote(file.relative_to(site).as_posix()), file.read_text("utf-8", "replace"))
        for pattern in ("*.html", "*.css")
        for file in site.rglob(pattern)
        if file.is_file()
    )
    names = {posixpath.basename(name) for file in assets for name in (file.dest_uri, file.url)}
    used = {
        site_file(url, link)
        or unquote(link.removeprefix(base.geturl()).removeprefix(base.path)).lstrip("/")
        for url, text in chain(written, more)
        if any(name in text for name in names)
        for link in _addresses(text)
    }
    return [file for file in assets if file.dest_uri in used]


def _addresses(text: str) -> Iterator[str]:
    for found in _ADDRESS.finditer(text):
        value = unescape(found[1] or found[2] or found[3] or "")
        yield from {value, *re.split(r"[\s,]+", value)}  # `srcset` lists several
