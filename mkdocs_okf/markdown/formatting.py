"""One spelling for what Markdown formatters spell in several ways. SPEC.md defines it."""

import re

_FENCED = re.compile(r"^[ >]*(`{3,})[^`\n]*\n.*?(?:^[ >]*\1`* *$|\Z)", re.M | re.S)
_LINES = [
    (re.compile(pattern, re.M), spelling)
    for pattern, spelling in (
        (r"[ \t]+", " "),
        (r"(?<=\n)[ >]+| $", ""),
        (r"^[+-] ", "* "),
        (r"^\d+[.)] ", "1. "),
        (r"^[*_-]{3,}$|(?:(?<=\| )|(?<=\| :))-+(?=:? \|)", "---"),
        (r"\]\(<([^<>\n]*)>\)", r"](\1)"),
        (r"(?<=.)\n(?!\* |1\. |\||$)", " "),
    )
]
_INLINE = re.compile(r"(`[^`]+`)|\\([!-/:-@\[-^`{-~])|\\?_+")


def unformatted(markdown: str) -> str:
    """Code keeps its own spelling."""
    pieces, done = [], 0
    for block in _FENCED.finditer(markdown):
        code = "\n".join(line.rstrip() for line in block[0].split("\n"))
        pieces += [_prose(markdown[done : block.start()]), code]
        done = block.end()
    last = _prose(markdown[done:])
    return "".join([*pieces, last]).strip() if pieces else " ".join(last.split())


def _prose(text: str) -> str:
    for pattern, spelling in _LINES:
        text = pattern.sub(spelling, text)
    return _INLINE.sub(_inline, text)


def _inline(match: re.Match[str]) -> str:
    if kept := match[1] or match[2]:
        return kept
    text, (start, end) = match.string, match.span()
    is_in_word = text[start - 1 : start].isalnum() and text[end : end + 1].isalnum()
    return ("_" if is_in_word else "*") * match[0].count("_")
