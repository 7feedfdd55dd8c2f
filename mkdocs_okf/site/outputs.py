"""The files of a site that are not pages: data for its scripts, and exports for programs."""

import json
from collections.abc import Iterator
from datetime import datetime
from html import unescape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.site.exports.llms import LLMS_FILE, llms_files
from mkdocs_okf.site.exports.manifest import MANIFEST_FILE, manifest
from mkdocs_okf.site.exports.markdown import ConceptMarkdown
from mkdocs_okf.site.graph.data import graph_data
from mkdocs_okf.site.site import Site
from mkdocs_okf.site.text import Text
from mkdocs_okf.site.theme import SETTINGS_FILE

RESERVED_FILES = (
    *(MANIFEST_FILE, LLMS_FILE, SETTINGS_FILE),
    *("sitemap.xml.gz", "search/search_index.json"),
)
"""Written after the pages, by us or by MkDocs."""


def data_files(
    site: Site, config: MkDocsConfig, text: Text, now: datetime
) -> Iterator[tuple[str, str]]:
    """Each file's path under site_dir, and its content."""
    yield ".nojekyll", ""  # or GitHub Pages would drop `_okf/` and convert the Markdown
    yield MANIFEST_FILE, _json(manifest(site))
    yield site.graph_data.file, _json(graph_data(site.nodes))
    yield site.review_data.file, _json(site.queue.as_json())
    if not Path(config.site_dir, LLMS_FILE).exists():  # one among the ordinary files stays
        name = unescape(config.site_name)
        yield from llms_files(site, name, config.site_description, config.site_url, text)
    for bundle in site.bundles:
        for path, node in bundle.nodes.items():
            markdown = ConceptMarkdown(
                bundle, bundle.publication.documents[path], site.exports, text
            )
            yield site.exports[node.entry.url].file, markdown.write(now)


def write(file: Path, content: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode())


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
