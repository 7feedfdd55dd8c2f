"""Renders views with the templates in `theme_overrides/okf/`, which always autoescape."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from urllib.parse import unquote

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader
from markupsafe import Markup, escape

from mkdocs_okf.bundle.embeds import Excerpt
from mkdocs_okf.bundle.model import Document, Kind, Reference, Role
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.markdown.headings import Heading
from mkdocs_okf.render.body import Body, render_body
from mkdocs_okf.render.code import code_block
from mkdocs_okf.render.links import Destination, Embedded
from mkdocs_okf.site.mounted import LinkProblem, MountedBundle
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.summaries import CODE_SPAN, TrustSummary
from mkdocs_okf.site.text import Text, fill, fill_plain
from mkdocs_okf.site.views.banner import how_confirmed
from mkdocs_okf.site.views.changes import shown_changes
from mkdocs_okf.site.views.view import View

_NO_SECTION = Markup('<span class="okf-mark okf-mark--other"> {}</span>')


@dataclass(frozen=True, slots=True)
class Rendered:
    html: str
    headings: Sequence[Heading]


class Templates:
    def __init__(
        self,
        theme_dirs: Sequence[str],
        features: Sequence[str],
        text: Text,
        site: SitePlan,
        urls: Mapping[str, str],
        now: datetime,
        *,
        live: bool,
    ) -> None:
        self._text = text
        self._env = Environment(
            loader=FileSystemLoader(theme_dirs),
            bytecode_cache=FileSystemBytecodeCache(pattern="okf-%s.cache"),
            autoescape=True,
            auto_reload=False,
            optimized=False,  # folding constants takes longer than it saves
            trim_blocks=True,
            lstrip_blocks=True,
        )
        # Every link may carry marks, and a site has few distinct ones.
        self.marks = cache(self._marks)
        spellings = site.bundles[0].spellings
        self._env.globals.update(
            text=text,
            marks=self.marks,
            how_confirmed=how_confirmed,
            urls=urls,
            tag_urls={tag: site.tags.urls[usual] for tag, usual in spellings.tags.items()},
            type_urls={name: site.types.urls[usual] for name, usual in spellings.types.items()},
            owner_urls=site.owners.urls,
            now=now,
            live=live,
            features=features,
        )
        self._env.filters.update(
            fill=fill,
            rfc_3339=cache(rfc_3339),
            day=self._day,
            code=_code,
            with_code=_with_code,
            remembered=cache,
        )

    def _marks(self, standing: TrustSummary, style: str = "all") -> Markup:
        module = self._env.get_template("okf/marks.html").module
        return Markup(module.draw(standing, style))  # type: ignore[attr-defined]

    def body(self, view: View, markdown: str) -> Body | None:
        document, bundle = view.document, view.bundle
        if not (document and bundle):
            return None
        embeds = bundle.publication.embeds(document)

        def embed(within: Excerpt, reference: Reference) -> Embedded | None:
            if (found := embeds.excerpt(within, reference)) is None:
                return None
            destination = partial(self._destination, view, bundle, found.document)
            return Embedded(found.tokens, found.heading, destination, partial(embed, found))

        return render_body(
            markdown,
            title=view.entry.title,
            sources=document.meta.sources,
            destination=partial(self._destination, view, bundle, document),
            words=self._text["page"]["body"],
            syntax=document.syntax,
            embed=partial(embed, embeds.page),
            cache=bundle.cache,
        )

    def render(self, view: View, body: Body | None, **extra: object) -> Rendered:
        document, bundle, root = view.document, view.bundle, view.place.root
        if document and bundle:
            extra |= {
                "document": document,
                "lead": partial(bundle.lead, document.path),
                "changes": list(shown_changes(bundle, document.path, self._text)),
            }
        headings = list(body.headings) if body else []

        def section(title: str, name: str, level: int = 2) -> str:
            """Enter one of our own headings in the table of contents, and give its id."""
            headings.append(Heading(level, title, f"__okf-{name}"))
            return f"__okf-{name}"

        html = self._env.get_template(f"okf/{view.template}.html").render(
            {**view.context, **extra},
            entry=view.entry,
            title=view.entry.title,
            root=root,
            body=body,
            section=section,
        )
        return Rendered(html, headings)

    def fill_in(self, template: str, **context: object) -> str:
        """For what is no page of a site."""
        return self._env.get_template(f"okf/{template}.html").render(context)

    def _destination(
        self, view: View, bundle: MountedBundle, document: Document, reference: Reference
    ) -> Destination:
        lead, hints = bundle.lead(document.path, reference), self._text["page"]["gap"]
        if lead.url is None:
            hint = hints[(lead.gap or LinkProblem.NOT_A_LINK).name.lower()]
            return Destination(None, hint=fill_plain(hint, target=reference.text[:200]))
        if lead.is_external:
            return Destination(lead.url, lead.is_image)
        page, hash_, fragment = lead.url.partition("#")
        is_quoted = reference.role is Role.CITATION or reference.role is Role.EMBED
        is_here = page == view.place.url and hash_
        style = (
            "stub" if lead.gap else "all" if is_quoted or document.kind is Kind.INDEX else "flags"
        )
        marks = self.marks(lead.standing, style) if lead.standing and not is_here else Markup()
        hint = ""
        if lead.lacks_section:
            hint = fill_plain(hints["no_section"], target=unquote(fragment)[:200])
            marks += _NO_SECTION.format(hints["no_section_mark"])
        return Destination(
            f"#{fragment}" if is_here else lead.href(view.place.root),
            lead.is_image,
            str(marks),
            hint,
            lead.entry.title if lead.entry else None,
        )

    def _day(self, instant: datetime) -> str:
        words = self._text["page"]["date"]
        month = words["months"][instant.month - 1]
        return fill_plain(words["day"], day=instant.day, month=month, year=str(instant.year))


def _with_code(text: str) -> Markup:
    """Plain text, but for its spans in backticks."""
    return Markup(CODE_SPAN.sub(r"<code>\2</code>", str(escape(text))))


def _code(code: str, language: str) -> Markup:
    return Markup(code_block(code, language))
