"""Who answers the requests of `okf learn run` and `report`: a command, or a model."""

import os
import re
import signal
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, ParamSpec

import click
from filelock import FileLock, Timeout
from pydantic import Field

from mkdocs_okf.cli.commands.learn.workspace import PATH, as_usage, is_given, say_round, say_tasks
from mkdocs_okf.cli.model_options import model_options, open_client, usage
from mkdocs_okf.cli.progress import tracked
from mkdocs_okf.cli.terminal import counted, say
from mkdocs_okf.errors import UsageError, UserError
from mkdocs_okf.learn.agents.command_agent import CommandAgent
from mkdocs_okf.learn.agents.isolation import Isolation, why_no_isolation
from mkdocs_okf.learn.agents.model_roles import play_roles
from mkdocs_okf.learn.agents.requests import Request, open_requests
from mkdocs_okf.learn.events import Command, Retried
from mkdocs_okf.learn.journal import replace_file
from mkdocs_okf.learn.new_workspace import command_from
from mkdocs_okf.learn.schemas import Shape, parsed, text_of
from mkdocs_okf.learn.tasks.approval import command_for, state_file
from mkdocs_okf.learn.workspace import Workspace

P = ParamSpec("P")
_Answer = Callable[[Workspace, Sequence[Request]], Generator[str, None, None]]


class Player(Shape):
    """The last one is kept in the user's state folder, so that a report tests the same agent."""

    format: Literal[1, 2] = 2
    command: Command | None = None
    jobs: int = 1
    isolate: bool | None = None
    """None for wherever that is possible."""
    allowed: list[str] = Field(default=[])
    hidden: list[str] | None = None
    """Format 1 has None for no isolation."""
    model: str | None = None
    model_url: str | None = None
    max_calls: int = 1
    seconds: int = 600


def player_options(command: Callable[P, None]) -> Callable[P, None]:
    """Adds `retry`, and the keywords that `chosen_player` takes."""
    options = (
        click.option("--agent", metavar="CMD", help="A command that answers one request."),
        click.option(
            "--jobs",
            type=click.IntRange(1, 256),
            default=1,
            metavar="N",
            help="How many of the agent's processes run at once.",
        ),
        click.option(
            "--timeout",
            type=click.IntRange(1, 86_400),
            default=600,
            show_default=True,
            metavar="SECONDS",
            help="The time for one request, or for one call to the model.",
        ),
        click.option(
            "--isolate/--no-isolate",
            default=None,
            help="Refuse to run the agent without isolation, or don't isolate it.",
        ),
        click.option(
            "--allow",
            type=PATH,
            multiple=True,
            help="Let the agent read and change this too. Repeatable.",
        ),
        click.option(
            "--hide",
            type=PATH,
            multiple=True,
            help="Hide this, even where it is allowed. Repeatable.",
        ),
        click.option("--retry", is_flag=True, help="Run again what the agent gave no reply to."),
    )
    command = model_options(command)
    for option in reversed(options):
        command = option(command)
    return command


def chosen_player(
    last: Player | None, agent: str | None, jobs: int, timeout: int, **options: Any
) -> Player | None:
    """What the options leave open is as it was for `last`."""
    isolation = _isolation_options(*map(options.pop, ("isolate", "allow", "hide")))
    if agent and options["model"]:
        raise UsageError("Only one can answer the requests; omit --agent, or --model.")
    if is_given("max_calls") and not options["model"]:
        raise UsageError("--max-calls is for a model; add --model MODEL.")
    has_model = open_client(**options) is not None
    if has_model or not (agent or (last and last.command)):
        if name := next(filter(is_given, ("jobs", "isolate", "allow", "hide")), None):
            raise UsageError(f"--{name} is for a command; add --agent CMD.")
        player = Player(**options) if has_model else last
        return player and player.model_copy(
            update={"seconds": timeout} if is_given("timeout") else {}
        )
    player = last if last and last.command else Player()
    with as_usage():
        command = command_from("--agent", agent, timeout) if agent else player.command
    if command and is_given("timeout"):
        command = command.model_copy(update={"seconds": timeout})
    jobs = jobs if is_given("jobs") else player.jobs
    return player.model_copy(update={"command": command, "jobs": jobs, **isolation})


