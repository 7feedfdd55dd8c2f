"""A page of the site, described but not yet rendered."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.summaries import PageSummary
from mkdocs_okf.site.urls import OutputPath


@dataclass(frozen=True, slots=True)
class View:
    place: OutputPath
    entry: PageSummary
    template: str
    """The name of a template in `theme_overrides/okf/`, without its suffix."""
    context: Mapping[str, object] = field(default_factory=dict)
    bundle: MountedBundle | None = None
    path: str | None = None
    """The file of the bundle that the page stands for. An index need not exist."""
    part: str | None = None
    """What the page shows of a long index's body."""
    listing_of: str | None = None
    """The file whose backlinks the page lists, or the index whose list it continues."""

    @property
    def document(self) -> Document | None:
        return self.bundle.publication.documents.get(self.path or "") if self.bundle else None

    @property
    def markdown(self) -> str:
        document = self.document
        return self.part if self.part is not None else document.body if document else ""

    @property
    def is_later_page(self) -> bool:
        """Of a list, or of a long index."""
        return "first" in self.context

    @property
    def is_file(self) -> bool:
        """Whether it is the page of a written file."""
        return self.document is not None and not self.is_later_page

    @property
    def is_searched(self) -> bool:
        return self.document is not None and self.document.meta.is_searched and self.is_file

    @property
    def is_overlaid(self) -> bool:
        return self.template == "overlay"

    @property
    def is_stub(self) -> bool:
        return self.template == "stub"
