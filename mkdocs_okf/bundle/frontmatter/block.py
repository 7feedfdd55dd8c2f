"""Splits a file into frontmatter and body, and reads the frontmatter as leniently as is safe."""

import json
import re
from dataclasses import dataclass

from mkdocs_okf.bundle.findings import Report, UnreadableError, quoted
from mkdocs_okf.bundle.frontmatter.keys import INNER_KEYS, TOP_KEYS
from mkdocs_okf.bundle.frontmatter.wikilinks import quote_wikilinks
from mkdocs_okf.bundle.frontmatter.yaml_tree import Node, Pairs, ends_of_plain_values, parse_yaml
from mkdocs_okf.bundle.limits import MAX_FRONTMATTER_BYTES

_OPENING = re.compile(r"(?:[ \t]*+\n)*+---[ \t]*+\n")
_CLOSING = re.compile(r"^---[ \t]*+(?:\n|\Z)", re.M)
_UNCLOSED = re.compile(
    r"(?:[ \t]*+(?:#.*+)?\n)*+[\w\"'-]++:(?=\s|\Z).*+\n?"
    r"(?:\n*+(?:[\w\"'-]++:(?=\s|\Z)|[ \t]).*+\n?|- .*+\n?)*+"
)
_ENTRY = re.compile(r"(?P<indent>[ ]*+(?:-[ ]++)*+)(?P<key>\w[\w.-]*+):[ \t]++(?P<value>\S.*)")
_KNOWN_KEYS = "|".join(sorted(TOP_KEYS.union(*INNER_KEYS.values())))
_KNOWN_KEY = re.compile(rf"[ \xa0-]*+(?:{_KNOWN_KEYS})\xa0?:\xa0?", re.I | re.A)
_COMMENT = re.compile(r"\s+(#([^\s#])?.*)")
_ONE_WORD_KEY = re.compile(r"[ -]*(?:at|by|stale_after|status) *:")
_PROSE_KEY = re.compile(r"[ -]*(?:title|description|summary) *:", re.I)
_COLON = re.compile(r":(?:\s|$)")
_NOT_PLAIN = tuple("\"'[{|>&!#")


@dataclass(frozen=True, slots=True)
class Split:
    """A file's two parts, each with the line that it starts on."""

    head: str
    head_line: int
    body: str
    body_line: int
    closed: bool = True


def split(text: str) -> Split:
    opening = _OPENING.match(text)
    if not opening:
        return Split("", 1, text, 1)
    start = opening.end()
    if closing := _CLOSING.search(text, start):
        end, body = closing.span()
    elif block := _UNCLOSED.match(text, start):
        end = body = block.end()
    else:
        return Split("", 1, text, 1)
    head_line, body_line = text.count("\n", 0, start) + 1, text.count("\n", 0, body) + 1
    return Split(text[start:end], head_line, text[body:], body_line, closed=closing is not None)


def parse_frontmatter(parts: Split, report: Report) -> Pairs:
    """The frontmatter as it was written, empty if there is none. Raises UnreadableError."""
    if len(parts.head.encode()) > MAX_FRONTMATTER_BYTES:
        message = (
            f"The frontmatter is larger than {MAX_FRONTMATTER_BYTES >> 20} MB; "
            "move the bulk into the body or another file."
        )
        raise UnreadableError("over-limit", parts.head_line, message)
    if not parts.closed:
        message = "The frontmatter is never closed; add a line `---` after its last key."
        raise UnreadableError("bad-frontmatter", parts.head_line - 1, message)
    root = _parse(parts, report) if parts.head else None
    if root is None:
        return Pairs((), parts.head_line)
    if not isinstance(root, Pairs):
        message = "The frontmatter is not a mapping; write it as `key: value` lines."
        raise UnreadableError("bad-frontmatter", root.line, message)
    return root


def _parse(parts: Split, report: Report) -> Node | None:
    lines = parts.head.split("\n")
    for index in _replace_no_break_spaces(lines):
        message = "A no-break space beside the key was read as a space; type an ordinary one."
        report.add("bad-frontmatter", parts.head_line + index, message)
    try:
        return _parse_lines(lines, parts.head_line, report)
    except UnreadableError as error:
        if error.name != "bad-frontmatter":
            raise
        links, repaired = quote_wikilinks(lines), _quote_colons(lines)
        if not (links or repaired):
            raise
    root = _parse_lines(lines, parts.head_line, report)
    for index in links:
        message = 'This is not YAML, so other tools won\'t read it; write `["[[a]]", "[[b]]"]`.'
        report.add("unquoted-wikilinks", parts.head_line + index, message)
    for index in repaired:
        message = "The value holds an unquoted `: `, and was read as text; put it in quotes."
        report.add("bad-frontmatter", parts.head_line + index, message)
    return root


def _parse_lines(lines: list[str], first_line: int, report: Report) -> Node | None:
    """Reports a `#` that is likelier part of a value than the start of a comment."""
    text = "\n".join(lines)
    root = parse_yaml(text, first_line)
    for index, column in ends_of_plain_values(text) if "#" in text else ():
        line = "".join(lines[index : index + 1])
        cut = None if _ONE_WORD_KEY.match(line) else _COMMENT.match(line, column)
        if cut and (cut[2] or _PROSE_KEY.match(line)):
            message = f"YAML drops {quoted(cut[1])} as a comment; put the value in quotes."
            report.add("cut-value", first_line + index, message)
    return root


def _replace_no_break_spaces(lines: list[str]) -> list[int]:
    """Pasted indentation would otherwise turn `generated.at` into an unknown key, silently."""
    repaired = []
    for index, line in enumerate(lines):
        if "\xa0" in line and (key := _KNOWN_KEY.match(line)) and "\xa0" in key[0]:
            lines[index] = key[0].replace("\xa0", " ") + line[key.end() :]
            repaired.append(index)
    return repaired


def _quote_colons(lines: list[str]) -> list[int]:
    """Quote each plain value that holds a colon, in place, and return the lines' indexes."""
    repaired = []
    end = 0
    while end < len(lines):
        start, end = end, end + 1
        entry = _ENTRY.fullmatch(lines[start])
        if not entry or entry["value"].startswith(("#", "&")):
            continue
        deeper = " " * (len(entry["indent"]) + 1)
        while end < len(lines) and (lines[end].startswith(deeper) or not lines[end].strip()):
            end += 1
        rest = [line.strip() for line in lines[start + 1 : end] if line.strip()]
        # A known key that is merely indented too far must not vanish into the value above it.
        if entry["value"].startswith(_NOT_PLAIN) or any(map(_starts_known_key, rest)):
            continue
        value = " ".join([entry["value"].rstrip(), *rest])
        if _COLON.search(value.split(" #")[0]):
            line = f"{entry['indent']}{entry['key']}: {json.dumps(value, ensure_ascii=False)}"
            lines[start:end] = [line] + [""] * (end - start - 1)
            repaired.append(start)
    return repaired


def _starts_known_key(line: str) -> bool:
    key, colon, _ = line.partition(":")
    return bool(colon) and key.lower() in TOP_KEYS