def _isolation_options(
    isolate: bool | None, allow: Iterable[Path], hide: Iterable[Path]
) -> dict[str, object]:
    """Those that were given, as a Player has them."""
    allowed, hidden = ([*map(os.path.abspath, each)] for each in (allow, hide))
    for option, paths in (("--allow", allowed), ("--hide", hidden)):
        if missing := [path for path in paths if not os.path.exists(path)]:
            raise UsageError(f"{option} is '{missing[0]}', which does not exist; check the path.")
        if paths and isolate is False:
            raise UsageError(f"{option} needs isolation; omit --no-isolate.")
    given = {"isolate": bool(hidden) or isolate, "allowed": allowed, "hidden": hidden}
    return {key: value for key, value in given.items() if value or value is False}


def last_player(workspace: Workspace) -> Player | None:
    file = state_file(workspace.root, "agents")
    player = parsed(text_of(file), Player, str(file)) if file.is_file() else None
    if player and player.format == 1:
        return player.model_copy(update={"format": 2, "isolate": player.hidden is not None})
    return player


def play(workspace: Workspace, player: Player, *, retry: bool) -> None:
    """Until no request is left that the player has not crashed on."""
    state = workspace.state
    player = _with_isolation_settled(player)
    with _alone(workspace), _answering(workspace, player) as answer:
        replace_file(state_file(workspace.root, "agents"), player.model_dump_json().encode(), 0o600)
        if retry and state.crashes:
            workspace.add(Retried())
        reported = len(state.rounds)
        while True:
            workspace.score_outputs()
            for ended in state.rounds[reported:]:
                say_round(ended)
                say_tasks(ended)
            reported = len(state.rounds)
            passed_over = state.crashes if player.command else {}
            due = [each for each in open_requests(workspace) if each.id not in passed_over]
            if not due:
                break
            if reason := workspace.unapproved():
                raise UserError(reason)
            say(label := f"Round {state.round}: {state.phase}")
            with closing(answer(workspace, due)) as answered:
                for _ in tracked(answered, label, len(due)):
                    workspace.score_outputs()
    _require_an_end(workspace, player)


def _with_isolation_settled(player: Player) -> Player:
    if player.command is None or player.isolate is False:
        return player
    if reason := why_no_isolation():
        if player.isolate:
            raise UserError(f"The agent can't be isolated: {reason}, or add --no-isolate.")
        say(f"The agent is not isolated, and may read the answers: {reason}.", colour="yellow")
    return player.model_copy(update={"isolate": reason is None})


def _require_an_end(workspace: Workspace, player: Player) -> None:
    if crashes := workspace.state.crashes:
        for id_, reason in list(crashes.items())[:10]:
            say(f"  {id_}: {reason}")
        if player.isolate:
            say("The agent was isolated. If it lacks a file or a program, add --allow PATH.")
        raise UserError(
            f"The agent gave no usable reply to {counted(len(crashes), 'request')}, and none was "
            f"scored; mend it and run this again with --retry, or use "
            f"`{command_for('record', workspace.root)}`."
        )
    if obstacle := workspace.obstacle():
        raise UserError(obstacle)


@contextmanager
def _answering(workspace: Workspace, player: Player) -> Iterator[_Answer]:
    if command := player.command:
        root, batches = workspace.root, workspace.state.batches
        paths = player.allowed, player.hidden or ()
        isolation = Isolation(root, batches, command, *paths) if player.isolate else None
        name = re.sub(r"[^\w.-]", "", os.path.basename(command.command[0]))[:100] or "agent"
        agent = CommandAgent(command, f"okf-learn/{name}", player.jobs, isolation)
        if isolation:
            say("A probe in the agent's place could read neither the answers nor your other files.")
        yield agent.answer
    elif client := open_client(player.model, player.model_url, player.max_calls, player.seconds):

        def answer(workspace: Workspace, requests: Sequence[Request]) -> Generator[str, None, None]:
            for request in requests:
                play_roles(workspace, request, client)
                yield request.id

        try:
            yield answer
        finally:
            say(usage(client))


@contextmanager
def _alone(workspace: Workspace) -> Iterator[None]:
    """A second run would pay for each request again. SIGTERM ends the agents, as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with FileLock(workspace.root / ".running.lock", timeout=0):
            yield
    except Timeout as error:
        raise UserError(f"Another run is at work in '{workspace.root}'; wait for it.") from error
    finally:
        signal.signal(signal.SIGTERM, before)
