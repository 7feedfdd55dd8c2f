"""Has a model find the metrics and joins that fetched references define. Each becomes a draft."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from pydantic import BaseModel

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.markdown import tokens
from mkdocs_okf.bundle.model import DEPRECATED, DRAFT, Document
from mkdocs_okf.bundle.tokens import CLOSE, OPEN
from producer.markup import code, fenced, paragraph
from producer.merge.base import Base
from producer.merge.page import MODEL, Page, Part, Slot, author
from producer.sources.facts import Table, TableName
from producer.tables.catalog import Catalog
from producer.tables.grounding import broken_queries, sql_fault, tables_used, vocabulary
from producer.tables.pages import join_condition
from producer.tables.scribe import Scribe, Vetting, described
from producer.upkeep import Upkeep

_WEB = "web"
_QUERY = "Query"
_FOLDERS = {"Metric": "metrics", "Join": "joins"}
_MOST_TABLES, _MOST_ENTRIES = 12, 20
_LONGEST_PAGE, _LONGEST_NAME, _LONGEST_QUOTE, _SHORTEST_QUOTE = 24_000, 80, 600, 10


class Cited(BaseModel):
    description: str
    source: str
    quote: str


class Metric(Cited):
    name: str
    sql: str


class Join(Cited):
    table: str
    columns: list[str]
    other_table: str
    other_columns: list[str]


class ReferenceReply(BaseModel):
    metrics: list[Metric]
    joins: list[Join]


@dataclass(frozen=True, slots=True)
class Proposal:
    type: str
    title: str
    description: str
    quote: str
    tables: tuple[str, ...]
    definition: str
    """Markdown."""

    @property
    def name(self) -> str:
        return f"{self.type.lower()}:{self.title.casefold()}"


def references(upkeep: Upkeep) -> dict[str, Document]:
    """Those that `okf produce web` fetched, by URL."""
    found = {url: upkeep.documents[path] for url, path in sorted(upkeep.pages_of(_WEB).items())}
    return {url: document for url, document in found.items() if document.status != DEPRECATED}


def proposed(catalog: Catalog, upkeep: Upkeep) -> Iterator[tuple[Document, Base]]:
    """The dataset's metrics and joins that are in use."""
    for name, path in sorted(upkeep.pages_of(catalog.dataset.resource).items()):
        document = upkeep.documents[path]
        if name.startswith(("metric:", "join:")) and document.status != DEPRECATED:
            yield document, upkeep.bases[path]


def uses(catalog: Catalog, upkeep: Upkeep) -> Mapping[str, Mapping[str, str]]:
    """For each table, the titles by path of its metrics and joins."""
    found: dict[str, dict[str, str]] = {}
    for document, base in proposed(catalog, upkeep):
        with suppress(ValueError, TypeError):  # a memo that a person has damaged
            for table in json.loads(base.memo.get("tables", "[]")):
                found.setdefault(table, {})[document.path] = base.memo.get("title", document.title)
    return found


def report_broken(catalog: Catalog, upkeep: Upkeep) -> None:
    for document, base in proposed(catalog, upkeep):
        for fault in broken_queries(document, base, _QUERY, catalog):
            upkeep.notice(f"{document.path}: Its SQL {fault}; mend it, or deprecate the page.")


