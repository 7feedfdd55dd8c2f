"""Finds the TeX of a formula, however the page has it drawn."""

import re

from bs4 import BeautifulSoup, Tag

from producer.web.layout import attribute, classes

TEX = "okf-tex"
"""The element that takes a formula's place. A block has the attribute `display`."""

_WRAPPERS = frozenset(
    {"katex", "katex-display", "mathjax", "mathjax_display", "mjx-container", "mwe-math-element"}
)
_BLOCKS = frozenset({"katex-display", "mathjax_display"})
_CANDIDATES = 'math, script[type^="math/tex"], .math, .arithmatex'
_DELIMITED = re.compile(r"\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$|(\\begin\{.+)", re.S)
_TEX_SPECIAL = re.compile(r"[#$%&_{}]")
_LAYOUTS = {
    "mfrac": r"\frac{%s}{%s}",
    "mover": r"\overset{%s}{%s}",
    "mroot": r"\sqrt[%s]{%s}",
    "msub": "{%s}_{%s}",
    "msubsup": "{%s}_{%s}^{%s}",
    "msup": "{%s}^{%s}",
    "munder": "{%s}_{%s}",
    "munderover": "{%s}_{%s}^{%s}",
}
"""MathML's, in TeX."""


def mark_formulas(soup: BeautifulSoup) -> None:
    """Most pages hold a formula twice or more, as source and as drawn. One element replaces all."""
    for tag in soup.select(_CANDIDATES):
        if tag.decomposed or not (formula := _formula(tag)):
            continue
        tex, is_block = formula
        wrappers = [each for each in tag.parents if _WRAPPERS & {each.name, *classes(each)}]
        whole = wrappers[-1] if wrappers else tag
        is_block = is_block or not _BLOCKS.isdisjoint(classes(whole))
        marked = soup.new_tag(TEX, attrs={"display": ""} if is_block else {}, string=tex)
        drawn = tag.find_previous_sibling() if tag.name == "script" else None
        if drawn and drawn.name == TEX:  # MathJax 2 leaves the source after its drawing
            drawn.decompose()
        whole.replace_with(marked)
        whole.decompose()


def _formula(tag: Tag) -> tuple[str, bool] | None:
    """Its TeX, and whether it is a block."""
    if tag.name == "math":
        annotation = tag.select_one('annotation[encoding*="tex" i]')
        tex = annotation.get_text() if annotation else attribute(tag, "alttext") or _as_tex(tag)
        return tex, attribute(tag, "display") == "block"
    if tag.name == "script":
        return str(tag.string or ""), "display" in attribute(tag, "type")
    if tag.name == "img":
        return (attribute(tag, "alt"), False) if attribute(tag, "alt") else None
    source = None if tag.find("math") else _DELIMITED.fullmatch(tag.get_text().strip())
    return source and (source[source.lastindex or 0], source.lastindex not in (1, 4))


def _as_tex(element: Tag) -> str:
    """For MathML that comes without its source."""
    children = element.find_all(recursive=False)
    if not children:
        text = _TEX_SPECIAL.sub(r"\\\g<0>", element.get_text().strip().replace("\\", "∖"))
        is_word = element.name == "mtext" or (element.name == "mi" and len(text) > 1)
        return rf"\text{{{text}}}" if is_word else re.sub("[\u2061-\u2064]", "", text)
    parts = [_as_tex(each) for each in children if not each.name.startswith("annotation")]
    if (layout := _LAYOUTS.get(element.name, "")).count("%s") == len(parts) and parts:
        return layout % tuple(parts[::-1] if element.name in ("mover", "mroot") else parts)
    joined = {"mtable": r" \\ ", "mtr": " & "}.get(element.name, "").join(parts)
    around = {"msqrt": r"\sqrt{%s}", "mtable": r"\begin{matrix}%s\end{matrix}"}
    return around.get(element.name, "%s") % joined
