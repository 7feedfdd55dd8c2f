"""A published concept as Markdown, with its verdict at the top and links that resolve."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from datetime import datetime

from mkdocs_okf.bundle.model import Document, Reference, Source
from mkdocs_okf.bundle.status import STABLE
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.markdown.reader import ticks_around
from mkdocs_okf.render.relink import as_text, relink
from mkdocs_okf.site.mounted import MountedBundle, ResolvedLink
from mkdocs_okf.site.summaries import TrustSummary
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.site.urls import OutputPath
from mkdocs_okf.site.views.banner import banner
from mkdocs_okf.trust.verdicts import Freshness


def in_words(standing: TrustSummary, text: Text) -> str:
    """What a listing's marks say."""
    words, due = text["trust"], standing.stale_after
    marks = [
        standing.status != STABLE and words["status"].get(standing.status, standing.status),
        standing.freshness is Freshness.STALE and words["stale"],
        standing.freshness is Freshness.UNREADABLE and words["unreadable_date"],
        standing.review_outdated and words["review_outdated"],
        standing.source_changed and words["source_changed"],
        standing.is_weak and words["weak"],
        standing.tier and words["tier"][standing.tier],
    ]
    if due and standing.freshness is Freshness.FRESH:
        marks.append(fill_plain(text["export"]["fresh"], date=rfc_3339(due)))
    return as_text(", ".join(mark for mark in marks if mark))


class ConceptMarkdown:
    def __init__(
        self,
        bundle: MountedBundle,
        concept: Document,
        exports: Mapping[str, OutputPath],
        text: Text,
    ) -> None:
        self._bundle, self._concept, self._exports, self._text = bundle, concept, exports, text
        self._entry = bundle.entries[concept.path]
        self._root = exports[self._entry.url].root

    def write(self, now: datetime) -> str:
        concept = self._concept
        head = "".join(
            f"{key}: {json.dumps(value, ensure_ascii=False)}\n"
            for key, value in self._frontmatter(now).items()
            if value not in (None, (), [], {})
        )
        outline = concept.outline
        body = (
            relink(concept.body, outline, self._url, self._remark)
            if outline.references
            else concept.body
        )
        verdict = "\n".join(f"> {line}" for line in self._verdict(now))
        parts = [
            f"---\n{head}---",
            verdict,
            *self._before_body(),
            body.strip("\n"),
            *self._sources(),
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _frontmatter(self, now: datetime) -> dict[str, object]:
        meta, contract = self._concept.meta, self._concept.meta.contract
        fields: dict[str, object] = {
            "title": self._entry.title,
            **self._entry.standing.as_json(),
            "status": meta.status,
            "judged_at": now.date().isoformat(),
            "type": meta.type,
            "description": meta.description,
            "tags": meta.tags,
            "owners": self._bundle.publication.owners(self._concept.path),
            "resource": meta.resource and (self._url(meta.resource) or meta.resource.text),
            "not": [asdict(rejection) for rejection in meta.rejections],
        }
        if contract:
            fields["runtime"] = contract.runtime
            fields["parameters"] = [asdict(parameter) for parameter in contract.parameters]
            fields["executor"] = contract.executor and self._url(contract.executor)
            fields["attester"] = contract.attester and self._url(contract.attester)
        return fields | {"other": meta.extra}

    def _verdict(self, now: datetime) -> Iterator[str]:
        words, meta = self._text["banner"], self._concept.meta
        said = in_words(self._entry.standing, self._text)
        yield fill_plain(self._text["export"]["verdict"], date=now.date().isoformat(), verdict=said)
        notices = banner(self._bundle, self._concept)
        if notices.successor:
            successor = ResolvedLink(notices.successor.url, entry=notices.successor)
            yield fill_plain(
                words["successor"], link=self._link(successor, notices.successor.title)
            )
        elif notices.names_replacement and (named := meta.superseded_by):
            lead = self._bundle.lead(self._concept.path, named)
            link = self._link(lead, lead.entry.title if lead.entry else named.text)
            yield fill_plain(words["replacement"], link=link).strip()
        for source in notices.changed_sources:
            link = self._link(source.lead, source.name or words["foundations"]["hidden"])
            yield fill_plain(self._text["export"]["source_changed"], link=link)
        for each in notices.foundations:
            name = each.lead.entry.title if each.lead.entry else words["foundations"]["hidden"]
            phrase = self._text["export"]["relies" if each.is_weak else "will_rely"]
            date = each.since and rfc_3339(each.since)
            yield fill_plain(phrase, link=self._link(each.lead, name), date=date)
        for check in notices.verdict.current if notices.verdict else ():
            yield fill_plain(words["confirmed"], actor=as_text(check.by), date=check.at.text)
        if meta.generated_by:
            phrase = words["written"]["by_at" if meta.generated_at else "by"]
            written = meta.generated_at and as_text(meta.generated_at.text)
            yield fill_plain(phrase, actor=as_text(meta.generated_by), date=written)

    def _before_body(self) -> Iterator[str]:
        if self._concept.outline.opening_heading != self._entry.title:
            yield f"# {as_text(self._entry.title)}"
        computation = self._bundle.publication.computations.get(self._concept.path)
        if computation and computation.file:
            fence = ticks_around(computation.code, 3)
            yield f"{fence}{computation.language}\n{computation.code.rstrip()}\n{fence}"

    def _sources(self) -> Iterator[str]:
        sources, body = self._concept.meta.sources, self._concept.body
        if sources:
            yield f"# {self._text['page']['sources']['title']}"
            yield "\n".join(f"{n}. {self._source(source)}" for n, source in enumerate(sources, 1))
        yield "\n".join(
            f"[^{source.id}]: {self._source(source)}"
            for source in sources
            if source.id and f"[^{source.id}]" in body and f"[^{source.id}]:" not in body
        )

    def _source(self, source: Source) -> str:
        lead = self._bundle.lead(self._concept.path, source.resource)
        link = self._link(lead, source.title or source.resource.text)
        return f"{link} ({in_words(lead.entry.standing, self._text)})" if lead.entry else link

    def _link(self, lead: ResolvedLink, label: str) -> str:
        url = self._url_of(lead)
        return f"[{as_text(label)}]({url})" if url else as_text(label)

    def _remark(self, reference: Reference) -> str:
        """What the page shows as a mark beside the link."""
        standing = self._bundle.lead(self._concept.path, reference).standing
        if standing is None or not standing.is_flagged:
            return ""
        return f" ({self._text['trust']['status'][standing.status]})"

    def _url(self, reference: Reference) -> str | None:
        return self._url_of(self._bundle.lead(self._concept.path, reference))

    def _url_of(self, lead: ResolvedLink) -> str | None:
        if lead.url is None or lead.is_external:
            return lead.url and re.sub(r"[\s()<>]", lambda c: f"%{ord(c[0]):02X}", lead.url)
        page, hash_, fragment = lead.url.partition("#")
        export = self._exports.get(page)
        return f"{self._root}{export.url if export else page}{hash_}{fragment}"
