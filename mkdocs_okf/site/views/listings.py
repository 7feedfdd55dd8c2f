"""Lists of pages, grouped and split into pages of bounded size."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.paths import joined
from mkdocs_okf.markdown.parser import Part, link_definitions, top_level_blocks
from mkdocs_okf.markdown.syntax import without_comments
from mkdocs_okf.site.summaries import PageSummary, natural_order
from mkdocs_okf.site.urls import UrlSpace
from mkdocs_okf.site.views.view import View

PAGE_SIZE = 200
_PAGER_REACH = 3


@dataclass(frozen=True, slots=True)
class Row:
    entry: PageSummary
    group: str
    count: int | None = None
    """How many pages lie behind it, if it is a folder, a tag or a type."""


@dataclass(frozen=True, slots=True)
class Listing:
    """One page of a list."""

    groups: tuple[tuple[str, tuple[Row, ...]], ...]
    total: int
    number: int
    pager: tuple[tuple[int, str], ...]
    """Numbers and URLs of the first, the last and nearby pages. Empty if there is only one."""


def by_type(entries: Iterable[PageSummary], untyped: str) -> list[Row]:
    """Rows grouped by type. Flagged pages come last, and so do groups that hold nothing else."""
    groups: dict[str | None, list[PageSummary]] = {}
    for entry in sorted(entries, key=lambda entry: entry.order):
        groups.setdefault(entry.type, []).append(entry)
    names = sorted(groups, key=lambda n: (groups[n][0].order[0], n is None, natural_order(n or "")))
    return [Row(entry, name or untyped) for name in names for entry in groups[name]]


def paged(
    first: View, rows: Sequence[Row], stem: str, urls: UrlSpace, parts: Sequence[str] = ()
) -> Iterator[View]:
    """`first`, and a view for each further page, each with its rows as its `listing`.

    `parts` are those of a long index. The rows start under the last of them.
    """
    starts = [*[len(rows)] * len(parts[1:]), *range(0, max(len(rows), 1), PAGE_SIZE)]
    places = [first.place]
    places += [urls.page(joined(stem, f"page-{n}")) for n in range(2, len(starts) + 1)]
    shared = {k: v for k, v in first.context.items() if k in ("trail", "compact", "banner")}
    for index, (start, place) in enumerate(zip(starts, places, strict=True)):
        near = range(max(index - _PAGER_REACH, 0), min(index + _PAGER_REACH + 1, len(places)))
        shown = sorted({0, *near, len(places) - 1}) if len(places) > 1 else []
        groups = groupby(rows[start : start + PAGE_SIZE], lambda row: row.group)
        listing = Listing(
            groups=tuple((name, tuple(members)) for name, members in groups),
            total=len(rows) if start < len(rows) else 0,
            number=index + 1,
            pager=tuple((other + 1, places[other].url) for other in shown),
        )
        part = parts[index] if index < len(parts) else None
        if index == 0:
            yield replace(first, context={**first.context, "listing": listing}, part=part)
            continue
        entry = replace(first.entry, url=place.url, description=None)
        context = {**shared, "listing": listing, "first": first.entry}
        if part is None:
            yield View(place, entry, "listing", context, listing_of=first.path or first.listing_of)
        else:
            yield replace(first, place=place, entry=entry, context=context, part=part)


def index_parts(index: Document) -> list[str]:
    """A long index's body, in parts of a listing's size. Empty if it fits on one page."""
    if len(index.outline.references) <= PAGE_SIZE:
        return []
    body = without_comments(index.body, index.syntax)  # or a cut might fall inside one
    source, blocks = body.encode(), list(top_level_blocks(body))
    cuts = [(0, b""), *_cuts(source, blocks)]
    notes = (block for block in blocks if block.name == "FootnoteDefinition")
    definitions = b"".join(
        b"\n\n" + source[start:end] for _, start, end in (*link_definitions(body), *notes)
    )
    ends = [start for start, _ in cuts[1:]] + [len(source)]
    parts = [
        (repeated + source[start:end] + definitions).decode()
        for (start, repeated), end in zip(cuts, ends, strict=True)
    ]
    return parts if parts[1:] else []


def _cuts(source: bytes, blocks: list[Part]) -> Iterator[tuple[int, bytes]]:
    """Where each later part starts, and the heading and table's head that it repeats."""
    count, heading, heading_start = 0, b"", None
    for name, start, end in blocks:
        text = source[start:end]
        if name == "Heading" and b"[" not in text:
            heading = text + b"\n"
            heading_start = start if heading_start is None else heading_start
            continue
        lines = text.splitlines(keepends=True) if name == "Table" else [text]
        head = b"".join(lines[:2]) if name == "Table" else b""
        for number, line in enumerate(lines[2:] if head else lines):
            if count == PAGE_SIZE and b"[" in line:
                count = 0
                if number == 0 and heading_start is not None:
                    yield heading_start, b""
                else:
                    yield start + len(head) * bool(number), heading + head * bool(number)
            count, start = count + (b"[" in line), start + len(line)
        heading_start = None
