r"""TeX in `$…$`, `$$…$$`, `\(…\)` or `\[…\]`, told from prices and escaped brackets."""

import re
from collections.abc import Iterator
from functools import partial

from mkdocs_okf.markdown.dialects.rewrite import Construct, inline
from mkdocs_okf.markdown.dialects.source import LINE_START, Dialect, Match, Source
from mkdocs_okf.markdown.tokens import CODE, FORMULA, Token

_ON_ITS_LINES = re.compile(
    LINE_START + rb"(?P<mark>\$\$)(?P<tex>(?:[^$\\]|\\.)++)\$\$(?=[ \t.,]*+$)", re.M | re.S
)
_DOUBLE_DOLLARS = re.compile(rb"(?P<mark>\$\$)(?<![$\w]..)(?P<tex>[^$]++)\$\$(?![$\w])")
_DOLLARS = re.compile(
    rb"(?P<mark>\$)(?<![$\w\\].)(?P<tex>[^\s$](?:[^$\\]|\\.)*+)(?<=\S)\$(?![$\w{(])", re.S
)
_BRACKETS = re.compile(rb"(?P<mark>\\\[)(?<![\w\\]..)(?P<tex>(?:[^\\]|\\[^\[\]])++)\\\]")
_PARENTHESES = re.compile(rb"(?P<mark>\\\()(?<![\w\\]..)(?P<tex>(?:[^\\]|\\[^()])++)\\\)")

_COMMAND = re.compile(r"(?<!\\)(?:\\[a-zA-Z]{2,}|[_^]\{)")
_OPERATOR = re.compile(r"(?<!\\)[_^=<>+]|^\s*[A-Za-z]\s*$")
_WORD = re.compile(r"[^\W\d_]{3}")
_NOT_MATHS = re.compile(
    r"^[\d.,]++[kKmMbB]?[^\w\s]*+\s\w*[^\W\d_]{2}"  # a price and more words
    r"|[^\W\d_]{3}\s++[^\W\d_]{2,}+\s++[^\W\d_]{2}|[\u3000-\u9fff\uff00-\uffef]"  # a sentence
    r"|^\{?[A-Z][A-Z_]{3}|^[\d.,]*+[-–/:,.]*+$|`"  # a variable, half a range of prices, or code
)
_BLANK_LINE = re.compile(r"\n\s*?\n")
_QUOTE_MARKS = re.compile(r"\n[ \t>]++")


def _find(source: Source) -> Iterator[Construct]:
    for pattern, display, is_maths in (
        (_ON_ITS_LINES, "block", _is_one_paragraph),
        (_DOUBLE_DOLLARS, "block", _is_no_prose),
        (_DOLLARS, "inline", _is_no_prose),
        (_BRACKETS, "block", _is_plainly_maths),
        (_PARENTHESES, "inline", _is_plainly_maths),
    ):
        for match in source.matches(pattern, partial(is_maths, source)):
            span = match.start("mark"), match.end()
            if source.take_if_free(*span):
                yield [inline(span, Token(CODE, _tex(match), *span, {FORMULA: display}))]


def _tex(match: Match) -> str:
    """GitHub allows backticks just inside the dollars."""
    tex = _QUOTE_MARKS.sub("\n", match["tex"].decode()).strip()
    return tex[1:-1] if len(tex) > 2 and tex[0] == tex[-1] == "`" else tex


def _is_one_paragraph(source: Source, match: Match) -> bool:
    """Though to the parser, a line such as `- x` starts another."""
    tex = _tex(match)
    return bool(tex) and source.is_text(match.end() - 1) and not _BLANK_LINE.search(tex)


def _is_no_prose(source: Source, match: Match) -> bool:
    tex = _tex(match)
    is_maths = (_COMMAND.search(tex) and "`" not in tex) or not _NOT_MATHS.search(tex)
    return bool(is_maths) and source.ends_in_its_block(match)


def _is_plainly_maths(source: Source, match: Match) -> bool:
    """Converters escape any bracket, as in `\\[1\\]` and `\\(optional\\)`."""
    tex = _tex(match)
    # Wrapping may leave `\[x\]` on a line of its own.
    is_in_sentence = match["mark"] == b"\\[" and (
        len(match["tex"]) == 1 or not _stands_alone(match)
    )
    is_sum = _OPERATOR.search(tex) and not _WORD.search(tex) and not is_in_sentence
    return bool(is_sum or _COMMAND.search(tex)) and _is_one_paragraph(source, match)


def _stands_alone(match: Match) -> bool:
    before = match.string[max(match.start() - 40, 0) : match.start()].rpartition(b"\n")[2]
    after = match.string[match.end() : match.end() + 40].partition(b"\n")[0]
    return not (before.strip(b" \t>") or after.strip(b" \t.,"))


DIALECT = Dialect(("$", "\\[", "\\("), _find)
