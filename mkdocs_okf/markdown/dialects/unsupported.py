"""Tells of markup that MkDocs's extensions read, and that we show as it is typed."""

import re
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects.rewrite import Construct
from mkdocs_okf.markdown.dialects.source import Dialect, Problem, Source

_KINDS = {
    "--8<--": ("snippet", rb"(?P<mark>--8<--)"),
    "{%": ("template tag", rb"(?P<mark>\{%)-? *+(?:include|for|if|set|macro|raw)\b"),
    ":::": ("API reference", rb"(?m)^(?P<mark>:::) [A-Za-z_][\w.]*+$"),
    "///": ("block", rb"(?m)^(?P<mark>///) [a-z]++(?: \||$)"),
    "++": ("key", rb"(?P<mark>\+\+)(?<!\S..)[a-z][a-z0-9+-]{0,40}\+\+(?!\w)"),
    "{ .": ("attribute list", rb"(?P<mark>\{)(?<=\).) \.[a-z][\w-]*+[^{}\n]*+\}"),
    **{
        f":{icons}-": ("icon", rb"(?P<mark>:)%s-[a-z0-9-]++:" % icons.encode())
        for icons in ("fontawesome", "material", "octicons")
    },
}
_PATTERNS = {hint.encode(): (name, re.compile(text)) for hint, (name, text) in _KINDS.items()}


def _find(source: Source) -> Iterator[Construct]:
    for hint, (name, pattern) in _PATTERNS.items():
        if hint in source.data and (match := next(source.matches(pattern), None)):
            message = (
                f"This {name} needs a Markdown extension, and is shown as it is typed; "
                "rewrite it, or set `overlay: true` to have MkDocs render docs_dir."
            )
            source.problems.append(Problem("unsupported-markup", match.start(), message))
    yield from ()


DIALECT = Dialect(tuple(_KINDS), _find)
