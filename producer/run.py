"""One run of a producer over a bundle: it puts pages in batches, and ends with the indexes."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import islice
from typing import Any
from urllib.parse import quote

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.frontmatter.keys import PRODUCED
from mkdocs_okf.bundle.log_days import LOG
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.moves import Move
from mkdocs_okf.bundle.paths import folded
from mkdocs_okf.edit.disk import left_journal
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.index import start_root_index, update_indexes
from mkdocs_okf.edit.log import Note
from mkdocs_okf.edit.move import require_still_excluded, stage_move
from mkdocs_okf.edit.writer import Pending, Writer
from mkdocs_okf.errors import UserError
from mkdocs_okf.project.project import Project
from mkdocs_okf.trust.verdicts import Tier, judge
from mkdocs_okf.workers import parallel_map
from producer.changed_columns import changed_columns, reach_notices
from producer.dbt_links import dbt_links_to_change, stage_dbt_link
from producer.file_names import candidates, file_stem
from producer.merge.base import Base, read_base
from producer.merge.page import Page
from producer.merge.staging import (
    NotOursError,
    Outcome,
    Result,
    stage_identity,
    stage_page,
    stage_retirement,
)

Job = Callable[[Writer], Outcome | None]
Track = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Shows progress through some items, given a label and their number."""

RETIRING_FLAG = "--retire-all-missing"

_BATCH_PAGES, _BATCH_SECONDS = 50, 2
_PARALLEL_PAGES, _PAGE_WEIGHT = 400, 4


