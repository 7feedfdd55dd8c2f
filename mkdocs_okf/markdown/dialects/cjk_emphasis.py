"""`**` works beside Chinese and Japanese punctuation.

CommonMark wants a space or a sign outside the stars if there is a sign inside, and those languages
have no spaces. So the parser is given a sign.
"""

import re
import unicodedata
from collections.abc import Iterator

from mkdocs_okf.markdown.dialects.rewrite import Construct, inline
from mkdocs_okf.markdown.dialects.source import Dialect, Source, Use

_STARS = re.compile(rb"\*\*(?<![*\\]..)\*?+(?!\*)")
_CJK = re.compile("[\u2018-\u201d\u2026\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]")


def _find(source: Source) -> Iterator[Construct]:
    data = source.data
    if data.isascii():
        return
    runs, marks = [], []
    for run in _STARS.finditer(data):
        start, end = run.span()
        before = data[max(start - 4, 0) : start].decode(errors="ignore")[-1:]
        after = data[end : end + 4].decode(errors="ignore")[:1]
        runs.append(start)
        if _CJK.search(before + after) and _is_sign(before) and after.isalnum():
            marks.append((start, end))
        elif _CJK.search(before + after) and before.isalnum() and _is_sign(after):
            marks.append((start, start))
    if marks and any(map(source.is_text, runs)):  # or the parser has paired them all
        for run_start, place in marks:
            if source.use_of(run_start) in (Use.MARKUP, Use.TEXT):
                yield [inline((place, place))]


def _is_sign(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "PS"


DIALECT = Dialect(("**",), _find)
