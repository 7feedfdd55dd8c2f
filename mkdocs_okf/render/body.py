"""Renders a body, with its headings and its notes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_okf.bundle.model import Reference, Role, Source
from mkdocs_okf.cache import NO_CACHE, Cache, key_of
from mkdocs_okf.markdown.headings import Heading, drop_repeated_title
from mkdocs_okf.markdown.syntax import Syntax, read_body
from mkdocs_okf.markdown.tokens import CLOSE, OPEN, Token, split_notes
from mkdocs_okf.render.citations import Citations
from mkdocs_okf.render.links import Destination, Embed, link
from mkdocs_okf.render.writer import PageParts, Writer


@dataclass(frozen=True, slots=True)
class Note:
    """A source's or footnote's number, its text in the body, and how often it is cited."""

    number: int
    html: str
    citations: int
    is_page: bool = False
    """Whether it is a page that the body cites, and that `sources` doesn't list."""


@dataclass(frozen=True, slots=True)
class Body:
    html: str
    title_anchor: str | None
    headings: tuple[Heading, ...]
    anchors: frozenset[str]
    notes: tuple[Note, ...]
    """One for each source, in order, and then the others."""


def render_body(
    markdown: str,
    *,
    title: str,
    sources: Sequence[Source],
    destination: Callable[[Reference], Destination],
    words: Mapping[str, str],
    syntax: Syntax = Syntax.DIALECTS,
    embed: Embed = lambda _: None,
    cache: Cache = NO_CACHE,
) -> Body:
    """`words` is the part `body` of `text/en/page.yml`.

    A cached body is used if each of its links still leads where it did. None that embeds is kept.
    """
    key = key_of("body", markdown, title, sources, words, syntax)
    known: tuple[Body, Mapping[Reference, Destination]] | None = cache.get(key)
    if known and all(destination(link) == then for link, then in known[1].items()):
        return known[0]
    asked: dict[Reference, Destination] = {}

    def noted(reference: Reference) -> Destination:
        return asked.get(reference) or asked.setdefault(reference, destination(reference))

    body = _render(markdown, title, sources, noted, embed, words, syntax, cache)
    if all(each.role is not Role.EMBED for each in asked):
        cache.put(key, (body, asked))
    return body


def _render(
    markdown: str,
    title: str,
    sources: Sequence[Source],
    destination: Callable[[Reference], Destination],
    embed: Embed,
    words: Mapping[str, str],
    syntax: Syntax,
    cache: Cache,
) -> Body:
    def page_of(reference: Reference) -> str:
        url = destination(reference).url
        return reference.label.casefold() if url is None else url.partition("#")[0]

    main, definitions = split_notes(read_body(markdown, syntax).tokens)
    page = PageParts(Citations(sources, definitions, page_of), words, syntax, cache)
    writer, title_anchor = Writer(page, destination, embed), None
    if repeated := drop_repeated_title(main, title):
        text, own_id = repeated
        title_anchor = own_id if page.anchors.claim(own_id) else page.anchors.for_heading(text)
    html, headings = writer.write(main), tuple(page.headings)
    notes = list(_notes(writer, page.citations, definitions, destination))
    counted = (
        Note(number, text, page.citations.counts[number], is_page)
        for number, (text, is_page) in enumerate(notes, 1)
    )
    return Body(html, title_anchor, headings, frozenset(page.anchors.taken), tuple(counted))


def _notes(
    writer: Writer,
    citations: Citations,
    definitions: dict[str, list[Token]],
    destination: Callable[[Reference], Destination],
) -> Iterator[tuple[str, bool]]:
    for cited in citations.cited:  # which grows, since a footnote may cite a further one
        if isinstance(cited, Source):
            definition = definitions.pop((cited.id or "").casefold(), [])
            yield "" if _only_names(definition, cited) else writer.write(definition), False
        elif isinstance(cited, Reference):
            found = destination(cited)
            yield link(found, found.title or cited.text), True
        else:
            yield writer.write(definitions.pop(cited, [])), False


def _only_names(definition: list[Token], source: Source) -> bool:
    text = "".join(t.text for t in definition if t.kind not in (OPEN, CLOSE)).strip()
    targets = {t.target for t in definition if t.kind is OPEN} - {None, source.resource.text}
    return not targets and text in ("", source.title, source.resource.text)
