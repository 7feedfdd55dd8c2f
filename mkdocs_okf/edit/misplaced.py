"""Puts frontmatter that is out of place into one block at the top, and loses nothing."""

import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import dedent, indent

from mkdocs_okf.bundle.digest import digest_alone
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.block import Split, parse_frontmatter
from mkdocs_okf.bundle.frontmatter.keys import in_any_style
from mkdocs_okf.bundle.frontmatter.placement import find_parts, read_frontmatter
from mkdocs_okf.bundle.frontmatter.yaml_tree import Node, Pairs, parse_yaml, plain
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.yaml_text import pair_lines

_COMMENT = re.compile(r"<!--.*?-->", re.S)


def with_frontmatter_in_place(draft: Draft) -> Draft:
    """The page shows what it did. If that can't be done, the draft is as it was."""
    old = draft.document
    if old.fault or not old.has_finding("loose-frontmatter"):
        return draft
    parts = find_parts(draft.text)
    merged = read_frontmatter(parts, Report(draft.path))
    head = "".join(_lines_of(parts.blocks, merged))
    comments = (each for each in _COMMENT.findall(draft.text) if each not in head + parts.body)
    body = "".join(f"{each}\n\n" for each in comments) + parts.body.strip("\n")
    new = draft.spliced(Splice(0, len(draft.text), f"---\n{head}---\n\n{body}".rstrip("\n") + "\n"))
    values = (plain(each) for each in (merged, read_frontmatter(find_parts(new.text), Report(""))))
    is_same = next(values) == next(values) and digest_alone(new.document) == digest_alone(old)
    return new if is_same else draft


def _lines_of(blocks: tuple[Split, ...], merged: Pairs) -> Iterator[str]:
    """Each entry as it was written. One that another block overrules is kept as a comment."""
    winners = {in_any_style(key.text): value for key, value in merged.pairs}
    for block in blocks:
        try:
            entries = list(_entries(block))
        except UnreadableError:
            is_kept = "unread" in winners and winners["unread"].line == block.head_line
            kept = f"unread: |-\n{indent(block.head.strip(), '  ')}\n"
            yield kept if is_kept else _commented(block.head)
            continue
        for lines, key, value, text in entries:
            winner = winners.get(in_any_style(key))
            if winner is None or winner.line in lines:
                yield text if _reads_as(text, key, value) else pair_lines(key, plain(value), 0)
            elif plain(value) != plain(winner) or "#" in text:
                yield _commented(text)


def _entries(block: Split) -> Iterator[tuple[range, str, Node, str]]:
    """The lines, the key, the value and the text of each. Raises UnreadableError."""
    lines, pairs = block.head.split("\n"), parse_frontmatter(block, Report("")).pairs
    first = block.head_line
    starts = [first, *(key.line for key, _ in pairs[1:]), first + len(lines) - 1]
    for (key, value), start, end in zip(pairs, starts, starts[1:], strict=False):
        text = "".join(f"{line}\n" for line in lines[start - first : end - first])
        yield range(start, end), key.text, value, dedent(text)


def _reads_as(text: str, key: str, value: Node) -> bool:
    """Without the repairs that our reader makes."""
    with suppress(UnreadableError):
        node = parse_yaml(text, 1)
        return node is not None and plain(node) == {key: plain(value)}
    return False


def _commented(text: str) -> str:
    return indent(text.strip("\n"), "# ") + "\n"
