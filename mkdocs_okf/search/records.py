"""What the build hands to search."""

from dataclasses import dataclass

from mkdocs_okf.search.documents import SearchText
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.views.view import View


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """A published page."""

    entry: PageSummary
    text: SearchText
    tags: tuple[str, ...] = ()
    successor: PageSummary | None = None
    is_listing: bool = False
    """An authored `index.md` or `log.md`. These mention everything, so they rank last."""

    @classmethod
    def of(cls, view: View, text: SearchText) -> "Record":
        """For the page of a written file."""
        bundle, document = view.bundle, view.document
        assert bundle
        assert document
        return cls(
            entry=view.entry,
            text=text,
            tags=bundle.spellings.tags_of(document),
            successor=bundle.successor(document.path),
            is_listing=not document.is_content,
        )
