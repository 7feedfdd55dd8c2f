"""What a body may put on a page. It can't run script, restyle the page or imitate the banner."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

import nh3

from mkdocs_okf.markdown.raw_html import ELEMENTS

_SCHEMES = frozenset({"ftp", "http", "https", "mailto", "tel"})
_RASTER = re.compile(r"data:image/(?:avif|gif|jpe?g|png|webp)[;,]", re.I)

_COMMON = frozenset({"align", "dir", "id", "lang", "title"})
_AUTHORED: Mapping[str, frozenset[str]] = {
    "details": _COMMON | {"open"},
    "img": _COMMON | {"alt", "height", "width"},
    "input": frozenset({"checked"}),
    "li": _COMMON | {"value"},
    "ol": _COMMON | {"reversed", "start", "type"},
    "td": _COMMON | {"colspan", "rowspan"},
    "th": _COMMON | {"colspan", "rowspan", "scope"},
    "time": _COMMON | {"datetime"},
}
# The writer spells out every tag afresh from the authored attributes, so these are only ever ours.
_OURS = {
    "aria-label",
    "class",
    "data-tabs",
    "disabled",
    "hidden",
    "href",
    "loading",
    "src",
    "tabindex",
    "type",
}

_CLEANER = nh3.Cleaner(
    tags=ELEMENTS,
    attributes={"*": _COMMON | _OURS, **_AUTHORED},
    generic_attribute_prefixes={"data-okf-"},
    url_schemes=_SCHEMES | {"data"},
    link_rel=None,
)


def authored_attributes(element: str, attributes: Mapping[str, str]) -> dict[str, str]:
    allowed = _AUTHORED.get(element, _COMMON)
    return {name: value for name, value in attributes.items() if name in allowed}


def is_safe_link(url: str) -> bool:
    return _scheme(url) in _SCHEMES


def is_safe_image(url: str) -> bool:
    return _scheme(url) in ("http", "https") or _RASTER.match(url) is not None


def _scheme(url: str) -> str | None:
    """None for a malformed URL, on which the theme's scripts would fail."""
    try:
        scheme = urlsplit(url).scheme
    except ValueError:
        return None
    return "https" if url.startswith("//") else scheme


def clean(html: str) -> str:
    """Balance the tags, so that none reaches past the body, and check them a second time."""
    return _CLEANER.clean(html)
