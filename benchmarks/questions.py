"""Asks a bundle questions, in a browser and through `okf mcp`, and counts and times the answers.

    python -m benchmarks.questions BUNDLE SITE QUESTIONS.tsv...

Each line of a file of questions has a query, a tab, and the id of the page that answers it.
"""

import asyncio
import json
import shutil
import statistics
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import click
from mcp import Client, StdioServerParameters
from playwright.sync_api import sync_playwright

Result = tuple[list[str], float]
"""The ids of the first three pages, and the seconds until they came."""

_OPEN = "search => { history.pushState(null, '', search); dispatchEvent(new Event('popstate')) }"
_IS_ANSWERED = "/result|No page/.test(document.querySelector('.okf-search__status')?.textContent)"


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def in_browser(site: Path, queries: Sequence[str]) -> Iterator[Result]:
    """Each with an empty cache, from the opening of search to the first result."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=str(site)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for query in queries:
            page = browser.new_page()
            page.goto(
                f"http://127.0.0.1:{server.server_port}/_okf/types/", wait_until="networkidle"
            )
            page.get_by_role("button", name="Search").wait_for()
            started = time.monotonic()
            page.evaluate(
                _OPEN,
                f"?{urlencode({'q': query})}",
            )
            page.wait_for_function(_IS_ANSWERED)
            seconds = time.monotonic() - started
            links = page.locator("[data-okf-result]").evaluate_all("all => all.map(a => a.href)")
            yield [urlsplit(link).path.strip("/") for link in links[:3]], seconds
            page.close()


async def through_mcp(bundle: Path, queries: Sequence[str]) -> list[Result]:
    okf = str(Path(sys.executable).with_name("okf"))
    results = []
    async with Client(StdioServerParameters(command=okf, args=["mcp", str(bundle)])) as client:
        await client.call_tool("search", {"query": "first"})  # waits until the bundle is read
        for query in queries:
            started = time.monotonic()
            reply = await client.call_tool("search", {"query": query})
            found = json.loads(json.dumps(reply.structured_content))["results"]
            results.append(([each["id"] for each in found[:3]], time.monotonic() - started))
    return results


@click.command()
@click.argument("bundle", type=click.Path(exists=True, path_type=Path))
@click.argument("site", type=click.Path(exists=True, path_type=Path))
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(bundle: Path, site: Path, files: tuple[Path, ...]) -> None:
    rows = [
        (f.name, *line.split("\t")) for f in files for line in f.read_text("utf-8").splitlines()
    ]
    queries = [query for _, query, _ in rows]
    doors = {
        "Browser": list(in_browser(site, queries)),
        "MCP": asyncio.run(through_mcp(bundle, queries)),
    }
    click.echo(
        "| Where | Questions | In the first three | Median ms | Slowest ms |\n|---|---|--:|--:|--:|"
    )
    for door, results in doors.items():
        for name in dict.fromkeys(name for name, _, _ in rows):
            own = [
                (row[2], *result)
                for row, result in zip(rows, results, strict=True)
                if row[0] == name
            ]
            right, times = sum(wanted in ids for wanted, ids, _ in own), [1000 * s for *_, s in own]
            click.echo(
                f"| {door} | {name} | {right} of {len(own)} "
                f"| {statistics.median(times):.0f} | {max(times):.0f} |"
            )


if __name__ == "__main__":
    main()
