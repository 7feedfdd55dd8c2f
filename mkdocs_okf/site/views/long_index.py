"""Splits the body of a long index into parts with as many entries as a listing's page."""

from collections.abc import Iterator

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.markdown.parser import Part, link_definitions, top_level_blocks
from mkdocs_okf.markdown.syntax import without_comments
from mkdocs_okf.site.views.listings import PAGE_SIZE


def index_parts(index: Document) -> list[str]:
    """Empty if it fits on one page."""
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
