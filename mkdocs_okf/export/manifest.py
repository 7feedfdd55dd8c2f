"""`okf.json`, which lists the published concepts."""

from collections.abc import Iterator

from mkdocs_okf.export.verdict import verdict_keys
from mkdocs_okf.site.plan import SitePlan

MANIFEST_FILE = "okf.json"
FORMAT = 1


def manifest(site: SitePlan) -> dict[str, object]:
    return {"format": FORMAT, "concepts": list(_concepts(site))}


def _concepts(site: SitePlan) -> Iterator[dict[str, object]]:
    for bundle in site.bundles:
        documents, successors = bundle.publication.documents, bundle.publication.successors
        for path, node in bundle.nodes.items():
            concept, linked = documents[path], bundle.publication.linked[path]
            yield {
                "id": concept.id,
                "bundle": bundle.mount.prefix,
                "url": node.entry.url,
                "title": concept.title,
                "type": concept.type,
                "description": concept.description,
                "tags": concept.tags,
                "owners": bundle.publication.owners(path),
                **verdict_keys(concept, bundle.publication),
                "superseded_by": documents[successors[path]].id if path in successors else None,
                "links": sorted(documents[p].id for p in linked if p in bundle.nodes),
            }
