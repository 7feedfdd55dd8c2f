"""Turns a page's links to other saved pages into bundle links, whose fragments still land."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from urllib.parse import quote, unquote

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.markdown.anchors import Anchors
from mkdocs_okf.markdown.headings import heading_at
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import HEADINGS, OPEN
from producer.web.content import Content


class Linker:
    def __init__(
        self,
        path_of: Callable[[str], str | None],
        fetched: Mapping[str, Content],
        documents: Mapping[str, Document],
    ) -> None:
        """`fetched` and `documents`, which are as the last run left them, go by path."""
        self._path_of = path_of
        self._fetched = fetched
        self._documents = documents
        self._stored: dict[str, frozenset[str]] = {}

    def sections(self, path: str) -> Iterator[tuple[str, str]]:
        """Each one's anchor and Markdown."""
        earlier = defaultdict(list)
        stored = self._documents.get(path)
        for reference in stored.outline.references if stored else ():
            address, _, anchor = reference.text.partition("#")
            earlier[address].append(unquote(anchor))
        passed: Counter[str] = Counter()

        def destination(url: str, fragment: str) -> str:
            target = self._path_of(url)
            if target is None:
                return f"{url}#{fragment}" if fragment else url
            address = quote(f"/{target}")
            passed[address] += 1
            before = "".join(earlier[address][passed[address] - 1 : passed[address]])
            anchor = self._anchor(target, unquote(fragment), before)
            return f"{'' if target == path else address}#{anchor}" if anchor else address

        for section in self._fetched[path].sections:
            yield section.anchor, section.markdown(destination)

    def _anchor(self, target: str, fragment: str, before: str) -> str:
        if target in self._fetched:
            return self._fetched[target].anchors.get(fragment, "")
        # Its ids were not read in this run. Keeping what the link had spares a needless change.
        if target not in self._stored:
            self._stored[target] = frozenset(_anchors(self._documents[target]))
        choices = (fragment, before) if fragment else ()
        return next((each for each in choices if each in self._stored[target]), "")


def _anchors(document: Document) -> Iterator[str]:
    stream, anchors = list(tokens(document.body)), Anchors()
    for index, token in enumerate(stream):
        if token.kind is OPEN and token.text in HEADINGS:
            yield anchors.for_heading(heading_at(stream, index)[0])
