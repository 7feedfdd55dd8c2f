"""Finds what mkdocs.yml and ordinary pages want from the bundles, and marks their links to them."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urljoin

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from mkdocs_okf.bundle.links.resolver import is_external
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import TokenKind
from mkdocs_okf.project.mounts import Mount
from mkdocs_okf.site.assets import ALWAYS_PUBLISHED

_CSS_URL = re.compile(r"""(?:url\(\s*["']?|@import\s+["'])([^"')]+)""")
_LINK = re.compile(r'<a\b[^<>]*?\bhref="([^"#?]*)[^"]*"[^<>]*>.*?</a>', re.S)


def named_by_config(config: MkDocsConfig, mount: Mount, assets: Iterable[str]) -> set[str]:
    """The assets that mkdocs.yml names, with whatever its style sheets load."""
    by_name = {name: path for path in assets for name in mount.names_of(path)}
    settings = (dict(config.theme), dict(config.extra), config.extra_css, config.extra_templates)
    names = [*ALWAYS_PUBLISHED, *strings_in(settings), *map(str, config.extra_javascript)]
    found: set[str] = set()
    while names:
        name = _resolved("", names.pop())
        if (path := by_name.get(name)) and path not in found:
            found.add(path)
            if path.endswith(".css"):
                names += (_resolved(name, url) for url in _css_urls(mount.root / path))
    return found


def linked_from(pages: Iterable[File], nav: object) -> set[str]:
    """The paths in docs_dir that ordinary pages link to, and the assets that `nav` lists."""
    found = {_resolved("", name) for name in strings_in(nav) if not name.endswith(".md")}
    for page in pages:
        text = page.content_bytes.decode("utf-8-sig", "replace")
        # Unindented, links inside admonitions and tabs don't pass for code.
        stream = tokens(re.sub(r"(?m)^[ \t]+", "", text))
        targets = (token.target for token in stream if token.kind is TokenKind.OPEN)
        found.update(_resolved(page.src_uri, t) for t in targets if t and not is_external(t))
    return found


def with_marks(html: str, page_url: str, marks_for: Callable[[str], str]) -> str:
    """A page's HTML, with marks after each link. `marks_for` takes a URL from the root."""

    def marked(link: re.Match[str]) -> str:
        if not link[1] or is_external(link[1]):
            return link[0]
        return "".join((link[0], marks_for(urljoin(f"/{page_url}", unescape(link[1]))[1:])))

    return _LINK.sub(marked, html)


def _css_urls(file: Path) -> list[str]:
    return _CSS_URL.findall(file.read_text("utf-8", "replace"))


def _resolved(origin: str, target: str) -> str:
    path = unquote(re.split(r"[?#]", target)[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), path)).lstrip("/")


def strings_in(setting: object) -> Iterator[str]:
    if isinstance(setting, str):
        yield setting
    elif isinstance(setting, Mapping | list | tuple):
        for value in setting.values() if isinstance(setting, Mapping) else setting:
            yield from strings_in(value)
