"""The guarded writer: the only way in which a command changes a bundle."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mkdocs_okf.bundle.digest import digest_alone
from mkdocs_okf.bundle.log_days import LOG
from mkdocs_okf.bundle.model import Document, Kind
from mkdocs_okf.bundle.moves import MOVES_FILE, Move
from mkdocs_okf.bundle.timestamps import rfc_3339
from mkdocs_okf.edit import disk
from mkdocs_okf.edit.draft import Draft, Splice
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import require_readable, set_value
from mkdocs_okf.edit.lock import locked
from mkdocs_okf.edit.log import UNLOGGED, Note, in_order, merging_by_union, recorded, unrecorded
from mkdocs_okf.edit.misplaced import with_frontmatter_in_place
from mkdocs_okf.trust.disputes import CLOCK_SKEW


class Pending(NamedTuple):
    """What a writer has staged. Each of the log's entries comes with its file's path."""

    drafts: Mapping[str, Draft]
    entries: Sequence[tuple[str, str]]


class Writer:
    """`read` a file, edit the draft, `stage` it, and `commit`. Get one from `writing`."""

    def __init__(self, root: Path, now: datetime, *, dry_run: bool, keeps_log: bool) -> None:
        self.root, self._keeps_log = root, keeps_log
        self.now = now.astimezone(UTC)
        self._dry_run = dry_run
        self._staged: dict[str, Draft] = {}
        self._entries: list[tuple[str, str]] = []
        self._move: Move | None = None
        self.written: list[Draft] = []
        """All that the last commit wrote, which `disk.restore` can take back."""
        self.parsed: Mapping[str, Document] = {}
        """By path. A file that still has the text of one of these is not parsed again."""
        self._as_read = lru_cache(maxsize=1)(self._draft_of)  # nor is it by `stage`

    def read(self, path: str) -> Draft:
        """The file as last staged, else as it is on the disk. A missing one is empty."""
        if path in self._staged:
            return self._staged[path]
        draft = self._as_read(path, disk.read(self.root, path))
        require_readable(draft)
        return draft

    def as_loaded(self, concept: Document) -> Draft:
        """The concept's draft, provided that the file still is what the bundle was judged on."""
        draft = self.read(concept.path)
        found = Draft.of(draft.path, draft.original) if concept.irregular_text else draft
        if (found.document.head, found.document.body) != (concept.head, concept.body):
            raise RefusedError(concept.path, "It is being edited; save it, then run this again.")
        return draft

    @property
    def has_log(self) -> bool:
        """Or will have, after the next commit."""
        return bool(self._entries) or (self.root / LOG).is_file()

    def staged(self, path: str) -> Draft | None:
        return self._staged.get(path)

    def stage(
        self,
        draft: Draft,
        note: Note | None = None,
        *,
        author: str | None = None,
        keeps_date: bool = False,
    ) -> bool:
        """Queue a draft for the next commit, and say whether it changes anything.

        A concept needs a `note` for the log. If its meaning changes it needs an `author` too,
        who becomes `generated.by`, unless it is an earlier version that `keeps_date`.
        """
        disk.locate(self.root, draft.path)
        before = self._staged.get(draft.path) or self._as_read(draft.path, draft.original)
        if draft.data == before.data:
            return False
        require_readable(before)
        require_readable(draft)
        if draft.document.kind is Kind.CONCEPT:
            if note is None:
                raise ValueError(f"The change to {draft.path} needs a note for the log.")
            is_new = before.document.kind is not Kind.CONCEPT
            if not keeps_date and (is_new or _differ_in_meaning(before.document, draft.document)):
                draft = self._regenerated(draft, author)
        if note and note is not UNLOGGED and self._keeps_log and not draft.document.meta.is_private:
            self._entries.append((draft.path, note.entry(draft.document)))
        self._staged[draft.path] = draft
        return True

    def apart(self, path: str) -> "Writer":
        """One that stages changes to that file by itself, as in a worker. `take` brings them in."""
        other = Writer(self.root, self.now, dry_run=True, keeps_log=self._keeps_log)
        other.parsed = self.parsed
        other._staged = {path: self._staged[path]} if path in self._staged else {}
        return other

    @property
    def pending(self) -> Pending:
        return Pending(self._staged, self._entries)

    def take(self, pending: Pending) -> None:
        self._staged |= pending.drafts
        self._entries += pending.entries

    def stage_file(self, draft: Draft) -> bool:
        """One of `disk.OTHER_FILES`. Says whether it changes."""
        self._staged[draft.path] = draft
        return draft.is_changed

    def stage_copy(self, path: str, text: str) -> None:
        """A new file that is another bundle's as it stands, so its dates and reviews still hold."""
        if disk.read(self.root, path) is not None:
            raise RefusedError(path, disk.OTHER_CONTENT)
        self._staged[path] = Draft.of(path, None).appended(text)

    def stage_move(self, move: Move, relinked: Sequence[Draft], entry: str | None) -> None:
        """`relinked` have their old paths. Only links change in them, so they keep `generated`."""
        disk.require_movable(self.root, move)
        self._staged.update({draft.path: draft for draft in relinked})
        record = Draft.of(MOVES_FILE, disk.read(self.root, MOVES_FILE))
        end, gap = len(record.text), "" if record.text[-1:] in ("", "\n") else "\n"
        self._staged[MOVES_FILE] = record.spliced(Splice(end, end, gap + move.line))
        if entry and self._keeps_log:
            self._entries.append((MOVES_FILE, entry))
        self._move = move

    def commit(self) -> list[Draft]:
        """Write what is staged, the log last, and return the pages. A dry run only returns them."""
        day = self.now.date().isoformat()
        if self._entries:
            log = recorded(self._log_for_merging(), day, [entry for _, entry in self._entries])
            require_readable(log)
            self._staged.pop(LOG, None)
            self._staged[LOG] = log
        drafts = [draft for draft in self._staged.values() if draft.is_changed]
        entries = [
            (path, disk.fingerprint(self._staged[path].data), entry)
            for path, entry in self._entries
        ]
        move, self._move, self._staged, self._entries = self._move, None, {}, []
        if drafts and not self._dry_run:
            try:
                disk.replace_all(self.root, drafts, json.dumps([day, entries]).encode(), move)
            except (RefusedError, KeyboardInterrupt):
                with suppress(RefusedError):  # the journal stays for the next writer
                    _finish_interrupted_log(self.root)
                raise
        self.written = drafts
        return [draft for draft in drafts if draft.path not in disk.OTHER_FILES]

    def _draft_of(self, path: str, data: bytes | None) -> Draft:
        return with_frontmatter_in_place(replace(Draft.of(path, data), known=self.parsed.get(path)))

    def _log_for_merging(self) -> Draft:
        """Two branches add their entries at the same place, so git must be told to keep both."""
        log = self.read(LOG)
        try:
            attributes = Draft.of(disk.GIT_ATTRIBUTES, disk.read(self.root, disk.GIT_ATTRIBUTES))
        except RefusedError:  # a link, say, which git would not follow either
            return log
        wanted = merging_by_union(attributes, LOG)
        was_merged = not wanted.is_changed
        wanted = merging_by_union(wanted, MOVES_FILE) if self._move else wanted
        self._staged = {wanted.path: wanted, **self._staged}  # first, so no kill comes between
        return in_order(log) if was_merged else log

    def _regenerated(self, draft: Draft, author: str | None) -> Draft:
        if author is None:
            raise ValueError(f"The change of meaning in {draft.path} needs an author.")
        meta, at = draft.document.meta, rfc_3339(_after_reviews(draft.document, self.now))
        if meta.generated_by != author:
            draft = set_value(draft, ("generated", "by"), author)
        is_dated = draft.original is None and meta.generated_at and meta.generated_at.text == at
        return draft if is_dated else set_value(draft, ("generated", "at"), at)


