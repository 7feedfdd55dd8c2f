"""Reads timestamps: RFC 3339, and other spellings that can mean only one day."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone

from mkdocs_okf.bundle.findings import Report, quoted

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

_RFC_3339 = re.compile(
    r"\d{4}-\d\d-\d\d(?:[Tt ]\d\d:\d\d:\d\d(?:\.\d+)?(?:[Zz]|[+-]\d\d:\d\d))?", re.A
)
_TIME = (
    r"(?:(?:T|,? +(?:at +)?)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)? *+(?P<half>[AP]M)?"
    r" *+(?P<utc>Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = tuple(
    re.compile(date + _TIME, re.I)
    for date in (
        r"(?P<year>\d{4})[-/.年] ?(?P<month>\d\d?|[a-z]{3,})[-/.月] ?(?P<day>\d\d?)日?",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_WEEKDAY}{_DAY}\.?[- /](?:of )?(?P<month>[a-z]{{3,}})\.?,?[- /](?P<year>\d{{4}})",
        rf"{_WEEKDAY}(?P<month>[a-z]{{3,}})\.? {_DAY},? (?P<year>\d{{4}})",
        r"(?P<one>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d{4})",
    )
)


@dataclass(frozen=True, slots=True)
class Timestamp:
    """A time as it was written, and the instant in UTC that it means, if it is readable."""

    text: str
    instant: datetime | None
    line: int
    is_misplaced: bool = False
    """It was not under its own key, so it is not read."""

    @property
    def has_time_of_day(self) -> bool:
        return ":" in self.text


def read_timestamp(key: str, text: str, line: int, report: Report) -> Timestamp:
    try:
        instant = parse_instant(text)
    except ValueError as error:
        message = f"`{key}` is {quoted(text)}, which {error}; write it as YYYY-MM-DD."
        report.add("unreadable-date", line, message)
        return Timestamp(text, None, line)
    if not _RFC_3339.fullmatch(text):
        message = f"`{key}` is {quoted(text)}, and was read as {rfc_3339(instant)}; write it so."
        report.add("loose-date", line, message)
    return Timestamp(text, instant, line)


def parse_instant(text: str) -> datetime:
    """The instant in UTC. The ValueError for an unreadable one completes "which …"."""
    match = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if not match:
        raise ValueError("is not a date")
    month, day = _month_and_day(match.groupdict())
    try:
        return _instant(match, month, day)
    except (ValueError, OverflowError) as error:
        raise ValueError("is not a day or time that exists") from error


def rfc_3339(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def _month_and_day(parts: dict[str, str]) -> tuple[int, int]:
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if month != day and day <= len(MONTHS):
            raise ValueError("could be day first or month first")
        return month, day
    written = parts["month"].capitalize()
    if written.isdecimal():
        return int(written), int(parts["day"])
    for number, name in enumerate(MONTHS, 1):
        if name.startswith(written):
            return number, int(parts["day"])
    raise ValueError("names no month")


def _instant(match: re.Match[str], month: int, day: int) -> datetime:
    hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"].upper() == "PM" else 0)
    offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
    return datetime(
        int(match["year"]),
        month,
        day,
        hour,
        minute,
        59 if second == 60 else second,  # RFC 3339 allows a leap second; datetime doesn't
        int((match["fraction"] or "")[:6].ljust(6, "0")),
        tzinfo=timezone(-offset if match["sign"] == "-" else offset),
    ).astimezone(UTC)
