"""Folds BigQuery's tables of one day each, such as `events_20260131`, into one: `events_*`."""

import re
from collections.abc import Mapping
from datetime import date

_SHARD = re.compile(r"(.*\D)((?:19|20)[0-9]{6})")
_SOME_SHARDS = re.compile(r"(.*\D)[0-9]*\*")
# A wildcard can't query these, so they keep their own names.
_NEVER_SHARDS = ("VIEW", "MATERIALIZED_VIEW", "EXTERNAL")


def folded(types: Mapping[str, str]) -> dict[str, str]:
    """From each table's type by its id: the id to read for each name, which is the newest."""
    return {
        id_ if types[id_] in _NEVER_SHARDS else family_of(id_): id_  # a later day replaces
        for id_ in sorted(types)
    }


def family_of(name: str) -> str:
    """`events_*` for `events_20260131` and for `events_2026*`. Any other name stays as it is."""
    if match := _SOME_SHARDS.fullmatch(name):
        return f"{match[1]}*"
    return f"{name[:-8]}*" if _day_of(name) else name


def without_day(text: str, shard: str) -> str:
    """With a placeholder wherever the text gives that shard's own day."""
    day = _day_of(shard)
    if day is None:
        return text
    spelt = rf"(?<!\d){day:%Y}([-/_]?){day:%m}([-/_]?){day:%d}(?!\d)"
    return re.sub(spelt, r"YYYY\1MM\2DD", text)


def _day_of(name: str) -> date | None:
    match = _SHARD.fullmatch(name)
    try:
        return date.fromisoformat(match[2]) if match else None
    except ValueError:
        return None
