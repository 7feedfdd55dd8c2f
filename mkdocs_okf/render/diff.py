"""Shows how two versions of a text differ, word by word, in `<ins>` and `<del>`.

Every tag is ours and has no attribute from the text, so nothing here links or loads anything.
"""

from collections.abc import Callable, Iterator, Sequence
from difflib import unified_diff
from html import escape
from itertools import groupby

from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.markdown.tokens import HEADINGS
from mkdocs_okf.markdown.words import Edit, changed_lines, compare, edits, word_diff
from mkdocs_okf.render.blocks import CODE_BLOCK, TARGET, TEXT_RUN, Block, Word, blocks_of

Pair = tuple[Block | None, Block | None]
"""A block as it was and as it is. One is None if it was added or removed."""

Unchanged = Callable[[str, int], str]
"""Words for a number of unchanged `blocks`, `rows` or `items`."""

_LEAST_LIKENESS = 0.3
_LOOK_AHEAD = 20


def body_diff(old: str, new: str, unchanged: Unchanged, syntax: Syntax = Syntax.DIALECTS) -> str:
    """Empty if the two read the same."""
    before, after = blocks_of(old, syntax), blocks_of(new, syntax)
    return "" if before.key == after.key else _Differ(unchanged).body(before, after)


def text_diff(old: str, new: str) -> str:
    return "".join(_marked(edit, escape(text)) for edit, text in word_diff(old, new))


def code_diff(old: str, new: str, *, is_code: bool = True) -> str:
    lines = (
        "…" if line is None else "".join(_marked(edit, escape(text)) for edit, text in line)
        for line in changed_lines(word_diff(old, new, is_code=is_code), context=3)
    )
    return _code("\n".join(lines))


def line_diff(old: Sequence[str], new: Sequence[str]) -> str:
    """For a whole file, which may be too long to compare word by word."""
    edits_by_sign = {"-": Edit.DELETED, "+": Edit.INSERTED, " ": Edit.KEPT}
    lines = (
        _marked(edits_by_sign[line[0]], escape(line)) if line[0] in edits_by_sign else "…"
        for line in list(unified_diff(old, new, lineterm=""))[3:]
    )
    return _code("\n".join(lines))


class _Differ:
    def __init__(self, unchanged: Unchanged) -> None:
        self._unchanged = unchanged

    def body(self, old: Block, new: Block) -> str:
        """Unchanged blocks are folded, but for the heading that a change stands under."""
        parts: list[str] = []
        runs = [(same, list(run)) for same, run in groupby(_paired(old, new), _is_same)]
        for index, (is_same, pairs) in enumerate(runs):
            if not is_same:
                parts += map(self._pair, pairs)
                continue
            blocks = [block for _, block in pairs if block]
            headings = [n for n, block in enumerate(blocks) if block.name in HEADINGS]
            if headings and index < len(runs) - 1:
                last = headings[-1]
                parts += [self._folded(blocks[:last]), _whole(blocks[last], Edit.KEPT)]
                blocks = blocks[last + 1 :]
            parts.append(self._folded(blocks))
        return "".join(parts)

    def _folded(self, blocks: Sequence[Block]) -> str:
        if not blocks:
            return ""
        label = escape(self._unchanged("blocks", len(blocks)))
        inside = "".join(_whole(block, Edit.KEPT) for block in blocks)
        return f'<details class="okf-diff__fold"><summary>{label}</summary>{inside}</details>'

    def _pair(self, pair: Pair) -> str:
        old, new = pair
        if old is None or new is None or _is_same(pair):
            edit = Edit.KEPT if old and new else Edit.DELETED if old else Edit.INSERTED
            return _whole(new or old or Block(""), edit)
        if new.name == CODE_BLOCK:
            return code_diff(old.code, new.code)
        if new.name == TEXT_RUN:
            where = edits([word[1:] for word in old.words], [word[1:] for word in new.words])
            runs = (
                _words((old if e is Edit.DELETED else new).words[r.start : r.stop], e)
                for e, r in where
            )
            return _element(new, "".join(runs))
        pairs = list(_paired(old, new))
        is_long = new.name in ("table", "ul")
        inside = self._shortened(new, pairs) if is_long else map(self._pair, pairs)
        return _element(new, "".join(inside))

    def _shortened(self, block: Block, pairs: Sequence[Pair]) -> Iterator[str]:
        """A table keeps its head, and each change its neighbours."""
        changed = (n for n, pair in enumerate(pairs) if not _is_same(pair))
        shown = {0, *(near for n in changed for near in (n - 1, n, n + 1))}
        for is_shown, group in groupby(range(len(pairs)), shown.__contains__):
            numbers = list(group)
            if is_shown or len(numbers) < 3:
                yield from (self._pair(pairs[number]) for number in numbers)
            elif block.name == "table":
                label = escape(self._unchanged("rows", len(numbers)))
                columns = len(block.children[0].children)
                yield f'<tr class="okf-diff__gap"><td colspan="{columns}">{label}</td></tr>'
            else:
                label = escape(self._unchanged("items", len(numbers)))
                yield f'<li class="okf-diff__gap">{label}</li>'


