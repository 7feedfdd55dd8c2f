"""What a page shows besides its text, and is found by."""

import posixpath
from collections.abc import Iterator

from mkdocs_okf.bundle.model import Document
from mkdocs_okf.trust.policy import Publication


def labels_of(document: Document, publication: Publication) -> Iterator[str]:
    meta = document.meta
    yield from (meta.type or "", *meta.tags, *meta.aliases)
    if document.is_content:
        yield posixpath.basename(document.id)
        yield from (owner.rpartition(":")[2] for owner in publication.owners(document.path))
    yield meta.resource.text if meta.resource else ""
    yield from (rejection.term for rejection in meta.rejections)
