"""`build` makes a site from a few files, and returns it as a reader meets it."""

import logging
from functools import cache
from pathlib import Path

import pytest
import yaml
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config

from mkdocs_okf import load_bundle
from tests.sites import NOW, Site, write_files

pytest_plugins = ["tests.commands", "tests.mariadb", "tests.model_server", "tests.postgres"]


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("OKF_NO_CACHE", raising=False)
        yield


@pytest.fixture(autouse=True, scope="session")
def _quick_theme():
    """MkDocs lists Material's 14,000 icons only to drop them, which is half of a small build.

    Nor need an installed theme be listed more than once.
    """

    def listed(folder):
        tops = Path(folder).glob("[!.]*")
        files = (file for top in tops for file in (top, *top.rglob("*")))
        return [file.relative_to(folder).as_posix() for file in files if file.is_file()]

    installed = cache(listed)

    def list_templates(loader):
        found = ((installed if "site-packages" in f else listed)(f) for f in loader.searchpath)
        return sorted({name for names in found for name in names})

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("jinja2.FileSystemLoader.list_templates", list_templates)
        yield


@pytest.fixture
def build(tmp_path, caplog):
    """build({"a.md": "…"}, config={…mkdocs.yml keys}, **plugin options)

    Paths start at docs_dir, so `../kb/a.md` lies beside it. Pass `now=None` for the real clock,
    and `search=True` for a search index.
    """

    def run(files, config=None, **options):
        (tmp_path / "docs").mkdir(exist_ok=True)
        write_files(tmp_path / "docs", files)
        config = dict(config or {})
        plugins = [{"okf": {"now": NOW, "search": False, **options}}, *config.pop("plugins", [])]
        settings = {
            "site_name": "Test site",
            "site_url": "https://example.org/kb/",
            "theme": {"name": "material", "font": False},
            "plugins": plugins,
            **config,
        }
        (tmp_path / "mkdocs.yml").write_text(yaml.safe_dump(settings, sort_keys=False))
        caplog.clear()
        with caplog.at_level(logging.INFO, "mkdocs"):
            loaded = load_config(str(tmp_path / "mkdocs.yml"))
            loaded.plugins.on_startup(command="build", dirty=False)
            try:
                mkdocs_build(loaded)
            finally:
                loaded.plugins.on_shutdown()
        return Site(tmp_path / "site", list(caplog.records))

    return run


@pytest.fixture
def load(tmp_path):
    """Writes files into a folder named `kb`, and loads it."""

    def load_files(files):
        write_files(tmp_path / "kb", files)
        return load_bundle(tmp_path / "kb")

    return load_files
