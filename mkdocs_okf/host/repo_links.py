"""Links from a page to the repository that `repo_url` names."""

from functools import cache
from pathlib import Path
from urllib.parse import quote, urlencode

from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.bundle.paths import way_to
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.site.text import Text, fill_plain
from mkdocs_okf.site.views.view import View


class RepoLinks:
    def __init__(self, config: MkDocsConfig, text: Text) -> None:
        self._url = (config.repo_url or "").rstrip("/").removesuffix(".git")
        self._docs = Path(config.docs_dir).resolve()
        self._words = text["page"]["report"]
        self._way_to = cache(self._find_way_to)

    def edit_uri(self, mount: Mount, path: str) -> str | None:
        """The file's path from docs_dir, which is where `edit_uri` points."""
        way = self._way_to(mount.root)
        return None if way is None else quote(way + path)

    def report_url(self, view: View, page_url: str | None) -> str | None:
        if not self._url or view.document is None:
            return None
        title = fill_plain(self._words["title"], title=view.entry.title)
        body = fill_plain(self._words["body"], file=view.path, url=page_url or view.place.url)
        if "gitlab" in self._url.lower():
            query = {"issue[title]": title, "issue[description]": body}
            return f"{self._url}/-/issues/new?{urlencode(query)}"
        return f"{self._url}/issues/new?{urlencode({'title': title, 'body': body})}"

    def _find_way_to(self, root: Path) -> str | None:
        if checkout_of(root) != checkout_of(self._docs):
            return None  # another repository, whose address we don't know
        way = way_to(root, self._docs)
        return way and ("" if way == "." else f"{way}/")
