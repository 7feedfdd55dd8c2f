"""The pages of an overlay as MkDocs wrote them. Nothing else says what such a page holds."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from mkdocs_okf.bundle.document import parse_document
from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.model import Document, Outline, Source, TargetKind
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.markdown.syntax import Syntax
from mkdocs_okf.project.config_file import config_name

_BUILDER = "mkdocs_okf.mkdocs_plugin.overlay"


@dataclass(frozen=True, slots=True)
class WrittenPage:
    url: str
    title: str
    markdown: str
    """Its links are paths from docs_dir."""
    description: str | None = None
    tags: list[str] = field(default_factory=list)
    is_searched: bool = True
    additions: str = ""
    """The HTML of our banner and list of sources. An encrypted page has none left."""


def without_text(source: Document) -> Document:
    """A page before MkDocs has written it: its title, and the keys that its banner shows."""
    meta = replace(
        source.meta, description=None, tags=(), aliases=(), resource=None, rejections=(), extra={}
    )
    return replace(
        source, meta=meta, head="", body="", irregular_text=None, outline=Outline(), meaning=None
    )


def as_written(source: Document, page: WrittenPage, resolver: Resolver) -> Document:
    """The file gives only the trust keys."""

    def is_shown(each: Source) -> bool:
        is_page = resolver.resolve(source.path, each.resource).kind is TargetKind.DOCUMENT
        texts = (each.title, each.author, None if is_page else each.resource.text)
        return bool(page.additions) and all(text in page.additions for text in texts if text)

    bare = without_text(source)
    text = parse_document(source.path, f"---\n---\n{page.markdown}".encode(), Syntax.GITHUB)
    meta = replace(
        bare.meta,
        title=page.title,
        description=page.description,
        tags=tuple(page.tags),
        is_searched=page.is_searched,
        sources=tuple(filter(is_shown, source.meta.sources)),
    )
    if not page.additions:
        meta = replace(meta, relations=(), contract=None)
    return replace(
        bare, title=page.title, meta=meta, body=text.body, outline=text.outline, syntax=text.syntax
    )


def build_pages(config: Path) -> Mapping[str, WrittenPage]:
    """Has MkDocs build the site, and gives its pages by path. Raises BundleError.

    It is a process of its own, since a plugin may print, exit, or not run twice in one.
    """
    # An extension's paths start at the folder that MkDocs runs in.
    here = Path.cwd()
    folder = here if here == checkout_of(config.parent) else config.parent
    with tempfile.TemporaryDirectory(prefix="okf-") as scratch:
        result = Path(scratch, "pages.json")
        paths = map(str, (config, Path(scratch, "site"), result))
        command = [sys.executable, "-P", "-m", _BUILDER, *paths]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
        if done.returncode or not result.exists():
            cause = " ".join(done.stderr.split())[-400:]
            raise BundleError(
                f"{config_name(config)}: MkDocs can't build this site, so its pages can't be read "
                f"({cause}); run `mkdocs build`, and mend what it reports."
            )
        return {path: WrittenPage(**page) for path, page in json.loads(result.read_bytes()).items()}
