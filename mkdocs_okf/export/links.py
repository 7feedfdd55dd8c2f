"""Where the links of a Markdown copy lead, and what its citations and embeds become."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from mkdocs_okf.bundle.embeds import Embeds, Excerpt
from mkdocs_okf.bundle.model import Reference
from mkdocs_okf.export.verdict import in_words
from mkdocs_okf.markdown.tokens import TokenKind
from mkdocs_okf.render.relink import Edit, as_text, relink
from mkdocs_okf.site.mounted import MountedBundle, ResolvedLink
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.site.urls import OutputPath


@dataclass(frozen=True, slots=True)
class ExportLinker:
    """For the body of a concept, or for text that it embeds."""

    bundle: MountedBundle
    exports: Mapping[str, OutputPath]
    text: Text
    root: str
    embeds: Embeds
    within: Excerpt
    cited: dict[str, str] = field(default_factory=dict)
    """The label of a footnote for each page that is cited, by that footnote's text."""

    def lead(self, reference: Reference) -> ResolvedLink:
        return self.bundle.lead(self.within.document.path, reference)

    def url(self, reference: Reference) -> str | None:
        return self._url_of(self.lead(reference))

    def remark(self, reference: Reference) -> str:
        """What the page shows as a mark beside the link."""
        standing = self.lead(reference).standing
        if standing is None or not standing.is_flagged:
            return ""
        return f" ({self.text['trust']['status'][standing.status]})"

    def citation(self, reference: Reference, place: str) -> str:
        label = self.cited.setdefault(self.described(reference), f"cited-{len(self.cited) + 1}")
        return f"[^{label}] ({as_text(place)})" if place else f"[^{label}]"

    def embed(self, reference: Reference) -> str | None:
        found = self.embeds.excerpt(self.within, reference)
        if found is None:
            return None
        start = min((token.start for token in found.tokens), default=0)
        part = range(start, max((token.end for token in found.tokens), default=0))
        text = relink(found.document, replace(self, within=found), part, _own_footnotes(found))
        origin = fill_plain(self.text["export"]["embedded"], link=self.described(reference))
        return f"{origin}\n\n{text.strip()}"

    def link(self, lead: ResolvedLink, label: str) -> str:
        url = self._url_of(lead)
        return f"[{as_text(label)}]({url})" if url else as_text(label)

    def described(self, reference: Reference, label: str | None = None) -> str:
        """A link, with its page's verdict."""
        lead = self.lead(reference)
        link = self.link(lead, label or (lead.entry.title if lead.entry else reference.label))
        verdict = lead.entry and in_words(lead.entry.standing, self.text)
        return f"{link} ({verdict})" if verdict else link

    def _url_of(self, lead: ResolvedLink) -> str | None:
        if lead.url is None or lead.is_external:
            return lead.url and re.sub(r"[\s()<>]", lambda c: f"%{ord(c[0]):02X}", lead.url)
        page, hash_, fragment = lead.url.partition("#")
        export = self.exports.get(page)
        return f"{self.root}{export.url if export else page}{hash_}{fragment}"


def _own_footnotes(excerpt: Excerpt) -> Iterator[Edit]:
    """Or they would be taken for those of the page that embeds them."""
    source, prefix = excerpt.document.body.encode(), re.sub(r"\W", "-", excerpt.document.id)
    spans = {
        (token.text, token.start, token.end)
        for token in excerpt.tokens
        if token.kind in (TokenKind.CITATION, TokenKind.NOTE_OPEN)
    }
    marks = set()
    for label, start, end in spans:
        mark = re.compile(rb"\[\^(?=%s\])" % re.escape(label.encode()))
        marks |= {found.span() for found in mark.finditer(source, start, end)}
    return ((start, end, f"[^{prefix}:") for start, end in marks)
