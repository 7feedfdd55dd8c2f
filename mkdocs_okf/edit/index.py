"""Keeps each folder's `index.md` complete, around whatever people wrote in it.

Pages that an index doesn't mention are listed between two markers. Outside them, the only change
is the mark on a list item that leads to a deprecated page.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.files import Excluded, nothing_excluded
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.log_days import LOG
from mkdocs_okf.bundle.model import Document, Kind, Target, TargetKind
from mkdocs_okf.bundle.outline import reference_in
from mkdocs_okf.bundle.paths import ancestors, index_of, parent
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.markup import link, with_names
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.markdown.formatting import unformatted
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import CLOSE, OPEN, TokenKind
from mkdocs_okf.trust.redact import INDEX_MARKER

START = f"{INDEX_MARKER} this list is generated. To reword an entry, move it out. -->"
END = f"{INDEX_MARKER} end -->"

_MARK = "**Deprecated.**"
_MARKED = re.compile(rf" - {re.escape(_MARK)}$| {re.escape(_MARK)}", re.M)
_SEPARATOR = re.compile(r"(?: +[-–—]|:)(?= +\S)")
_WRAPPED_LINE = re.compile(r"^.*(?:\n  (?![*+-] |\d+[.)] )\S.*)*", re.M)
_WRAP = re.compile(r"\n  (?:\\(?=- ))?")
_OUR_ENTRY = re.compile(r"[*-] \[(?:\\.|[^\\\]])*+\]\([\w%.~-]+(?:/index)?\.md\)(?: - .*)?")


def update_indexes(
    writer: Writer, bundle: Bundle, excluded: Excluded = nothing_excluded
) -> list[RefusedError]:
    """Stage every index that is out of date. One that is refused doesn't stop the others."""
    refused = []
    for folder, entries in sorted(_entries(bundle).items()):
        if excluded(index_of(folder)):
            continue
        try:
            writer.stage(_updated(writer.read(index_of(folder)), entries, bundle))
        except RefusedError as error:
            refused.append(error)
    return refused


def start_root_index(writer: Writer) -> None:
    """For a bundle that a producer has begun."""
    with suppress(RefusedError):  # `update_indexes` reports it
        index = writer.read("index.md")
        if not index.text and writer.has_log:
            body = f"# Contents\n\n{START}\n{END}\n\nThe [history]({LOG}) lists every change."
            writer.stage(index.appended(f'---\nokf_version: "0.2"\n---\n\n{body}\n'))


def _entries(bundle: Bundle) -> Mapping[str, Mapping[str, str]]:
    """For each folder, the line for each of its subfolders and pages, by path and in order."""
    pages = [d for d in bundle.documents.values() if d.is_content and not d.meta.is_private]
    found: dict[str, dict[str, str]] = defaultdict(dict)
    found.update({doc.folder: {} for doc in bundle.documents.values() if doc.kind is Kind.INDEX})
    for folder in sorted({folder for page in pages for folder in ancestors(page.path)} - {""}):
        name, index = folder.rpartition("/")[2], bundle.documents.get(index_of(folder))
        index = None if index and index.meta.is_private else index
        title = index.meta.title if index else None
        found[parent(folder)][folder] = _entry(title or name, index_of(name), index)
    for page in sorted(pages, key=lambda p: (p.is_deprecated, p.title.casefold(), p.path)):
        found[page.folder][page.path] = _entry(page.title, page.path.rpartition("/")[2], page)
    return found


def _entry(title: str, path: str, document: Document | None) -> str:
    mark = _MARK if document and document.is_deprecated else ""
    about = f"{mark} {with_names(document.description or '') if document else ''}".strip()
    return f"* {link(title, path)}{' - ' if about else ''}{about}\n"


def _updated(index: Draft, entries: Mapping[str, str], bundle: Bundle) -> Draft:
    block, resolver = generated_list(index), bundle.resolver
    if block:
        # What a person typed between the markers is kept, above them.
        inside = _WRAPPED_LINE.findall(index.text[block[0] : block[1]].partition("\n")[2])[:-1]
        theirs = (line for line in inside if not _OUR_ENTRY.fullmatch(_WRAP.sub(" ", line)))
        kept = "\n".join(theirs).strip("\n")
        above = f"{kept}\n\n" if kept.strip() else ""
        bare = index.spliced(Splice(*block, f"{above}{START}\n{END}"))
    else:
        bare = index
    mentioned = {resolver.resolve(index.path, r).path for r in bare.document.outline.references}
    listing = "".join(line for path, line in entries.items() if path not in mentioned)
    if block:
        text = f"{above}{START}\n{listing}{END}"
        if above or unformatted(text) != unformatted(index.text[block[0] : block[1]]):
            index = index.spliced(Splice(*block, text))
    elif listing:
        heading = "## Also in this folder" if index.document.body.strip() else "# Contents"
        index = index.appended(f"{heading}\n\n{START}\n{listing}{END}\n")
        if generated_list(index) is None:
            raise RefusedError(index.path, "It ends inside a code block; close that block.")
    marks = (_mark(index.text, end, target, bundle) for end, target in _items(index, resolver))
    return index.spliced(*filter(None, marks))


def generated_list(index: Draft) -> tuple[int, int] | None:
    """From the start of the first marker to the end of the second."""
    if START not in index.text and END not in index.text:
        return None
    code = [
        range(index.offset_in_body(token.start), index.offset_in_body(token.end))
        for token in tokens(index.document.body)
        if token.kind is TokenKind.FENCED
    ]
    markers = re.compile(f"^(?:{re.escape(START)}|{re.escape(END)})(?=[ \t]*$)", re.M)
    found = markers.finditer(index.text, index.body_start)
    live = [match for match in found if not any(match.start() in span for span in code)]
    if not live:
        return None
    if [match[0] for match in live] != [START, END]:
        line = index.text.count("\n", 0, live[0].start()) + 1
        message = "The `okf index` markers are not one pair; remove them and the list between them."
        raise RefusedError(index.path, message, line)
    return live[0].start(), live[1].end()


def _items(index: Draft, resolver: Resolver) -> Iterator[tuple[int, Target]]:
    """Where the link ends and leads, for each list item outside the markers that opens with one."""
    start, end = generated_list(index) or (0, 0)
    source = index.document.body.encode()
    stream = (
        t for t in tokens(index.document.body) if t.text != "p" or t.kind not in (OPEN, CLOSE)
    )
    done, offset = 0, index.body_start
    for item, first in pairwise(stream):
        is_entry = (item.kind, item.text, first.kind, first.text) == (OPEN, "li", OPEN, "a")
        if is_entry and source.startswith(b"[", first.start) and (found := reference_in(first)):
            done, offset = first.end, offset + len(source[done : first.end].decode())
            if not start <= offset < end and index.text[offset - 1] in ")]":
                yield offset, resolver.resolve(index.path, found)


def _mark(text: str, end: int, target: Target, bundle: Bundle) -> Splice | None:
    if target.kind is not TargetKind.DOCUMENT:
        return None
    separator = _SEPARATOR.match(text, end)
    place = separator.end() if separator else end
    if not bundle.documents[target.path].is_deprecated:
        marked = _MARKED.match(text, end) or _MARKED.match(text, place)
        return Splice(*marked.span(), "") if marked else None
    line_end = text.find("\n", end)
    rest = text[end : line_end if line_end >= 0 else len(text)]
    if "deprecated" in rest.lower():
        return None
    return Splice(place, place, f" {_MARK}" if rest.strip() else f" - {_MARK}")
