"""Tells whether a produced page has taken its source's version of a part."""

from mkdocs_okf.bundle.model import Disagreement, Document
from mkdocs_okf.markdown.formatting import unformatted


def is_adopted(disagreement: Disagreement, page: Document) -> bool:
    """False where that can't be told, as for a passage that the source has dropped."""
    source, row = disagreement.source, disagreement.row
    if row is None:
        values = (page.title, page.description, page.type, page.status)
        return bool(source) and (source in values or f"\n{source}\n" in f"\n{page.body}\n")
    lines = (line for line in page.body.split("\n") if f"`{row}`" in line[1:].partition("|")[0])
    rows = [unformatted(line.replace("|", " | ")) for line in lines if line.startswith("|")]
    cell = unformatted(f"| {source.replace('|', ' | ')} |")
    return any(cell in each for each in rows) if source else not rows