class ProducerRun:
    """The lock is held only while a batch is written, so people can sign off during a long run."""

    def __init__(self, project: Project, *, dry_run: bool = False) -> None:
        self._project, self.name = project, os.path.relpath(project.root)
        self.outcomes: dict[str, Outcome] = {}
        self.failures: list[str] = []
        self.notices: list[str] = []
        self.documents: dict[str, Document] = {}
        """With the excluded ones, or a page that was moved among them would be written anew."""
        self.bases: dict[str, Base] = {}
        with project.writing(dry_run=True) as rehearsal:  # which holds no lock
            self._rehearsal = rehearsal if dry_run else None
        if not dry_run and left_journal(project.root) is not None:
            with project.writing():  # finishes what a killed run began, such as a move
                pass
        self._queue: list[tuple[str, Job]] = []
        self._flushed = time.monotonic()
        self._placed: dict[str, dict[str, str]] = defaultdict(dict)
        self._catch_up()
        self._set_copies_aside()
        self._at_start = dict(self.documents), dict(self.bases)

    @cached_property
    def reviewed(self) -> Set[str]:
        """The paths of the concepts that were human-reviewed when this was first asked."""
        verdicts = judge(self.bundle())
        return {f"{id_}.md" for id_, each in verdicts.items() if each.tier is Tier.HUMAN_REVIEWED}

    def bundle(self) -> Bundle:
        return self._snapshot.bundle(self.documents)

    def would_change(self, page: Page) -> bool:
        try:
            with self._project.writing(dry_run=True) as writer:
                return stage_page(writer, page).result is not Result.UNCHANGED
        except RefusedError:
            return False

    def origins(self) -> set[str]:
        return {base.origin for base in self.bases.values()}

    def pages_of(self, origin: str) -> dict[str, str]:
        """Paths by name."""
        return {base.name: path for path, base in self.bases.items() if base.origin == origin}

    def place(self, origin: str, folder: str, wishes: Mapping[str, str]) -> dict[str, str]:
        """A path for each name. A page keeps the one it has, even if a person moved it.

        A person's file keeps its place too, and is reported when the page is put.
        """
        known = self._placed[origin] | self.pages_of(origin)
        placed = (path for paths in self._placed.values() for path in paths.values())
        taken = set(map(folded, (*self.bases, *placed)))
        theirs = {folded(path): path for path in self.documents}
        paths = {name: known[name] for name in wishes if name in known}
        # A name that is a file name as it stands chooses first.
        new = {name: file_stem(wish) != wish for name, wish in wishes.items() if name not in known}
        for name in sorted(new, key=lambda name: (new[name], name)):
            choices = candidates(folder, f"{origin} {name}", wishes[name])
            path = next(path for path in choices if folded(path) not in taken)
            taken.add(folded(path))
            paths[name] = self._placed[origin][name] = theirs.get(folded(path), path)
        return {name: paths[name] for name in wishes}

    def put(self, page: Page, note: Note | None = None) -> None:
        self.apply(page.path, partial(stage_page, page=page, note=note))

    def identify(self, path: str, origin: str, name: str) -> None:
        """`pages_of` gives the page under its new name after the next flush."""
        self.apply(path, partial(stage_identity, path=path, origin=origin, name=name))

    def move(self, old: str, new: str) -> None:
        """As `okf move` does. If that is refused, the page stays where it is."""
        self.flush()
        if self._rehearsal:
            self.notice(f"{old} would be moved to {new}.")
            return
        try:
            with self._writing() as writer:
                self._catch_up()
                bundle = self._project.with_history(self.bundle())
                require_still_excluded(bundle.root, Move(old, new), self._project.excluded)
                stage_move(writer, bundle, judge(bundle, writer.now), Move(old, new))
        except RefusedError as error:
            self.notice(f"{old} was not moved to {new}. {error}")
            return
        self._catch_up()
        if old in self.outcomes:
            self.outcomes[new] = self.outcomes.pop(old)

    def require_most_present(self, paths: Iterable[str], gone: Collection[str]) -> None:
        """If most of a source's `paths` are `gone`, it may be the wrong source."""
        current = [path for path in paths if not self.documents[path].is_deprecated]
        count = sum(path in gone for path in current)
        if 2 * count > len(current):
            raise UserError(
                f"The source lacks what {count:,} of its {len(current):,} pages describe, so no "
                f"page was changed. Check that it is the right one; if it is, add {RETIRING_FLAG}."
            )

    def retire(self, path: str, reason: str) -> None:
        self.apply(path, partial(stage_retirement, path=path, reason=reason))

    def apply(self, path: str, stage: Job) -> None:
        """Queue a change to one file."""
        self._queue.append((path, stage))
        # Each batch reads the log again, so batches grow with the bundle.
        is_full = len(self._queue) >= max(_BATCH_PAGES, len(self.documents) // 4)
        if is_full or time.monotonic() - self._flushed > _BATCH_SECONDS:
            self.flush()

    def apply_in_parallel(self, jobs: Iterable[tuple[str, Job]]) -> None:
        """Each job changes only its own file, and leaves nothing else behind but its outcome."""
        self.flush()
        jobs = iter(jobs)
        while batch := list(islice(jobs, max(_PARALLEL_PAGES, len(self.documents) // 4))):
            self._queue = batch
            self.flush(in_parallel=True)

    def fail(self, message: object) -> None:
        """Something was not produced, so the run will end as a failure."""
        self.failures.append(str(message))

    def notice(self, message: object) -> None:
        if str(message) not in self.notices:
            self.notices.append(str(message))

    def flush(self, *, in_parallel: bool = False) -> None:
        """Write what is queued. If one file can't be written, the others still are."""
        queue, self._queue = self._queue, []
        try:
            if queue:
                self._write(queue, in_parallel)
        except RefusedError as error:
            if not any(path == error.path for path, _ in queue):
                raise
            self.fail(error)
            self._queue = [job for job in queue if job[0] != error.path]
            self.flush()
        self._flushed = time.monotonic()

    def update_indexes(self) -> None:
        self.flush()
        if not self.documents or self._project.mount.is_overlay:
            return
        with self._writing() as writer:
            if not self._rehearsal:
                self._catch_up()  # people may have worked on other pages during the run
            start_root_index(writer)
            left_out = self._project.leaves_out
            listed = {path: each for path, each in self.documents.items() if not left_out(path)}
            refused = update_indexes(writer, self._snapshot.bundle(listed), left_out)
        self.failures += [str(error) for error in refused if str(error) not in self.failures]

    def finish(self) -> list[Draft]:
        """Returns what a dry run would have written."""
        self.flush()
        for path, other in dbt_links_to_change(self.documents, self.bases).items():
            self.apply(path, partial(stage_dbt_link, path=path, other=other))
        documents, bases = self._at_start
        if changes := changed_columns(documents, bases, self.documents, self.bases):
            self.notices += reach_notices(changes, self._snapshot.bundle(documents))
        self.update_indexes()
        return self._rehearsal.commit() if self._rehearsal else []

    def _catch_up(self) -> None:
        self._snapshot = self._project.scan(parsed=self.documents, with_excluded=True)
        for path in self.documents.keys() - self._snapshot.documents.keys():
            del self.documents[path]
            self.bases.pop(path, None)
        for path, document in self._snapshot.documents.items():
            if document is not self.documents.get(path):
                self._remember(document)

    def _set_copies_aside(self) -> None:
        """The original is the one that the log names first, else the one with the shortest path."""
        log = self.documents[LOG].body if LOG in self.documents else ""
        alike = defaultdict(list)
        for path, base in self.bases.items():
            alike[base.origin, base.name].append(path)
        for paths in (paths for paths in alike.values() if len(paths) > 1):
            paths.sort(key=lambda path: (-log.rfind(f"(/{quote(path)})"), len(path), path))
            for path in paths[1:]:
                del self.bases[path]
                self.notice(
                    f"{path}: It is a copy of {paths[0]}, so it was left alone; "
                    f"remove its `{PRODUCED}`."
                )

    def _remember(self, document: Document) -> None:
        self.documents[document.path] = document
        with suppress(RefusedError):  # it is reported if the page is put
            if base := read_base(document):
                self.bases[document.path] = base

    def _write(self, queue: Sequence[tuple[str, Job]], in_parallel: bool) -> None:
        outcomes, written, refusals = [], [], []
        with self._writing() as writer:
            if in_parallel:
                done = parallel_map(partial(_staged_apart, writer), queue, weight=_PAGE_WEIGHT)
                queue = [(path, each or job) for (path, job), each in zip(queue, done, strict=True)]
            for path, stage in queue:
                try:
                    if outcome := stage(writer):
                        outcomes.append((path, outcome))
                except RefusedError as error:
                    refusals.append(error)
                    continue
                if (draft := writer.staged(path)) is not None:
                    written.append(draft.document)
        for path, outcome in outcomes:
            self.outcomes[path] = self.outcomes.get(path, Outcome(Result.UNCHANGED)).then(outcome)
            if outcome.notice:
                self.notice(outcome.notice)
        for document in written:
            self._remember(document)
        for refusal in refusals:
            (self.notice if isinstance(refusal, NotOursError) else self.fail)(refusal)

    @contextmanager
    def _writing(self) -> Iterator[Writer]:
        if self._rehearsal:
            yield self._rehearsal
            return
        self._project.root.mkdir(parents=True, exist_ok=True)
        with self._project.writing() as writer:
            writer.parsed = self.documents
            yield writer
            writer.commit()


def _staged_apart(writer: Writer, queued: tuple[str, Job]) -> Job | None:
    """A job that only takes in what this one staged. None if it was refused."""
    path, stage = queued
    own = writer.apart(path)
    try:
        return partial(_take, stage(own), own.pending)
    except RefusedError:
        return None


def _take(outcome: Outcome | None, pending: Pending, writer: Writer) -> Outcome | None:
    writer.take(pending)
    return outcome
