"""The wiki's pages. Paths and keys are ours, and others' text goes in only as text.

No page names a validation task, since the Maintainer and the Proposer read the wiki.
"""

import json
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.status import DEPRECATED
from mkdocs_okf.edit.markup import code, escaped, fenced, link_to, with_names
from mkdocs_okf.learn.gate import better, shown
from mkdocs_okf.learn.history import Feedback, Lesson, Round, Run, Study
from mkdocs_okf.learn.schemas import UNNAMED
from mkdocs_okf.learn.skills.versions import Revision, Version
from mkdocs_okf.learn.study import gain_of, retained_means
from mkdocs_okf.learn.traces import clipped
from mkdocs_okf.learn.wiki.contents import ORIGIN, Wiki
from mkdocs_okf.markdown.reader import ticks_around
from producer.merge.base import fingerprint
from producer.merge.body import new_body
from producer.merge.page import Page

PROCESS = "process:okf-learn"
NOT_ISOLATED = "The agent was not isolated, so it may have read the answers."


@dataclass(frozen=True, slots=True)
class Pages:
    wiki: Wiki
    entry: int
    """The number of the entry that they are written for."""

    def starting_skill(self, revision: Revision) -> Page:
        title = "Starting skill" + ("" if revision.id == "skill-0" else f": {revision.name}")
        fields = {"title": title, "description": "The skill that learning began with."}
        return self._page("skills", revision.id, "Skill", PROCESS, fields, self._skill(revision))

    def feedback(self, feedback: Feedback, *, is_withdrawn: bool) -> Page:
        given = feedback.given
        fields = {
            "title": feedback.id.replace("feedback-", "Feedback "),
            "description": _brief(given.text),
            "status": DEPRECATED if is_withdrawn else "",
        }
        fence = ticks_around(given.text, 3)
        body = {"text": f"{fence}text\n{given.text}\n{fence}"}  # `fenced` would tidy it
        if given.required:
            body["note"] = "This is a requirement: no skill is admitted unless it meets it."
        return self._page("feedback", feedback.id, "Feedback", given.by, fields, body)

    def run(self, run: Run) -> Page:
        about = f"Scored {shown(run.score)} on a training task in round {run.round}."
        fields = {"title": _brief(f"Run of {run.task.id}, round {run.round}"), "description": about}
        lines = [
            f"* Task: {code(run.task.id)}",
            f"* Score: {shown(run.score)} ({better(run.batch)})",
        ]
        body = {"facts": "\n".join([*lines, f"* Skill: {self._links(run.version)}"])}
        if run.batch.publish_runs and run.scored:
            given = run.task.input
            texts = {
                "Instruction": run.task.instruction,
                "Input": given if isinstance(given, str | None) else json.dumps(given, indent=2),
                "Output": run.output,
                "Trace": run.trace,
                "The scorer's feedback": run.scored.feedback,
            }
            for heading, text in texts.items():
                body |= _section(heading, fenced(clipped(text, 20_000), "text") if text else "")
        return self._page("runs", run.id, "Training Run", run.by, fields, body)

    def pattern(self, lesson: Lesson) -> Page:
        pattern = lesson.pattern
        fields = {
            "title": _brief(pattern.title, 200),
            "description": _brief(pattern.advice),
            "sources": self._sources(lesson.sources),
        }
        body = _section("Observation", _prose(pattern.observation))
        body |= _section("Advice", _prose(pattern.advice))
        return self._page("patterns", lesson.id, "Pattern", lesson.by, fields, body)

    def candidate(self, ended: Round) -> Page:
        """An admitted skill, or a proposal that was rejected or that retired one."""
        proposal, verdict, (old, new) = ended.proposal, ended.verdict, ended.change
        assert verdict
        skill = new if verdict.is_admitted else None
        folder, kind = ("skills", "Skill") if skill else ("proposals", "Proposal")
        name = ended.incumbent.name_in(proposal)
        is_named = name != UNNAMED and (ended.incumbent.skills.keys() - {name} or not old)
        result = f"{ended.result.capitalize()} in round {ended.number}: {verdict.reason}."
        result = result if new else f"It retires the skill {name}. {result}"
        fields = {
            "title": f"{kind} {ended.number}{f', {name}' if is_named else ''}: "
            + _brief(proposal.title, 200),
            "description": _brief(skill.description or result, 1024) if skill else result,
            "status": "" if verdict.is_admitted else DEPRECATED,
            "sources": self._sources(proposal.sources),
        }
        body = self._skill(skill) if skill else {}
        body |= _section("Scores", (f"{result}\n\n" if skill else "") + self._scores(ended))
        checks = (
            f"* {self._link(id_, id_)} is {'met' if check.met else '**not met**'}: "
            + with_names(check.reason)
            for id_, check in ended.checks
        )
        body |= _section("Requirements", "\n".join(checks))
        body |= _section("Why it was proposed", _prose(proposal.reason))
        read = ", ".join(self._link(id_, id_) for id_ in dict.fromkeys(proposal.traces))
        body |= _section("Traces that were read", read)
        body |= _section("Change", fenced(ended.diff, "diff"))
        return self._page(folder, ended.page_id, kind, ended.by, fields, body)

    def round(self, ended: Round) -> Page:
        verdict = ended.verdict
        fields = {"title": f"Round {ended.number}", "description": f"It {summary(ended)}"}
        patterns = ", ".join(self._link(id_, id_) for id_ in ended.patterns)
        lines = [
            f"* Skill in training: {self._links(ended.incumbent)}",
            f"* Mean training score: {shown(ended.training_mean)} ({better(ended.batch)})",
            f"* Patterns written: {patterns or 'none'}",
        ]
        if verdict:
            id_ = ended.page_id
            lines.append(f"* {ended.result.capitalize()}: {self._link(id_, id_)}")
        body = {"facts": "\n".join(lines)}
        body |= _section("Why no action", "" if verdict else _prose(ended.proposal.reason))
        return self._page("rounds", f"round-{ended.number}", "Round", PROCESS, fields, body)

    def study(self, study: Study) -> Page:
        gain, last = gain_of(study), study.rounds[-1].number
        verdict, skills = gain.verdict, (study.starting, study.retained)
        cells = (verdict.tasks, *verdict.means, len(verdict.won), len(verdict.lost))
        about = "On {} test tasks, the mean went from {} to {}.".format(*cells)
        fields = {"title": f"Study after round {last}", "description": f"{about} {gain.conclusion}"}
        starting, retained = map(self._links, skills)
        facts = [
            f"* Starting skill: {starting}",
            f"* Retained skill: {retained}",
            f"* Difference of the means: {gain.difference} ({better(study.batch)})",
        ]
        if study.scores_by_hand:
            facts.append(f"* Scores given by hand: {study.scores_by_hand}")
        if not study.is_isolated:
            facts.append(f"* **{NOT_ISOLATED}**")
        head = "| Test tasks | Starting mean | Retained mean | Won | Lost |"
        rounds = (f"* {self._link(f'round-{e.number}', '')} {summary(e)}" for e in study.rounds)
        body = _section("Result", "\n\n".join((_table(head, cells), "\n".join(facts))))
        body |= _section("Rounds", "\n\n".join((_plot(study), "\n".join(rounds))))
        return self._page("studies", f"study-{last}", "Study", PROCESS, fields, body)

    def _scores(self, ended: Round) -> str:
        verdict = ended.verdict
        assert verdict
        notes = [f"{better(ended.batch).capitalize()}."]
        if threshold := ended.batch.min_improvement:
            notes.append(f"The mean had to improve by more than {threshold:g}.")
        if ended.scores_by_hand:
            notes.append(f"Scores given by hand: {ended.scores_by_hand} of {2 * verdict.tasks}.")
        if ended.incumbent.skills:
            notes.append(f"The incumbent was {self._links(ended.incumbent)}.")
        if not ended.is_isolated:
            notes.append(f"**{NOT_ISOLATED}**")
        cells = (verdict.tasks, *verdict.means, len(verdict.won), len(verdict.lost))
        head = "| Validation tasks | Incumbent's mean | Candidate's mean | Won | Lost |"
        return f"{_table(head, cells)}\n\n{' '.join(notes)}"

    def _skill(self, revision: Revision) -> dict[str, str]:
        answers = ", ".join(self._link(id_, id_) for id_ in revision.answers)
        purpose = revision.purpose and _prose(revision.purpose) + (
            answers and f"\n\nSee {answers}."
        )
        files = (
            f"## {code(path)}\n\n" + _file(path, file.text if file.base64 is None else None)
            for path, file in revision.skill.files.items()
        )
        _, *earlier = revision.history()
        return {
            **_section("Purpose", purpose),
            **_section("Instructions", fenced(revision.skill.text, "markdown")),
            **_section("Files", "\n\n".join(files)),
            **_section("History", "\n".join(f"* {self._link(e.id, e.id)}" for e in earlier)),
        }

    def _links(self, version: Version) -> str:
        return ", ".join(self._link(e.id, e.name) for e in version.skills.values()) or "none"

    def _link(self, id_: str, otherwise: str) -> str:
        return link_to(self.wiki.pages[id_]) if id_ in self.wiki.pages else escaped(otherwise)

    def _sources(self, ids: Iterable[str]) -> Value:
        found = (self.wiki.pages[id_] for id_ in dict.fromkeys(ids) if id_ in self.wiki.pages)
        return tuple({"resource": f"/{quote(page.path)}"} for page in found)

    def _page(
        self,
        folder: str,
        id_: str,
        kind: str,
        author: str,
        fields: Mapping[str, Value],
        body: Mapping[str, str],
    ) -> Page:
        memo = {"entry": str(self.entry), "body": fingerprint(new_body(body)[0])}
        path = self.wiki.path_for(id_, folder)
        return Page(path, ORIGIN, id_, author, {"type": kind, **fields}, body, memo)