@contextmanager
def writing(
    root: Path,
    now: datetime | None = None,
    *,
    dry_run: bool = False,
    patience: float = 60,
    keeps_log: bool = True,
) -> Iterator[Writer]:
    """A writer that has the bundle to itself. Load the bundle inside the block, not before it.

    `now` defaults to the moment at which the lock is taken. A dry run takes no lock.
    """
    root = root.resolve()
    if dry_run:
        yield Writer(root, now or datetime.now(UTC), dry_run=True, keeps_log=keeps_log)
        return
    with locked(root, patience):
        _finish_interrupted_log(root)
        yield Writer(root, now or datetime.now(UTC), dry_run=False, keeps_log=keeps_log)


def _differ_in_meaning(old: Document, new: Document) -> bool:
    is_same = (old.body, old.covered) == (new.body, new.covered)
    return not is_same and digest_alone(old) != digest_alone(new)


def _after_reviews(concept: Document, now: datetime) -> datetime:
    """A review without a digest lapses only if the change is dated after it."""
    times = (each.at.instant for each in concept.meta.verified if not each.digest)
    return max([now, *(at + timedelta(seconds=1) for at in times if at and at - now <= CLOCK_SKEW)])


def _finish_interrupted_log(root: Path) -> None:
    """Log the changes that a writer made before it was cut short, and only those."""
    journal = disk.left_journal(root)
    if journal is None:
        return
    try:
        if journal:
            disk.finish_move(root)
        day, entries = json.loads(journal) if journal else ("", [])
        made = [
            text for path, new, text in entries if disk.fingerprint(disk.read(root, path)) == new
        ]
        log = Draft.of(LOG, disk.read(root, LOG) if made else None)
        missing = unrecorded(log, day, made)
    except (ValueError, TypeError, AttributeError) as error:
        raise RefusedError(disk.STAGE, "Its journal is damaged; remove this folder.") from error
    if missing:
        require_readable(log)
        disk.replace_all(root, [recorded(log, day, missing)], journal)
    disk.clear_stage(root)