def _is_same(pair: Pair) -> bool:
    old, new = pair
    return old is not None and new is not None and old.key == new.key


def _paired(old: Block, new: Block) -> Iterator[Pair]:
    before, after = old.children, new.children
    if len(before) == len(after) and (new.name == "tr" or len(after) == 1):
        by_place = list(zip(before, after, strict=True))
        if all(one.name == other.name for one, other in by_place):
            yield from by_place
            return
    for gone, come, is_equal in compare([b.key for b in before], [b.key for b in after]):
        olds, news = before[gone.start : gone.stop], after[come.start : come.stop]
        yield from zip(olds, news, strict=True) if is_equal else _by_likeness(olds, news)


def _by_likeness(olds: Sequence[Block], news: Sequence[Block]) -> Iterator[Pair]:
    """A block that resembles none of the others is shown whole, as removed or added."""
    done = 0
    for old in olds:
        near = range(done, min(done + _LOOK_AHEAD, len(news)))
        best = max(near, key=lambda position: _likeness(old, news[position]), default=None)
        if best is None or _likeness(old, news[best]) < _LEAST_LIKENESS:
            yield old, None
            continue
        yield from ((None, new) for new in news[done:best])
        yield old, news[best]
        done = best + 1
    yield from ((None, new) for new in news[done:])


def _likeness(old: Block, new: Block) -> float:
    if old.name != new.name:
        return 0
    if new.name == "table" and [row.key for row in old.children[:1]] == [
        row.key for row in new.children[:1]
    ]:
        return 1
    ours, theirs = old.vocabulary, new.vocabulary
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


def _whole(block: Block, edit: Edit) -> str:
    if block.name == CODE_BLOCK:
        return _code(_marked(edit, escape(block.code)))
    inside = _words(block.words, edit) + "".join(_whole(child, edit) for child in block.children)
    return _element(block, inside)


def _element(block: Block, inside: str) -> str:
    """A heading is no real one, or the page's outline would hold it twice."""
    if block.name in HEADINGS:
        level = "#" * HEADINGS[block.name]
        return f'<div class="okf-diff__heading" data-level="{level}">{inside}</div>'
    if block.name == "table":
        return f'<div class="okf-table" tabindex="0"><table>{inside}</table></div>'
    name = "p" if block.name == TEXT_RUN else block.name
    return f"<{name}>{inside}</{name}>"


def _words(words: Sequence[Word], edit: Edit) -> str:
    shown = [word for word in words if edit is not Edit.KEPT or word.styles != (TARGET,)]
    parts = []
    for styles, group in groupby(shown, lambda word: word.styles):
        first, *rest = group
        html = escape(first.text + "".join(word.space + word.text for word in rest))
        for style in styles:
            html = f"<small>({html})</small>" if style == TARGET else f"<{style}>{html}</{style}>"
        parts += [first.space, html]
    return "".join(parts[:1]) + _marked(edit, "".join(parts[1:]))


def _code(html: str) -> str:
    return f'<pre class="okf-diff__code" tabindex="0">{html}</pre>'


def _marked(edit: Edit, html: str) -> str:
    return f"<{edit.value}>{html}</{edit.value}>" if edit.value and html else html
