"""Makes the site's history from `log.md`, and from the sign-offs that the log doesn't mention."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_okf.bundle.document import parse_document
from mkdocs_okf.bundle.log_days import LOG, day_headings, tidied
from mkdocs_okf.bundle.model import Document, Kind
from mkdocs_okf.edit.markup import escaped, link_to
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.trust.policy import Publication

MAX_SIGN_OFFS = 500
"""The latest are listed, so that the page stays quick."""

_ITEM = re.compile(rb".*(?:\n .*)*")
_TELLS_OF_REVIEW = re.compile(r"verif|review|sign|confirm", re.I)


def with_history_page(publication: Publication, text: Text) -> Publication:
    documents, links = dict(publication.documents), dict(publication.links)
    logs = {path: each for path, each in documents.items() if each.kind is Kind.LOG}
    concepts = [documents[path] for path in publication.verdicts]
    is_signed = any(check.digest for concept in concepts for check in concept.meta.verified)
    unwritten = {LOG} - logs.keys() - publication.hidden if is_signed else set()
    for path, log in (logs | {path: parse_document(path, b"") for path in unwritten}).items():
        more = _sign_offs(publication, concepts, log, text) if path == LOG else None
        if (body := tidied(log.body, more)) != log.body and not log.fault:
            outline = parse_document(path, f"\n{body}".encode(), log.syntax).outline
            documents[path] = replace(log, body=f"\n{body}", outline=outline)
            links[path] = publication.resolver.links(documents[path])
    return replace(publication, documents=documents, links=links, unwritten=frozenset(unwritten))


def _sign_offs(
    publication: Publication, concepts: list[Document], log: Document, text: Text
) -> dict[str, list[str]]:
    """By day. A job's are left out unless `okf verify` wrote them, since they may come nightly."""
    signed = [
        (check.at.instant, concept.path, check.by)
        for concept in concepts
        for check in concept.meta.verified
        if check.at.instant and (check.is_human or check.digest)
    ]
    logged, days = defaultdict(list), defaultdict(list)
    for day, path, wording in _logged(publication, log):
        logged[day, path].append(wording)
    for at, path, by in sorted(signed, reverse=True)[:MAX_SIGN_OFFS]:
        day = at.date().isoformat()
        if not any(_covers(wording, by) for wording in logged[day, path]):
            page = link_to(publication.documents[path])
            days[day].append(fill_plain(text["page"]["sign_off"], page=page, actor=escaped(by)))
    return {day: list(dict.fromkeys(entries)) for day, entries in days.items()}


def _logged(publication: Publication, log: Document) -> Iterator[tuple[str, str, str]]:
    """The day, the page and the wording of each entry."""
    source, headings = log.body.encode(), list(day_headings(log.body))
    for reference, span in zip(log.outline.references, log.outline.spans, strict=True):
        if position := bisect_left(headings, span.start, key=lambda heading: heading.start):
            start = max(source.rfind(b"\n" + bullet, 0, span.start) for bullet in (b"* ", b"- "))
            wording = _ITEM.match(source, start + 1)
            path = publication.resolver.resolve(LOG, reference).path
            yield headings[position - 1].text, path, wording[0].decode() if wording else ""


def _covers(wording: str, by: str) -> bool:
    """An entry that a person worded need not name the actor."""
    is_ours = "signed off by" in " ".join(wording.split())
    return by in wording.replace("\\", "") if is_ours else bool(_TELLS_OF_REVIEW.search(wording))
