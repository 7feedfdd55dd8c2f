"""How a database's values are spelled in JSON, and when a claimed one is the same."""

import base64
import json
import math
import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Any

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,6})?", re.ASCII)
_FINER_THAN_MICROSECONDS = re.compile(r"[.,]\d{7}")


def read_number(text: str) -> Decimal | None:
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def spelled(value: object) -> Any:
    """A decimal is a string, since most readers of JSON would round a number."""
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(Decimal(value))
    if isinstance(value, Decimal):
        return format(value, "f") if abs(value.adjusted()) < 100 else str(value)
    if isinstance(value, datetime) and value.tzinfo:
        return f"{value.astimezone(UTC).replace(tzinfo=None).isoformat()}Z"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, Mapping):
        return {str(key): spelled(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [spelled(item) for item in value]
    return str(value)


def shown(value: object) -> str:
    """Short enough to stand in a message."""
    plain = spelled(value)
    text = plain if isinstance(value, Decimal) else json.dumps(plain, ensure_ascii=False)
    return text if len(text) <= 80 else f"{text[:79]}…"


def is_same(claimed: object, actual: object) -> bool:
    """`claimed` comes from JSON. The database's value decides how it is read.

    So "1.50" is the number 1.5, but not the text "1.5"; and true is never 1.
    """
    if (number := _exact(actual)) is not None:
        return number == (read_number(claimed) if isinstance(claimed, str) else _exact(claimed))
    if isinstance(actual, Mapping):
        return (
            isinstance(claimed, dict)
            and claimed.keys() == actual.keys()
            and all(is_same(claimed[key], actual[key]) for key in actual)
        )
    if isinstance(actual, list | tuple):
        return (
            isinstance(claimed, list | tuple)
            and len(claimed) == len(actual)
            and all(map(is_same, claimed, actual))
        )
    if isinstance(actual, datetime) and isinstance(claimed, str):
        return _moment(claimed) == actual
    plain = spelled(actual)
    return type(claimed) is type(plain) and bool(claimed == plain)


def is_same_text(claimed: str, actual: object) -> bool:
    """For a value that was typed, where text needs no quotes."""
    if actual is None or isinstance(actual, bool):
        return claimed.lower() == json.dumps(actual)
    if isinstance(actual, Mapping | list | tuple):
        try:
            return is_same(json.loads(claimed, parse_float=Decimal), actual)
        except (ValueError, ArithmeticError, RecursionError):
            return False
    return is_same(claimed, actual)


def sort_key(value: object) -> tuple[Any, ...]:
    """Orders values of any types, and gives a claimed value the place of the one it stands for."""
    if (number := read_number(value) if isinstance(value, str) else _exact(value)) is not None:
        return (0, number)
    if isinstance(value, Mapping):
        return (1, sorted((key, sort_key(item)) for key, item in value.items()))
    if isinstance(value, list | tuple):
        return (2, [sort_key(item) for item in value])
    plain = spelled(value)
    if isinstance(plain, str) and not isinstance(value, str):
        return sort_key(plain)
    return (3, repr(plain))


def _exact(value: object) -> Decimal | None:
    """A float stands for the shortest decimal that reads back as it. None unless finite."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    number = Decimal(repr(value) if isinstance(value, float) else value)
    return number if number.is_finite() else None


def _moment(text: str) -> datetime | None:
    if _FINER_THAN_MICROSECONDS.search(text):
        return None  # Python would drop the rest
    try:
        return datetime.fromisoformat(text.replace(" UTC", "Z"))
    except ValueError:
        return None
