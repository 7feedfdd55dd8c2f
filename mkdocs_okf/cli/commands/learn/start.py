"""`okf learn start`"""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from mkdocs_okf.cli.commands.learn.workspace import (
    PATH,
    as_usage,
    folder_argument,
    is_given,
    opened,
    trust_scorer,
)
from mkdocs_okf.cli.editing import os_errors_shown
from mkdocs_okf.cli.terminal import counted, say
from mkdocs_okf.errors import UsageError
from mkdocs_okf.learn.events import Started
from mkdocs_okf.learn.new_workspace import command_from, create
from mkdocs_okf.learn.schemas import Tasks, parsed, shaped, text_of
from mkdocs_okf.learn.skills.skill_file import read_skills
from mkdocs_okf.learn.tasks.approval import command_for, files_of, reason_to_refuse
from mkdocs_okf.learn.tasks.batches import Listed, gather, hashes
from mkdocs_okf.learn.tasks.tables import KEYS, Columns, read_table, split
from mkdocs_okf.learn.workspace import WIKI, Workspace

_SETS = ("train", "validation", "test")
_RULES = ("rounds", "direction", "min_improvement", "publish_runs")


@click.command()
@folder_argument
@click.option(
    "--train", type=PATH, metavar="FILE", help="The training tasks, as JSON Lines or CSV."
)
@click.option(
    "--validation",
    type=PATH,
    metavar="FILE",
    help="The tasks that decide whether a candidate is admitted.",
)
@click.option("--test", type=PATH, metavar="FILE", help="Tasks that only `okf learn report` uses.")
@click.option(
    "--split",
    "shares",
    metavar="A,B[,C]",
    help="Divide --train among training, validation and test, in these proportions.",
)
@click.option("--seed", default=0, metavar="N", help="Decides the split. The default is 0.")
@click.option("--id-column", metavar="NAME", help="If it is not named `id`.")
@click.option("--instruction-column", metavar="NAME", help="If it is not named `instruction`.")
@click.option("--input-column", metavar="NAME", help="If it is not named `input`.")
@click.option("--reference-column", metavar="NAME", help="If it is not named `reference`.")
@click.option("--files-column", metavar="NAME", help="If it is not named `files`.")
@click.option("--instruction", metavar="TEXT", help="For each task that has none.")
@click.option(
    "--tasks",
    type=PATH,
    metavar="FILE",
    help='Instead, one JSON file: {"train": [...], "validation": [...], "test": [...]}.',
)
@click.option(
    "--skill",
    type=PATH,
    multiple=True,
    help="A skill to begin with: its folder, or its Markdown. Repeatable.",
)
@click.option(
    "--score",
    type=click.Choice(["exact", "number", "choice", "cells"]),
    help="A built-in scorer, which compares an output with its task's reference.",
)
@click.option(
    "--tolerance",
    metavar="X",
    help="How far off a number may be, for `number` and `cells`: 0.5, or 1% of the reference.",
)
@click.option("--scorer", metavar="CMD", help="Your own scorer. With none, you give the scores.")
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
    "--publish-runs",
    is_flag=True,
    help="Put cited training runs' inputs, outputs and traces in the wiki.",
)
def start(
    folder: Path,
    skill: Sequence[Path],
    score: str | None,
    tolerance: str | None,
    scorer: str | None,
    is_trusted: bool,
    scorer_timeout: int,
    source: Path | None,
    **options: Any,
) -> None:
    """Make DIR a workspace for a batch of tasks. DIR/wiki is its bundle."""
    if skill and source:
        raise UsageError("--from brings its own skill; omit --skill, or --from.")
    if is_trusted and scorer is None:
        raise UsageError("--trust-scorer needs a scorer; add --scorer CMD.")
    if score and (scorer or options["direction"] == "minimize"):
        raise UsageError("--score gives 1 for a right answer; omit --scorer and --direction.")
    if tolerance is not None and score not in ("number", "cells"):
        raise UsageError("--tolerance is for numbers; add --score number, or --score cells.")
    rules = {key: options.pop(key) for key in _RULES}
    earlier = None
    if source:
        with opened(source) as earlier:
            pass
        # By default, scores that were to be low would now be made high.
        if not is_given("direction") and earlier.state.batch.direction == "minimize":
            raise UsageError(
                f"'{source}' sought low scores, and --from takes over no options; "
                "add --direction minimize, or --direction maximize."
            )
    with os_errors_shown(folder), as_usage():
        command = None if scorer is None else command_from("--scorer", scorer, scorer_timeout)
        private = [folder / WIKI, *(files_of(command) if command else ())]
        private += [source / WIKI] if source else []
        listed = _listed_tasks(**options)
        sets = gather(listed, score, private)
        given = {
            "tasks": sets.tasks,
            "files": hashes(sets.files),
            "private": [*sets.paths, *([str(source.resolve())] if source else [])],
            "skills": read_skills(skill, [folder, *private, *map(Path, sets.paths)]),
            "scorer": command,
            "built_in_scorer": score and {"name": score, **_tolerance(tolerance or "0")},
        }
        batch = shaped(given | rules, Started, "The options")
        create(folder, batch, sets.files, listed["validation"][0], earlier)
    with os_errors_shown(folder):
        Workspace(folder)
        sizes = f"{counted(len(batch.tasks.train), 'task')} to train on"
        say(
            f"Started {folder}: {counted(batch.rounds, 'round')}, with {sizes}"
            f" and {len(batch.tasks.validation):,} to validate on."
        )
        for name, each in batch.skills.items():
            if each.files or len(batch.skills) > 1:
                say(f"The skill {name} has {counted(len(each.files), 'file')} beside its SKILL.md.")
        if batch.tasks.test:
            say(f"{counted(len(batch.tasks.test), 'test task')} will stay unseen until the report.")
        if not batch.has_scorer:
            say("There is no scorer, so give each score with `okf learn record --score`.")
        elif command and is_trusted:
            trust_scorer(folder, command)
        elif command and (reason := reason_to_refuse(folder, command)):
            say(reason)
    run, next_ = command_for("run", folder), command_for("next", folder)
    say(f"Go on with `{run} --agent CMD`, `{run} --model MODEL`, or `{next_}`.")


