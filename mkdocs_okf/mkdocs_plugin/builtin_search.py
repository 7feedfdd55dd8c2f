"""Apply the publishing policy to the index of MkDocs's or Material's own `search` plugin."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mkdocs_okf.site.views.view import View

INDEX_FILE = "search/search_index.json"

DEMOTION = 0.01
"""Material's scores span orders of magnitude, so a mild factor would change no order."""


def adjust_index_file(site_dir: Path, views: Iterable[View]) -> None:
    path = site_dir / INDEX_FILE
    if path.is_file():
        write_index_file(site_dir, json.loads(path.read_bytes()), views)


def write_index_file(site_dir: Path, index: dict[str, Any], views: Iterable[View]) -> None:
    """Without the generated pages, and with the deprecated ones ranked down."""
    dropped, lowered = set(), set()
    for view in views:
        if view.document is None or not view.is_searched:
            dropped.add(page_of(view.place.url))
        elif view.document.is_deprecated:
            lowered.add(page_of(view.place.url))
    can_boost = "pipeline" in index.get("config", {})  # only Material's plugin has that option
    first, last = [], []
    for entry in index["docs"]:
        page = page_of(entry["location"])
        if page in dropped:
            continue
        if page not in lowered:
            first.append(entry)
        elif can_boost:
            last.append(entry | {"boost": DEMOTION})
        elif "#" not in entry["location"]:
            # MkDocs's plugin has no weights. Without its sections a page is one result, and long.
            last.append(entry)
    index["docs"] = first + last
    # A prebuilt index holds the words of every page. Without one, the browser builds its own.
    index.pop("index", None)
    content = json.dumps(index, separators=(",", ":"))
    path = site_dir / INDEX_FILE
    path.write_text(content, "utf-8")
    offline = path.with_suffix(".js")  # the copy that Material's offline plugin makes
    if offline.is_file():
        offline.write_text(f"var __index = {content}", "utf-8")


def page_of(url: str) -> str:
    return unquote(url.partition("#")[0]).removeprefix("./")
