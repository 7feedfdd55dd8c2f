"""In a table, the bar of `[[page|label]]` ends no cell."""

import re
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects.rewrite import Construct, Rewrite
from mkdocs_okf.markdown.dialects.source import Dialect, Source, Use

_LABELLED = re.compile(rb"\[\[[^\[\]|\n]{1,900}+(?<!\\)(?P<bar>\|)[^\[\]|\n]{1,900}+\]\]")
_BAR = re.compile(rb"(?<!\\)\|")


def _find(source: Source) -> Iterator[Construct]:
    offset = 0
    for line in source.data.split(b"\n"):
        links = list(_LABELLED.finditer(line)) if b"[[" in line else []
        if links and len(_BAR.findall(line)) > len(links):
            for bar in (offset + link.start("bar") for link in links):
                if source.use_of(bar) not in (Use.CODE, Use.TAKEN):
                    yield [Rewrite(bar, bar, b"\\")]
        offset += len(line) + 1


DIALECT = Dialect(("[[",), _find)
