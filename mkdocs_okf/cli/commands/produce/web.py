"""`okf produce web`"""

import math
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import click

from mkdocs_okf.bundle.files import read_text
from mkdocs_okf.bundle.findings import Report, UnreadableError
from mkdocs_okf.cli.commands.produce.producer_run import bundle_options, producing
from mkdocs_okf.cli.progress import tracked
from mkdocs_okf.errors import UsageError
from producer.web.crawl import Crawl, Limits
from producer.web.fetcher import Fetcher
from producer.web.references import keep_references
from producer.web.robots import Visitor
from producer.web.scope import Scope
from producer.web.urls import Seed, canonical, read_seed

_limit_option = partial(click.option, metavar="N", show_default=True)


@click.command()
@click.argument("urls", metavar="[URL]...", nargs=-1)
@bundle_options
@click.option(
    "--seed-file",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False),
    help="More URLs to start from, one a line.",
)
@click.option(
    "--allow-host", metavar="HOST", multiple=True, help="Follow links to this host too. Repeatable."
)
@click.option(
    "--prefix",
    metavar="PATH",
    multiple=True,
    help="Follow links under this path, instead of the seeds' folders. Repeatable.",
)
@click.option(
    "--deny", metavar="TEXT", multiple=True, help="Fetch no URL that holds this text. Repeatable."
)
@_limit_option(
    "--depth", type=click.IntRange(0), default=2, help="How many links to follow from a seed."
)
@_limit_option("--max-pages", type=click.IntRange(1), default=100, help="The most URLs to ask for.")
@_limit_option(
    "--max-bytes",
    type=click.IntRange(1, 1_000_000_000),
    default=5_000_000,
    help="The size of one page, once unpacked.",
)
@_limit_option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 3600, min_open=True),
    default=20,
    help="The time for one whole answer, and again for converting it.",
)
def web(
    urls: Sequence[str],
    out: str,
    into: str,
    dry_run: bool,
    seed_file: str | None,
    allow_host: Sequence[str],
    prefix: Sequence[str],
    deny: Sequence[str],
    depth: int,
    max_pages: int,
    max_bytes: int,
    timeout: float,
) -> None:
    """Save each URL, and the pages it links to in its folder, as concepts in references/."""
    seeds = [*(_seed(url) for url in urls), *(_seeds_in(seed_file) if seed_file else ())]
    if not seeds:
        raise UsageError("There is no URL to start from; give one, or list some in --seed-file.")
    if not all(deny):
        raise UsageError("--deny is empty, so it would match every URL; give it some text.")
    if math.isnan(timeout):
        raise UsageError("--timeout is not a number; give it in seconds.")
    starts = [seed.url for seed in seeds]
    scope = Scope(frozenset(starts), set(map(_host, allow_host)), set(map(_path, prefix)), deny)
    with closing(Fetcher(seeds, timeout)) as fetcher, producing(out, dry_run) as run:
        limits = Limits(depth, max_pages, max_bytes, timeout)
        crawl = Crawl(starts, scope, limits, Visitor(fetcher, scope, time.sleep))
        keep_references(run, crawl, into, tracked(crawl.run(), "Fetching", None))


def _seed(text: str, place: str = "") -> Seed:
    try:
        return read_seed(text.strip())
    except ValueError as error:
        raise UsageError(f"{place}{error}") from error


def _seeds_in(file: str) -> Iterator[Seed]:
    try:
        text = read_text(Path(file), Report(file))
    except UnreadableError as error:
        raise UsageError(f"{file}: {error.message}") from error
    for number, line in enumerate(text.split("\n"), 1):
        if url := re.sub(r"(?:^|\s)#.*", "", line).strip():
            yield _seed(url, f"{file}:{number}: ")


def _host(text: str) -> str:
    url = canonical(text if "://" in text else f"https://{text}")
    if url is None or urlsplit(url).path != "/":
        raise UsageError("--allow-host takes one host, such as docs.example.org or wiki:8080.")
    return urlsplit(url).netloc.removesuffix(":80")


def _path(text: str) -> str:
    url = canonical(f"https://host{text}") if text.startswith("/") and "?" not in text else None
    if url is None:
        raise UsageError("--prefix takes a path from the site's root, such as /docs/.")
    return urlsplit(url).path
