"""What the build hands to search."""

from dataclasses import dataclass

from mkdocs_okf.site.summaries import PageSummary


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """A published page."""

    entry: PageSummary
    text: bytes
    """What `search_text` makes of it."""
    tags: tuple[str, ...] = ()
    successor: PageSummary | None = None
    is_listing: bool = False
    """An authored `index.md` or `log.md`. These mention everything, so they rank last."""
