"""What one person does to bundles from the browser, and how to take it back."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import Content, Document
from mkdocs_okf.edit import disk
from mkdocs_okf.edit.commit import commit_files
from mkdocs_okf.edit.content import require_same_record
from mkdocs_okf.edit.deprecate import deprecate
from mkdocs_okf.edit.dispute import dispute
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import ChangedError, RefusedError
from mkdocs_okf.edit.frontmatter import require_readable
from mkdocs_okf.edit.log import UNLOGGED, Note
from mkdocs_okf.edit.owner import set_owner
from mkdocs_okf.edit.restore import Restored, restored
from mkdocs_okf.edit.signing import key_for
from mkdocs_okf.edit.verify import plan_sign_off, stage_sign_offs
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.history.git import checkout_of
from mkdocs_okf.project.judged import JudgedBundle
from mkdocs_okf.project.project import Project


@dataclass(frozen=True, slots=True)
class ConceptFile:
    root: Path
    id: str


class ReviewSession:
    """Each action says whether it changed a file, or raises RefusedError."""

    def __init__(self, by: str, key: Path | None, project_at: Callable[[Path], Project]) -> None:
        self.by, self._key, self._project_at = by, key, project_at
        self._done: defaultdict[ConceptFile, list[list[Draft]]] = defaultdict(list)

    def sign_off(
        self,
        file: ConceptFile,
        digest: str,
        days_to_next_check: int | None,
        served: Mapping[str, Content],
        *,
        makes_stable: bool,
    ) -> bool:
        """`served` has the bodies of an overlay's pages, as the browser was given them."""
        with self._editing(file) as (writer, judged, concept):
            judged = judged.with_rendered(served) if judged.mount.is_overlay else judged
            today = writer.now.replace(hour=0, minute=0, second=0, microsecond=0)
            due = today + timedelta(days_to_next_check) if days_to_next_check else None
            sign_off = plan_sign_off(
                writer,
                judged.bundle,
                concept,
                judged.verdicts[file.id],
                self.by,
                due,
                watch=judged.watch,
                is_logged=False,
                if_digest=digest,
                makes_stable=makes_stable,
            )
            key = self._key or key_for(self.by, judged.bundle.reviewers, file.root, writer.now)
            return any(stage_sign_offs(writer, judged.bundle, [sign_off], key))

    def retire(self, file: ConceptFile, successor_id: str | None, reason: str) -> bool:
        with self._editing(file) as (writer, judged, concept):
            successor = _concept(judged.bundle, successor_id) if successor_id else None
            return deprecate(writer, judged.bundle, concept, successor, reason)

    def set_owner(self, file: ConceptFile, owners: tuple[str, ...]) -> bool:
        with self._editing(file) as (writer, judged, concept):
            return set_owner(writer, judged.bundle, concept, judged.verdicts[file.id], owners)

    def dispute(self, file: ConceptFile, reason: str, quote: str) -> bool:
        with self._editing(file) as (writer, _, concept):
            return dispute(writer, concept, self.by, reason, quote, is_logged=False)

    def source(self, file: ConceptFile) -> Draft:
        with self._editing(file) as (writer, _, concept):
            return writer.as_loaded(concept)

    def edit(self, file: ConceptFile, version: str, text: str) -> bool:
        """`version` is the `disk.fingerprint` of the file that the text was typed over."""
        with self._editing(file) as (writer, _, concept):
            draft = _as_seen(writer, concept, version)
            edited = draft.spliced(Splice(0, len(draft.text), text.replace("\r\n", "\n")))
            require_readable(edited)
            require_same_record(draft, edited)
            return writer.stage(edited, UNLOGGED, author=self.by)

    def signed_version(self, file: ConceptFile) -> tuple[Draft, Restored]:
        """The file, and what `restore` would make of it."""
        with self._editing(file) as (writer, judged, concept):
            draft = writer.as_loaded(concept)
            return draft, restored(draft, judged.bundle, judged.verdicts[file.id], judged.watch.git)

    def restore(self, file: ConceptFile, version: str) -> bool:
        with self._editing(file) as (writer, judged, concept):
            draft = _as_seen(writer, concept, version)
            signed = restored(draft, judged.bundle, judged.verdicts[file.id], judged.watch.git)
            return writer.stage(signed.draft, UNLOGGED, keeps_date=True)

    @property
    def changed_files(self) -> list[Path]:
        """Those in git that it has written since the last commit, and has not put back."""
        drafts = (
            (f.root, draft) for f, done in self._done.items() for some in done for draft in some
        )
        files = {root / draft.path for root, draft in drafts if checkout_of(root)}
        return sorted(filter(Path.is_file, files))

    def commit(self) -> None:
        """Those files, and nothing else that is staged. It ends what can be undone."""
        for top, files in groupby(self.changed_files, checkout_of):
            commit_files(top or Path(), list(files), f"Review pages as {self.by}")
        self._done.clear()

    def can_undo(self, file: ConceptFile) -> bool:
        return bool(self._done.get(file))

    def undo(self, file: ConceptFile) -> bool:
        """Takes back the last action on that concept."""
        if not self.can_undo(file):
            return False
        drafts = self._done[file][-1]
        (page,) = (draft for draft in drafts if draft.document.id == file.id)
        with self._project_at(file.root).writing() as writer:
            if all(disk.read(file.root, draft.path) == draft.data for draft in drafts):
                disk.restore(file.root, drafts)
            elif disk.read(file.root, page.path) == page.data:  # the log has grown since
                writer.stage(page.reversed(), Note("Update", "is no longer retired."))
                writer.commit()
            else:
                raise RefusedError(page.path, "It has been edited since, so nothing was undone.")
        self._done[file].pop()
        return True

    @contextmanager
    def _editing(self, file: ConceptFile) -> Iterator[tuple[Writer, JudgedBundle, Document]]:
        project = self._project_at(file.root)
        with project.writing() as writer:
            judged = project.judged_files(writer.now)
            yield writer, judged, _concept(judged.bundle, file.id)
            if writer.commit():
                self._done[file].append(writer.written)


def _as_seen(writer: Writer, concept: Document, version: str) -> Draft:
    draft = writer.as_loaded(concept)
    if disk.fingerprint(draft.original) != version:
        raise ChangedError(concept.path, "It has changed since you opened it; open it again.")
    return draft


def _concept(bundle: Bundle, id_: str) -> Document:
    if id_ not in bundle.concepts:
        raise ChangedError(f"{id_}.md", "It has been moved or deleted, or can't be read.")
    return bundle.concepts[id_]
