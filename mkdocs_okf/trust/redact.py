"""Removes from an index or log the entries that link to hidden pages."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import takewhile
from urllib.parse import unquote

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.files import Excluded, nothing_excluded
from mkdocs_okf.bundle.findings import UnreadableError
from mkdocs_okf.bundle.model import Document, Kind, Outline, Reference, TargetKind
from mkdocs_okf.bundle.outline import outline_of, reference_in
from mkdocs_okf.bundle.paths import from_root, index_of, is_markdown
from mkdocs_okf.markdown.raw_html import with_end_tags
from mkdocs_okf.markdown.syntax import read_body
from mkdocs_okf.markdown.tokens import CLOSE, CODE, HEADINGS, NO_ATTRIBUTES, OPEN, TEXT, Token

INDEX_MARKER = "<!-- okf index:"
"""Starts both marks around the list that `okf index` keeps."""

_BEFORE_LINK = {"b", "em", "span", "strong", "summary", *HEADINGS}
_BEFORE_ENTRY = re.compile(rb"(?:<[^<>]*>|[^0-9A-Za-z<])*+")

_Span = tuple[int, int]
IsHidden = Callable[[Reference, str], bool]
"""Takes a link and its text."""


class HiddenMentions:
    """Tells which links of an index or log would give a hidden page away."""

    def __init__(
        self, bundle: Bundle, hidden: Set[str], folders: Set[str], excluded: Excluded
    ) -> None:
        self._excluded = excluded
        self._resolver, self._hidden, self._folders = bundle.resolver, hidden, folders
        pages = bundle.documents
        self._titles = {_plain(pages[path].title) for path in hidden}
        self._titles -= {_plain(pages[path].title) for path in pages.keys() - hidden}
        self._names = {posixpath.basename(path) for path in hidden}

    def is_hidden(self, origin: Document, reference: Reference, label: str) -> bool:
        kind, path, _, is_guessed, _ = self._resolver.resolve(origin.path, reference)
        written = from_root(origin.folder, unquote(reference.text.partition("#")[0]))
        if is_guessed and may_be_excluded(self._excluded, reference, written):
            return True
        if kind is TargetKind.FOLDER:
            return path not in self._folders or index_of(path) in self._hidden
        if kind is TargetKind.MISSING and may_be_excluded(self._excluded, reference, path):
            return True
        if kind is TargetKind.MISSING and (is_markdown(path) or "." not in path):
            # The page may have been renamed since, and nothing says to what.
            is_generated = origin.kind is Kind.LOG or INDEX_MARKER in origin.body
            if is_generated or posixpath.basename(path) in self._names:
                return True
        is_page = kind in (TargetKind.DOCUMENT, TargetKind.MISSING)
        return is_page and (path in self._hidden or _plain(label) in self._titles)


def may_be_excluded(excluded: Excluded, reference: Reference, path: str) -> bool:
    """For a link that finds nothing at `path`. One by name may mean any excluded page."""
    if reference.wiki_name is not None:
        return excluded is not nothing_excluded
    return any(map(excluded, (path, f"{path}.md", f"{path}/")))


def _plain(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold())) or title


@dataclass(slots=True)
class _Entry:
    """A list item, a row, a heading, a term, or a block or a line that opens with a link."""

    opening: Token
    doomed: bool = False

    @property
    def is_html(self) -> bool:
        return self.opening.attributes is not NO_ATTRIBUTES


def redact(document: Document, is_hidden: IsHidden) -> Document:
    source = document.body.encode()
    stream = [*with_end_tags(read_body(document.body, document.syntax).tokens)]
    headings: list[Token] = []
    cuts: list[_Span] = []
    for entry, end in _entries(stream, source, is_hidden):
        if entry.opening.text in HEADINGS:
            headings.append(entry.opening)
        if entry.doomed:
            cuts.append(_whole_lines(source, entry.opening.start, end))
    if not cuts:
        return document
    kept = bytearray(source)
    for start, end in cuts:
        _erase(kept, start, end)
    _erase_sections(kept, headings)
    body = kept.replace(b"\0", b"").decode(errors="replace")
    try:
        outline = outline_of(body, document.syntax, document.body_line)
    except UnreadableError:  # the dropped items held end tags, and what is left nests too deeply
        body, outline = "", Outline()
    return replace(document, body=body, outline=outline)


def _entries(
    stream: Sequence[Token], source: bytes, is_hidden: IsHidden
) -> Iterator[tuple[_Entry, int]]:
    """Each entry, and where it ends. A hidden link dooms the innermost one around it."""
    around: list[_Entry] = []
    is_term_doomed = False
    for index, token in enumerate(stream):
        if token.kind is CLOSE and around and token.text == around[-1].opening.text:
            is_end_tag = token.start == token.end or source.startswith(b"</", token.start)
            if is_end_tag if around[-1].is_html else token.start == around[-1].opening.start:
                is_term_doomed = around[-1].doomed if token.text == "dt" else is_term_doomed
                yield around.pop(), token.end
        elif token.kind is not OPEN:
            continue
        elif _opens_entry(stream, index, around):
            around.append(_Entry(token, doomed=token.text == "dd" and is_term_doomed))
        elif (link := reference_in(token)) and is_hidden(link, _label(stream, index)):
            start = source.rfind(b"\n", 0, token.start) + 1
            if around:
                around[-1].doomed = True
            elif _BEFORE_ENTRY.fullmatch(source, start, token.start):
                last = next((t for t in stream[index:] if t[:2] == (CLOSE, token.text)), token)
                end = source.find(b"\n", last.end)
                yield _Entry(token._replace(start=start), True), end if end > 0 else len(source)
    for entry in around:  # such as a `<p>` with no end tag, which a blank line ends
        end = source.find(b"\n\n", entry.opening.start)
        yield entry, end if end > 0 else len(source)


def _opens_entry(stream: Sequence[Token], index: int, around: Sequence[_Entry]) -> bool:
    token = stream[index]
    if token.attributes is not NO_ATTRIBUTES and around and not around[-1].is_html:
        return False  # an HTML tag inside a Markdown entry neither starts another nor ends that one
    if token.text == "tr":  # a table can't lose its head alone
        return stream[index - 1][:2] != (OPEN, "thead") or token.attributes is not NO_ATTRIBUTES
    if token.text in ("p", "div", "details", "figure") and not around:
        later = (each for each in stream[index + 1 : index + 12] if each.text.strip())
        first = next((each for each in later if each.text not in _BEFORE_LINK), token)
        return first.target is not None
    return token.text in ("li", "table", "dt", "dd") or (token.text in HEADINGS and not around)


def _label(stream: Sequence[Token], index: int) -> str:
    inside = takewhile(
        lambda token: (token.kind, token.text) != (CLOSE, "a"), stream[index : index + 50]
    )
    return "".join(token.text for token in inside if token.kind in (TEXT, CODE))


def _erase(text: bytearray, start: int, end: int) -> None:
    """Blank a span with NULs, which no body holds, so that other offsets stay valid."""
    text[start:end] = bytes(end - start)


def _whole_lines(source: bytes, start: int, end: int) -> _Span:
    """Take in the item's indentation, and leave the next line's and the blank lines before it."""
    line_start = source.rfind(b"\n", 0, start) + 1
    end = start + len(source[start:end].rstrip(b" \t\n>")) if source[start] != ord("<") else end
    line_end = source.find(b"\n", end) + 1 or len(source)
    if source[line_start:start].strip(b" \t>") or source[end:line_end].strip(b" \t\n>"):
        return start, end
    return line_start, line_end


def _erase_sections(text: bytearray, headings: list[Token]) -> None:
    """Those that have lost their heading, or all that was under it."""
    ends = dict.fromkeys(HEADINGS.values(), len(text))
    for heading in reversed(headings):
        level = HEADINGS[heading.text]
        section = text[heading.end : ends[level]]
        is_title = heading.start == 0 and level == 1
        is_emptied = b"\0" in section and not section.strip(b"\0 \t\n") and not is_title
        if is_emptied or text[heading.start] == 0:
            _erase(text, heading.start, ends[level])
        ends.update({deeper: heading.start for deeper in ends if deeper >= level})
