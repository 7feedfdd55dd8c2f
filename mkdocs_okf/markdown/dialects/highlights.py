"""`==text==` is highlighted."""

import re
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects.rewrite import Construct, inline
from mkdocs_okf.markdown.dialects.source import Dialect, Source
from mkdocs_okf.markdown.tokens import CLOSE, OPEN, Token

_HIGHLIGHT = re.compile(
    rb"(?P<mark>==)(?<![\w=<>!]..)(?![\s=>])(?:[^=]++|=(?!=))++(?<![\s\\<])(?P<end>==)(?![\w=>])"
)


def _find(source: Source) -> Iterator[Construct]:
    for match in source.matches(_HIGHLIGHT, source.ends_in_its_block):
        first, last = match.span("mark"), match.span("end")
        yield inline(first, Token(OPEN, "mark", *first)), inline(last, Token(CLOSE, "mark", *last))


DIALECT = Dialect(("==",), _find)
