"""Stages one produced page: writes it anew, or merges it into the file that is there."""

from dataclasses import dataclass, replace
from enum import Enum

from mkdocs_okf.bundle.columns import TableColumns
from mkdocs_okf.bundle.frontmatter.keys import PRODUCED, TABLE_COLUMNS
from mkdocs_okf.bundle.status import DEPRECATED
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import set_value
from mkdocs_okf.edit.log import UNLOGGED, Note
from mkdocs_okf.edit.markup import escaped
from mkdocs_okf.edit.writer import Writer
from mkdocs_okf.edit.yaml_text import pair_lines
from producer.merge.base import Base, Mark, fingerprint, mark_of, read_base
from producer.merge.body import merge_body, new_body
from producer.merge.changes import Changes, Conflict
from producer.merge.columns import merge_columns
from producer.merge.disagreements import with_disagreements, without_adopted
from producer.merge.fields import merge_fields, wanted_fields
from producer.merge.page import Page

_RETIRED = Mark(fingerprint(DEPRECATED))


class Result(Enum):
    CREATED = "created"
    UPDATED = "updated"
    DEPRECATED = "deprecated"
    UNCHANGED = "unchanged"


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Result
    summary: str = ""
    """Of an update, in Markdown."""
    conflicts: tuple[Conflict, ...] = ()
    notice: str = ""
    """For the end of the run, where it is shown once."""

    def then(self, later: "Outcome") -> "Outcome":
        """Of a page that was put twice in one run."""
        if self.result is Result.CREATED or later.result is Result.UNCHANGED:
            return self
        summary = "; ".join(filter(None, (self.summary, later.summary)))
        return Outcome(later.result, summary, self.conflicts + later.conflicts)


class NotOursError(RefusedError):
    """The file is a person's, or another source's."""


def stage_page(writer: Writer, page: Page, note: Note | None = None) -> Outcome:
    """`note` takes the place of the entry that the log would get."""
    draft = writer.read(page.path)
    if not draft.text and draft.original is None:
        created = _new(draft, page, rfc_3339(writer.now))
        writer.stage(created, note or Note("Creation", "was added."), author=page.author)
        return Outcome(Result.CREATED)
    old = read_base(draft.document)
    if old is None or (old.origin, old.name) != (page.origin, page.name):
        cause = f"It describes {old.name} of {old.origin}" if old else f"It has no `{PRODUCED}`"
        message = f"{cause}, so it was left alone; move it away to have it produced."
        raise NotOursError(page.path, message)
    changes, before = Changes(), draft.document
    draft, fields = merge_fields(draft, page.fields, old.fields, changes)
    draft, body, grids = merge_body(draft, page.body, old, changes)
    draft = _with_base(draft, old, Base(old.origin, old.name, fields, body, grids, page.memo))
    summary = changes.summary()
    if page.columns:
        columns = merge_columns(
            before.meta.columns, page.columns, writer.now, is_edited=bool(summary)
        )
        if columns.written() != (before.meta.columns or TableColumns()).written():
            draft = set_value(draft, [TABLE_COLUMNS], columns.written())
    if not summary:
        writer.stage(without_adopted(draft), UNLOGGED, author=page.author)
        return Outcome(Result.UNCHANGED)
    draft = with_disagreements(draft, before, changes)
    writer.stage(draft, note or Note("Update", f"was updated: {summary}."), author=page.author)
    return Outcome(Result.UPDATED, summary, tuple(changes.conflicts))


def stage_retirement(writer: Writer, path: str, reason: str) -> Outcome:
    """Deprecate a page whose subject is gone, once. Producing the page again undoes this."""
    draft = writer.read(path)
    old = read_base(draft.document)
    if old is None or mark_of(old.fields, "status") == _RETIRED or draft.document.is_deprecated:
        return Outcome(Result.UNCHANGED)
    draft = set_value(draft, ["status"], DEPRECATED)
    draft = _with_base(draft, old, replace(old, fields={**old.fields, "status": (_RETIRED,)}))
    writer.stage(draft, Note("Deprecation", f"was retired: {escaped(reason)}"))
    return Outcome(Result.DEPRECATED, reason)


def stage_identity(writer: Writer, path: str, origin: str, name: str) -> None:
    """Have a page describe its subject under another name, or as part of another source."""
    draft = writer.read(path)
    if old := read_base(draft.document):
        writer.stage(_with_base(draft, old, replace(old, origin=origin, name=name)), UNLOGGED)


def _new(empty: Draft, page: Page, now: str) -> Draft:
    values, fields = wanted_fields(page.fields, {})
    text, body, grids = new_body(page.body)
    base = Base(page.origin, page.name, fields, body, grids, page.memo)
    values["generated"] = {"by": page.author, "at": now}
    head = "".join(pair_lines(key, value, 0) for key, value in values.items())
    records = {
        PRODUCED: base.written(),
        TABLE_COLUMNS: page.columns.written() if page.columns else {},
    }
    for name, record in records.items():
        lines = "".join(pair_lines(key, value, 2) for key, value in record.items() if value)
        head += lines and f"{name}:\n{lines}"
    return empty.appended(f"---\n{head}---\n" + (text and f"\n{text}\n"))


def _with_base(draft: Draft, old: Base, new: Base) -> Draft:
    before = old.written()
    for key, value in new.written().items():
        if value != before[key]:
            draft = set_value(draft, (PRODUCED, key), value)
    return draft
