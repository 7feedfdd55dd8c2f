"""Resolves the links of a page that is a copy from a website, as that site would."""

from collections.abc import Mapping
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from mkdocs_okf.bundle.model import Document, Target, TargetKind
from mkdocs_okf.bundle.paths import is_markdown


class Originals:
    def __init__(self, documents: Mapping[str, Document]) -> None:
        self._urls = {path: url for path, page in documents.items() if (url := _original(page))}
        copies = sorted(self._urls, key=lambda path: (documents[path].is_deprecated, path))
        self._copies = {_plain(self._urls[path]): path for path in reversed(copies)}

    def resolve(self, origin: str, link: str) -> Target | None:
        if (base := self._urls.get(origin)) is None:
            return None
        try:
            url, below = urljoin(base, link), urljoin(f"{_plain(base)}/", link)
        except ValueError:
            return None
        # `resource` may have lost the slash that the page's own address ended in.
        if copy := self._copies.get(_plain(url)) or self._copies.get(_plain(below)):
            return Target(TargetKind.DOCUMENT, copy, unquote(urldefrag(url).fragment))
        is_unwritten_page = is_markdown(urlsplit(url).path) and not is_markdown(urlsplit(base).path)
        return None if is_unwritten_page else Target(TargetKind.ORIGINAL, url)


def _original(page: Document) -> str | None:
    url = page.meta.resource.text if page.meta.resource else ""
    return url if url.lower().startswith(("http://", "https://")) and " " not in url else None


def _plain(url: str) -> str:
    return unquote(url.partition("#")[0]).removesuffix("/index.html").rstrip("/")
