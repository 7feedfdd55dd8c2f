"""Finds frontmatter that is out of place, as in a code fence, under a comment or in two blocks.

It is read where it can only be frontmatter. Where it might be an example, and yet might make the
page a draft, the page is unreadable.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.frontmatter.block import Split, parse_frontmatter, split
from mkdocs_okf.bundle.frontmatter.keys import (
    DISPUTE_KEYS,
    TOP_KEYS,
    in_any_style,
    normalise,
    warier,
    with_keys_respelled,
)
from mkdocs_okf.bundle.frontmatter.privacy import PRIVACY_KEYS, says_private
from mkdocs_okf.bundle.frontmatter.yaml_tree import Node, Pairs, Scalar
from mkdocs_okf.bundle.status import flags_in

_RULE = r"[ \t]*+(?:-{2,}+|[—–][—–-]*+|\+\+\+)[ \t]*+(?:ya?ml)?[ \t]*+(?:\n|\Z)"
_FENCE = r" {0,3}(?:`{3,}+|~{3,}+)"
_BLANKS = r"(?:[ \t]*+\n)*+"
_BLOCK = re.compile(
    rf"(?P<fence>{_FENCE}[ \t]*+(?:ya?ml|markdown|md|frontmatter|text)?[ \t]*+\n{_BLANKS})?"
    rf"(?P<opening>{_RULE})?"
    rf"(?P<head>(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+[\w\"'-]++ ?[:=].*+\n"
    rf"(?:(?!{_RULE}|{_FENCE}).*+\n)*+)"
    rf"(?P<closing>{_RULE})?"
    rf"(?(fence)(?P<fence_end>{_BLANKS}{_FENCE}[ \t]*+(?:\n|\Z))?)",
    re.I,
)
_COMMENTS = re.compile(rf"(?:\s*+<!--.*?-->[ \t]*+\n?)*+{_BLANKS}", re.S)
_LINE = re.compile(rf"(?!{_FENCE}).*+\n")
_FENCE_LINE = re.compile(rf"^{_FENCE}(.*+)\n?", re.M)
_ENTRY = re.compile(r"^[ \t]*+[\"']?([\w-]++)[\"']? ?[:=](.*+)", re.M)
_NOT_YAML = re.compile(r"^(?![\w\"' -]+:(?:\s|$)|[ \t#-]|$)", re.M)
_KNOWN = frozenset(map(in_any_style, (*TOP_KEYS, "draft", "deprecated", *PRIVACY_KEYS)))
_TRUST_KEYS = frozenset(
    {"status", "draft", "deprecated", "staleafter", "generated", "timestamp", *DISPUTE_KEYS}
)
_MOST_LINES_ABOVE = 3
_MOST_BLOCKS = 10
_REMEDY = "start the file with one block, between two lines `---`"


@dataclass(frozen=True, slots=True)
class Parts:
    """A file's blocks of frontmatter, and its body with the line that it starts on."""

    blocks: tuple[Split, ...]
    body: str
    body_line: int
    is_regular: bool = True
    doubtful_line: int | None = None
    """Where something starts that may or may not be frontmatter."""


def find_parts(text: str) -> Parts:
    first = split(text)
    parts, above = Parts((first,), first.body, first.body_line), ""
    if first.body_line == 1:
        parts, above = _with_first_block(parts)
    while parts.body_line > 1 and not parts.doubtful_line:
        more = _doubtful(parts, 0) if len(parts.blocks) > _MOST_BLOCKS else _with_next_block(parts)
        if more is parts:
            break
        parts = more
    if not above:
        return parts
    blanks = "\n" * (parts.body_line - 1 - above.count("\n"))  # so that each line keeps its number
    return replace(parts, body=above + blanks + parts.body, body_line=1)


def read_frontmatter(parts: Parts, report: Report) -> Pairs:
    """Normalised, and empty if there is none. Raises UnreadableError."""
    if parts.doubtful_line:
        message = (
            f"This may be frontmatter, but is not where it belongs; {_REMEDY}, "
            "or put a paragraph above this if it is an example."
        )
        raise UnreadableError("bad-frontmatter", parts.doubtful_line, message)
    first, *later = parts.blocks
    roots = [_read_block(first, report), *(_read_later_block(block, report) for block in later)]
    if parts.is_regular:
        return roots[0]
    message = f"This was read as frontmatter, though other tools won't read it; {_REMEDY}."
    report.add("loose-frontmatter", max(parts.blocks[-1].head_line - 1, 1), message)
    merged: dict[str, tuple[Scalar, Node]] = {}
    for key, value in (pair for root in roots for pair in root.pairs):
        earlier = merged.setdefault(key.text, (key, value))[1]
        merged[key.text] = key, warier(key.text, value, earlier) or earlier
    return Pairs(tuple(merged.values()), roots[0].line)


