"""The files of a site that are not pages: data for its scripts, and exports for programs."""

import json
from collections.abc import Callable
from datetime import datetime
from functools import partial

from mkdocs_okf.export.llms import LLMS_FILE, LlmsFiles
from mkdocs_okf.export.manifest import MANIFEST_FILE, manifest
from mkdocs_okf.export.markdown import ConceptMarkdown
from mkdocs_okf.site.graph.data import graph_data
from mkdocs_okf.site.mounted import MountedBundle
from mkdocs_okf.site.plan import SitePlan
from mkdocs_okf.site.text import Text


def data_files(
    site: SitePlan, text: Text, now: datetime, *, description: str | None, site_url: str | None
) -> dict[str, Callable[[], str]]:
    """Each file's path under site_dir, and what makes its content."""
    llms = LlmsFiles(site, description, site_url, text)

    def markdown(bundle: MountedBundle, path: str) -> str:
        concept = bundle.publication.documents[path]
        root = site.exports[bundle.entries[path].url].root
        return ConceptMarkdown(bundle, concept, site.exports, text, root).write(now)

    return {
        ".nojekyll": str,  # or GitHub Pages would drop `_okf/` and convert the Markdown
        MANIFEST_FILE: lambda: _json(manifest(site)),
        site.graph_data.file: lambda: _json(graph_data(site.nodes, site.bundles[0].cache)),
        site.review_data.file: lambda: _json(site.queue.as_json()),
        **{file: partial(str, page) for file, page in site.redirects.items()},
        LLMS_FILE: llms.root_file,
        **llms.part_files(),
        **{
            site.exports[node.entry.url].file: partial(markdown, bundle, path)
            for bundle in site.bundles
            for path, node in bundle.nodes.items()
        },
    }


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
