"""Has a model find the metrics and joins that fetched references define. Each becomes a draft."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import quote

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.status import DRAFT
from mkdocs_okf.edit.markup import fenced, paragraph
from producer.merge.base import Base
from producer.merge.page import MODEL, WEB, Page, Part, Slot, author
from producer.run import ProducerRun
from producer.tables.catalog import Catalog
from producer.tables.facts import Table, TableName
from producer.tables.grounding import broken_queries, vocabulary
from producer.tables.pages import short_name
from producer.tables.proposals import Proposal, ReferenceReply, vetted
from producer.tables.prose_writer import ProseWriter, described

_QUERY = "Definition:query"
_FOLDERS = {"Metric": "metrics", "Join": "joins"}
_MOST_TABLES, _LONGEST_PAGE = 12, 24_000


def references(run: ProducerRun) -> dict[str, Document]:
    """Those that `okf produce web` fetched, by the URL that each first had."""
    found = {url: run.documents[path] for url, path in sorted(run.pages_of(WEB).items())}
    return {url: document for url, document in found.items() if not document.is_deprecated}


def proposed(catalog: Catalog, run: ProducerRun) -> Iterator[tuple[Document, Base]]:
    """The dataset's metrics and joins that are in use."""
    for name, path in sorted(run.pages_of(catalog.dataset.resource).items()):
        document = run.documents[path]
        if name.startswith(("metric:", "join:")) and not document.is_deprecated:
            yield document, run.bases[path]


def uses(catalog: Catalog, run: ProducerRun) -> Mapping[str, Mapping[str, str]]:
    """For each table, the titles by path of its metrics and joins."""
    found: dict[str, dict[str, str]] = {}
    for document, base in proposed(catalog, run):
        with suppress(ValueError, TypeError):  # a memo that a person has damaged
            for table in json.loads(base.memo.get("tables", "[]")):
                found.setdefault(table, {})[document.path] = base.memo.get("title", document.title)
    return found


def report_broken(catalog: Catalog, run: ProducerRun) -> None:
    for document, base in proposed(catalog, run):
        for fault in broken_queries(document, base, _QUERY, catalog):
            run.notice(f"{document.path}: Its SQL {fault}; mend it, or deprecate the page.")


class Proposer:
    """Asks about one reference at a time."""

    def __init__(
        self, catalog: Catalog, prose_writer: ProseWriter, run: ProducerRun, into: str
    ) -> None:
        self._catalog, self._prose_writer, self._run, self._into = catalog, prose_writer, run, into

    def read(self, name: str, reference: Document, seen: str | None) -> str | None:
        """Put what the reference defines, and return the hash to pass as `seen` next time."""
        text = reference.body[:_LONGEST_PAGE]
        tables = self._mentioned(text)
        if not tables:
            return None
        url = self._run.bases[reference.path].memo.get("url", name)
        material = {
            "dialect": self._catalog.dataset.dialect,
            "tables": [described(table) for table in tables],
            "page": {"url": url, "title": reference.title, "text": text},
        }
        if seen == (now := self._prose_writer.hash_of(material)):
            return seen
        before = [
            base.memo.get("title")
            for _, base in proposed(self._catalog, self._run)
            if base.memo.get("source") == name
        ]
        proposals = self._prose_writer.ask(
            reference.path,
            "reference",
            {**material, "proposed_before": before},
            ReferenceReply,
            vocabulary(tables, self._catalog),
            lambda reply, check: list(vetted(reply, check, self._catalog, url, text)),
        )
        for proposal in proposals or ():
            self._put(proposal, name, reference)
        return seen if proposals is None else now

    def _mentioned(self, text: str) -> list[Table]:
        text = text.replace("\\", "").casefold()
        names = (
            name
            for name in self._catalog.names
            if (stem := short_name(name).casefold()) in text
            and re.search(rf"(?<![a-z0-9_]){re.escape(stem)}(?![a-z0-9])", text)
        )
        tables = filter(None, (self._catalog.get(TableName(name)) for name in names))
        return sorted(tables, key=lambda table: -text.count(table.name.casefold()))[:_MOST_TABLES]

    def _put(self, proposal: Proposal, source: str, reference: Document) -> None:
        run, catalog, origin = self._run, self._catalog, self._catalog.dataset.resource
        folder = f"{self._into}/{_FOLDERS[proposal.type]}"
        path = run.place(origin, folder, {proposal.name: proposal.title.lower()})[proposal.name]
        if (base := run.bases.get(path)) and (
            base.memo.get("source") != source
            or not run.documents[path].is_draft
            or path in run.reviewed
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
            "quote": f"> {paragraph(proposal.quote)}[^source]",
            "tables": f"It uses {' and '.join(map(catalog.mention, names))}.",
            "Definition": "# Definition",
            _QUERY: Slot(fenced(proposal.sql, "sql")),
        }
        memo = {
            MODEL: self._prose_writer.name,
            "source": source,
            "title": proposal.title,
            "tables": json.dumps(proposal.tables, ensure_ascii=False),
        }
        run.put(Page(path, origin, proposal.name, author(memo), fields, body, memo))
        run.flush()
