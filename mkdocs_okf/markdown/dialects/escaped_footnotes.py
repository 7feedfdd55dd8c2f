r"""A footnote's definition as mdformat respells it, `\[^label\]:`, still defines the footnote."""

import re
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects.rewrite import Construct, Rewrite
from mkdocs_okf.markdown.dialects.source import Dialect, Source, Use

_DEFINITION = re.compile(rb"^(?P<first>\\)\[\^[^\s\[\]]+?(?P<second>\\)\]:", re.M)


def _find(source: Source) -> Iterator[Construct]:
    for match in _DEFINITION.finditer(source.data):
        if source.use_of(match.end() - 1) == Use.TEXT:
            yield Rewrite(*match.span("first")), Rewrite(*match.span("second"))


DIALECT = Dialect(("\\[^",), _find)
