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
from mkdocs_okf.learn.history import Feedback, Lesson, Round, Run, Study, Version
from mkdocs_okf.learn.study import gain_of, retained_means
from mkdocs_okf.learn.wiki.contents import ORIGIN, Wiki
from mkdocs_okf.markdown.reader import ticks_around
from producer.merge.base import fingerprint
from producer.merge.body import new_body
from producer.merge.page import Page

PROCESS = "process:okf-learn"


@dataclass(frozen=True, slots=True)
class Pages:
    wiki: Wiki
    entry: int
    """The number of the entry that they are written for."""

    def starting_skill(self, version: Version) -> Page:
        fields = {"title": "Starting skill", "description": "The skill that learning began with."}
        body = _section("Instructions", fenced(version.skill.text, "markdown"))
        return self._page("skills", version.id, "Skill", PROCESS, fields, body)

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
        body = {"facts": "\n".join([*lines, f"* Skill: {self._link(run.version.id, 'none')}"])}
        if run.batch.publish_runs and run.scored:
            given = run.task.input
            texts = {
                "Instruction": run.task.instruction,
                "Input": given if isinstance(given, str | None) else json.dumps(given, indent=2),
                "Output": run.output,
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
        """An admitted skill, or a rejected proposal."""
        proposal, verdict = ended.proposal, ended.verdict
        assert verdict
        folder, kind = ("skills", "Skill") if verdict.is_admitted else ("proposals", "Proposal")
        result = f"{ended.result.capitalize()} in round {ended.number}: {verdict.reason}."
        fields = {
            "title": f"{kind} {ended.number}: {_brief(proposal.title, 200)}",
            "description": _brief(proposal.description, 1024) if verdict.is_admitted else result,
            "status": "" if verdict.is_admitted else DEPRECATED,
            "sources": self._sources(proposal.sources),
        }
        if verdict.is_admitted:
            body = _section("Instructions", fenced(proposal.skill, "markdown"))
            body |= _section("Scores", f"{result}\n\n{self._scores(ended)}")
        else:
            body = _section("Scores", self._scores(ended))
        checks = (
            f"* {self._link(id_, id_)} is {'met' if check.met else '**not met**'}: "
            + with_names(check.reason)
            for id_, check in ended.checks
        )
        body |= _section("Requirements", "\n".join(checks))
        body |= _section("Why it was proposed", _prose(proposal.reason))
        body |= _section("Change", fenced(ended.diff, "diff"))
        id_ = f"{kind.lower()}-{ended.number}"
        return self._page(folder, id_, kind, ended.by, fields, body)

    def round(self, ended: Round) -> Page:
        verdict = ended.verdict
        fields = {"title": f"Round {ended.number}", "description": f"It {summary(ended)}"}
        patterns = ", ".join(self._link(id_, id_) for id_ in ended.patterns)
        lines = [
            f"* Skill in training: {self._link(ended.incumbent.id, 'none')}",
            f"* Mean training score: {shown(ended.training_mean)} ({better(ended.batch)})",
            f"* Patterns written: {patterns or 'none'}",
        ]
        if verdict:
            id_ = f"{'skill' if verdict.is_admitted else 'proposal'}-{ended.number}"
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
        starting, retained = (self._link(each.id, "none") for each in skills)
        facts = [
            f"* Starting skill: {starting}",
            f"* Retained skill: {retained}",
            f"* Difference of the means: {gain.difference} ({better(study.batch)})",
        ]
        if study.scores_by_hand:
            facts.append(f"* Scores given by hand: {study.scores_by_hand}")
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
        if ended.incumbent.id in self.wiki.pages:
            notes.append(f"The incumbent was {self._link(ended.incumbent.id, '')}.")
        cells = (verdict.tasks, *verdict.means, len(verdict.won), len(verdict.lost))
        head = "| Validation tasks | Incumbent's mean | Candidate's mean | Won | Lost |"
        return f"{_table(head, cells)}\n\n{' '.join(notes)}"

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


def clipped(text: str, most: int) -> str:
    """Both ends stay, since an answer often comes last."""
    return text if len(text) <= most else f"{text[: most // 2]} […] {text[-most // 2 :]}"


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
