"""The tools that read a bundle. An agent is shown each one's name, arguments and docstring."""

from typing import Annotated, Literal

from mcp.types import CallToolResult
from pydantic import Field

from mkdocs_okf.mcp.server import BundleServer, result
from mkdocs_okf.query import lists
from mkdocs_okf.query.queue import changes, queue
from mkdocs_okf.query.show import show

MOST_RESULTS = 20

Offset = Annotated[int, Field(ge=0)]
TierName = Literal["unverified", "machine-confirmed", "human-reviewed"]
Freshness = Literal["stale", "not-stale"]


def add_reading_tools(server: BundleServer, *, shows_edits: bool) -> None:
    """`shows_edits` is for an agent that may mend an edit which readers don't get yet."""

    @server.tool
    def search(
        query: str,
        limit: Annotated[int, Field(ge=1)] = 5,
        type: str | None = None,
        tag: str | None = None,
        tier: TierName | None = None,
        status: str | None = None,
        freshness: Freshness | None = None,
        warning: str | None = None,
    ) -> CallToolResult:
        """Find the pages that answer a question, each with its verdict and the passage that does.

        Put "quotes" around an exact phrase. Read on with get_concept(ID, offset).
        """
        filters = {"type": type, "tag": tag, "tier": tier, "status": status, "freshness": freshness}
        filters["warning"] = warning
        with server.bundle() as published:
            found = server.search.follow(published).answer(query, filters, min(limit, MOST_RESULTS))
            return result(found)

    @server.tool
    def get_concept(id: str, offset: Offset = 0) -> CallToolResult:
        """Read a page, or one section as "ID#SECTION", with its verdict.

        A long text is cut: pass `next_offset` as `offset`, or ask for one of `other_sections`.
        """
        with server.bundle() as published:
            path = published.find(id)[0].path
            if path not in server.judged.bundle.held:
                server.note_as_read(path)
            return result(show(published, id, offset=offset))

    @server.tool
    def list_concepts(
        folder: str = "",
        type: str | None = None,
        tag: str | None = None,
        tier: TierName | None = None,
        status: str | None = None,
        freshness: Freshness | None = None,
        warning: str | None = None,
        offset: Offset = 0,
    ) -> CallToolResult:
        """List concepts with their verdicts, 30 at a time, and count those in each subfolder."""
        filters = {"type": type, "tag": tag, "tier": tier, "status": status, "freshness": freshness}
        filters["warning"] = warning
        with server.bundle() as published:
            return result(lists.list_concepts(published, folder, filters, offset))

    @server.tool
    def get_neighbors(id: str) -> CallToolResult:
        """List what a page relies on, what relies on it, and its other links, with verdicts."""
        with server.bundle() as published:
            return result(lists.neighbours(published, id))

    @server.tool
    def check(id: str | None = None, offset: Offset = 0) -> CallToolResult:
        """List the problems of one page or of all, such as broken links and outdated reviews."""
        with server.bundle() as published:
            return result(lists.findings(published, server.judged, id, offset))

    @server.tool
    def get_queue(owner: str | None = None, offset: Offset = 0) -> CallToolResult:
        """List the pages that wait for a person, the most pressing first, with any dispute."""
        with server.bundle() as published:
            return result(queue(published, owner, offset))

    @server.tool
    def get_changes(id: str) -> CallToolResult:
        """Show what changed in a page and its sources since its review, as [-old-] {+new+}."""
        with server.bundle() as published:
            judged = server.judged
            if shows_edits and (path := published.find(id)[0].path) in judged.bundle.held:
                judged = server.latest.showing(path)
                server.note_as_read(path)
            return result(changes(published, judged, id))
