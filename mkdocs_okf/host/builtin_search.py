"""Apply the publishing policy to the index of MkDocs's or Material's own `search` plugin."""

import json
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote

DEMOTION = 0.01
"""Material's scores span orders of magnitude, so a mild factor would change no order."""


def adjust_builtin_index(
    site_dir: Path, *, left_out: Collection[str], demoted: Collection[str]
) -> None:
    """Drop the pages in `left_out` and rank down those in `demoted`, both given by URL."""
    path = site_dir / "search" / "search_index.json"
    if not (left_out or demoted) or not path.is_file():
        return
    index = json.loads(path.read_bytes())
    dropped, lowered = set(map(_page, left_out)), set(map(_page, demoted))
    can_boost = "pipeline" in index.get("config", {})  # only Material's plugin has that option
    first, last = [], []
    for entry in index["docs"]:
        page = _page(entry["location"])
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
    path.write_text(content, "utf-8")
    offline = path.with_suffix(".js")  # the copy that Material's offline plugin makes
    if offline.is_file():
        offline.write_text(f"var __index = {content}", "utf-8")


def _page(url: str) -> str:
    return unquote(url.partition("#")[0]).removeprefix("./")
