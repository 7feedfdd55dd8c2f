"""The metrics and joins that a model reports from a reference, and the checks that they pass."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import CLOSE, OPEN
from producer.tables.catalog import Catalog
from producer.tables.facts import Table, TableName
from producer.tables.grounding import sql_fault, tables_used
from producer.tables.pages import join_query
from producer.tables.prose_writer import ReplyCheck, at_most, without_fence

_MOST_ENTRIES, _MOST_COLUMNS = 10, 8
_LONGEST_NAME, _LONGEST_QUOTE, _SHORTEST_QUOTE = 80, 600, 10


class Cited(BaseModel):
    description: str
    source: str
    quote: str


class Metric(Cited):
    name: str
    sql: str


class Join(Cited):
    table: str
    columns: list[str] = at_most(_MOST_COLUMNS)
    other_table: str
    other_columns: list[str] = at_most(_MOST_COLUMNS)


class ReferenceReply(BaseModel):
    metrics: list[Metric] = at_most(_MOST_ENTRIES)
    joins: list[Join] = at_most(_MOST_ENTRIES)


@dataclass(frozen=True, slots=True)
class Proposal:
    type: str
    title: str
    description: str
    quote: str
    tables: tuple[str, ...]
    sql: str

    @property
    def name(self) -> str:
        return f"{self.type.lower()}:{self.title.casefold()}"


def vetted(
    reply: ReferenceReply, check: ReplyCheck, catalog: Catalog, url: str, page: str
) -> Iterator[Proposal]:
    entries: list[Metric | Join] = [*reply.metrics[:_MOST_ENTRIES], *reply.joins[:_MOST_ENTRIES]]
    for entry in entries:
        faults = len(check.faults)
        if isinstance(entry, Metric):
            part, type_ = f"The metric {quoted(entry.name)}", "Metric"
            title, sql = _metric(entry, check, part)
        else:
            part, type_ = f"The join of {quoted(entry.table)}", "Join"
            title, sql = _join(entry, check, catalog, part)
        check.passes(part, _citation_fault(entry, url, page))
        description = check.plain(f"{part}: its description", entry.description)
        if sql is not None:
            check.passes(f"{part}: its SQL", sql_fault(sql, catalog))
        if sql and len(check.faults) == faults:
            tables = tuple(table.name for table in tables_used(sql, catalog))
            yield Proposal(type_, title, description, _words(entry.quote), tables, sql)


def _metric(metric: Metric, check: ReplyCheck, part: str) -> tuple[str, str | None]:
    title = check.plain(f"{part}: its name", metric.name.replace("_", " "), _LONGEST_NAME)
    check.passes(part, None if any(map(str.isalnum, metric.name)) else "has no name")
    return title, without_fence(metric.sql)


def _join(join: Join, check: ReplyCheck, catalog: Catalog, part: str) -> tuple[str, str | None]:
    """The title, and the query unless a fault keeps it from being written."""
    faults = len(check.faults)
    sides = sorted([(join.table, join.columns), (join.other_table, join.other_columns)])
    (left, ours), (right, theirs) = sides
    one, other = catalog.get(TableName(left)), catalog.get(TableName(right))
    check.passes(part, _side_fault(one, left, ours))
    check.passes(part, _side_fault(other, right, theirs))
    is_even = 0 < len(ours) == len(theirs)
    check.passes(part, None if is_even else "needs as many columns on each side")
    title = f"{left} to {right} by {', '.join(ours)}"
    if not one or not other or len(check.faults) > faults:
        return title, None
    return title, join_query(one, other, zip(ours, theirs, strict=True), catalog.dataset.dialect)


def _citation_fault(entry: Cited, url: str, page: str) -> str | None:
    if entry.source.strip() != url:
        return f"cites {quoted(entry.source)}, but the page that was fetched is {url}"
    letters = _letters(entry.quote)
    if len(letters) < _SHORTEST_QUOTE or len(entry.quote) > _LONGEST_QUOTE:
        return "needs one whole sentence of the page as its quote"
    return None if letters in _letters(page) else "has a quote that is not on the page"


def _side_fault(table: Table | None, name: str, columns: Sequence[str]) -> str | None:
    if table is None:
        return f"names {quoted(name)}, which is no table of this dataset"
    unknown = set(columns) - {column for column, _ in table.all_columns()}
    return f"names {quoted(min(unknown))}, which is no column of {name}" if unknown else None


def _words(markdown: str) -> str:
    return "".join(token.text for token in tokens(markdown) if token.kind not in (OPEN, CLOSE))


def _letters(markdown: str) -> str:
    """A quote may differ from its page in markup and spacing, but not in signs such as `<`."""
    return re.sub(r"[\s\"'‘’“”`]", "", _words(markdown)).casefold().rstrip(".")
