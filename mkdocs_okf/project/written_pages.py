"""The pages of an overlay as MkDocs wrote them. Nothing else says what such a page holds."""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.document import parse_document
from mkdocs_okf.bundle.files import BundleError
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.model import Content, Document, Source, TargetKind
from mkdocs_okf.history.export import check_out
from mkdocs_okf.history.git import Repository, checkout_of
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


@dataclass(frozen=True, slots=True)
class WrittenSite:
    """Its mappings are keyed by path."""

    pages: Mapping[str, WrittenPage]
    bodies: Mapping[str, Content]
    """What a review covers of each page."""
    digests: Mapping[str, str]
    keys: Mapping[str, Mapping[str, Value]]
    """The frontmatter that a review covers, with what the `meta` plugin adds."""


def without_text(source: Document) -> Document:
    """A page before MkDocs has written it: its title, and the keys that its banner shows."""
    meta = replace(
        source.meta, description=None, tags=(), aliases=(), resource=None, rejections=(), extra={}
    )
    return Document(
        source.path,
        source.kind,
        source.title,
        meta,
        body_line=source.body_line,
        fault=source.fault,
        findings=source.findings,
        syntax=source.syntax,
    )


def as_written(source: Document, page: WrittenPage, bundle: Bundle) -> Document:
    """The file gives only the trust keys."""

    def is_shown(each: Source) -> bool:
        is_page = bundle.resolver.resolve(source.path, each.resource).kind is TargetKind.DOCUMENT
        is_named = is_page or each.resource in bundle.file_sources.get(source.path, ())
        texts = (each.title, each.author, None if is_named else each.resource.text)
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
        disputes = tuple(replace(each, reason="", quote="") for each in meta.disputes)
        meta = replace(meta, relations=(), contract=None, disputes=disputes)
    return replace(
        bare, title=page.title, meta=meta, body=text.body, outline=text.outline, syntax=text.syntax
    )


def running_folder(config: Path) -> Path:
    """Where to run MkDocs, since an extension's paths start there."""
    here = Path.cwd()
    return here if here == checkout_of(config.parent) else config.parent


def build_site(config: Path, folder: Path, *, hides: bool) -> WrittenSite:
    """Has MkDocs build the site from within that folder. Raises BundleError.

    It is a process of its own, since a plugin may print, exit, or not run twice in one.
    """
    with tempfile.TemporaryDirectory(prefix="okf-") as scratch:
        result = Path(scratch, "site.pickle")
        paths = map(str, (config, Path(scratch, "site"), result))
        command = [sys.executable, "-P", "-m", _BUILDER, *paths, "hide" if hides else "show"]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
        if done.returncode or not result.exists():
            cause = " ".join(done.stderr.split())[-400:]
            raise BundleError(
                f"{config_name(config)}: MkDocs can't build this site, so its pages can't be read "
                f"({cause}); run `mkdocs build`, and mend what it reports."
            )
        site: WrittenSite = pickle.loads(result.read_bytes())
        return site


@lru_cache(maxsize=16)
def build_old_site(config: Path, top: Path, commit: str) -> WrittenSite | None:
    """As that commit of the repository in `top` has it. None if MkDocs can't build it."""
    with tempfile.TemporaryDirectory(prefix="okf-") as scratch, suppress(BundleError, ValueError):
        copy = Path(scratch, top.name).resolve()
        check_out(Repository(top, ""), commit, copy)
        inside = (
            copy / each.resolve().relative_to(top) for each in (config, running_folder(config))
        )
        return build_site(*inside, hides=False)
    return None
