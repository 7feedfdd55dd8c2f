"""`okf learn record`"""

from collections.abc import Sequence
from pathlib import Path

import click

from mkdocs_okf.bundle.files import as_text
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.bundle.limits import MAX_FILE_BYTES
from mkdocs_okf.cli.arguments import read_actor
from mkdocs_okf.cli.commands.learn.workspace import (
    as_usage,
    folder_argument,
    opened,
    require_scores,
    rounds_reported,
)
from mkdocs_okf.cli.terminal import counted, fail_with_all, say
from mkdocs_okf.errors import UsageError
from mkdocs_okf.learn.agents.driving import Answered, record_all, reply_from
from mkdocs_okf.learn.events import Replied, Scored
from mkdocs_okf.learn.schemas import Output, json_lines, shaped, text_of
from mkdocs_okf.learn.workspace import Workspace


@click.command()
@folder_argument
@click.argument("request", required=False)
@click.argument("file", required=False)
@click.option(
    "--by",
    metavar="ACTOR",
    default="agent/unknown",
    help="Who replied, such as my-agent/1.2. Pages name it as their author.",
)
@click.option(
    "--replies",
    metavar="FILE",
    help='Many replies, as JSON Lines of {"id", "reply"}. - is standard input.',
)
@click.option(
    "--wrote",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="A file that the task wrote, for the scorer. Repeatable.",
)
@click.option(
    "--trace",
    type=click.Path(exists=True, dir_okay=False),
    help="The steps that the task took, for the maintainer.",
)
@click.option("--score", type=float, metavar="NUMBER", help="The output's score, given by hand.")
@click.option("--feedback", metavar="TEXT", default="", help="Why it has that score.")
def record(
    folder: Path,
    request: str | None,
    file: str | None,
    by: str,
    replies: str | None,
    wrote: Sequence[Path],
    trace: str | None,
    score: float | None,
    feedback: str,
) -> None:
    """Take the reply to REQUEST from FILE, or from standard input if FILE is -.

    A task's output is plain text; patterns, a proposal and a check are JSON. A score may be given
    by hand if there is no scorer, or if it failed on this output.
    """
    if replies is not None:
        if request or wrote or trace or feedback or score is not None:
            raise UsageError("--replies names its own requests; give only --by beside it.")
        _record_many(folder, replies, read_actor(by))
        return
    if request is None or (file is None and score is None):
        raise UsageError("There is nothing to record; give FILE, - for standard input, or --score.")
    if trace and file is None:
        raise UsageError("--trace goes with a task's output; give FILE too.")
    if feedback and score is None:
        raise UsageError("--feedback explains a score; add --score, or use `okf learn feedback`.")
    feedback = feedback.encode(errors="replace").decode()  # a shell may pass any bytes
    with as_usage():
        given = {"request": request, "score": score, "feedback": feedback, "by_hand": True}
        scored = None if score is None else shaped(given, Scored, "The options")
        text = None if file is None else _read(file)
        steps = Path(trace).read_text("utf-8-sig", "replace") if trace else ""
    with opened(folder) as workspace, rounds_reported(workspace):
        if text is not None:
            reply = reply_from(workspace.state, request, text, _name_of(file or ""))
            if scored and (workspace.state.batch.has_scorer or not isinstance(reply, Output)):
                raise UsageError("--score goes with FILE only for a task that has no scorer.")
            event = shaped(
                {"request": request, "by": read_actor(by), "reply": reply, "trace": steps},
                Replied,
                "--by",
            )
            is_new = workspace.record(event, {each.name: each.read_bytes() for each in wrote})
            say(f"Recorded {request}." if is_new else f"No change: {request} has this reply.")
        if scored:
            is_new = workspace.score_by_hand(scored)
            say(f"Scored {request}." if is_new else f"No change: {request} has this score.")
        workspace.score_outputs()
        require_scores(workspace, request)
    _say_what_remains(workspace)


def _record_many(folder: Path, file: str, by: str) -> None:
    """One that is refused stops no other."""
    with as_usage():
        name = _name_of(file)
        replies = [
            shaped(each, Answered, f"{name}:{n}") for n, each in json_lines(_read(file), name)
        ]
    with opened(folder) as workspace, rounds_reported(workspace):
        refusals = record_all(workspace, replies, by)
        say(f"Recorded {len(replies) - len(refusals):,} of {len(replies):,} replies.")
    _say_what_remains(workspace)
    fail_with_all(refusals)
    require_scores(workspace)


def _say_what_remains(workspace: Workspace) -> None:
    count = len(workspace.state.open_requests())
    say(f"{counted(count, 'request')} {'remains' if count == 1 else 'remain'} open.")


def _name_of(file: str) -> str:
    return "standard input" if file == "-" else file


def _read(file: str) -> str:
    if file != "-":
        return text_of(Path(file))
    with click.open_file("-", "rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"standard input: It is larger than {MAX_FILE_BYTES >> 20} MB; cut it.")
    try:
        return as_text(data, Report(file))
    except UnreadableError as error:
        raise UsageError(f"standard input: {error.message}") from error
