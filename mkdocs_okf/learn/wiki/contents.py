"""The wiki as it is now: which page stands for what, and what people have made of it."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import Document, Kind
from mkdocs_okf.bundle.paths import folded
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.history import PERSONS
from mkdocs_okf.project.project import Project
from producer.file_names import candidates
from producer.merge.base import fingerprint, read_base

ORIGIN = "okf-learn"
_FOLDERS = ("feedback", "patterns", "proposals", "rounds", "runs", "skills", "studies")


class Wiki:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.pages: dict[str, Document] = {}
        """By the ids that requests use, wherever people have moved them."""
        self.edited: set[str] = set()
        self.entries = 0
        """How many of the journal's entries the pages show, at least."""
        self._project = Project.with_defaults(root)  # learning needs every page, published or not
        self._snapshot = self._project.scan()
        self._documents: dict[str, Document] = {}
        for document in sorted(self._snapshot.documents.values(), key=_originals_first):
            self.remember(document)

    def is_current(self) -> bool:
        return self._project.scan(parsed=self._documents).documents == self._snapshot.documents

    def remember(self, document: Document) -> None:
        self._documents[document.path] = document
        if document.fault and document.kind not in (Kind.INDEX, Kind.LOG):
            found = document.findings[-1]  # it may be a page of ours, which must not pass for gone
            raise RefusedError(document.path, found.message, found.line)
        base = read_base(document)
        is_copy = base and self.pages.get(base.name, document).path != document.path
        if base and base.origin == ORIGIN and not is_copy:
            self.pages[base.name] = document
            entry = base.memo.get("entry", "")
            self.entries = max(self.entries, int(entry) if entry.isdecimal() else 0)
            if fingerprint(document.body) != base.memo.get("body"):
                self.edited.add(base.name)
        elif document.is_content:
            self.pages[PERSONS + document.id] = document

    def bundle(self) -> Bundle:
        return self._snapshot.bundle(self._documents)

    def path_for(self, id_: str, folder: str) -> str:
        if id_ in self.pages:
            return self.pages[id_].path
        taken = set(map(folded, self._documents))
        return next(path for path in candidates(folder, id_, id_) if folded(path) not in taken)

    def is_retired(self, id_: str) -> bool:
        return id_ in self.pages and self.pages[id_].is_deprecated

    def advice(self) -> Iterator[tuple[str, Document]]:
        """Patterns, and whatever else people wrote or changed, unless it is deprecated."""
        for id_, page in self.pages.items():
            is_advice = id_.startswith(("pattern-", PERSONS)) or id_ in self.edited
            if is_advice and not page.is_deprecated:
                yield id_, page

    def is_pattern(self, id_: str) -> bool:
        """One that is there, and not deprecated."""
        if id_ not in self.pages or self.is_retired(id_):
            return False
        is_persons = id_.startswith(PERSONS) and (self.pages[id_].type or "").lower() == "pattern"
        return is_persons or id_.startswith("pattern-")


def _originals_first(document: Document) -> tuple[bool, int, str]:
    """People start a page by copying one. The original is the one that lies where we put it."""
    base, (folder, _, file) = read_base(document), document.path.partition("/")
    is_in_place = base is not None and folder in _FOLDERS and file == f"{base.name}.md"
    return not is_in_place, len(document.path), document.path
