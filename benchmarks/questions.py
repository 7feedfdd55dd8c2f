"""Asks the databricks bundle queries, in a browser and through `okf mcp`, and counts right answers.

    python -m benchmarks.questions BUNDLE SITE [--tuning]

Each line of a file in `queries/` has a query, a tab, and the id of the page or the figure that
answers it. Fragments are drawn from the bundle by a seed.
"""

import asyncio
import json
import random
import re
import shutil
import statistics
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import click
from mcp import Client, StdioServerParameters
from playwright.sync_api import sync_playwright

from mkdocs_okf import load_bundle
from mkdocs_okf.markdown.syntax import read_body
from mkdocs_okf.markdown.tokens import CLOSE, CODE, TEXT

FRAGMENTS, FRAGMENT_WORDS = 40, 7


class Result(NamedTuple):
    ids: list[str]
    """Of the first three pages."""
    passage: str
    seconds: float
    downloaded: int = 0


_OPEN = "search => { history.pushState(null, '', search); dispatchEvent(new Event('popstate')) }"
_IS_ANSWERED = "/result|No page/.test(document.querySelector('.okf-search__status')?.textContent)"


class _CountingHandler(SimpleHTTPRequestHandler):
    sent = 0

    def log_request(self, *_: object) -> None:
        file = Path(self.translate_path(self.path))
        _CountingHandler.sent += file.stat().st_size if file.is_file() else 0


def in_browser(site: Path, queries: Sequence[str]) -> Iterator[Result]:
    """Each with an empty cache, from the opening of search to the first result."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_CountingHandler, directory=str(site)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for query in queries:
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/_okf/types/")
            page.get_by_role("button", name="Search").wait_for()
            started, _CountingHandler.sent = time.monotonic(), 0
            page.evaluate(_OPEN, f"?{urlencode({'q': query})}")
            page.wait_for_function(_IS_ANSWERED)
            seconds = time.monotonic() - started
            page.wait_for_function("!document.querySelector('.okf-search [aria-busy]')")
            links = page.locator("[data-okf-result]").evaluate_all("all => all.map(a => a.href)")
            ids = [urlsplit(link).path.strip("/") for link in links[:3]]
            excerpts = page.locator(".okf-search__excerpt").all_inner_texts()
            yield Result(ids, "".join(excerpts[:1]), seconds, _CountingHandler.sent)
            page.close()


async def through_mcp(bundle: Path, queries: Sequence[str]) -> list[Result]:
    okf = str(Path(sys.executable).with_name("okf"))
    results = []
    async with Client(StdioServerParameters(command=okf, args=["mcp", str(bundle)])) as client:
        await client.call_tool("search", {"query": "first"})  # waits until the bundle is read
        for query in queries:
            started = time.monotonic()
            reply = await client.call_tool("search", {"query": query})
            found = json.loads(json.dumps(reply.structured_content))["results"][:3]
            passage = "".join(each["passage"] for each in found[:1])
            results.append(Result([e["id"] for e in found], passage, time.monotonic() - started))
    return results


def fragments(bundle: Path, seed: str) -> Iterator[tuple[str, str]]:
    """Runs of words from a paragraph or a list that only one page holds, with that page."""
    texts = {}
    for page in load_bundle(bundle).documents.values():
        texts[page.id] = "".join(
            token.text.replace("\n", " ") if token.kind in (TEXT, CODE) else "\n"
            for token in read_body(page.body, page.syntax).tokens
            if token.kind in (TEXT, CODE)
            or (token.kind is CLOSE and token.text not in ("a", "em", "strong"))
        )
    plain = [_plain(text) for text in texts.values()]
    chance, count = random.Random(seed), 0
    while count < FRAGMENTS:
        id_ = chance.choice(sorted(each for each in texts if not each.endswith("index")))
        words = chance.choice(texts[id_].split("\n")).split()
        start = chance.randrange(max(len(words) - FRAGMENT_WORDS + 1, 1))
        fragment = " ".join(words[start : start + FRAGMENT_WORDS])
        if len(words) >= FRAGMENT_WORDS and sum(_plain(fragment) in text for text in plain) == 1:
            count += 1
            yield fragment, id_


def _plain(text: str) -> str:
    return re.sub(r"\W+", " ", text.lower())


def has_figure(passage: str, figure: str) -> bool:
    pattern = r"[\W]{0,3}".join(map(re.escape, figure.removesuffix("s").split()))
    return bool(re.search(rf"(?<![\d.]){pattern}(?!\d)", passage.replace(",", "")))


def queries_of(bundle: Path, half: str) -> dict[str, list[Sequence[str]]]:
    def read(kind: str) -> list[Sequence[str]]:
        file = Path(__file__).with_name("queries") / f"{kind}-{half}.tsv"
        return [line.split("\t") for line in file.read_text("utf-8").splitlines()]

    drawn: list[Sequence[str]] = [*fragments(bundle, half)]
    return {"Questions": read("questions"), "Fragments": drawn, "Figures": read("figures")}


@click.command()
@click.argument("bundle", type=click.Path(exists=True, path_type=Path))
@click.argument("site", type=click.Path(exists=True, path_type=Path))
@click.option("--tuning", is_flag=True, help="Ask the queries that the ranking was tuned on.")
def main(bundle: Path, site: Path, tuning: bool) -> None:
    click.echo("| Queries | Where | First | In the first three | Median ms | Median KB |")
    click.echo("|---|---|--:|--:|--:|--:|")
    for kind, rows in queries_of(bundle, "tuning" if tuning else "held-back").items():
        queries = [query for query, _ in rows]
        doors = {"Browser": [*in_browser(site, queries)]}
        doors["MCP"] = asyncio.run(through_mcp(bundle, queries))
        for door, results in doors.items():
            pairs = [(row[1], result) for row, result in zip(rows, results, strict=True)]
            if kind == "Figures":
                first, three = sum(has_figure(r.passage, wanted) for wanted, r in pairs), ""
            else:
                first = sum(wanted in result.ids[:1] for wanted, result in pairs)
                three = str(sum(wanted in result.ids for wanted, result in pairs))
            seconds = statistics.median(result.seconds for result in results)
            size = statistics.median(result.downloaded for result in results)
            figures = f"{first} | {three} | {1000 * seconds:.0f} | {size / 1000:.0f}"
            click.echo(f"| {len(rows)} {kind.lower()} | {door} | {figures} |")


if __name__ == "__main__":
    main()
