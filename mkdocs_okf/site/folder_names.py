"""What to call a folder, given its index."""

import re
from collections.abc import Collection

from mkdocs_okf.bundle.model import Document

# Generators head an index with these, or with a type; neither names the folder.
_GENERIC_HEADINGS = frozenset(
    {"index", "contents", "concepts", "files", "subdirectories", "subfolders", "table of contents"}
)
_HEADING_THEN_PROSE = re.compile(r"\s*# .*\n\s*+(?![-*+#] |\d+[.)] |#|\Z)")
_MAX_LABEL = 40


def index_title(index: Document | None, types: Collection[str] = ()) -> str | None:
    """An index's sections are H1s over lists, so an opening H1 over prose is a title too."""
    if index is None or index.meta.title:
        return index.title if index else None
    introduces = _HEADING_THEN_PROSE.match(index.body)
    title = (index.outline.opening_heading if introduces else None) or index.title
    return None if title.lower() in _GENERIC_HEADINGS or title in types else title


def folder_label(folder: str, title: str | None) -> str:
    """For the navigation and listings, where a path or a sentence would not do."""
    if title and len(title) <= _MAX_LABEL and f"/{folder}" not in title:
        return title
    return humanised(folder.rpartition("/")[2])


def humanised(name: str) -> str:
    words = re.sub(r"(?<=[^\W\d])[-_]+|[-_]+(?=[^\W\d])", " ", name.lstrip(".")).strip() or name
    return words.capitalize() if words.islower() else words
