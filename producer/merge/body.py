"""Merges a page's body. Only text that still has the hash we left is ever replaced or removed."""

from collections.abc import Mapping

from mkdocs_okf.edit.draft import Draft
from producer.merge.base import Base, Mark, Marks, mark_of, wanted
from producer.merge.blocks import Blocks, Shape, blocks_of, gap
from producer.merge.changes import Changes, label
from producer.merge.grid import merge_grid, spelled, wanted_rows
from producer.merge.page import BodyPart, Grid

Body = Mapping[str, BodyPart]


def new_body(body: Body) -> tuple[str, Marks, Mapping[str, Marks]]:
    """The text, and the marks of its parts and of its tables' rows."""
    texts, marks = _wanted_parts(body, {})
    grids = {}
    pieces, last = [], None
    for name, part in body.items():
        if isinstance(part, Grid) and part.rows:
            rows = wanted_rows(part, {})
            texts[name] = spelled(part, rows.values())
            grids[name] = {key: row.marks for key, row in rows.items()}
        if blocks := blocks_of(texts.get(name, "")):
            pieces += [gap(last, blocks[0].shape) if last else "", texts[name]]
            last = blocks[-1].shape
    return "".join(pieces), marks, grids


def merge_body(
    draft: Draft, body: Body, base: Base, changes: Changes
) -> tuple[Draft, Marks, Mapping[str, Marks]]:
    texts, marks = _wanted_parts(body, base.body)
    blocks = Blocks(draft)
    for name in reversed([name for name in base.body if name not in marks]):
        _remove(blocks, name, mark_of(base.body, name), changes)
    blocks.cursor = 0
    grids = {}
    for name, part in body.items():
        if isinstance(part, Grid) and (part.rows or name in base.grids):
            grids[name] = merge_grid(blocks, part, base.grids.get(name), changes)
        elif name in marks:
            _update(blocks, name, texts[name], mark_of(base.body, name), marks[name][0], changes)
    return blocks.draft, marks, grids


def _wanted_parts(body: Body, old: Marks) -> tuple[dict[str, str], Marks]:
    texts, marks = {}, {}
    for name, part in body.items():
        if not isinstance(part, Grid):
            value, mark = wanted(part, mark_of(old, name))
            text = str(value).strip("\n")
            if text:
                mark = mark._replace(blocks=len(blocks_of(text)))
            if mark.hash and mark.blocks:
                texts[name], marks[name] = text, (mark,)
    return texts, marks


def _update(blocks: Blocks, name: str, text: str, old: Mark, new: Mark, changes: Changes) -> None:
    number = blocks.find(old)
    if number is not None and new.hash != old.hash:
        blocks.replace(number, old.blocks, text)
        changes.parts.append(label(name))
    elif number is not None:
        blocks.cursor = number + old.blocks
    elif not old.hash:
        if (same := _written_already(blocks, new)) is not None:
            blocks.cursor = same + new.blocks
        else:
            blocks.insert(text)
            changes.parts.append(label(name))
    elif (same := blocks.find(new)) is not None:
        blocks.cursor = same + new.blocks
    else:
        changes.may_replace(label(name), text, old, new, found="?")


def _written_already(blocks: Blocks, mark: Mark) -> int | None:
    """Where a person wrote the very same: at the cursor or, for a heading, anywhere after it."""
    number = blocks.find(mark)
    if number is None or number < blocks.cursor:
        return None
    is_heading = mark.blocks == 1 and blocks.starts_section(number)
    return number if is_heading or number == blocks.cursor else None


def _remove(blocks: Blocks, name: str, old: Mark, changes: Changes) -> None:
    number = blocks.find(old)
    if number is None:
        changes.may_replace(label(name), "", old, Mark(), found="?")
        return
    is_heading = old.blocks == 1 and blocks.all[number].shape is Shape.HEADING
    if not is_heading or blocks.starts_section(number + 1):  # else it heads a person's text
        blocks.remove(number, old.blocks)
        changes.parts.append(label(name))
