"""The options of `okf learn start` that say where its tasks are."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec

import click

from mkdocs_okf.cli.commands.learn.workspace import PATH
from mkdocs_okf.cli.terminal import WrongUsage
from mkdocs_okf.learn.schemas import Tasks, parsed, text_of
from mkdocs_okf.learn.tasks.batches import Listed
from mkdocs_okf.learn.tasks.tables import KEYS, Columns, read_table, split

P = ParamSpec("P")

_SETS = {
    "train": "The training tasks, as JSON Lines or CSV.",
    "validation": "The tasks that decide whether a candidate is admitted.",
    "test": "Tasks that only `okf learn report` uses.",
}


def task_options(command: Callable[P, None]) -> Callable[P, None]:
    """Adds the keywords that `listed_tasks` takes."""
    options = (
        *(click.option(f"--{k}", type=PATH, metavar="FILE", help=v) for k, v in _SETS.items()),
        click.option(
            "--split",
            "shares",
            metavar="A,B[,C]",
            help="Divide --train among training, validation and test, in these proportions.",
        ),
        click.option("--seed", default=0, metavar="N", help="Decides the split. The default is 0."),
        *(
            click.option(f"--{key}-column", metavar="NAME", help=f"If it is not named `{key}`.")
            for key in KEYS
        ),
        click.option("--instruction", metavar="TEXT", help="For each task that has none."),
        click.option(
            "--tasks",
            type=PATH,
            metavar="FILE",
            help='Instead, one JSON file: {"train": [...], "validation": [...], "test": [...]}.',
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def listed_tasks(
    tasks: Path | None, shares: str | None, seed: int, instruction: str | None, **options: Any
) -> dict[str, Listed]:
    files = {name: options[name] for name in _SETS if options[name]}
    names = {key: name for key in KEYS if (name := options[f"{key}_column"])}
    if tasks:
        if files or names or shares or instruction:
            raise WrongUsage("--tasks holds all the tasks; omit it, or the options for --train.")
        whole = parsed(text_of(tasks), Tasks, str(tasks))
        return {name: (tasks, getattr(whole, name)) for name in _SETS}
    columns = Columns(names, instruction)
    if shares is None:
        if not {"train", "validation"} <= files.keys():
            raise WrongUsage("Some tasks are missing; give --train with --validation or --split.")
        return {name: (file, read_table(file, columns, name)) for name, file in files.items()}
    if not re.fullmatch(r"(?:\d*\.)?\d{1,9}(?:, ?(?:\d*\.)?\d{1,9}){1,2}", shares):
        raise WrongUsage(f"--split is '{shares}'; write it like 50,25,25.")
    weights = list(map(float, shares.split(",")))
    if not all(weights) or files.keys() & list(_SETS)[: len(weights)] != {"train"}:
        raise WrongUsage("--split gives each set a share of --train; give no other file for those.")
    file = files.pop("train")
    parts = split(read_table(file, columns, "task"), weights, seed, file)
    divided: dict[str, Listed] = {
        name: (file, part) for name, part in zip(_SETS, parts, strict=False)
    }
    return divided | {name: (each, read_table(each, columns, name)) for name, each in files.items()}
