"""Builds the same generated bundles with mkdocs-okf and its peers, and prints Markdown tables."""

import compileall
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import click
import psutil
import yaml

from benchmarks import bundles
from benchmarks.cached import cached_times
from benchmarks.dbt import dbt_times
from benchmarks.history import write_with_history
from benchmarks.live import live_edits
from benchmarks.measure import Cost, measure, median
from benchmarks.proofs import proof_times
from benchmarks.sources import check_times
from benchmarks.tables import produce_times

BIN = Path(sys.executable).parent
PARTS = (
    "peers",
    "scale",
    "cache",
    "live",
    "history",
    "sources",
    "proofs",
    "shapes",
    "produce",
    "huge",
)
SHAPES = {
    "One page, KB": (bundles.large_page, 5_000),
    "Links on one page": (bundles.many_links, 10_000),
    "Backlinks to one concept": (bundles.many_backlinks, 10_000),
    "Chain of sources": (bundles.source_chain, 5_000),
}


@dataclass(frozen=True)
class Tool:
    name: str
    program: str
    plugins: Sequence[object]
    features: Sequence[str] = ()


OKF = Tool("mkdocs-okf", "mkdocs", ["okf"])
MATERIAL = Tool("Material, pruned, with search", "mkdocs", ["search"], ["navigation.prune"])
ZENSICAL = Tool("Zensical, pruned", "zensical", ["search"], ["navigation.prune"])
OKF_WITH_PLUGINS = Tool("With Material's search and tags", "mkdocs", ["okf", "search", "tags"])
BARE_HUGO_SITE = {
    "config.toml": 'disableKinds = ["taxonomy", "term", "RSS"]\n',
    "layouts/_default/single.html": "<title>{{ .Title }}</title>{{ .Content }}",
    "layouts/_default/list.html": "<title>{{ .Title }}</title>{{ .Content }}",
}


def lay_out(folder: Path, tool: Tool, write: Callable[[Path], None]) -> None:
    features = ["navigation.indexes", "navigation.footer", *tool.features]
    config = {
        "site_name": "Benchmark",
        "site_url": "https://example.org/",
        "theme": {"name": "material", "font": False, "features": features},
        "markdown_extensions": ["footnotes", "pymdownx.superfences", "pymdownx.highlight"],
        "plugins": tool.plugins,
    }
    (folder / "mkdocs.yml").write_text(yaml.safe_dump(config))
    write(folder / "docs")


def build(tool: Tool, write: Callable[[Path], None]) -> Cost:
    """Each build starts in a new folder, so no tool has a cache or an old site to delete."""
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder), tool, write)
        return measure([BIN / tool.program, "build"], Path(folder))


def build_with_hugo(pages: int) -> Cost:
    """Only the bodies, with no theme, navigation or search: the least that a build can cost."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bundles.Writer(pages, flat=False).write(folder / "content")
        (folder / "content/index.md").rename(folder / "content/_index.md")
        bundles.write_files(folder, BARE_HUGO_SITE)
        return measure(["hugo", "--quiet", "--destination", "site"], folder)


def compare(title: str, cases: Mapping[str, Callable[[], Cost]], repeats: int) -> None:
    """The cases take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [{name: case() for name, case in cases.items()} for _ in range(repeats)]
    head = (title, "CPU s", "Wall s", "Memory MB", "Pagefind MB", "Output MB", "Mean page KB")
    table(head, ((name, *astuple(median([r[name] for r in rounds]))) for name in cases))


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    for line in lines:
        cells = (f"{c:,.{0 if c >= 100 else 1}f}" if isinstance(c, float) else c for c in line)
        click.echo(f"| {' | '.join(map(str, cells))} |")
    click.echo()


def generated(tool: Tool, pages: int, *, flat: bool = False) -> Callable[[], Cost]:
    return lambda: build(tool, bundles.Writer(pages, flat=flat).write)


def served(tool: Tool, repeats: int) -> dict[str, float]:
    writer = bundles.Writer(10_000, flat=False)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lay_out(folder, tool, writer.write)
        whole = measure([BIN / "mkdocs", "build"], folder).wall
        return {"a whole build": whole, **live_edits(BIN / "mkdocs", folder, writer, repeats)}