def _read_block(block: Split, report: Report) -> Pairs:
    return normalise(with_keys_respelled(parse_frontmatter(block, report), report), report)


def _read_later_block(block: Split, report: Report) -> Pairs:
    """A broken one costs the page its first block only if trust may rest on it."""
    try:
        return _read_block(block, Report(report.file))
    except UnreadableError:
        if not _TRUST_KEYS.isdisjoint(in_any_style(key) for key, _ in _ENTRY.findall(block.head)):
            raise
    line = block.head_line
    return Pairs(((Scalar("unread", line), Scalar(block.head.strip(), line)),), line)


def _with_first_block(parts: Parts) -> tuple[Parts, str]:
    """Also the text above it, which stays in the body."""
    for block, is_first in _candidates(parts.body):
        above = parts.body[: block.start()]
        is_plain = not block["fence"] and block["opening"] and "\n\n" not in block["head"]
        if _is_yaml(block) and (is_first or is_plain) and "<<<<<<<" not in above:
            return _taken(parts, block), "" if is_first else above
        if _would_hide(block) or (block["opening"] and "type" in _entries(block)):
            return _doubtful(parts, block.start()), ""
    return parts, ""


def _with_next_block(parts: Parts) -> Parts:
    for block, is_first in _candidates(parts.body):
        is_sure = is_first and block["closing"] and not block["fence_end"] and _is_yaml(block)
        if is_sure and (block["opening"] or _would_hide(block)):
            return _taken(parts, block)
        is_example = block["fence"] and not (is_first and block["opening"])
        if is_example:
            break
        if _would_hide(block):
            return _doubtful(parts, block.start())
    return parts


def _candidates(text: str) -> Iterator[tuple[re.Match[str], bool]]:
    """The blocks near the top, each with whether nothing but comments is above it."""
    position = 0
    for lines_above in range(_MOST_LINES_ABOVE + 1):
        if comments := _COMMENTS.match(text, position):
            position = comments.end()
        block = _BLOCK.match(text, position)
        if block and _is_delimited(block) and _has_known_key(block):
            yield block, lines_above == 0
        if not (line := _LINE.match(text, position)):
            return
        position = line.end()


def _entries(block: re.Match[str]) -> dict[str, str]:
    return {in_any_style(key): value.strip() for key, value in _ENTRY.findall(block["head"])}


def _is_delimited(block: re.Match[str]) -> bool:
    return bool(block["opening"] or block["closing"] or block["fence_end"])


def _has_known_key(block: re.Match[str]) -> bool:
    """`Title: Fares` over one rule is a heading, so without two a key must be in lower case."""
    keys = (key for key, _ in _ENTRY.findall(block["head"]) if block["opening"] or key.islower())
    return not _KNOWN.isdisjoint(map(in_any_style, keys))


def _is_yaml(block: re.Match[str]) -> bool:
    return bool(block["closing"] or block["fence_end"]) and not _NOT_YAML.search(block["head"])


def _would_hide(block: re.Match[str]) -> bool:
    entries = _entries(block)
    is_flagged = "true" in (entries.get(key, "").lower() for key in ("draft", "deprecated"))
    is_private = any(says_private(key, value) for key, value in entries.items())
    return is_flagged or is_private or bool(flags_in(entries.get("status", "")))


def _doubtful(parts: Parts, position: int) -> Parts:
    line = parts.body_line + parts.body.count("\n", 0, position)
    return replace(parts, is_regular=False, doubtful_line=line)


def _taken(parts: Parts, block: re.Match[str]) -> Parts:
    text, body = parts.body, parts.body[block.end() :]
    if block["fence"] and not block["fence_end"]:
        body = _without_last_fence(body)
    head_line = parts.body_line + text.count("\n", 0, block.start("head"))
    body_line = parts.body_line + text.count("\n", 0, block.end())
    blocks = (*(each for each in parts.blocks if each.head), Split(block["head"], head_line, "", 0))
    return Parts(blocks, body, body_line, is_regular=False)


def _without_last_fence(body: str) -> str:
    """That of a fence around the whole file. The body's own fences come in pairs."""
    fences = list(_FENCE_LINE.finditer(body))
    if len(fences) % 2 == 0 or fences[-1][1].strip():
        return body
    return body[: fences[-1].start()] + "\n" + body[fences[-1].end() :]
