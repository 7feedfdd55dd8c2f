"""Finds what a review covers of a page that MkDocs has written."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from mkdocs.structure.pages import Page

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.content import content_in, content_of, hash_of
from mkdocs_okf.bundle.files import read_bytes
from mkdocs_okf.bundle.model import Content
from mkdocs_okf.bundle.paths import is_markdown
from mkdocs_okf.bundle.tree import image_hash
from mkdocs_okf.mkdocs_plugin.overlay.to_markdown import site_file
from mkdocs_okf.mkdocs_plugin.overlay.to_tokens import NOT_REVIEWED, html_tokens
from mkdocs_okf.mkdocs_plugin.written_html import OPENING_TITLE, WrittenHtml, parsed


@dataclass(frozen=True, slots=True)
class BodyReader:
    bundle: Bundle
    site_dir: Path
    sources: Mapping[str, str]
    """The path in docs_dir of each file under site_dir."""

    def read(self, written: WrittenHtml, earlier: str) -> Content:
        """`earlier` is its content before other plugins took it, for a page that is encrypted."""
        page = written.page
        html = written.own_html(with_title=OPENING_TITLE.match(earlier) is not None)
        html = earlier if html is None else html
        link, file = partial(self._link, page), partial(self._file, page)
        tokens = list(html_tokens(parsed(f"<div>{html}</div>"), link, file))
        content = content_in(tokens)
        if any(token.text == NOT_REVIEWED for token in tokens):  # what is typed there still counts
            typed = content_of(self.bundle.documents[page.file.src_uri]).hash
            return replace(content, hash=hash_of([content.hash, typed]))
        return content

    def _link(self, page: Page, url: str) -> str:
        """A path from docs_dir if it has one, so that a move can be followed."""
        file, fragment = site_file(page.url, url), url.partition("#")[2]
        source = file and (self.sources.get(file) or self.sources.get(f"{file}/index.html"))
        if source:
            return f"/{quote(source)}#{fragment}".removesuffix("#")
        # MkDocs leaves a link to a file that it doesn't have as it was written.
        return url if file is None or is_markdown(file) else f"site:{file}#{fragment}"

    def _file(self, page: Page, url: str) -> str:
        """One that a plugin made has no source, so it is named by its bytes."""
        link, file = self._link(page, url), site_file(page.url, url)
        if file is None or unquote(link.partition("#")[0][1:]) in self.bundle.assets:
            return link
        made = image_hash(file, read_bytes(self.site_dir / file))
        return f"made:{made}" if made else link
