"""Tells a column that was renamed from one that was dropped while another was added."""

from collections.abc import Mapping
from difflib import SequenceMatcher

from producer.merge.base import Marks, mark_of

_LEAST_LIKENESS = 0.6


def renamed_rows(old: Marks, new: Marks, types: Mapping[str, str]) -> dict[str, str]:
    """New keys by old. A row's first mark stands for its type, and `types` has the new ones' text.

    A renamed column keeps its place and its type. A database adds a column at the end, so there a
    rename needs one more sign.
    """
    if old.keys() <= new.keys() or old.keys().isdisjoint(new):
        return {}
    before, after = list(old), list(new)
    renamed = {}
    for kind, a, a_end, b, b_end in SequenceMatcher(None, before, after, False).get_opcodes():
        if kind != "replace" or a_end - a != b_end - b:
            continue
        for was, now in zip(before[a:a_end], after[b:b_end], strict=True):
            if was in new or now in old or mark_of(old, was) != mark_of(new, now):
                continue
            comment = mark_of(new, now, 1)
            if (
                (a_end < len(before) and "`" in types[now])
                or not set("(,").isdisjoint(types[now])  # a size, a key or a default
                or (comment.hash and comment == mark_of(old, was, 1))
                or _are_alike(was.casefold(), now.casefold())
            ):
                renamed[was] = now
    return renamed


def _are_alike(one: str, other: str) -> bool:
    is_part = one in other.split("_") or other in one.split("_")
    return is_part or SequenceMatcher(None, one, other).ratio() >= _LEAST_LIKENESS
