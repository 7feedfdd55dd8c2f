"""`okf learn record`"""

from pathlib import Path

import click

from mkdocs_okf.bundle.files import as_text
from mkdocs_okf.bundle.findings import Report, UnreadableError, quoted
from mkdocs_okf.bundle.limits import MAX_FILE_BYTES
from mkdocs_okf.cli.arguments import read_actor
from mkdocs_okf.cli.commands.learn.workspace import (
    as_usage,
    folder_argument,
    opened,
    require_scores,
    rounds_reported,
)
from mkdocs_okf.cli.terminal import Failure, WrongUsage, say
from producer.learn.events import Replied, Scored
from producer.learn.schemas import Output, Reply, parsed, shaped, text_of
from producer.learn.state import State
from producer.models.structured_client import unfenced


@click.command()
@folder_argument
@click.argument("request")
@click.argument("file", required=False)
@click.option(
    "--by",
    metavar="ACTOR",
    default="agent/unknown",
    help="Who replied, such as my-agent/1.2. Pages name it as their author.",
)
@click.option("--score", type=float, metavar="NUMBER", help="The output's score, given by hand.")
@click.option("--feedback", metavar="TEXT", default="", help="Why it has that score.")
def record(
    folder: Path, request: str, file: str | None, by: str, score: float | None, feedback: str
) -> None:
    """Take the reply to REQUEST from FILE, or from standard input if FILE is -.

    A task's output is plain text; patterns, a proposal and a check are JSON. A score may be given
    by hand if there is no scorer, or if it failed on this output.
    """
    if file is None and score is None:
        raise WrongUsage("There is nothing to record; give FILE, - for standard input, or --score.")
    if feedback and score is None:
        raise WrongUsage("--feedback explains a score; add --score, or use `okf learn feedback`.")
    feedback = feedback.encode(errors="replace").decode()  # a shell may pass any bytes
    with as_usage():
        given = {"request": request, "score": score, "feedback": feedback, "by_hand": True}
        scored = None if score is None else shaped(given, Scored, "The options")
        text = None if file is None else _read(file)
    with opened(folder) as workspace, rounds_reported(workspace):
        if text is not None:
            reply = _reply(
                workspace.state, request, text, "standard input" if file == "-" else file
            )
            if scored and (workspace.state.batch.scorer or not isinstance(reply, Output)):
                raise WrongUsage("--score goes with FILE only for a task that has no scorer.")
            event = shaped(
                {"request": request, "by": read_actor(by), "reply": reply}, Replied, "--by"
            )
            is_new = workspace.record(event)
            say(f"Recorded {request}." if is_new else f"No change: {request} has this reply.")
        if scored:
            is_new = workspace.score_by_hand(scored)
            say(f"Scored {request}." if is_new else f"No change: {request} has this score.")
        workspace.score_outputs()
        require_scores(workspace, request)


def _read(file: str) -> str:
    if file != "-":
        return text_of(Path(file))
    with click.open_file("-", "rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise WrongUsage(f"standard input: It is larger than {MAX_FILE_BYTES >> 20} MB; cut it.")
    try:
        return as_text(data, Report(file))
    except UnreadableError as error:
        raise WrongUsage(f"standard input: {error.message}") from error


def _reply(state: State, request: str, text: str, name: str | None) -> Reply:
    earlier = state.replies.get(request)
    shape = type(earlier.reply) if earlier else state.open_requests().get(request)
    if shape is None:
        raise Failure(f"{quoted(request)} is not open; `okf learn next` lists what is.")
    if shape is Output:
        return Output(output=text)
    return parsed(unfenced(text), shape, str(name))
