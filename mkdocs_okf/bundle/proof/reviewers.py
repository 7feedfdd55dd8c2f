"""Reads and spells `.okf-reviewers`, which is in the format of OpenSSH's allowed signers."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path

from mkdocs_okf.bundle.files import as_text, read_limited
from mkdocs_okf.bundle.findings import Report, UnreadableError, quoted
from mkdocs_okf.bundle.proof.signatures import NAMESPACE, PublicKey

REVIEWERS_FILE = ".okf-reviewers"
FORMAT_LINE = "# okf-reviewers: 1"
EARLIER_REVIEW = "# earlier-review:"
"""Starts a line with a review's id, and with the digest for which that review counts, if any."""

_WORD = re.compile(r'(?:[^\s"]|"[^"]*+")++')
_OPTION = re.compile(
    r'(?:(cert-authority)|(namespaces|valid-after|valid-before)="([^"]*)"),?', re.I
)
_KEY_TYPE = re.compile(r"(?:ssh|ecdsa|sk)-[\w@.-]+")
_TIME = re.compile(r"(\d{8}(?:\d{4}(?:\d\d)?)?)(?:Z|UTC)?", re.A | re.I)


@dataclass(frozen=True, slots=True)
class Reviewer:
    """One line of the list: a key, and for whom and when it may sign."""

    actors: str
    """Names or patterns, with commas between them. One that starts with `!` is an exception."""
    key: PublicKey
    valid_after: datetime | None = None
    valid_before: datetime | None = None
    is_for_reviews: bool = True
    """False for an authority's key, and for one that is kept to other namespaces."""
    line: int = field(default=0, compare=False)

    def __str__(self) -> str:
        times = {"valid-after": self.valid_after, "valid-before": self.valid_before}
        options = "".join(f',{name}="{t:%Y%m%d%H%M%S}Z"' for name, t in times.items() if t)
        actors = f'"{self.actors}"' if " " in self.actors else self.actors
        return f'{actors} namespaces="{NAMESPACE}"{options} {self.key}'

    @property
    def signs_for_others(self) -> bool:
        return "*" in self.actors or "?" in self.actors

    def may_sign(self, actor: str, at: datetime) -> bool:
        is_valid = (self.valid_after or at) <= at <= (self.valid_before or at)
        return is_valid and self.is_for_reviews and _matches(actor, self.actors)


@dataclass(frozen=True, slots=True)
class Reviewers:
    """One that can't be read admits nobody, and no earlier review."""

    lines: Sequence[Reviewer] = ()
    earlier: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By the id of each review from before the list, the digests for which it counts."""
    is_readable: bool = True

    def of(self, actor: str, at: datetime) -> list[Reviewer]:
        return [each for each in self.lines if each.may_sign(actor, at)]


def read_reviewers(root: Path, report: Report) -> Reviewers | None:
    """None if the bundle has no list."""
    file = root / REVIEWERS_FILE
    if not os.path.lexists(file):
        return None
    try:
        if file.is_symlink() or not file.is_file():
            raise UnreadableError("unreadable-file", 1, "It is no plain file; put one here.")
        return parse_reviewers(read_limited(file))
    except UnreadableError as error:
        message = f"{error.message} Until then, no person's review counts."
        report.add("unreadable-file", error.line, message)
        return Reviewers(is_readable=False)


def parse_reviewers(data: bytes) -> Reviewers:
    """Raises UnreadableError."""
    lines, earlier = [], dict[str, list[str]]()
    for number, line in enumerate(map(str.strip, as_text(data, Report("")).split("\n")), 1):
        if line.startswith(FORMAT_LINE[:-1]) and line != FORMAT_LINE:
            message = "The list is in a later format; upgrade mkdocs-okf."
            raise UnreadableError("unreadable-file", number, message)
        if line.startswith(EARLIER_REVIEW):
            id_, *digests = line.removeprefix(EARLIER_REVIEW).split() or [""]
            earlier.setdefault(id_, []).extend(digests)
        elif line and not line.startswith("#"):
            try:
                lines.append(_reviewer(line, number))
            except ValueError as error:
                message = (
                    f"This line can't be read ({error}); write it as ACTOR KEY-TYPE KEY, or "
                    "restore it from git."
                )
                raise UnreadableError("unreadable-file", number, message) from error
    return Reviewers(lines, earlier)


def _reviewer(line: str, number: int) -> Reviewer:
    actors, *words = _WORD.findall(line) or [""]
    written = words.pop(0) if words and not _KEY_TYPE.fullmatch(words[0]) else ""
    if len(words) < 2:
        raise ValueError("it has no key")
    if _OPTION.sub("", written):
        raise ValueError(f"the options {quoted(written)} are not OpenSSH's")
    found = _OPTION.findall(written)
    options = {(flag or name).lower(): value for flag, name, value in found}
    if len(options) < len(found):
        raise ValueError("it has an option twice")
    is_for_reviews = _matches(NAMESPACE, options.get("namespaces", "*"))
    return Reviewer(
        actors.strip('"'),
        PublicKey.parse(" ".join(words[:2])),
        _time(options.get("valid-after")),
        _time(options.get("valid-before")),
        is_for_reviews and "cert-authority" not in options,
        number,
    )


def _time(text: str | None) -> datetime | None:
    """Always in UTC, so that a site is the same wherever it is built."""
    if text is None:
        return None
    if not (found := _TIME.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is not a time such as 20270131Z")
    return datetime.strptime(found[1].ljust(14, "0"), "%Y%m%d%H%M%S").replace(tzinfo=UTC)


def _matches(name: str, patterns: str) -> bool:
    """Only `*` and `?` are wild."""
    escaped = patterns.replace("[", "[[]").split(",")
    matching = [each for each in escaped if fnmatchcase(name, each.removeprefix("!"))]
    return bool(matching) and not any(each.startswith("!") for each in matching)
