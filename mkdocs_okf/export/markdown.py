"""A published concept as Markdown, with its verdict at the top and links that resolve."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from datetime import datetime

from mkdocs_okf.bundle.model import Document, Source, Verification
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.export.lineage import lineage_markdown
from mkdocs_okf.export.links import ExportLinker
from mkdocs_okf.export.verdict import in_words
from mkdocs_okf.markdown.reader import ticks_around
from mkdocs_okf.render.relink import as_text, relink
from mkdocs_okf.site.mounted import MountedBundle, ResolvedLink
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.site.urls import OutputPath
from mkdocs_okf.site.views.banner import ShownCause, banner, how_confirmed
from mkdocs_okf.site.views.lineage import lineage
from mkdocs_okf.trust.lapses import Cover
from mkdocs_okf.trust.verdicts import Tier, Verdict

_EMPTY: tuple[object, ...] = (None, (), [], {})


class ConceptMarkdown:
    def __init__(
        self,
        bundle: MountedBundle,
        concept: Document,
        exports: Mapping[str, OutputPath],
        text: Text,
        root: str,
    ) -> None:
        """`root` leads from the copy to the site's root."""
        self._bundle, self._concept, self._text = bundle, concept, text
        self._entry = bundle.entries[concept.path]
        embeds = bundle.publication.embeds(concept)
        self._linker = ExportLinker(bundle, exports, text, root, embeds, embeds.page)

    def write(self, now: datetime) -> str:
        today = now.date().isoformat()
        fields = {
            "title": self._entry.title,
            **self._entry.standing.as_json(),
            "status": self._concept.status,
            "judged_at": today,
            **self.details(),
        }
        head = "".join(
            f"{key}: {json.dumps(value, ensure_ascii=False)}\n"
            for key, value in fields.items()
            if value not in _EMPTY
        )
        said = in_words(self._entry.standing, self._text)
        opening = fill_plain(self._text["export"]["verdict"], date=today, verdict=said)
        verdict = "\n".join(f"> {line}" for line in (opening, *self.notices()))
        parts = [f"---\n{head}---", verdict, self.text()]
        return "\n\n".join(filter(None, parts)) + "\n"

    def text(self, part: range | None = None) -> str:
        """The content and its sources, or a `part` of the body's bytes with what that cites."""
        if part is None:
            pieces = [self.content(), *self._source_list()]
        else:
            pieces = [relink(self._concept, self._linker, part).strip("\n")]
        return "\n\n".join(filter(None, (*pieces, self._footnotes(pieces[0]))))

    def content(self) -> str:
        """The title, the body and the lineage."""
        body = relink(self._concept, self._linker).strip("\n")
        return "\n\n".join(filter(None, (*self._before_body(), body, self.lineage())))

    def lineage(self) -> str:
        """The section on its columns, if it has one."""
        found = lineage(self._bundle, self._concept)
        return lineage_markdown(found, self._bundle, self._linker) if found else ""

    def details(self) -> dict[str, object]:
        """What the frontmatter says, besides the verdict."""
        meta, contract = self._concept.meta, self._concept.meta.contract
        fields: dict[str, object] = {
            "type": meta.type,
            "description": meta.description,
            "tags": meta.tags,
            "owners": self._bundle.publication.owners(self._concept.path),
            "resource": meta.resource and (self._linker.url(meta.resource) or meta.resource.text),
            "not": [asdict(rejection) for rejection in meta.rejections],
        }
        if contract:
            fields["runtime"] = contract.runtime
            fields["parameters"] = [asdict(parameter) for parameter in contract.parameters]
            fields["executor"] = contract.executor and self._linker.url(contract.executor)
            fields["attester"] = contract.attester and self._linker.url(contract.attester)
        relations: dict[str, list[str]] = {}
        for each in meta.relations:
            target = self._linker.url(each.reference) or each.reference.label
            relations.setdefault(each.key, []).append(target)
        fields["other"] = {**meta.extra, **relations}
        return {key: value for key, value in fields.items() if value not in _EMPTY}

    def notices(self) -> Iterator[str]:
        """What the banner says besides the verdict, a sentence each."""
        words, meta = self._text["banner"], self._concept.meta
        notices = banner(self._bundle, self._concept)
        for each in notices.disputes:
            said, who = (
                words["disputed"],
                as_text(each.by) if each.by else words["disputed"]["someone"],
            )
            opening = fill_plain(
                said["dated" if each.at else "undated"],
                actor=who,
                date=each.at and as_text(each.at.text),
            )
            about = fill_plain(said["about"], quote=as_text(each.quote)) if each.quote else ""
            yield " ".join(
                filter(None, (opening, each.reason and f"“{as_text(each.reason)}”", about))
            )
        if "edit-held" in self._entry.standing.warnings:
            yield words["edit_held"]
        if notices.successor:
            successor = ResolvedLink(notices.successor.url, entry=notices.successor)
            link = self._linker.link(successor, notices.successor.title)
            yield fill_plain(words["successor"], link=link)
        elif notices.names_replacement and (named := meta.superseded_by):
            lead = self._bundle.lead(self._concept.path, named)
            link = self._linker.link(lead, lead.entry.title if lead.entry else named.text)
            yield fill_plain(words["replacement"], link=link).strip()
        verdict, written = notices.verdict, meta.generated_at and as_text(meta.generated_at.text)
        for cause in verdict.causes_of("source-changed") if verdict else ():
            phrase = self._text["export"]["source_changed"][notices.since]
            yield fill_plain(phrase, link=self._cause(notices.causes[cause]))
        for part, text in notices.disagreements:
            phrase = words["disagrees"]["has" if text else "lacks"]
            yield fill_plain(phrase, part=as_text(part), source=as_text(" ".join(text.split())))
        if meta.failed_tests:
            yield fill_plain(words["failed_tests"], names=as_text(", ".join(meta.failed_tests)))
        if verdict and verdict.lost_columns:
            yield fill_plain(words["lost_columns"], names=as_text(", ".join(verdict.lost_columns)))
        if verdict and verdict.failing_since:
            yield fill_plain(words["failing_since"], date=rfc_3339(verdict.failing_since))
        for warning, cause in ((w, cause) for w in notices.warnings for cause in w.causes):
            yield fill_plain(
                self._text["export"]["caused" if cause.holds else "will_rely"],
                warning=self._text["warnings"][warning.name]["words"],
                link=self._cause(notices.causes[cause]),
                date=cause.since and rfc_3339(cause.since),
            )
        yield from (
            (self._confirmation(each, verdict) for each in verdict.current) if verdict else ()
        )
        if verdict and verdict.lapsed_review and {"outdated", "unchecked"} & {*verdict.warnings}:
            review, lapse = verdict.lapsed_review
            yield fill_plain(
                words["outdated"][lapse.value],
                actor=as_text(review.by),
                date=as_text(review.at.text),
                written=written,
            )
        for by in dict.fromkeys(each.by for each in meta.claims):
            yield fill_plain(words["claimed"], actor=as_text(by))
        if verdict and verdict.tier is Tier.HUMAN_REVIEWED and verdict.cover is not Cover.PAGE:
            yield words["cover"][verdict.cover.value]
        if meta.generated_by or written:
            phrase = "at" if not meta.generated_by else "by_at" if written else "by"
            actor = as_text(meta.generated_by or "")
            yield fill_plain(words["written"][phrase], actor=actor, date=written)

    def _confirmation(self, check: Verification, verdict: Verdict) -> str:
        words, how = self._text["banner"], how_confirmed(check, verdict)
        place = (
            how.place and f"[{fill_plain(words['place'][how.place], number=how.number)}]({how.url})"
        )
        phrase = words["proof"][how.phrase] if how.phrase else words["confirmed"]
        return fill_plain(phrase, actor=as_text(check.by), date=check.at.text, place=place)

    def _cause(self, cause: ShownCause) -> str:
        words = self._text["banner"]["foundations"]
        name = cause.name or words["unknown" if cause.is_unknown else "hidden"]
        text = self._linker.link(cause.lead, name)
        text = fill_plain(words["gone"], name=text) if cause.is_gone else text
        way = " → ".join(map(self._cause, cause.via))
        return fill_plain(words["via"], name=text, way=way) if way else text

    def _before_body(self) -> Iterator[str]:
        if self._concept.outline.opening_heading != self._entry.title:
            yield f"# {as_text(self._entry.title)}"
        computation = self._bundle.publication.computations.get(self._concept.path)
        if computation and computation.file:
            fence = ticks_around(computation.code, 3)
            yield f"{fence}{computation.language}\n{computation.code.rstrip()}\n{fence}"

    def _source_list(self) -> Iterator[str]:
        """After the body, which says what is cited."""
        sources, cited = self._concept.meta.sources, self._linker.cited
        listed = list(map(self._source, sources))
        listed += [entry for entry in cited if entry not in listed]
        if listed:
            yield f"# {self._text['page']['sources']['title']}"
            yield "\n".join(f"{number}. {entry}" for number, entry in enumerate(listed, 1))

    def _footnotes(self, body: str) -> str:
        sources, cited = self._concept.meta.sources, self._linker.cited
        notes = [
            (source.id, self._source(source))
            for source in sources
            if source.id and f"[^{source.id}]" in body and f"[^{source.id}]:" not in body
        ]
        notes += [(label, entry) for entry, label in cited.items()]
        return "\n".join(f"[^{label}]: {entry}" for label, entry in notes)

    def _source(self, source: Source) -> str:
        return self._linker.described(source.resource, source.title)
