"""Writes text, code and links so that nothing a page says becomes Markdown's own syntax.

Whether a character is syntax can depend on its neighbours, which other elements write. So pieces
carry marks, which `settled` resolves. They are control characters, and page text has none left.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from mkdocs_okf.edit.markup import code, code_in_cell, escaped
from mkdocs_okf.markdown.syntax import Syntax, read_body
from mkdocs_okf.markdown.tokens import CLOSE, FORMULA, OPEN
from producer.web.urls import canonical, without_credentials

SPACE = "\x08"
"""White space at the edge of a piece. It collapses, and can't indent a line."""
BREAK = "\x01"
HEADING = "\x02"
"""Starts a heading's line, before its level."""
_OPENER = "\x03"  # before a character that would open a block at the start of a line
_LINK = "\x04"
_CODE_END = "\x05"
_EMPHASIS = {"**": "\x0e\x0f", "*": "\x10\x11", "~~": "\x12\x13"}
_GAPS = f"{SPACE}{BREAK}\n"
_TARGET = re.compile("\x06([^\x07#]*)#?([^\x07]*)\x07")

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_MAY_OPEN = re.compile(r"^(\d*(?=[.)](?: |$))|(?=[#>+=-]))")
_LINE_START = re.compile(rf"^([ >*\d.]*+){_OPENER}", re.M)
_ALERT = re.compile("^\x0e(Note|Tip|Important|Warning|Caution):?\x0f\n\n", re.I | re.A)
_TEX_COMMENT = re.compile(r"(?<!\\)%.*")
_MARKUP = re.compile(r"<[a-zA-Z/!?][^<]*>|\]\(|\[[\[^]|`")
_OTHER_SCHEME = re.compile(r"(?:mailto|tel):[^\s]+", re.I)


@dataclass(frozen=True, slots=True)
class Addresses:
    page: str
    base: str

    def link(self, reference: str) -> str | None:
        """None for what a reader could not follow, such as `javascript:`."""
        reference = reference.strip()
        if _OTHER_SCHEME.fullmatch(reference):
            return _spelled(quote(cleaned(reference), safe="%:@+,?=&"))
        address, _, fragment = reference.partition("#")
        url = canonical(address, self.base) if address else self.page
        fragment = quote(cleaned(fragment), safe="%/:@!$&'()*+,;=?")
        return url and f"\x06{without_credentials(f'{url}#{fragment}')}\x07"

    def image(self, reference: str) -> str | None:
        url = canonical(reference, self.base) if reference.strip() else None
        return url and _spelled(url)


def cleaned(text: str) -> str:
    """Every piece of a page passes through here."""
    return without_credentials(_CONTROL.sub("", text).replace("\xa0", " ").replace("\f", "\n"))


def text(source: str) -> str:
    before, words, after = _edges(cleaned(source))
    words = re.sub(r"&(?=#?\w*$)", r"\\&", escaped(words))
    return before + _MAY_OPEN.sub(rf"\1{_OPENER}", words) + after if words else before


def code_span(source: str, *, in_cell: bool) -> str:
    before, words, after = _edges(cleaned(source))
    span = (code_in_cell if in_cell else code)(" ".join(words.split()))
    return f"{before}{span}{_CODE_END}{after}" if words else before


def formula(source: str, *, is_block: bool, in_cell: bool) -> str:
    """TeX that would not be read back as one formula is shown as code, since it could be markup."""
    tex = " ".join(_TEX_COMMENT.sub("", cleaned(source)).split())
    tex = tex.replace("\\|", "\\Vert ").replace("|", "\\vert ").strip() if in_cell else tex
    markdown = f"$${tex}$$" if is_block else f"${tex}$"
    found = [t for t in read_body(markdown, Syntax.DIALECTS).tokens if t.kind not in (OPEN, CLOSE)]
    # Where a letter touches a dollar, it is no formula. So it must be harmless as Markdown too.
    is_sound = len(found) == 1 and FORMULA in found[0].attributes and not _MARKUP.search(tex)
    shown = markdown if is_sound else code_span(tex, in_cell=in_cell)
    return f"\n\n{shown}\n\n" if is_block else shown


