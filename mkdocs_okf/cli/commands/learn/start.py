"""`okf learn start`"""

from pathlib import Path

import click
from click.core import ParameterSource

from mkdocs_okf.cli.commands.learn.workspace import (
    PATH,
    as_usage,
    folder_argument,
    opened,
    trust_scorer,
)
from mkdocs_okf.cli.editing import refusals_shown
from mkdocs_okf.cli.terminal import WrongUsage, counted, say
from producer.learn.approval import command_for, files_of, reason_to_refuse
from producer.learn.events import Started
from producer.learn.new_workspace import create, scorer_from
from producer.learn.schemas import shaped
from producer.learn.skill_file import read_skill
from producer.learn.tasks import hashes, read_tasks
from producer.learn.workspace import WIKI, Workspace


@click.command()
@folder_argument
@click.option(
    "--tasks",
    required=True,
    type=PATH,
    metavar="FILE",
    help='JSON: {"train": [...], "validation": [...]}.',
)
@click.option("--skill", type=PATH, metavar="FILE", help="The skill to begin with.")
@click.option("--scorer", metavar="CMD", help="Scores an output. Without it, you give the scores.")
@click.option("--trust-scorer", "is_trusted", is_flag=True, help="Allow the scorer to run.")
@click.option(
    "--scorer-timeout",
    type=click.IntRange(1, 86_400),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="The scorer's time for one output.",
)
@click.option(
    "--rounds",
    type=click.IntRange(min=1),
    default=3,
    show_default=True,
    metavar="N",
    help="How many rounds to run.",
)
@click.option(
    "--direction",
    type=click.Choice(["maximize", "minimize"]),
    default="maximize",
    show_default=True,
    help="Whether high or low scores are good.",
)
@click.option(
    "--min-improvement",
    type=click.FloatRange(min=0),
    default=0.0,
    metavar="X",
    help="The mean must improve by more than this.",
)
@click.option(
    "--from",
    "source",
    type=PATH,
    metavar="DIR",
    help="Take over that workspace's skill, wiki and feedback.",
)
@click.option(
    "--publish-runs", is_flag=True, help="Put cited training runs' inputs and outputs in the wiki."
)
def start(
    folder: Path,
    tasks: Path,
    skill: Path | None,
    scorer: str | None,
    is_trusted: bool,
    scorer_timeout: int,
    source: Path | None,
    **rules: object,
) -> None:
    """Make DIR a workspace for a batch of tasks. DIR/wiki is its bundle."""
    if skill and source:
        raise WrongUsage("--from brings its own skill; omit --skill, or --from.")
    if is_trusted and scorer is None:
        raise WrongUsage("--trust-scorer needs a scorer; add --scorer CMD.")
    earlier = None
    if source:
        with opened(source) as earlier:
            pass
        # By default, scores that were to be low would now be made high.
        origin = click.get_current_context().get_parameter_source("direction")
        if origin is ParameterSource.DEFAULT and earlier.state.batch.direction == "minimize":
            raise WrongUsage(
                f"'{source}' sought low scores, and --from takes over no options; "
                "add --direction minimize, or --direction maximize."
            )
    with refusals_shown(folder), as_usage():
        command = None if scorer is None else scorer_from(scorer, scorer_timeout)
        private = [folder / WIKI, *(files_of(command) if command else ())]
        private += [source / WIKI] if source else []
        listed, files = read_tasks(tasks, private)
        given = {"tasks": listed, "files": hashes(files), "skill": skill and read_skill(skill)}
        batch = shaped({**given, "scorer": command, **rules}, Started, "The options")
        create(folder, batch, files, tasks, earlier)
    with refusals_shown(folder):
        Workspace(folder)
        sizes = f"{counted(len(listed.train), 'task')} to train on"
        say(
            f"Started {folder}: {counted(batch.rounds, 'round')}, with {sizes}"
            f" and {len(listed.validation):,} to validate on."
        )
        if command is None:
            say("There is no scorer, so give each score with `okf learn record --score`.")
        elif is_trusted:
            trust_scorer(folder, command)
        elif reason := reason_to_refuse(folder, command):
            say(reason)
    run, next_ = command_for("run", folder), command_for("next", folder)
    say(f"Go on with `{run} --model MODEL`, or `{next_}`.")
