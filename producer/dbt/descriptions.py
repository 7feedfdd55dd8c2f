"""Fits a description from dbt, which is Markdown, into a page."""

import re
from collections.abc import Callable

from mkdocs_okf.edit.markup import one_line, paragraph
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import TokenKind
from producer.merge.blocks import Shape, blocks_of
from producer.parts import paragraphs, summary

_DOCS_LINK = re.compile(r"(?<=\]\()(?:/?#!/\w+/)([\w.]+)(?:#[\w-]*)?(?=\))")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_BLOCK_START = re.compile(r"\s*(?:[#|><]|[*+-] |```|~~~|\d+[.)] )")


def with_page_links(markdown: str, url_of: Callable[[str], str | None]) -> str:
    """A link into dbt's own docs leads to our page for that resource."""
    text = _CONTROL.sub("", re.sub(r"\r\n?", "\n", markdown)).strip()
    return _DOCS_LINK.sub(lambda link: url_of(link[1]) or link[0], text)


def lead_of(markdown: str) -> str:
    """Its first paragraph of prose, on one line."""
    return one_line(next((each for each in paragraphs(markdown) if _is_prose(each)), ""))


def plain_summary(markdown: str) -> str:
    words = (
        t.text for t in tokens(lead_of(markdown)) if t.kind in (TokenKind.TEXT, TokenKind.CODE)
    )
    return summary("".join(words))


def as_blocks(markdown: str) -> str:
    """One that leaves a fence or a comment open would swallow the rest of the page."""
    is_closed = blocks_of(f"{markdown}\n\n# End")[-1].shape is Shape.HEADING
    if is_closed and markdown.count("%%") % 2 == 0:
        return markdown
    return "\n\n".join(map(paragraph, paragraphs(markdown)))


def in_cell(markdown: str) -> str:
    return re.sub(r"(?<!\\)\||%(?=%)", r"\\\g<0>", lead_of(markdown))


def _is_prose(text: str) -> bool:
    return not _BLOCK_START.match(text) and not re.search(r"\n\s*(?:\||[*+-] |```)", text)
