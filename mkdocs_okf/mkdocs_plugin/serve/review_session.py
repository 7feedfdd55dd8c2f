"""What one person does to bundles from the browser, and how to take it back."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import Content, Document
from mkdocs_okf.edit import disk
from mkdocs_okf.edit.deprecate import deprecate
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import ChangedError, RefusedError
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.owner import set_owner
from mkdocs_okf.edit.signing import key_for
from mkdocs_okf.edit.verify import plan_sign_off, stage_sign_offs
from mkdocs_okf.edit.writer import Writer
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
            )
            key = self._key or key_for(self.by, judged.bundle.reviewers, file.root, writer.now)
            return any(stage_sign_offs(writer, judged.bundle, [sign_off], key))

    def retire(self, file: ConceptFile, successor_id: str | None, reason: str) -> bool:
        with self._editing(file) as (writer, judged, concept):
            successor = _concept(judged.bundle, successor_id) if successor_id else None
            return deprecate(writer, judged.bundle, concept, successor, reason)

    def set_owner(self, file: ConceptFile, owner: str) -> bool:
        with self._editing(file) as (writer, judged, concept):
            return set_owner(writer, judged.bundle, concept, judged.verdicts[file.id], owner)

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


def _concept(bundle: Bundle, id_: str) -> Document:
    if id_ not in bundle.concepts:
        raise ChangedError(f"{id_}.md", "It has been moved or deleted, or can't be read.")
    return bundle.concepts[id_]