def link(label: str, target: str) -> str:
    before, words, after = _edges(label)
    return f"{before}{_LINK}[{_LINK}{words}]({target}){after}" if words else before


def image(description: str, target: str) -> str:
    return f"![{_LINK}{text(description).strip(SPACE)}]({target})"


def emphasis(markdown: str, delimiter: str) -> str:
    """It can't span blocks."""
    if "\n" in markdown or re.search(f"{BREAK}{SPACE}*{BREAK}", markdown):
        return markdown
    opening, closing = _EMPHASIS[delimiter][0], _EMPHASIS[delimiter][1]
    words = markdown.strip(_GAPS)
    before, _, after = markdown.partition(words) if words else (markdown, "", "")
    words = words.replace(opening, "").replace(closing, "")
    return f"{before}{opening}{words}{closing}{after}" if words else before


def heading_text(markdown: str) -> str:
    """A `#` at its end would be taken for a closing mark."""
    return re.sub(r"#(?=[\x0e-\x13]*$)", r"\\#", markdown)


def as_alert(quotation: str) -> str:
    """One that opens with a caption such as **Note** becomes GitHub's alert of that name."""
    return _ALERT.sub(lambda caption: f"[!{caption[1].upper()}]\n", quotation)


def one_line(markdown: str) -> str:
    """In a table's cell, only HTML can break a line."""
    words = markdown.strip(_GAPS)
    return re.sub(f"[{_GAPS}]+", lambda gap: "<br>" if BREAK in gap[0] else " ", words)


def paragraphs(markdown: str) -> str:
    """A block's text, in which each gap is a space, a hard break or the end of a paragraph."""

    def spelled(gap: re.Match[str]) -> str:
        if "\n" in gap[0]:
            is_mixed = gap[0].strip("\n")  # else it may lie in a code block
            return "\n" * min(gap[0].count("\n"), 2) if is_mixed else gap[0]
        return (" ", "\\\n", "\n\n")[min(gap[0].count(BREAK), 2)]

    return re.sub(f"[{_GAPS}]+", spelled, markdown.strip(_GAPS))


def settled(markdown: str) -> str:
    for delimiter, marks in _EMPHASIS.items():
        spans = re.compile(f"{marks[0]}([^{marks}]*){marks[1]}")
        markdown = spans.sub(partial(_emphasised, delimiter), markdown.replace(marks[::-1], ""))
    markdown = _LINE_START.sub(r"\1\\", markdown).replace(_OPENER, "")
    # `![` would start an image, and `[^` a footnote.
    markdown = markdown.replace(f"!{_LINK}", "\\!").replace(f"{_LINK}^", "\\^").replace(_LINK, "")
    return markdown.replace(f"{_CODE_END}`", " `").replace(_CODE_END, "")


def with_links(draft: str, destination: Callable[[str, str], str]) -> str:
    return _TARGET.sub(lambda target: _spelled(destination(target[1], target[2])), draft)


def _emphasised(delimiter: str, span: re.Match[str]) -> str:
    """Between a letter and punctuation a delimiter would be shown, so the emphasis is dropped."""
    words = span[1].lstrip(_OPENER)
    before = span.string[span.start() - 1 : span.start()]
    after = span.string[span.end() : span.end() + 1]
    is_stuck = any(
        outer.isalnum() and not inner.isalnum()
        for outer, inner in ((before, words[0]), (after, words[-1]))
    )
    return span[1] if is_stuck else f"{delimiter}{words}{delimiter}"


def _edges(source: str) -> tuple[str, str, str]:
    """The gap at either end, and what lies between."""
    spaced = source.replace(SPACE, " ")
    start, end = len(spaced) - len(spaced.lstrip()), len(spaced.rstrip())
    return SPACE if start else "", source[start:end], SPACE if end < len(source) else ""


def _spelled(destination: str) -> str:
    return re.sub(r"[()]|&(?=#?\w+;)", r"\\\g<0>", destination)
