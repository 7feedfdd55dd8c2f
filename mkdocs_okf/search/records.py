"""What the build hands to search."""

from dataclasses import dataclass

from mkdocs_okf.site.summaries import PageSummary


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """A published page. `html` is its rendered body alone."""

    entry: PageSummary
    html: str
    tags: tuple[str, ...] = ()
    successor: PageSummary | None = None
    is_listing: bool = False
    """An authored `index.md` or `log.md`. These mention everything, so they rank last."""
