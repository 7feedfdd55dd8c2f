"""What can be wrong with a bundle, and how much each kind matters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum
from unicodedata import category


class Level(StrEnum):
    """How much a finding matters. Only errors fail a strict build."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


IGNORE = "ignore"

DEFAULT_LEVELS: Mapping[str, Level] = {
    "bad-frontmatter": Level.ERROR,
    "conflict-markers": Level.ERROR,
    "nonconformant": Level.ERROR,
    "over-limit": Level.ERROR,
    "trust-removed": Level.ERROR,
    "unreadable-file": Level.ERROR,
    "broken-link": Level.WARNING,
    "cut-value": Level.WARNING,
    "edit-not-held": Level.WARNING,
    "future-date": Level.WARNING,
    "future-verification": Level.WARNING,
    "incomplete-contract": Level.WARNING,
    "incomplete-entry": Level.WARNING,
    "invalid-actor": Level.WARNING,
    "invalid-field": Level.WARNING,
    "invalid-parameter": Level.WARNING,
    "invalid-sql": Level.WARNING,
    "invalid-successor": Level.WARNING,
    "missing-computation": Level.WARNING,
    "not-utf8": Level.WARNING,
    "review-outdated": Level.WARNING,
    "skipped-file": Level.WARNING,
    "source-disagrees": Level.WARNING,
    "stale": Level.WARNING,
    "unclosed-comment": Level.WARNING,
    "undeclared-parameter": Level.WARNING,
    "unproven-review": Level.WARNING,
    "unreadable-date": Level.WARNING,
    "unreviewed-change": Level.WARNING,
    "unused-parameter": Level.WARNING,
    "bad-diagram": Level.NOTE,
    "broken-anchor": Level.NOTE,
    "comma-in-tags": Level.NOTE,
    "disputed": Level.NOTE,
    "failed-test": Level.NOTE,
    "lost-column": Level.NOTE,
    "loose-date": Level.NOTE,
    "loose-frontmatter": Level.NOTE,
    "loose-link": Level.NOTE,
    "loose-spelling": Level.NOTE,
    "missing-source": Level.NOTE,
    "missing-type": Level.NOTE,
    "not-superseded": Level.NOTE,
    "off-spec": Level.NOTE,
    "source-changed": Level.NOTE,
    "unknown-citation": Level.NOTE,
    "unknown-version": Level.NOTE,
    "unquoted-wikilinks": Level.NOTE,
    "unread-history": Level.NOTE,
    "unsupported-markup": Level.NOTE,
    "weak-foundation": Level.NOTE,
}


@dataclass(frozen=True, slots=True, order=True)
class Finding:
    """One thing to mend. `file` is relative to the bundle's root, and `line` starts at 1."""

    file: str
    line: int
    name: str
    message: str
    level: Level
    about: str | None = field(default=None, compare=False)
    """The path of another file that the message names."""

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}: {self.name}: {self.message}")


@dataclass(slots=True)
class Report:
    """Collects the findings about one file."""

    file: str
    findings: list[Finding] = field(default_factory=list)

    def add(self, name: str, line: int, message: str, about: str | None = None) -> None:
        self.findings.append(finding(name, self.file, line, message, about))


class UnreadableError(Exception):
    """A file, or its frontmatter, that can't be read. It becomes the finding `name`."""

    def __init__(self, name: str, line: int, message: str) -> None:
        super().__init__(message)
        self.name, self.line, self.message = name, line, message


def finding(name: str, file: str, line: int, message: str, about: str | None = None) -> Finding:
    return Finding(file, line, name, message, DEFAULT_LEVELS[name], about)


def quoted(text: str) -> str:
    """Bundle text, made short enough to stand in a message."""
    return f"'{text}'" if len(text) <= 120 else f"'{text[:119]}…'"


def printable(text: str) -> str:
    """Escape control characters, so that bundle text can't forge log lines or steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or category(c) == "Zs" else ascii(c)[1:-1] for c in text)


def with_tabs(line: str) -> str:
    """`printable`, but for its tabs."""
    return "\t".join(map(printable, line.split("\t")))


def validate_rules(rules: Mapping[str, str]) -> None:
    """Raise ValueError for a rule that names no finding or no level."""
    for name, level in rules.items():
        if name not in DEFAULT_LEVELS:
            near = get_close_matches(str(name), DEFAULT_LEVELS, n=1) or DEFAULT_LEVELS
            raise ValueError(f"no finding is named {name!r}; try {', '.join(near)}")
        if level not in (*Level, IGNORE):
            raise ValueError(f"{name!r} is set to {level!r}; use error, warning, note or ignore")


def apply_rules(findings: Iterable[Finding], rules: Mapping[str, str]) -> list[Finding]:
    validate_rules(rules)
    return [
        replace(found, level=Level(rules[found.name])) if found.name in rules else found
        for found in findings
        if rules.get(found.name) != IGNORE
    ]
