"""Draws Mermaid diagrams as SVG, at build time."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from html import escape
from importlib.util import find_spec
from urllib.parse import quote

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.findings import Finding, finding
from mkdocs_okf.cache import Cache
from mkdocs_okf.errors import UserError
from mkdocs_okf.render.code import code_block

MAX_CHARACTERS = 20_000
MAX_ON_A_PAGE = 50
_MAX_AMPERSANDS = 200
"""`a & b --> c & d` is four arrows, so a short line can be millions."""

_OPTIONS = json.dumps(
    {
        "resources": {"profile": "interactive"},
        "site_config": {
            "theme": "default",
            "fontFamily": "Helvetica, Arial, sans-serif",
            "themeVariables": {"edgeLabelBackground": "#e8e8e8"},
        },
        "svg": {"pipeline": "resvg-safe", "root_background_color": "transparent"},
    }
)
_VIEW_BOX = re.compile(r'<svg[^>]*? viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"')
NEEDS_EXTRA = "To draw diagrams, install mkdocs-okf with its extra: `pip install '.[diagrams]'`"
_TOO_LARGE = "It is too large; split it"
_TOO_MANY = f"A page can have {MAX_ON_A_PAGE} diagrams; split the page"


def can_draw() -> bool:
    return find_spec("merman") is not None


def diagram(code: str, number: int, words: Mapping[str, str], cache: Cache) -> str:
    """`number` counts from 0 on its page. One that can't be drawn is shown as code."""
    source = code_block(code, "")
    try:
        picture = _picture(code, number, cache)
    except UserError:
        remark = words["not_drawn" if can_draw() else "needs_extra"]
        return f'<p class="okf-diagram__remark">{escape(remark)}</p>{source}'
    label, summary = escape(words["diagram"]), escape(words["diagram_source"])
    return (
        f'<div class="okf-diagram"><div role="img" aria-label="{label}" tabindex="0">{picture}'
        f"</div><details><summary>{summary}</summary>{source}</details></div>"
    )


def diagram_findings(bundle: Bundle) -> Iterator[Finding]:
    for path, document in bundle.documents.items():
        for number, (line, code) in enumerate(document.outline.diagrams[: MAX_ON_A_PAGE + 1]):
            try:
                _picture(code, number, bundle.reader.cache)
            except UserError as error:
                message = f"This diagram is shown as code. {error}."
                yield finding("bad-diagram", path, line, message)


def _picture(code: str, number: int, cache: Cache) -> str:
    if number >= MAX_ON_A_PAGE:
        raise UserError(_TOO_MANY)
    if len(code) > MAX_CHARACTERS or code.count("&") > _MAX_AMPERSANDS:
        raise UserError(_TOO_LARGE)
    if not can_draw():
        raise UserError(NEEDS_EXTRA)
    return cache.result(("diagram", code), partial(_drawn, code))


@lru_cache(maxsize=2_000)  # a build draws each for its findings, and again for its page
def _drawn(code: str) -> str:
    """As an image, in which a browser runs no script, loads nothing and restyles nothing."""
    import merman  # slow to import, and most sites have no diagram

    try:
        svg = merman.Merman().render_svg(code, _OPTIONS)
    except merman.MermanError.Binding as error:
        cause = " ".join(error.message.split())[:200].rstrip(".")
        raise UserError(_TOO_LARGE if error.resource else f"{cause}; mend it") from error
    # merman only estimates a label's width, and would cut off what the reader's font adds.
    svg = svg.replace('style="overflow:hidden;', 'style="overflow:visible;')
    box = _VIEW_BOX.search(svg)
    width, height = (round(float(size)) for size in box.groups()) if box else (600, 400)
    url = "data:image/svg+xml," + quote(svg, safe=" !$()*+,-./:;=?@[]{}")
    return (
        f'<svg viewBox="0 0 {width} {height}" width="{width}" style="--okf-width:{width}px">'
        f'<image width="100%" height="100%" href="{url}"/></svg>'
    )
