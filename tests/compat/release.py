"""The release's fixtures, and the public ways to open them."""

import shlex
from datetime import UTC, datetime
from pathlib import Path

import yaml
from bs4 import BeautifulSoup
from click.testing import CliRunner
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config

from mkdocs_okf import judge, load_bundle
from mkdocs_okf.cli import main

RELEASE = Path(__file__).parent / "d6364a3"
RELEASED = yaml.safe_load((RELEASE / "released.yml").read_text("utf-8"))
NOW = datetime(2027, 1, 1, tzinfo=UTC)


def okf(line, *, stdin=None, exits=0):
    result = CliRunner().invoke(main, shlex.split(line), input=stdin, catch_exceptions=False)
    assert result.exit_code == exits, result.output
    return result.output if exits else result.stdout


def build(theme=None, **options):
    """Builds `site/`. Unless `bundles` is given, `signed/` is the bundle."""
    Path("docs").mkdir(exist_ok=True)
    settings = {
        "site_name": "Shop",
        "site_url": "https://example.org/",
        "repo_url": "https://github.com/example/shop",
        "docs_dir": "docs" if "bundles" in options else "signed",
        "theme": {"name": "material", "font": False, **(theme or {})},
        "plugins": [{"okf": {"now": NOW, "search": False, **options}}],
    }
    Path("mkdocs.yml").write_text(yaml.safe_dump(settings))
    config = load_config("mkdocs.yml")
    config.plugins.on_startup(command="build", dirty=False)
    try:
        mkdocs_build(config)
    finally:
        config.plugins.on_shutdown()


def page(url):
    return BeautifulSoup(read(Path("site", url, "index.html")), "lxml")


def verdicts(bundle):
    return judge(load_bundle(bundle), NOW)


def read(file):
    return Path(file).read_text("utf-8")


def edit(file, old, new):
    assert old in read(file)
    Path(file).write_text(read(file).replace(old, new), "utf-8")


def contents(folder):
    return {file: read(file) for file in Path(folder).rglob("*.md")}
