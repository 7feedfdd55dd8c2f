"""Finds the text that `![[page#Section]]` stands for, within what one page may embed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mkdocs_okf.bundle.links.sections import Sections
from mkdocs_okf.bundle.model import Document, Fault, Reference, Role, Target, TargetKind
from mkdocs_okf.markdown.headings import drop_repeated_title, heading_at
from mkdocs_okf.markdown.syntax import Syntax, read_body
from mkdocs_okf.markdown.tokens import CLOSE, HEADINGS, OPEN, Token

MAX_DEPTH = 5
MAX_EMBEDS = 200
MAX_CHARACTERS = 1_000_000
"""Each embed counts the whole of its page."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    document: Document
    tokens: Sequence[Token]
    heading: str | None
    chain: tuple[tuple[str, str], ...]
    """The path and the anchor of each text that it lies in, and then its own."""


class Embeds:
    def __init__(
        self,
        page: Document,
        resolve: Callable[[str, Reference], Target],
        page_at: Callable[[str], Document | None],
    ) -> None:
        self._resolve, self._page_at = resolve, page_at
        self._count = self._characters = 0
        self.page = Excerpt(page, (), None, ((page.path, ""),))

    def excerpt(self, within: Excerpt, reference: Reference) -> Excerpt | None:
        """None for a hidden page, a circle, or more than a page may embed: that is a link."""
        target = self._resolve(within.document.path, reference)
        if reference.role is not Role.EMBED or target.kind is not TargetKind.DOCUMENT:
            return None
        other = self._page_at(target.path)
        if other is None or other.syntax is not Syntax.DIALECTS or other.fault is Fault.FILE:
            return None
        anchor = target.fragment and Sections(other).anchor_for(target.fragment)
        key = target.path, anchor or ""
        if anchor is None or key in within.chain or not self._has_room(within, other):
            return None
        stream, chain = list(read_body(other.body, other.syntax).tokens), (*within.chain, key)
        heading, start = other.outline.anchors.get(anchor, (None, None))
        if start is None:
            drop_repeated_title(stream, other.title)
            return Excerpt(other, stream, None, chain)
        return Excerpt(other, _part(stream, start, anchor), heading, chain)

    def _has_room(self, within: Excerpt, other: Document) -> bool:
        count, characters = self._count + 1, self._characters + len(other.body)
        if len(within.chain) > MAX_DEPTH or count > MAX_EMBEDS or characters > MAX_CHARACTERS:
            return False
        self._count, self._characters = count, characters
        return True


def _part(stream: Sequence[Token], start: int, anchor: str) -> Sequence[Token]:
    """What is under a heading, or the block that has an id."""
    first, opening = next(
        (index, token)
        for index, token in enumerate(stream)
        if token.kind is OPEN and token.start == start
        if token.text in HEADINGS or anchor in map(token.attributes.get, ("id", "name"))
    )
    level = HEADINGS.get(opening.text)
    if level:
        first = heading_at(stream, first)[1] + 1
    for end in range(first, len(stream)):
        token = stream[end]
        is_next_section = level and token.kind is OPEN and HEADINGS.get(token.text, 7) <= level
        if is_next_section or (token.kind is CLOSE and token.start < start):
            return stream[first:end]
        is_own = token.start == start or opening.end <= token.start  # in Markdown, or in HTML
        if not level and token[:2] == (CLOSE, opening.text) and is_own:
            return stream[first : end + 1]
    return stream[first:]
