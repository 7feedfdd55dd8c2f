"""Edits one frontmatter value in place.

Each edit is parsed again, and refused unless it changed that value and nothing else.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from mkdocs_okf.bundle.findings import UnreadableError
from mkdocs_okf.bundle.frontmatter.block import Split, split
from mkdocs_okf.bundle.frontmatter.keys import in_any_style
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value, parse_yaml, plain
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.yaml_spans import Shape, Span, find_spans, spelling_of
from mkdocs_okf.edit.yaml_text import inline, item_lines, pair_lines

_UNREADABLE = (
    "conflict-markers",
    "bad-frontmatter",
    "loose-frontmatter",
    "over-limit",
    "unquoted-wikilinks",
    "unreadable-file",
)


def require_readable(draft: Draft) -> None:
    """Frontmatter that is read only after a repair is refused too, since a repair is a guess."""
    for name in _UNREADABLE:
        if found := next((each for each in draft.document.findings if each.name == name), None):
            raise RefusedError(draft.path, found.message, found.line)


def get_value(draft: Draft, key: str) -> Value:
    """A top-level value. One that is absent is the empty string."""
    values = _read(draft)[1]
    return values.get(spelling_of(key, values), "")


def top_level_values(draft: Draft) -> Mapping[str, Value]:
    return _read(draft)[1]


def entry_texts(entry: Value) -> dict[str, str]:
    """The values of a list's entry, each on one line, by their keys `in_any_style`."""
    pairs = entry.items() if isinstance(entry, Mapping) else ()
    return {in_any_style(key): " ".join(str(value).split()) for key, value in pairs}


def with_frontmatter(draft: Draft, key: str) -> Draft:
    """An overlay's page may have none. It then gets a block with that key, and no value."""
    return draft if draft.document.head else draft.spliced(Splice(0, 0, f"---\n{key}:\n---\n"))


def span_of(draft: Draft, key: str) -> tuple[int, int] | None:
    """Where a top-level key and its value stand in the text."""
    pair = _read(draft)[0].pair(key)
    return (pair[0].start, pair[1].end) if pair else None


def copy_key(draft: Draft, other: Draft, key: str) -> Draft:
    """A top-level key as another file spells it, or none if that has none."""
    (root, before), (other_root, values) = _read(draft), _read(other)
    source, pair = other_root.pair(key), root.pair(key)
    if source is None:
        return remove_key(draft, key)
    value = values[source[0].text]
    if pair and before[pair[0].text] == value:
        return draft
    is_plain = root.is_block and other_root.is_block and _column(other.text, source[0].start) == 0
    if not is_plain or _column(draft.text, root.children[0].start):
        return set_value(draft, [key], value)
    lines = other.text[source[0].end : other.text.index("\n", source[1].end - 1) + 1]
    if pair:
        splice = Splice(pair[0].end, draft.text.index("\n", pair[1].end - 1) + 1, lines)
    else:
        splice = _below(draft.text, root, other.text[source[0].start : source[0].end] + lines)
    return _checked(draft, key, _with(before, [key], value), [splice])


def set_value(draft: Draft, keys: Sequence[str], value: Value) -> Draft:
    """`keys` lead from the top level down to the value, as ("generated", "at") does."""
    root, before = _read(draft)
    after = _with(before, keys, value)
    if after == before:
        return draft
    return _checked(draft, keys[0], after, _set(draft.text, root, keys, value))


def append_item(draft: Draft, key: str, item: Value) -> Draft:
    """Add to a top-level list. A lone value becomes its first item."""
    root, before = _read(draft)
    old = before.get(spelling_of(key, before), "")
    items = old if isinstance(old, tuple) else (old,) if old != "" else ()
    pair = root.pair(key)
    if pair and items:
        splices = _append(draft.text, pair[1], item)
    else:
        splices = _set(draft.text, root, [key], (item,))
    return _checked(draft, key, _with(before, [key], (*items, item)), splices)


