"""Counts a text's words, and compares two texts word by word."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from enum import Enum

_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]++")
_PIECE = re.compile(rf"(\s*+)([{_UNSPACED}]|[^\W{_UNSPACED}]++(?:[.,'’]\w++)*+|\S)")
_MOST_EXACT = 2000
"""Past this many pieces, comparing ignores the commonest, or it would take quadratic time."""


class Edit(Enum):
    """Each value is the HTML element that shows it."""

    KEPT = ""
    DELETED = "del"
    INSERTED = "ins"


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def count_changed_words(old: str, new: str) -> int:
    """A quick measure, blind to order and to markup."""
    old_lines, new_lines = Counter(old.split("\n")), Counter(new.split("\n"))
    before, after = (
        Counter(_WORD.findall("\n".join(lines.elements())))
        for lines in (old_lines - new_lines, new_lines - old_lines)
    )
    return (before - after).total() + (after - before).total()


def pieces(text: str) -> list[tuple[str, str]]:
    """Each word or sign, with the white space before it."""
    return _PIECE.findall(text.rstrip())


def compare(
    old: Sequence[Hashable], new: Sequence[Hashable]
) -> Iterator[tuple[range, range, bool]]:
    """Stretches of each, in order, and whether the two are equal."""
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > _MOST_EXACT)
    for kind, *ends in matcher.get_opcodes():
        yield range(*ends[:2]), range(*ends[2:]), kind == "equal"


def edits(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[Edit, range]]:
    """Positions in `old` for what is deleted, and else in `new`.

    One word that two changes happen to share is taken into them, so that a phrase stays whole.
    """
    stretches = list(compare(old, new))
    gone, come = range(0), range(0)
    for index, (before, after, is_equal) in enumerate(stretches):
        if is_equal and (len(after) > 1 or index in (0, len(stretches) - 1)):
            yield from ((e, r) for e, r in ((Edit.DELETED, gone), (Edit.INSERTED, come)) if r)
            yield Edit.KEPT, after
            gone, come = range(before.stop, before.stop), range(after.stop, after.stop)
        else:
            gone, come = range(gone.start, before.stop), range(come.start, after.stop)
    yield from ((e, r) for e, r in ((Edit.DELETED, gone), (Edit.INSERTED, come)) if r)


def word_diff(old: str, new: str, *, is_code: bool = False) -> Iterator[tuple[Edit, str]]:
    """White space counts only in code."""
    before, after = (
        [("", each) for each in re.findall(r"\w+|\n|[^\S\n]+|.", text)] if is_code else pieces(text)
        for text in (old, new)
    )
    for edit, where in edits([word for _, word in before], [word for _, word in after]):
        words = before if edit is Edit.DELETED else after
        (space, first), *rest = words[where.start : where.stop]
        text = first + "".join(map("".join, rest))
        yield from [(Edit.KEPT, space), (edit, text)]


def changed_lines(
    diff: Iterator[tuple[Edit, str]], context: int
) -> Iterator[list[tuple[Edit, str]] | None]:
    """Those with a change, and some lines around them. None stands for each run of the others."""
    lines: list[list[tuple[Edit, str]]] = [[]]
    for edit, text in diff:
        first, *rest = text.split("\n")
        lines[-1].append((edit, first))
        lines += [[(edit, line)] for line in rest]
    changed = (n for n, line in enumerate(lines) if any(e is not Edit.KEPT and t for e, t in line))
    shown = {near for n in changed for near in range(n - context, n + context + 1)}
    for number, line in enumerate(lines):
        if number in shown:
            yield [(edit, text) for edit, text in line if text]
        elif number == 0 or number - 1 in shown:
            yield None
