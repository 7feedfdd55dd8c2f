"""Merges a page's frontmatter: a list item by item, and any other value whole."""

from collections.abc import Mapping

from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.frontmatter import append_item, get_value, remove_items, remove_key, set_value
from producer.merge.base import Mark, Marks, fingerprint, mark_of, wanted
from producer.merge.changes import Changes, label
from producer.merge.page import Part, Slot


def wanted_fields(fields: Mapping[str, Part], old: Marks) -> tuple[dict[str, Value], Marks]:
    values: dict[str, Value] = {}
    marks = {}
    for key, part in fields.items():
        value, mark = wanted(part, mark_of(old, key))
        if mark.hash:
            values[key] = value
            is_list = isinstance(value, tuple)
            marks[key] = tuple(Mark(fingerprint(item)) for item in value) if is_list else (mark,)
    return values, marks


def merge_fields(
    draft: Draft, fields: Mapping[str, Part], old: Marks, changes: Changes
) -> tuple[Draft, Marks]:
    values, new = wanted_fields(fields, old)
    for key in {**new, **old}:
        if _hashes(new, key) == _hashes(old, key):
            continue
        before, value, found = draft, values.get(key, ""), get_value(draft, key)
        if isinstance(fields.get(key, found), tuple):
            draft = _merge_items(draft, key, _items(value), _hashes(old, key))
        elif changes.may_replace(
            label(key),
            value,
            mark_of(old, key),
            mark_of(new, key),
            fingerprint(found),
            is_fact=not isinstance(fields.get(key), Slot),
        ):
            draft = set_value(draft, [key], value) if value else remove_key(draft, key)
        if draft is not before:
            changes.parts.append(label(key))
    return draft, new


def _merge_items(draft: Draft, key: str, items: tuple[Value, ...], old: set[str]) -> Draft:
    known = old | set(map(fingerprint, _items(get_value(draft, key))))
    for item in items:
        if fingerprint(item) not in known:
            draft = append_item(draft, key, item)
    dropped = old - set(map(fingerprint, items))
    return remove_items(draft, key, lambda item: fingerprint(item) in dropped)


def _hashes(marks: Marks, key: str) -> set[str]:
    return {mark.hash for mark in marks.get(key, ())}


def _items(value: Value) -> tuple[Value, ...]:
    return value if isinstance(value, tuple) else (value,) if value else ()
