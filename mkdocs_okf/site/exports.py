"""The site for programs: `okf.json`, `llms.txt`, and each concept as Markdown."""

import json
from collections.abc import Iterator
from datetime import datetime

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.site.site import Site
from mkdocs_okf.site.text import Text

MANIFEST_FORMAT = 1
RESERVED_FILES = ("okf.json", "llms.txt", "sitemap.xml.gz", "search/search_index.json")


def exports(
    site: Site, config: MkDocsConfig, text: Text, now: datetime
) -> Iterator[tuple[str, str]]:
    """Each file's path under site_dir, and its content."""
    manifest = {"format": MANIFEST_FORMAT, "concepts": list(_concepts(site))}
    yield "okf.json", json.dumps(manifest, ensure_ascii=False, separators=(",", ":"))


def _concepts(site: Site) -> Iterator[dict[str, object]]:
    for bundle in site.bundles:
        documents, successors = bundle.publication.documents, bundle.publication.successors
        for path, node in bundle.nodes.items():
            concept = documents[path]
            yield {
                "id": concept.id,
                "bundle": bundle.mount.prefix,
                "url": node.entry.url,
                "title": concept.title,
                "type": concept.type,
                "description": concept.description,
                "tags": concept.tags,
                **node.entry.standing.as_json(),
                "superseded_by": documents[successors[path]].id if path in successors else None,
                "links": sorted(documents[p].id for p in bundle.linked(path) if p in bundle.nodes),
            }
