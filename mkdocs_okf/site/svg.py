"""Makes an SVG safe to open on its own.

A browser runs no script in an SVG that it loads as an image. So a file that isn't plainly inert is
wrapped, as an image, in one that is; it looks the same, and nothing needs to be cut out of it.
"""

import base64
import re
from xml.etree.ElementTree import Element, tostring
from xml.parsers import expat

_NAMESPACE = "http://www.w3.org/2000/svg"
_SHAPES = frozenset(
    f"{_NAMESPACE} {name}"
    for name in (
        *("svg", "g", "defs", "title", "desc", "use", "symbol", "marker", "clipPath", "mask"),
        *("circle", "ellipse", "line", "path", "polygon", "polyline", "rect", "text", "tspan"),
        *("linearGradient", "radialGradient", "stop", "pattern"),
    )
)
_FETCHES = re.compile(r"url\((?!#)|image-set|\\", re.I)
_SIZE = re.compile(r"[\d.,\s+-]+(?:[a-z]{2}|%)?")


class _ActiveError(Exception):
    pass


def inert_svg(data: bytes) -> bytes:
    return data if _is_inert(data) else _wrapped(data)


def _is_inert(data: bytes) -> bool:
    def refuse(*_: object) -> None:
        raise _ActiveError

    def check(name: str, attributes: dict[str, str]) -> None:
        if name not in _SHAPES or any(_is_active(*pair) for pair in attributes.items()):
            raise _ActiveError

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = check
    parser.StartDoctypeDeclHandler = parser.ProcessingInstructionHandler = refuse
    try:
        parser.Parse(data, True)
    except (_ActiveError, expat.ExpatError, LookupError, ValueError):
        return False
    return True


def _is_active(attribute: str, value: str) -> bool:
    name = attribute.rpartition(" ")[2].lower()
    leads_away = name in ("href", "base") and not value.startswith("#")
    return name.startswith("on") or leads_away or _FETCHES.search(value) is not None


def _wrapped(data: bytes) -> bytes:
    opening = re.search(r"<svg\s[^>]*", data[:20_000].decode(errors="replace"))
    sizes = re.findall(r"""\s(width|height|viewBox)=["']([^"']*)""", opening[0] if opening else "")
    outer = Element("svg", {n: v for n, v in sizes if _SIZE.fullmatch(v)}, xmlns=_NAMESPACE)
    box = outer.get("viewBox", "").replace(",", " ").split()
    x, y = box[:2] if len(box) == 4 else ("0", "0")
    source = f"data:image/svg+xml;base64,{base64.b64encode(data).decode()}"
    outer.append(Element("image", href=source, x=x, y=y, width="100%", height="100%"))
    return tostring(outer, encoding="unicode").encode()
