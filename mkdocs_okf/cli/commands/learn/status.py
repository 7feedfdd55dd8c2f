"""`okf learn status`"""

import json
import shlex
from pathlib import Path

import click

from mkdocs_okf.bundle.findings import quoted
from mkdocs_okf.cli.commands.learn.workspace import folder_argument, opened, say_round, say_tasks
from mkdocs_okf.cli.terminal import counted, say
from mkdocs_okf.errors import UsageError
from mkdocs_okf.learn.gate import better, mean, shown
from mkdocs_okf.learn.history import Phase
from mkdocs_okf.learn.tasks.approval import command_for
from mkdocs_okf.learn.workspace import WIKI, Workspace


@click.command()
@folder_argument
@click.argument("request", required=False)
def status(folder: Path, request: str | None) -> None:
    """Show where learning stands, and the tasks that each candidate won and lost.

    With REQUEST, print an output that awaits its score, with its task and reference, as JSON.
    """
    with opened(folder) as workspace:
        if request is None:
            _show(workspace)
        elif run := next((run for run in workspace.unscored() if run.id == request), None):
            click.echo(json.dumps(workspace.for_scorer(run), indent=2))
        else:
            raise UsageError(f"{quoted(request)} awaits no score; omit it to list those that do.")


def _show(workspace: Workspace) -> None:
    state, scorer = workspace.state, workspace.state.batch.scorer
    if state.phase is Phase.DONE:
        say(f"Done after round {state.round}.", bold=True)
    else:
        waiting = counted(len(state.open_requests()), "open request")
        say(f"Round {state.round} of {state.last_round}: {state.phase}, with {waiting}.", bold=True)
    skills = state.retained.skills
    ages = {
        n: f"from round {e.round}" if e.round else "the starting one" for n, e in skills.items()
    }
    skill = ", ".join(f"{name} ({age})" if len(ages) > 1 else age for name, age in ages.items())
    scores = [each.score for each in state.retained_scores.values()]
    scored = scores and f", with a validation mean of {shown(mean(scores))} ({better(state.batch)})"
    say(f"Skill:  {skill or 'none'}{scored or ''}")
    patterns = sum(map(workspace.wiki.is_pattern, workspace.wiki.pages))
    feedback = counted(len(state.standing_feedback()), "piece")
    say(f"Wiki:   {workspace.root / WIKI}, {counted(patterns, 'pattern')}, {feedback} of feedback")
    if scorer:
        approval = "not approved" if workspace.unapproved() else "approved"
        say(f"Scorer: `{shlex.join(scorer.command)}` in {scorer.folder}, {approval}")
    elif built_in := state.batch.built_in_scorer:
        say(f"Scorer: {built_in.name}, built in")
    else:
        say("Scorer: none; scores are given by hand")
    if state.rounds:
        say()
    for ended in state.rounds:
        say_round(ended)
        say_tasks(ended)
    if state.awaits_test or state.study:
        say(f"`{command_for('report', workspace.root)}` gives the gain on the test tasks.")
    if state.crashes:
        say()
        say("Requests that the agent gave no usable reply to:", bold=True)
        for id_, reason in state.crashes.items():
            say(f"  {id_}: {reason}")
        say(f"`{command_for('run', workspace.root)} --retry` tries them again.")
    if unscored := workspace.unscored():
        say()
        say("Outputs without a score:", bold=True)
        for run in unscored:
            say(f"  {run.id}" + (f": {run.failure}" if run.failure else ""))
        say(workspace.obstacle() or f"`{command_for('retry', workspace.root)}` scores them.")
