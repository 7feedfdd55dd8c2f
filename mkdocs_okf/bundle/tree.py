"""A bundle's files as a digest reads them: those on the disk, or those of some commit."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

from mkdocs_okf.bundle.files import text_of
from mkdocs_okf.bundle.links.resolver import Resolver
from mkdocs_okf.bundle.model import Document, Reference, Target, TargetKind

_LFS_POINTER = re.compile(rb"version https://git-lfs[^\n]*\noid sha256:([0-9a-f]{64})\n")


@dataclass(frozen=True, slots=True)
class Tree:
    """Paths start at the bundle's root. A file that is not there gives None."""

    resolve: Callable[[str, Reference], Target]
    page: Callable[[str], Document | None]
    data: Callable[[str], bytes | None]

    @classmethod
    def of_page(cls, page: Document) -> "Tree":
        """One that holds nothing else, for comparing two versions of a file."""
        pages = {page.path: page}
        return cls(Resolver(PurePath(), pages, ()).resolve, pages.get, lambda _: None)

    def computation(self, concept: Document) -> str | None:
        """The text of the file that `computation` names."""
        named = concept.meta.contract.computation if concept.meta.contract else None
        target = self.resolve(concept.path, named) if named else None
        if target is None or target.kind not in (TargetKind.ASSET, TargetKind.DOCUMENT):
            return None
        data = self.data(target.path)
        return None if data is None else text_of(data)


def image_hash(path: str, data: bytes | None) -> str | None:
    return None if data is None else file_hash(data, is_text=path.lower().endswith(".svg"))


def file_hash(data: bytes, *, is_text: bool) -> str:
    """The same on every checkout, whatever git does about line ends and large files."""
    if pointer := _LFS_POINTER.match(data):
        return pointer[1].decode()
    return hashlib.sha256(data.replace(b"\r\n", b"\n") if is_text else data).hexdigest()