def summary(ended: Round) -> str:
    """Follows the round's name."""
    if (verdict := ended.verdict) is None:
        return "ended with no action."
    before, after = verdict.means
    return (
        f"{ended.result} the candidate, as {verdict.reason}: mean {before} → {after}; "
        f"won {len(verdict.won)} and lost {len(verdict.lost)} of {verdict.tasks}."
    )


def _file(path: str, text: str | None) -> str:
    language = re.sub(r"\W", "", path.rpartition(".")[2]) if "." in path else ""
    return "It is not text." if text is None else fenced(clipped(text, 20_000), language)


def _table(head: str, cells: Sequence[object]) -> str:
    return f"{head}\n|{'--:|' * len(cells)}\n| {' | '.join(map(str, cells))} |"


def _plot(study: Study) -> str:
    means = retained_means(study)
    low, high = min(0, *means), max(0, *means)
    names = ", ".join(['"Start"', *(f'"{each.number}"' for each in study.rounds)])
    lines = [
        "%%{init: {'xyChart': {'height': 300}, 'themeVariables': {'xyChart': "
        "{'plotColorPalette': '#1a5cad', 'backgroundColor': 'transparent'}}}}%%",
        "xychart-beta",
        '  title "Mean of the retained skill on the validation tasks"',
        f'  x-axis "Round" [{names}]',
        f"  y-axis {low:f} --> {max(high, low + 1):f}",
        f"  line [{', '.join(f'{each:f}' for each in means)}]",
    ]
    return fenced("\n".join(lines), "mermaid")


def _section(heading: str, text: str) -> dict[str, str]:
    name = heading.lower()
    return {f"{name}:heading": f"# {heading}", name: text} if text else {}


def _brief(text: str, most: int = 160) -> str:
    words = " ".join(text.replace("`", "").split()) or " ".join(text.split())
    short = textwrap.shorten(words, most, placeholder="…")
    return short if len(short) > most // 2 or len(words) <= most else f"{words[: most - 1]}…"


def _prose(text: str) -> str:
    return "\n\n".join(map(with_names, filter(str.strip, re.split(r"\n\s*\n", text))))
