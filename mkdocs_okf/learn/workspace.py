"""A workspace in use. Each change goes to the journal first, and then to the wiki."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.bundle.moves import is_plain_path
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.lock import locked
from mkdocs_okf.edit.writer import writing
from mkdocs_okf.learn import events
from mkdocs_okf.learn.events import Event, Replied
from mkdocs_okf.learn.history import Phase, Run
from mkdocs_okf.learn.journal import JOURNAL, Journal, OutOfOrderError, replace_file
from mkdocs_okf.learn.reply_checks import faults_of
from mkdocs_okf.learn.schemas import Proposal, Reply
from mkdocs_okf.learn.state import State
from mkdocs_okf.learn.tasks.approval import command_for, reason_to_refuse
from mkdocs_okf.learn.tasks.batches import copies_of, hashes, is_intact
from mkdocs_okf.learn.tasks.scorers import built_in_score, score
from mkdocs_okf.learn.traces import MOST_TRACE, clipped
from mkdocs_okf.learn.wiki.contents import Wiki
from mkdocs_okf.learn.wiki.staging import stage_entry, stage_home

WIKI = "wiki"
PATIENCE = 120
_OUTPUTS = "outputs"


class Workspace:
    """`state` and `wiki` are as the last call left them. No lock is held between calls."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.state = State()
        self.journal = Journal(root / JOURNAL, self.state.apply)
        self._wiki: Wiki | None = None
        self.refresh()

    @property
    def wiki(self) -> Wiki:
        if self._wiki is None:
            self._wiki = Wiki((self.root / WIKI).resolve())
        return self._wiki

    def refresh(self) -> None:
        """Take in what others did, and finish what a killed process left half done."""
        with self._locked():
            pass

    def add(self, event: Event) -> None:
        with self._locked():
            self._append(event)
            self._settle()

    def record(self, event: Replied, files: Mapping[str, bytes] | None = None) -> bool:
        """False if this very reply is there already. `files` are those that a task wrote."""
        with self._locked():
            if earlier := self.state.replies.get(event.request):
                if earlier.reply in (event.reply, _without_action(event.reply)):
                    return False
                message = f"{quoted(event.request)} has another reply already, which stays."
                raise RefusedError(str(self.root), f"{message} `okf learn next` lists open ones.")
            if event.request in self.state.open_requests() and (faults := self.faults(event.reply)):
                raise RefusedError(event.request, " ".join(faults[:3]))
            if files and event.request in self.state.runs:
                self._keep_outputs(event.request, files)
                event = event.model_copy(update={"files": hashes(files)})
            is_training = self.state.phase is Phase.TRAINING
            trace = clipped(event.trace.strip(), MOST_TRACE) if is_training else ""
            self._append(event.model_copy(update={"trace": trace, "reply": self._as_meant(event)}))
            self._settle()
        return True

    def score_by_hand(self, event: events.Scored) -> bool:
        """False if this very score is there already. A scorer that works is never overruled."""
        with self._locked():
            if self.state.scores.get(event.request) == event:
                return False
            run = self.state.runs.get(event.request)
            if self.state.batch.has_scorer and run and not run.scored and not run.failure:
                message = (
                    "The scorer scores it; --score is for an output that the scorer failed on."
                )
                raise RefusedError(event.request, message)
            self._append(event)
            self._settle()
        return True

    def faults(self, reply: Reply) -> list[str]:
        return faults_of(reply, self.state, self.wiki)

    def score_outputs(self, *, retry: bool = False) -> None:
        """Those that await the scorer, if it is approved; with `retry`, those it failed on too."""
        due = [run.id for run in self.unscored() if retry or run.failure is None]
        if not self.state.batch.has_scorer or not due:
            return
        # A lock of its own: each output is scored once, and the journal stays free meanwhile.
        with FileLock(self.root / ".scoring.lock"):
            self.refresh()
            for id_ in due:
                run = self.state.runs.get(id_)
                if not (run and run.awaits_score) or (run.failure and not retry):
                    continue
                if (result := self._score(run)) is None:
                    return
                with self._locked():
                    if any(each.id == id_ for each in self.unscored()):  # else scored by hand
                        self._append(result)
                        self._settle()

    def unscored(self) -> list[Run]:
        return [run for run in self.state.runs.values() if run.awaits_score]

    def for_scorer(self, run: Run) -> dict[str, object]:
        files = list(copies_of(self.root, run.batch, run.task))
        task = {**run.task.model_dump(), "files": files}
        written = [{"name": name, "path": path} for name, path in self._outputs(run).items()]
        return {"task": task, "output": run.output, **({"files": written} if written else {})}

    def obstacle(self, request: str | None = None) -> str | None:
        """Why outputs, or this one, are left without a score, and what to do about it."""
        if not (runs := [run for run in self.unscored() if request in (None, run.id)]):
            return None
        by_hand = f"`{command_for('record', self.root)} {runs[0].id} --score NUMBER`"
        if not self.state.batch.has_scorer:
            return f"There is no scorer, so give each output its score, as in {by_hand}."
        if reason := self.unapproved():
            return reason
        if (failed := next((run for run in runs if run.failure), None)) is None:
            return None
        return (
            f"The scorer failed on {failed.id}: {failed.failure}. The output is kept; "
            f"mend the scorer and run `{command_for('retry', self.root)}`, "
            "or record a score by hand."
        )

    def unapproved(self) -> str | None:
        """Why the scorer's command may not run, if there is one."""
        scorer = self.state.batch.scorer
        return reason_to_refuse(self.root, scorer) if scorer else None

    def _as_meant(self, event: Replied) -> Reply:
        """To propose the present skill again is to take no action."""
        reply = event.reply
        is_open = event.request in self.state.open_requests()
        if is_open and isinstance(reply, Proposal) and reply.action == "propose":
            return reply if self.state.retained.is_changed_by(reply) else _without_action(reply)
        return reply

    def _score(self, run: Run) -> events.Scored | events.Failed | None:
        if built_in := run.batch.built_in_scorer:
            files = self._outputs(run)
            return built_in_score(built_in, run.id, run.task.reference, run.output or "", files)
        if run.batch.scorer is None or self.unapproved():
            return None
        return score(run.batch.scorer, run.id, self.for_scorer(run))

    def _keep_outputs(self, request: str, files: Mapping[str, bytes]) -> None:
        """They lie as the task left them, since code may import its neighbours."""
        shutil.rmtree(self.root / _OUTPUTS / request, ignore_errors=True)  # what a killed run left
        for name, data in files.items():
            if not is_plain_path(name):
                raise RefusedError(name, "A task's file can't have this name; rename it.")
            replace_file(self.root / _OUTPUTS / request / name, data)

    def _outputs(self, run: Run) -> dict[str, str]:
        """The path of each file that the task wrote, by its name."""
        files = {name: self.root.resolve() / _OUTPUTS / run.id / name for name in run.files}
        for name, file in files.items():
            if not is_intact(file, run.files[name]):
                raise RefusedError(str(file), "It is no longer what the task wrote; restore it.")
        return {name: str(file) for name, file in files.items()}

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with locked(self.root, PATIENCE):
            self.journal.catch_up()
            if not self.state.batches:
                message = "The journal holds no batch of tasks; restore it from a copy."
                raise RefusedError(str(self.journal.file), message)
            self._settle()
            yield

    def _append(self, event: Event) -> None:
        try:
            self.journal.append(event, datetime.now(UTC))
        except OutOfOrderError as error:
            raise RefusedError(str(self.root), str(error)) from error

    def _settle(self) -> None:
        folder, state = self.root / WIKI, self.state
        if folder.is_symlink():
            raise RefusedError(str(folder), "It is a symbolic link; put the real folder here.")
        if not folder.exists():
            if state.published:
                self._append(events.Published(entries=0))
            folder.mkdir()
        with _paths_from(folder), writing(folder) as writer:
            if self._wiki and not self._wiki.is_current():
                self._wiki = None
            if self.wiki.entries > len(state.entries):
                remedy = "restore the journal, or move this folder away to have it written anew"
                raise RefusedError(str(writer.root), f"It is ahead of the journal; {remedy}.")
            for feedback in state.standing_feedback():
                if self.wiki.is_retired(feedback.id):
                    self._append(events.Withdrawn(feedback=feedback.id))
            if state.phase is Phase.GATE:
                self._append(events.Gated(outcome=state.verdict().outcome))
            if not state.published:
                stage_home(writer)
                for draft in writer.commit():
                    self.wiki.remember(draft.document)
            for number in range(state.published + 1, len(state.entries) + 1):
                stage_entry(writer, self.wiki, state, number)
                for draft in writer.commit():
                    self.wiki.remember(draft.document)
                self._append(events.Published(entries=number))


def _without_action(reply: Reply) -> Reply:
    return (
        reply.model_copy(update={"action": "no_action"}) if isinstance(reply, Proposal) else reply
    )


@contextmanager
def _paths_from(folder: Path) -> Iterator[None]:
    """The writer names a file from the wiki's root, and the user is somewhere else."""
    try:
        yield
    except RefusedError as error:
        error.args = (os.path.join(folder, str(error)),)
        raise
