"""The state machine. An event is checked in full before it changes anything.

Every journal of a released format must replay, so these checks can never be tightened. The rules
that a new reply must keep are in `reply_checks`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.learn import events
from mkdocs_okf.learn.events import Event, Replied, Scored, Started
from mkdocs_okf.learn.gate import Verdict, judge, mean
from mkdocs_okf.learn.history import PERSONS, Entry, Feedback, Lesson, Phase, Round, Run, Study
from mkdocs_okf.learn.journal import OutOfOrderError
from mkdocs_okf.learn.schemas import Check, Output, Pattern, Patterns, Proposal, Reply, Task
from mkdocs_okf.learn.skills.versions import Version


class State:
    def __init__(self) -> None:
        self.batches: list[Started] = []
        self.round = self.last_round = self.published = 0
        self.phase = Phase.DONE
        self.retained = Version()
        self.retained_scores: Mapping[str, Scored] = {}
        self.runs: dict[str, Run] = {}
        """Of the latest phase that has tasks."""
        self.training: dict[str, Run] = {}
        """Of every round."""
        self.patterns: dict[str, Lesson] = {}
        self.feedback: dict[str, Feedback] = {}
        self.withdrawn: set[str] = set()
        self.replies: dict[str, Replied] = {}
        self.scores: dict[str, Scored] = {}
        self.rounds: list[Round] = []
        self.entries: list[Entry] = []
        self.crashes: dict[str, str] = {}
        """Why the agent gave no reply, by request."""
        self.refusals: dict[str, str] = {}
        """The same, kept for the agent until it has replied."""
        self.is_isolated = True
        """Whether every reply of the latest batch was."""
        self.study: Study | None = None
        """Of the latest batch."""
        self._starting, self._baseline = self.retained, 0.0
        self._met: set[str] = set()
        """The requirements that the retained skill is known to meet."""

    @property
    def batch(self) -> Started:
        return self.batches[-1]

    @property
    def awaits_test(self) -> bool:
        return self.phase is Phase.DONE and bool(self.batch.tasks.test) and self.study is None

    def apply(self, event: Event) -> None:
        match event:
            case Started() if not (self.round and event.starting_skills):
                self._start(event)
            case _ if not self.round:
                raise OutOfOrderError("Nothing has been started.")
            case Replied():
                self._reply(event)
            case Scored() | events.Failed():
                self._score(event)
            case events.Gated() if self.phase is Phase.GATE:
                self._gate(event.outcome)
            case events.Crashed() if event.request in self.open_requests():
                self.crashes[event.request] = self.refusals[event.request] = event.reason
            case events.Retried():
                self.crashes.clear()
            case events.Unsealed() if self.awaits_test:
                # If no skill was admitted, one run of each task stands for both.
                versions = {each.round: each for each in (self._starting, self.retained)}
                self._open(Phase.TEST, self.batch.tasks.test, *versions.values())
            case events.Advised():
                feedback = Feedback(f"feedback-{len(self.feedback) + 1}", event)
                self.feedback[feedback.id] = feedback
                self.entries.append(feedback)
            case events.Withdrawn() if event.feedback in self.feedback:
                self.withdrawn.add(event.feedback)
            case events.Published() if event.entries <= len(self.entries):
                self.published = event.entries
            case _:
                raise OutOfOrderError(f"It can't happen in the phase {self.phase}.")
        self._advance()

    def open_requests(self) -> dict[str, type[Reply]]:
        """The shape of the reply that each one awaits."""
        if self.phase in (Phase.MAINTENANCE, Phase.PROPOSAL):
            return {self._id(self.phase): Patterns if self.phase is Phase.MAINTENANCE else Proposal}
        found: dict[str, type[Reply]] = dict.fromkeys(self.runs, Output)
        found |= dict.fromkeys(self.checks(), Check)
        return {id_: shape for id_, shape in found.items() if id_ not in self.replies}

    def standing_feedback(self) -> list[Feedback]:
        return [each for each in self.feedback.values() if each.id not in self.withdrawn]

    def checks(self) -> dict[str, Feedback]:
        """The requirements that the candidate is held to, by request."""
        if self.phase not in (Phase.VALIDATION, Phase.GATE):
            return {}
        return {self._id(f"check-{f.id}"): f for f in self.standing_feedback() if f.given.required}

    def verdict(self) -> Verdict:
        checks = self._checked()
        return judge(
            self.batch,
            {task: each.score for task, each in self.retained_scores.items()},
            {run.task.id: run.score for run in self.runs.values()},
            fails_requirement=not all(check.met for check in checks.values()),
            meets_new_requirement=bool(checks.keys() - self._met),
        )

    def _id(self, step: str) -> str:
        return f"round-{self.round}-{step}"

    def _start(self, event: Started) -> None:
        self.batches.append(event)
        self.round += 1
        self.last_round = self.round + event.rounds - 1
        self.retained_scores, self.crashes, self.study = {}, {}, None
        self.is_isolated = True
        if event.starting_skills:
            self.retained = Version.starting(event.starting_skills)
            self.entries.append(self.retained)
        self._starting = self.retained
        self._open(Phase.BASELINE, event.tasks.validation, self.retained)

    def _open(self, phase: Phase, tasks: Sequence[Task], *versions: Version) -> None:
        """A run of each task with each skill."""
        self.runs, self.phase = {}, phase
        for number, (version, task) in enumerate(product(versions, tasks), 1):
            id_ = self._id(f"{phase}-{number}")
            self.runs[id_] = Run(id_, self.round, self.batch, task, version)

    def _reply(self, event: Replied) -> None:
        id_, reply = event.request, event.reply
        if self.open_requests().get(id_) is not type(reply):
            raise OutOfOrderError(f"{quoted(id_)} is not open; `okf learn next` lists what is.")
        if isinstance(reply, Patterns) and not all(map(self._is_grounded, reply.patterns)):
            raise OutOfOrderError("A pattern names something that never was.")
        candidate = None
        if isinstance(reply, Proposal) and reply.action != "no_action":
            try:
                candidate = self.retained.after(reply, self.round)
            except ValueError as error:
                raise OutOfOrderError(str(error)) from error
        self.is_isolated &= event.is_isolated
        self.replies[id_] = event
        self.crashes.pop(id_, None)
        if isinstance(reply, Output):
            self.runs[id_] = replace(
                self.runs[id_],
                output=reply.output,
                by=event.by,
                files=event.files,
                trace=event.trace,
            )
        elif isinstance(reply, Patterns):
            for pattern in reply.patterns:
                name = pattern.id or f"pattern-{len(self.patterns) + 1}"
                earlier = self.patterns[name].sources if pattern.id else ()
                sources = tuple(dict.fromkeys(s for s in (*earlier, *pattern.sources) if s != name))
                self.patterns[name] = Lesson(name, self.round, event.by, pattern, sources)
                self.entries.append(self.patterns[name])
            self.phase = Phase.PROPOSAL
        elif candidate:
            self._open(Phase.VALIDATION, self.batch.tasks.validation, candidate)
        elif isinstance(reply, Proposal):
            self._end_round(None)

    def _is_grounded(self, pattern: Pattern) -> bool:
        known = {*self.patterns, *self.feedback, *self.training}
        return (not pattern.id or pattern.id in self.patterns) and all(
            id_ in known or id_.startswith(PERSONS) for id_ in pattern.sources
        )

    def _gate(self, outcome: events.Outcome) -> None:
        """The recorded outcome stands, unless no gate at all could have admitted the candidate."""
        verdict, checks = replace(self.verdict(), outcome=outcome), self._checked().values()
        has_cause = (
            bool(checks)
            if outcome == "required"
            else any(
                self.batch.sign * (run.score - self.retained_scores[run.task.id].score) > 0
                for run in self.runs.values()
            )
        )
        if verdict.is_admitted and not (has_cause and all(check.met for check in checks)):
            raise OutOfOrderError("The scores and the checks admit no candidate.")
        self._end_round(verdict)

    def _score(self, event: Scored | events.Failed) -> None:
        run = self.runs.get(event.request)
        if run is None or not run.awaits_score:
            remedy = "`okf learn status` lists the outputs that do"
            raise OutOfOrderError(f"{quoted(event.request)} awaits no score; {remedy}.")
        if isinstance(event, Scored):
            self.runs[run.id] = replace(run, scored=event, failure=None)
            self.scores[run.id] = event
        else:
            self.runs[run.id] = replace(run, failure=event.reason)

    def _advance(self) -> None:
        if not all(run.scored for run in reversed(self.runs.values())):
            return
        if self.phase is Phase.BASELINE:
            self.retained_scores = self._scores()
            self._baseline = mean([run.score for run in self.runs.values()])
            self._open(Phase.TRAINING, self.batch.tasks.train, self.retained)
        elif self.phase is Phase.TEST:
            self._end_study()
        elif self.phase is Phase.TRAINING:
            self.training |= self.runs
            self.phase = Phase.MAINTENANCE
        elif self.phase in (Phase.VALIDATION, Phase.GATE):
            self.phase = Phase.VALIDATION if self.open_requests() else Phase.GATE

    def _scores(self) -> dict[str, Scored]:
        return {run.task.id: run.scored for run in self.runs.values() if run.scored}

    def _checked(self) -> dict[str, Check]:
        replies = {each.id: self.replies[id_].reply for id_, each in self.checks().items()}
        return {id_: reply for id_, reply in replies.items() if isinstance(reply, Check)}

    def _end_study(self) -> None:
        runs, versions = self.runs.values(), (self._starting, self.retained)
        before, after = ({r.task.id: r.score for r in runs if r.version is v} for v in versions)
        rounds = tuple(each for each in self.rounds if each.batch is self.batch)
        by_hand = sum(self.scores[id_].by_hand for id_ in self.runs)
        self.study = Study(
            self.batch, *versions, self._baseline, rounds, before, after, by_hand, self.is_isolated
        )
        self.entries.append(self.study)
        self.phase = Phase.DONE

    def _end_round(self, verdict: Verdict | None) -> None:
        proposed, checks = self.replies[self._id(Phase.PROPOSAL)], self._checked()
        assert isinstance(proposed.reply, Proposal)
        candidate = next(iter(self.runs.values())).version if verdict else None
        ended = Round(
            self.round,
            self.batch,
            mean([run.score for run in self.training.values() if run.round == self.round]),
            tuple(id_ for id_, lesson in self.patterns.items() if lesson.round == self.round),
            self.retained,
            proposed.reply,
            proposed.by,
            verdict,
            tuple(checks.items()),
            sum(s.by_hand for s in (*self.retained_scores.values(), *self._scores().values())),
            candidate,
            self.is_isolated,
        )
        self.rounds.append(ended)
        self.entries.append(ended)
        if verdict and verdict.is_admitted and candidate:
            self.retained = candidate
            self.retained_scores, self._met = self._scores(), set(checks)
        if self.round == self.last_round:
            self.phase = Phase.DONE
        else:
            self.round += 1
            self._open(Phase.TRAINING, self.batch.tasks.train, self.retained)