def append_line(draft: Draft, key: str, item: Value) -> Draft:
    """As `append_item`, with the item on one line of its own, which no merge takes apart."""
    root, before = _read(draft)
    pair, text = root.pair(key), draft.text
    old = before.get(spelling_of(key, before), "")
    items = old if isinstance(old, tuple) else (old,) if old != "" else ()
    indent = _column(text, root.children[0].start) + 2
    if pair is None and root.is_block:
        lines = f"{' ' * (indent - 2)}{inline(key)}:\n{item_lines(item, indent, as_block=False)}"
        splices = [_below(text, root, lines)]
    elif pair and pair[1].is_block:
        splices = _append(text, pair[1], item, as_block=False)
    elif pair and root.is_block and "#" not in text[pair[0].end : pair[1].end]:
        (name, value), dash = pair, f"\n{' ' * indent}- "
        spans = value.children if value.shape is Shape.LIST else (value,) * len(items)
        written = "".join(
            dash + text[s.start : s.end].replace("\n", f"\n{' ' * indent}") for s in spans
        )
        line_end = text.index("\n", value.end)
        splices = [
            Splice(name.end, value.end, f":{written}"),
            Splice(line_end, line_end, dash + inline(item)),
        ]
    else:
        return append_item(draft, key, item)
    return _checked(draft, key, _with(before, [key], (*items, item)), splices)


def remove_key(draft: Draft, key: str) -> Draft:
    root, before = _read(draft)
    pair = root.pair(key)
    if pair is None:
        return draft
    if not root.is_block:
        return set_value(draft, [key], "")
    after = {name: value for name, value in before.items() if name != pair[0].text}
    return _checked(draft, key, after, [_without_lines(draft.text, pair[0].start, pair[1].end)])


def remove_items(draft: Draft, key: str, where: Callable[[Value], bool]) -> Draft:
    """From a top-level list, which goes with its last item."""
    root, before = _read(draft)
    old, pair = before.get(spelling_of(key, before), ""), root.pair(key)
    items = old if isinstance(old, tuple) else (old,)
    kept = tuple(item for item in items if not where(item))
    if pair is None or kept == items:
        return draft
    if not kept:
        return remove_key(draft, key)
    if not pair[1].is_block:
        return set_value(draft, [key], kept)
    spans = (span for item, span in zip(items, pair[1].children, strict=True) if where(item))
    splices = [_without_lines(draft.text, span.start, span.end) for span in spans]
    return _checked(draft, key, _with(before, [key], kept), splices)


def set_in_items(
    draft: Draft, key: str, inner: str, value: str, where: Callable[[Mapping[str, Value]], bool]
) -> Draft:
    """Set `inner` in those mappings of a top-level list that `where` picks."""
    root, before = _read(draft)
    items, pair = before.get(spelling_of(key, before)), root.pair(key)
    if isinstance(items, Mapping):
        return set_value(draft, [key, inner], value) if where(items) else draft
    if pair is None or not isinstance(items, tuple):
        return draft
    after, splices = list(items), []
    for number, (item, span) in enumerate(zip(items, pair[1].children, strict=False)):
        if isinstance(item, Mapping) and span.shape is Shape.MAPPING and where(item):
            after[number] = _with(item, [inner], value)
            splices += _set(draft.text, span, [inner], value)
    return _checked(draft, key, _with(before, [key], tuple(after)), splices)


def _read(draft: Draft) -> tuple[Span, Mapping[str, Value]]:
    require_readable(draft)
    parts = split(draft.text)
    above = draft.text.split("\n", parts.head_line - 1)[:-1]
    if "\0" in parts.head:  # a reader passes over it, but YAML has no such character
        line = draft.text.count("\n", 0, draft.text.index("\0")) + 1
        raise RefusedError(draft.path, "It holds a NUL character; remove that.", line)
    root = find_spans(parts.head, sum(len(line) + 1 for line in above))
    values = _values(parts)
    if root is None or not isinstance(values, Mapping):
        raise RefusedError(draft.path, "It has no frontmatter; add a block with a `type`.")
    return root, values


