"""What every `okf produce` command shares: its options, its progress bar and its summary."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ParamSpec

import click

from mkdocs_okf.cli.editing import dry_run_option, os_errors_shown, show_dry_run
from mkdocs_okf.cli.project_options import announced, config_options, open_project
from mkdocs_okf.cli.terminal import counted, say, show_error, shown
from mkdocs_okf.errors import UsageError
from producer.merge.staging import Result
from producer.run import RETIRING_FLAG, ProducerRun

P = ParamSpec("P")

_MOST_LINES = 20

retiring_option = click.option(
    RETIRING_FLAG,
    "may_retire_most",
    is_flag=True,
    help="Deprecate the pages of what is gone, even if that is most of them.",
)


def bundle_options(command: Callable[P, None]) -> Callable[P, None]:
    """Adds `out`, `into` (a clean path without a slash at either end, or "") and `dry_run`."""
    out = click.option(
        "--out", required=True, metavar="BUNDLE", help="The bundle, which is made if it is new."
    )
    into = click.option(
        "--into", default="", metavar="FOLDER", callback=_folder, help="A folder of the bundle."
    )
    return out(into(config_options(dry_run_option(command))))


@contextmanager
def producing(out: str, dry_run: bool, *, in_parallel: bool = False) -> Iterator[ProducerRun]:
    """Whatever ends the block, the pages that were put are written, and the summary is shown."""
    if os.path.lexists(out) and not os.path.isdir(out):
        raise UsageError(f"--out is '{out}', which is not a folder; name the bundle's folder.")
    with os_errors_shown(Path(out)):
        project = open_project(out, may_be_new=True)
        project.in_parallel = in_parallel  # workers would inherit any connection to the source
        run = ProducerRun(project, dry_run=dry_run)
        if project.settings.file and any(not project.leaves_out(path) for path in run.documents):
            announced(project.judged())
        try:
            yield run
        except KeyboardInterrupt:
            run.fail("The run was interrupted; run it again to continue.")
        except Exception:
            run.flush()
            raise
        drafts = run.finish()
    if dry_run:
        show_dry_run(out, drafts)
    _summarise(out, run)
    if run.failures:
        raise SystemExit(1)


def _folder(_context: click.Context, _option: click.Parameter, text: str) -> str:
    parts = [part for part in text.replace("\\", "/").split("/") if part not in ("", ".")]
    if os.path.isabs(text) or any(part.startswith(".") or not part.isprintable() for part in parts):
        raise UsageError(f"--into is '{text}'; name a folder inside the bundle, such as `sales`.")
    return "/".join(parts)


def _summarise(out: str, run: ProducerRun) -> None:
    changed = [(path, outcome) for path, outcome in run.outcomes.items() if outcome.summary]
    for path, outcome in changed[:_MOST_LINES]:
        say(f"{outcome.result.value.capitalize()} {shown(out, path)}: {outcome.summary}")
    if len(changed) > _MOST_LINES:
        say(f"And {len(changed) - _MOST_LINES:,} more, which {shown(out, 'log.md')} lists.")
    for path, outcome in changed:
        for conflict in outcome.conflicts:
            say(f"{shown(out, path)}: Kept a person's version of {conflict}.", colour="yellow")
    for notice in run.notices:
        say(notice, colour="yellow")
    for failure in run.failures:
        show_error(failure)
    counts = Counter(outcome.result for outcome in run.outcomes.values())
    figures = [f"{counts[result]:,} {result.value}" for result in Result if counts[result]]
    if figures:
        errors = f"; {counted(len(run.failures), 'error')}" if run.failures else ""
        say(f"Pages in {out}: {', '.join(figures)}{errors}.", bold=True)
