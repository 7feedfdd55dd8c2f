"""The tools of `okf mcp --learn`. None approves a scorer, gives a score or exports."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from mcp.types import CallToolResult
from pydantic import Field

from mkdocs_okf.bundle.findings import printable
from mkdocs_okf.cli.arguments import read_actor
from mkdocs_okf.cli.commands.learn.workspace import opened
from mkdocs_okf.errors import UserError
from mkdocs_okf.learn.agents.driving import (
    Answered,
    next_step,
    past_rounds,
    progress,
    record_all,
    text_of_given,
)
from mkdocs_okf.learn.workspace import Workspace
from mkdocs_okf.mcp.server import BundleServer, refusal, result


def add_learning_tools(server: BundleServer, folder: Path) -> None:
    @contextmanager
    def workspace() -> Iterator[Workspace]:
        try:
            with opened(folder) as found:
                yield found
        except UserError as error:
            raise refusal(printable(str(error))) from error

    @server.changing_tool
    def next(limit: Annotated[int, Field(ge=1, le=50)] = 5) -> CallToolResult:
        """Get open requests of the learning run. Answer each in a fresh context, with `record`.

        Go on until `phase` is "done". If `blocked` is set and none is open, tell the user.
        """
        with workspace() as found:
            return result(next_step(found, limit))

    @server.changing_tool
    def record(replies: list[Answered], by: str = "agent/unknown") -> CallToolResult:
        """Give the replies to requests: text for a task, else data that fits its `reply_schema`.

        `by` is your name and version, as in "my-agent/1.2". Correct any reply that is `refused`.
        """
        with workspace() as found:
            refused = record_all(found, replies, read_actor(by))
            counts = {"recorded": len(replies) - len(refused), "refused": refused}
            return result(counts | progress(found))

    @server.tool
    def read_file(request: str, path: str) -> CallToolResult:
        """Read a trace or a skill's file, by the `path` that an open request gives for it."""
        with workspace() as found:
            return result({"text": text_of_given(found, request, path)})

    @server.tool
    def status() -> CallToolResult:
        """Say where the learning run stands, and how its last rounds ended."""
        with workspace() as found:
            return result(progress(found) | {"rounds": past_rounds(found.state)[-20:]})
