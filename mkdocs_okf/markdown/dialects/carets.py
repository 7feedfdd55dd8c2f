"""`^[file.md:12-14, other.md]` cites pages, and `^[any other text]` is a footnote."""

import re
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects.rewrite import Construct, inline
from mkdocs_okf.markdown.dialects.source import Dialect, Match, Source
from mkdocs_okf.markdown.tokens import PLACE, TEXT, UNLABELLED, Token, TokenKind

_CARET = re.compile(
    rb"(?P<mark>\^\[)(?P<inside>(?:[^\[\]]++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])++)\]"
)
_FILE = re.compile(
    rb"(?:(?<=\^\[)|[,;])\s*+(?P<name>[^\[\]*`,;:#\n]+?\.md)(?=[\s:#,;\]])[\s:#]*+", re.I
)
_CHARACTER_CLASS = re.compile(rb"\^\S*+|\S*(?:a-z|A-Z|0-9)\S*+")
_ESCAPE = re.compile(r"\\(?=\W|_)")
_MOST_BYTES = 2000


def _find(source: Source) -> Iterator[Construct]:
    for match in source.matches(_CARET, source.ends_in_its_block):
        if len(match[0]) > _MOST_BYTES:
            continue
        files = list(_FILE.finditer(source.data, match.end("mark"), match.end()))
        if files and files[0].start() == match.end("mark") and source.take_if_free(*match.span()):
            yield [inline(match.span(), *_cited(match, files))]
        elif not _CHARACTER_CLASS.fullmatch(match["inside"]):  # as in the pattern `^[a-z]`
            label, last = f"{UNLABELLED}{match.start()}", (match.end() - 1, match.end())
            mark = Token(TokenKind.CITATION, label, *match.span("mark"))
            yield (
                inline(match.span("mark"), mark, mark._replace(kind=TokenKind.NOTE_OPEN)),
                inline(last, Token(TokenKind.NOTE_CLOSE, "", *last)),
            )


def _cited(match: Match, files: list[Match]) -> Iterator[Token]:
    """Together, they cover the whole citation."""
    edges = [match.start(), *(file.start() for file in files[1:]), match.end()]
    for file, start, end in zip(files, edges, edges[1:], strict=False):
        place = match.string[file.end() : end].decode().strip(" \n,;]")
        name = _ESCAPE.sub("", file["name"].decode())
        yield Token(TokenKind.CITED_FILE, name, start, end, {PLACE: place})


def _finish(stream: list[Token]) -> list[Token]:
    """A mark stands close to its sentence."""
    for index, token in enumerate(stream[1:]):
        if token.kind is TokenKind.CITED_FILE and stream[index].kind is TEXT:
            stream[index] = stream[index]._replace(text=stream[index].text.rstrip())
    return stream


DIALECT = Dialect(("^[",), _find, _finish)
