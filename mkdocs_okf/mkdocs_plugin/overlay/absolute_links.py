"""Makes a link such as `/guide/setup.md` relative, if it names a file of the site.

MkDocs then resolves it like any other. A link that names no file is left alone, since it may lead
to another site on the same host. On a page with no trust key, only a link to a Markdown file is
mended, since that could never have worked.
"""

import posixpath
from collections.abc import Collection
from typing import Any
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor

from mkdocs_okf.bundle.paths import is_markdown

_ATTRIBUTES = {"a": "href", "img": "src"}


class AbsoluteLinks(Extension):
    def __init__(self, concepts: Collection[str]) -> None:
        """`concepts` are the paths of the pages that have a trust key."""
        super().__init__()
        self._concepts = concepts

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        md.treeprocessors.register(
            _Processor(md, self._concepts), "okf_absolute_links", 0.5
        )  # MkDocs's is 0


class _Processor(Treeprocessor):
    def __init__(self, md: Markdown, concepts: Collection[str]) -> None:
        super().__init__(md)
        self._concepts = concepts

    def run(self, root: Element) -> None:
        if "relpath" not in self.md.treeprocessors:  # some plugin's own use of the extensions
            return
        mkdocs: Any = self.md.treeprocessors["relpath"]
        folder = posixpath.dirname(f"/{mkdocs.file.src_uri}")
        for element in root.iter():
            attribute = _ATTRIBUTES.get(element.tag, "")
            address, hash_, fragment = element.get(attribute, "").partition("#")
            path = unquote(address)
            may_change = is_markdown(path) or mkdocs.file.src_uri in self._concepts
            if may_change and path.startswith("/") and mkdocs.files.get_file_from_path(path[1:]):
                element.set(attribute, quote(posixpath.relpath(path, folder)) + hash_ + fragment)