def _values(parts: Split) -> "Value | None":
    try:
        root = parse_yaml(parts.head, parts.head_line)
    except UnreadableError:
        return None
    return plain(root) if root else None


def _with(old: Value, keys: Sequence[str], value: Value) -> Value:
    if not keys:
        return value
    if isinstance(old, tuple) and len(old) == 1:
        return (_with(old[0], keys, value),)
    values = old if isinstance(old, Mapping) else {}
    key = spelling_of(keys[0], values)
    return {**values, key: _with(values.get(key, ""), keys[1:], value)}


def _checked(draft: Draft, key: str, wanted: Value, splices: list[Splice]) -> Draft:
    edited = draft.spliced(*splices)
    parts = split(edited.text)
    if _values(parts) != wanted or parts.body != split(draft.text).body:
        message = (
            f"`{key}` can't be changed without changing something else; "
            "write it out plainly, with no YAML anchor, alias or tag."
        )
        raise RefusedError(draft.path, message)
    return edited


def _set(text: str, mapping: Span, keys: Sequence[str], value: Value) -> list[Splice]:
    pair = mapping.pair(keys[0])
    nested = _with("", keys[1:], value)
    if pair is None and mapping.is_block:
        lines = pair_lines(keys[0], nested, _column(text, mapping.children[0].start))
        return [_below(text, mapping, lines)]
    if pair is None:
        return [_at_end_of_flow(mapping, f"{inline(keys[0])}: {inline(nested)}")]
    key, old = pair
    is_lone = old.shape is Shape.LIST and len(old.children) == 1
    inner = old.children[0] if is_lone else old
    if keys[1:] and inner.shape is Shape.MAPPING:
        return _set(text, inner, keys[1:], value)
    if keys[1:] and is_lone:
        nested = (nested,)
    if old.start == old.end:
        gap = "" if text[old.start - 1] == " " else " "
        return [Splice(old.start, old.end, gap + inline(nested))]
    if old.is_block:
        end = len(text[: old.end].rstrip("\n"))
        return [Splice(key.end, end, f": {inline(nested)}")]
    return [Splice(old.start, old.end, inline(nested, old.quote))]


def _append(text: str, old: Span, item: Value, *, as_block: bool = True) -> list[Splice]:
    if old.shape is Shape.LIST and not old.is_block:
        return [_at_end_of_flow(old, inline(item))]
    if old.shape is Shape.LIST:
        dash = re.compile(r"^ *(?=-\s)", re.M).search(text, old.start - _column(text, old.start))
        lines = item_lines(
            item, len(dash[0]) if dash else 0, as_block=as_block and old.children[-1].is_block
        )
        return [_below(text, old, lines)]
    if old.shape is Shape.MAPPING and old.is_block:
        first = old.children[0].start
        breaks = re.compile(r"\n(?=.)").finditer(text, first, old.end)
        return [
            Splice(first, first, "- "),
            *(Splice(match.end(), match.end(), "  ") for match in breaks),
            _below(text, old, item_lines(item, _column(text, first), as_block=as_block)),
        ]
    return [Splice(old.start, old.start, "["), Splice(old.end, old.end, f", {inline(item)}]")]


def _below(text: str, block: Span, lines: str) -> Splice:
    start = text.index("\n", block.end - 1) + 1
    return Splice(start, start, lines)


def _without_lines(text: str, start: int, end: int) -> Splice:
    return Splice(start - _column(text, start), text.index("\n", end - 1) + 1, "")


def _at_end_of_flow(flow: Span, entry: str) -> Splice:
    if not flow.children:
        return Splice(flow.end - 1, flow.end - 1, entry)
    return Splice(flow.children[-1].end, flow.children[-1].end, f", {entry}")


def _column(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1