class Proposer:
    """Asks about one reference at a time."""

    def __init__(self, catalog: Catalog, scribe: Scribe, upkeep: Upkeep, into: str) -> None:
        self._catalog, self._scribe, self._upkeep, self._into = catalog, scribe, upkeep, into

    def read(self, url: str, reference: Document, seen: str | None) -> str | None:
        """Put what the reference defines, and return the hash to pass as `seen` next time."""
        text = reference.body[:_LONGEST_PAGE]
        tables = self._mentioned(text)
        if not tables:
            return None
        material = {
            "dialect": self._catalog.dataset.dialect,
            "tables": [described(table) for table in tables],
            "page": {"url": url, "title": reference.title, "text": text},
        }
        if seen == (now := self._scribe.hash_of(material)):
            return seen
        before = [
            base.memo.get("title")
            for _, base in proposed(self._catalog, self._upkeep)
            if base.memo.get("source") == url
        ]
        proposals = self._scribe.ask(
            reference.path,
            "reference",
            {**material, "proposed_before": before},
            ReferenceReply,
            vocabulary(tables),
            lambda reply, vetting: list(self._vetted(reply, vetting, url, text)),
        )
        for proposal in proposals or ():
            self._put(proposal, url, reference)
        return seen if proposals is None else now

    def _mentioned(self, text: str) -> list[Table]:
        text = text.replace("\\", "").casefold()
        names = (
            name
            for name in self._catalog.names
            if (stem := name.rstrip("*_").casefold()) in text
            and re.search(rf"(?<![a-z0-9_]){re.escape(stem)}(?![a-z0-9])", text)
        )
        tables = filter(None, (self._catalog.get(TableName(name)) for name in names))
        return sorted(tables, key=lambda table: -text.count(table.name.casefold()))[:_MOST_TABLES]

    def _vetted(
        self, reply: ReferenceReply, vetting: Vetting, url: str, page: str
    ) -> Iterator[Proposal]:
        entries: list[Metric | Join] = [*reply.metrics, *reply.joins]
        for entry in entries[:_MOST_ENTRIES]:
            faults = len(vetting.faults)
            if isinstance(entry, Metric):
                part, type_ = f"The metric {quoted(entry.name)}", "Metric"
                title, tables, definition = self._metric(entry, vetting, part)
            else:
                part, type_ = f"The join of {quoted(entry.table)}", "Join"
                title, tables, definition = self._join(entry, vetting, part)
            vetting.passes(part, _citation_fault(entry, url, page))
            description = vetting.plain(f"{part}: its description", entry.description)
            if len(vetting.faults) == faults:
                yield Proposal(type_, title, description, entry.quote, tables, definition)

    def _metric(
        self, metric: Metric, vetting: Vetting, part: str
    ) -> tuple[str, tuple[str, ...], str]:
        title = vetting.plain(f"{part}: its name", metric.name.replace("_", " "), _LONGEST_NAME)
        vetting.passes(part, None if metric.name.strip("`_ \n") else "has no name")
        if not vetting.passes(f"{part}: its SQL", sql_fault(metric.sql, self._catalog)):
            return title, (), ""
        tables = tuple(table.name for table in tables_used(metric.sql, self._catalog))
        return title, tables, f"# Query\n\n{fenced(metric.sql.strip(), 'sql')}"

    def _join(self, join: Join, vetting: Vetting, part: str) -> tuple[str, tuple[str, ...], str]:
        sides = sorted([(join.table, join.columns), (join.other_table, join.other_columns)])
        for name, columns in sides:
            vetting.passes(part, _side_fault(self._catalog.get(TableName(name)), name, columns))
        is_paired = 0 < len(join.columns) == len(join.other_columns)
        vetting.passes(part, None if is_paired else "needs as many columns on each side")
        (left, ours), (right, theirs) = sides
        condition = join_condition(left, right, zip(ours, theirs, strict=False))
        title = f"{left} to {right} by {', '.join(ours)}"
        return title, tuple(dict.fromkeys((left, right))), f"# Condition\n\n{code(condition)}"

    def _put(self, proposal: Proposal, url: str, reference: Document) -> None:
        upkeep, catalog, origin = self._upkeep, self._catalog, self._catalog.dataset.resource
        folder = f"{self._into}/{_FOLDERS[proposal.type]}"
        path = upkeep.place(origin, folder, {proposal.name: proposal.title.lower()})[proposal.name]
        if (base := upkeep.bases.get(path)) and (
            base.memo.get("source") != url
            or upkeep.documents[path].status != DRAFT
            or path in upkeep.reviewed
        ):
            return  # another reference defined it first, or a person has taken it on
        names = [TableName(name) for name in proposal.tables]
        cited = {"id": "source", "resource": f"/{quote(reference.path)}", "title": reference.title}
        read = ({"resource": f"/{quote(p)}"} for p in map(catalog.path_of, names) if p)
        fields: dict[str, Part] = {
            "type": proposal.type,
            "title": proposal.title,
            "description": proposal.description,
            "status": DRAFT,
            "sources": (cited, *read),
        }
        body: dict[str, str | Slot] = {
            "quote": f"> {paragraph(_words(proposal.quote))}[^source]",
            "tables": f"It uses {' and '.join(map(catalog.mention, names))}.",
            _QUERY: Slot(proposal.definition),
        }
        memo = {
            MODEL: self._scribe.name,
            "source": url,
            "title": proposal.title,
            "tables": json.dumps(proposal.tables, ensure_ascii=False),
        }
        upkeep.put(Page(path, origin, proposal.name, author(memo), fields, body, memo))
        upkeep.flush()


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