def _tolerance(text: str) -> dict[str, object]:
    number, percent, rest = text.strip().partition("%")
    with suppress(ValueError):
        if not rest and 0 <= float(number) < math.inf:
            return {"tolerance": float(number), "is_relative": bool(percent)}
    raise UsageError(f"--tolerance is '{text}'; write it like 0.5, or like 1%.")


def _listed_tasks(
    tasks: Path | None, shares: str | None, seed: int, instruction: str | None, **options: Any
) -> dict[str, Listed]:
    files = {name: options[name] for name in _SETS if options[name]}
    names = {key: name for key in KEYS if (name := options[f"{key}_column"])}
    if tasks:
        if files or names or shares or instruction:
            raise UsageError("--tasks holds all the tasks; omit it, or the options for --train.")
        whole = parsed(text_of(tasks), Tasks, str(tasks))
        return {name: (tasks, getattr(whole, name)) for name in _SETS}
    columns = Columns(names, instruction)
    if shares is None:
        if not {"train", "validation"} <= files.keys():
            raise UsageError("Some tasks are missing; give --train with --validation or --split.")
        return {name: (file, read_table(file, columns, name)) for name, file in files.items()}
    if not re.fullmatch(r"(?:\d*\.)?\d{1,9}(?:, ?(?:\d*\.)?\d{1,9}){1,2}", shares):
        raise UsageError(f"--split is '{shares}'; write it like 50,25,25.")
    weights = list(map(float, shares.split(",")))
    if not all(weights) or files.keys() & _SETS[: len(weights)] != {"train"}:
        raise UsageError("--split gives each set a share of --train; give no other file for those.")
    file = files.pop("train")
    parts = split(read_table(file, columns, "task"), weights, seed, file)
    divided: dict[str, Listed] = {
        name: (file, part) for name, part in zip(_SETS, parts, strict=False)
    }
    return divided | {name: (each, read_table(each, columns, name)) for name, each in files.items()}
