"""`okf learn feedback`"""

from pathlib import Path

import click

from mkdocs_okf.cli.arguments import read_actor
from mkdocs_okf.cli.commands.learn.workspace import as_usage, folder_argument, opened
from mkdocs_okf.cli.terminal import say
from mkdocs_okf.learn.events import Advised
from mkdocs_okf.learn.schemas import shaped
from mkdocs_okf.learn.workspace import WIKI


@click.command()
@folder_argument
@click.option("--text", required=True, metavar="TEXT", help="Your words. They are kept verbatim.")
@click.option("--require", is_flag=True, help="Admit no skill that fails a check against it.")
@click.option("--by", metavar="ACTOR", default="human:unknown", help="Who says so, as human:ID.")
def feedback(folder: Path, text: str, require: bool, by: str) -> None:
    """Put your own words in the wiki. To withdraw them, retire their page with `okf deprecate`."""
    with as_usage():
        event = shaped({"text": text, "by": read_actor(by), "required": require}, Advised, "--text")
    with opened(folder) as workspace:
        is_new = all(each.given != event for each in workspace.state.standing_feedback())
        if is_new:
            workspace.add(event)
        id_ = next(each.id for each in workspace.state.standing_feedback() if each.given == event)
        page = folder / WIKI / workspace.wiki.path_for(id_, "feedback")
    say(f"Wrote {page}." if is_new else f"No change: {id_} says this already.")
