"""Adds entries to a bundle's history, `log.md`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_okf.bundle.log_days import tidied
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.markup import link_to
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import OPEN

_DAY = re.compile(r"^## +(\d{4}-\d\d-\d\d)(.*)\n?", re.M)
_BULLET = re.compile(r"\n*+(?=([*+-]) )")


@dataclass(frozen=True, slots=True)
class Note:
    """What the log says of a change."""

    kind: str
    """One word, such as Creation or Update."""
    detail: str
    """Markdown that follows the concept's name. Pass untrusted text through `escaped`."""

    def entry(self, concept: Document) -> str:
        # The link lets a site that hides the concept drop the entry too.
        return " ".join(f"**{self.kind}**: {link_to(concept)} {self.detail}".split())


UNLOGGED = Note("", "")
"""For a change of bookkeeping, which no reader could see."""


def recorded(log: Draft, day: str, entries: Sequence[str]) -> Draft:
    """With the entries at the top of that day, which is added in its place if it is new."""
    if not log.text.strip():
        log = log.appended("# History\n")
    usual = re.compile(r"^([*+-]) ", re.M).search(log.text, log.body_start)
    items = _items(usual[1] if usual else "*", entries)
    for heading in _days(log):
        if heading[1] == day and not heading[2].strip() and heading[0].endswith("\n"):
            if bullet := _BULLET.match(log.text, heading.end()):
                return log.spliced(Splice(bullet.end(), bullet.end(), _items(bullet[1], entries)))
            return log.spliced(Splice(heading.end(), heading.end(), f"{items}\n"))
        if heading[1] <= day:
            return log.spliced(Splice(heading.start(), heading.start(), f"## {day}\n{items}\n"))
    return log.appended(f"## {day}\n{items}")


def in_order(log: Draft) -> Draft:
    """A merge by union may leave a day twice, or an earlier one on top."""
    body = tidied(log.document.body)
    if body == log.document.body:
        return log
    return log.spliced(Splice(log.body_start, len(log.text), body))


def merging_by_union(attributes: Draft, name: str) -> Draft:
    """Has git keep both sides' lines of a file, unless there is a rule for it already."""
    if re.search(rf"^\S*{re.escape(name)}\s.*\bmerge\b", attributes.text, re.M):
        return attributes
    return attributes.appended(f"{name} merge=union\n")


def unrecorded(log: Draft, day: str, entries: Sequence[str]) -> list[str]:
    """Those of the entries that the day does not hold."""
    section = log.text.partition(f"## {day}")[2].partition("\n## ")[0]
    return [entry for entry in entries if entry not in section]


def _items(bullet: str, entries: Sequence[str]) -> str:
    return "".join(f"{bullet} {entry}\n" for entry in entries)


def _days(log: Draft) -> Iterator[re.Match[str]]:
    for token in tokens(log.document.body):
        is_heading = token.kind is OPEN and token.text == "h2"
        if is_heading and (day := _DAY.match(log.text, log.offset_in_body(token.start))):
            yield day