def with_and_without_history(repeats: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_with_history(10_000, folder / "docs")

        def built(history: bool) -> Cost:
            shutil.rmtree(folder / "site", ignore_errors=True)
            lay_out(folder, Tool("", "mkdocs", [{"okf": {"history": history}}]), lambda _: None)
            return measure([BIN / "mkdocs", "build"], folder)

        cases = {f"history: {str(on).lower()}": partial(built, on) for on in (False, True)}
        compare("10,000 reviews with no digest", cases, repeats)


def shaped(make: Callable[[int], dict[str, str]], size: int) -> Callable[[], Cost]:
    return lambda: build(OKF, partial(bundles.write_files, files=make(size)))


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--repeats", default=3, show_default=True, help="Runs to take the median of.")
@click.option(
    "--bundle",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The one to copy for `cache`. Default: 5,000 generated pages.",
)
def main(parts: tuple[str, ...], repeats: int, bundle: Path | None) -> None:
    """Run the named PARTS, or all but `huge`, which builds 60,000 pages once."""
    parts = parts or PARTS[:-1]
    os.environ["OKF_NO_CACHE"] = "1"  # but where a part gives a command a cache of its own
    if {"peers", "scale"} & set(parts) and not shutil.which("hugo"):
        raise click.ClickException("Hugo is missing; install it, as with `apt install hugo`.")
    # pip has done this for the other tools, and does it for ours unless the install is editable.
    compileall.compile_dir(Path(__file__).parents[1] / "mkdocs_okf", quiet=1)
    memory = psutil.virtual_memory().total / 1024**3
    click.echo(f"{os.cpu_count()} cores, {memory:.0f} GB, Python {platform.python_version()}")
    if "peers" in parts:
        click.echo(", ".join(f"{name} {version(name)}" for name in ("mkdocs-material", "zensical")))
        cases = {tool.name: generated(tool, 1_000) for tool in (OKF, MATERIAL, ZENSICAL)}
        cases[f"{OKF.name}, one flat folder"] = generated(OKF, 1_000, flat=True)
        cases["Hugo, bare layout"] = partial(build_with_hugo, 1_000)
        compare("1,000 pages", cases, repeats)
    if "scale" in parts:
        cases = {f"{pages:,}": generated(OKF, pages) for pages in (1_000, 10_000)}
        cases["10,000, one flat folder"] = generated(OKF, 10_000, flat=True)
        cases["10,000, Hugo's bare layout"] = partial(build_with_hugo, 10_000)
        compare("Pages", cases, repeats)
    if "cache" in parts:
        times = cached_times(BIN / "okf", bundle, repeats)
        rows = ((name, *t, f"{t[1] / t[0]:.2f}", f"{t[2] / t[0]:.2f}") for name, t in times)
        table(
            ("Wall s", "No cache", "First run", "Second run", "First / none", "Second / none"), rows
        )
    if "live" in parts:
        alone, beside = served(OKF, repeats), served(OKF_WITH_PLUGINS, repeats)
        head = ("Seconds at 10,000 pages (idle: % of a core)", OKF.name, OKF_WITH_PLUGINS.name)
        table(head, ((name, alone[name], beside[name]) for name in alone))
    if "history" in parts:
        with_and_without_history(repeats)
    if "sources" in parts:
        table(("`okf check`, 1,000 pages", "Wall s"), check_times(BIN / "okf", repeats).items())
    if "proofs" in parts:
        table(
            ("Reading 1,000 signed-off pages", "Wall s"), proof_times(BIN / "okf", repeats).items()
        )
    if "shapes" in parts:
        cases = {
            f"{name}: {size:,}": shaped(make, size)
            for name, (make, full) in SHAPES.items()
            for size in (full // 5, full)
        }
        compare("Shape", cases, 1)
    if "produce" in parts:
        table(("1,000 tables from SQLite", "Wall s"), produce_times(BIN / "okf", repeats).items())
        table(("From dbt", "Wall s"), dbt_times(BIN / "okf", repeats).items())
    if "huge" in parts:
        compare("Pages", {"60,000": generated(OKF, 60_000)}, 1)


if __name__ == "__main__":
    main()
