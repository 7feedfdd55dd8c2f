"""The types that a parameter may have, and the checking of values against them."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from decimal import Decimal

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.model import Parameter
from mkdocs_okf.computations.values import read_number
from mkdocs_okf.errors import UserError

Scalar = str | bool | int | float | Decimal | date | time

_DAY = r"\d{4}-\d\d-\d\d"
_CLOCK = r"\d\d:\d\d(:\d\d(\.\d{1,6})?)?"


class ParameterError(UserError):
    """A value is missing, is not wanted, or is not of its type."""


@dataclass(frozen=True, slots=True)
class ParameterType:
    read: Callable[[str], Scalar]
    """Raises ValueError."""
    wanted: str
    placeholder: str
    bigquery: str
    postgres: str


@dataclass(frozen=True, slots=True)
class Argument:
    """`value` is None for an optional parameter that was left out."""

    name: str
    type: ParameterType
    value: Scalar | None


def _shaped(text: str, pattern: str) -> str:
    """Python's own readers take more: `1_000`, other scripts' digits, week dates."""
    if not re.fullmatch(pattern, text, re.ASCII):
        raise ValueError(text)
    return text


def _string(text: str) -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise ValueError(text)
    return text


def _integer(text: str) -> int:
    number = int(_shaped(text, r"[+-]?\d+"))
    if not -(2**63) <= number < 2**63:
        raise ValueError(text)
    return number


def _float(text: str) -> float:
    if read_number(text) is None or not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def _decimal(text: str) -> Decimal:
    number = read_number(text)
    if number is None or number.adjusted() >= 38 or int(number.as_tuple().exponent) < -38:
        raise ValueError(text)
    return number


def _boolean(text: str) -> bool:
    return _shaped(text.lower(), "true|false") == "true"


def _date(text: str) -> date:
    return date.fromisoformat(_shaped(text, _DAY))


def _time(text: str) -> time:
    return time.fromisoformat(_shaped(text, _CLOCK))


def _datetime(text: str) -> datetime:
    return datetime.fromisoformat(_shaped(text, f"{_DAY}([T ]{_CLOCK})?"))


def _timestamp(text: str) -> datetime:
    shape = rf"{_DAY}([T ]{_CLOCK}(Z|[+-]\d\d(:\d\d)?)?)?"
    moment = datetime.fromisoformat(_shaped(text.removesuffix(" UTC"), shape))
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


TYPES = {
    "string": ParameterType(_string, "valid Unicode text", "TEXT", "STRING", "text"),
    "integer": ParameterType(
        _integer, "a whole number within 64 bits", "INTEGER", "INT64", "integer"
    ),
    "decimal": ParameterType(_decimal, "a number like 12.50", "NUMBER", "NUMERIC", "numeric"),
    "float": ParameterType(_float, "a number like 0.25", "NUMBER", "FLOAT64", "double precision"),
    "boolean": ParameterType(_boolean, "true or false", "TRUE_OR_FALSE", "BOOL", "boolean"),
    "date": ParameterType(_date, "a real day, as YYYY-MM-DD", "YYYY-MM-DD", "DATE", "date"),
    "time": ParameterType(_time, "a time, as HH:MM:SS", "HH:MM:SS", "TIME", "time"),
    "datetime": ParameterType(
        _datetime,
        "a day and a time without a zone, as YYYY-MM-DDTHH:MM:SS",
        "YYYY-MM-DDTHH:MM:SS",
        "DATETIME",
        "timestamp",
    ),
    "timestamp": ParameterType(
        _timestamp,
        "a moment, as YYYY-MM-DDTHH:MM:SSZ",
        "YYYY-MM-DDTHH:MM:SSZ",
        "TIMESTAMP",
        "timestamptz",
    ),
}
_SYNONYMS = {
    **dict.fromkeys(("", "text"), "string"),
    **dict.fromkeys(("int", "int64", "bigint"), "integer"),
    **dict.fromkeys(("number", "numeric", "bignumeric"), "decimal"),
    **dict.fromkeys(("float64", "double", "real"), "float"),
    "bool": "boolean",
    "timestamptz": "timestamp",
}


def type_named(name: str) -> ParameterType | None:
    return TYPES.get(_SYNONYMS.get(name.lower(), name.lower()))


def bind(declared: Sequence[Parameter], given: Mapping[str, str | None]) -> tuple[Argument, ...]:
    """One argument for each declared parameter."""
    names = [parameter.name for parameter in declared]
    for name in given:
        if name not in names:
            known = f"it takes {', '.join(names)}" if names else "it takes none"
            raise ParameterError(f"the computation has no parameter {quoted(name)}; {known}")
    return tuple(_argument(parameter, given.get(parameter.name)) for parameter in declared)


def _argument(parameter: Parameter, text: str | None) -> Argument:
    name, type_ = parameter.name, type_named(parameter.type)
    if type_ is None:
        raise ParameterError(f"{quoted(name)} has the unknown type {quoted(parameter.type)}")
    if text is None:
        if parameter.required:
            raise ParameterError(f"{quoted(name)} is required; give {name}={type_.placeholder}")
        return Argument(name, type_, None)
    try:
        return Argument(name, type_, type_.read(text))
    except (ValueError, OverflowError):
        raise ParameterError(
            f"{quoted(name)} is {quoted(text)}, but must be {type_.wanted}"
        ) from None
