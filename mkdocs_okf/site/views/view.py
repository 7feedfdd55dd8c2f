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

    @property
    def document(self) -> Document | None:
        return self.bundle.publication.documents.get(self.path or "") if self.bundle else None

    @property
    def is_stub(self) -> bool:
        return self.template == "stub"
