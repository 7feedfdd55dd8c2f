"""okf build, serve and init."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from mkdocs_okf.cli import main
from tests.serving import serving
from tests.sites import Site, concept, write_files

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def okf(tmp_path, monkeypatch):
    write_files(tmp_path, {"kb/index.md": "# R&D <notes>", "kb/d/a.md": concept("First.")})
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(main, args, catch_exceptions=False)


def mkdocs_build(*args):
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", *args], check=True)


def test_build_needs_no_config_and_calls_no_other_host(okf):
    assert okf("build", "kb", "--out", "out").exit_code == 0
    page = Site(Path("out")).page("d/a/")
    assert page.text("title") == "a - R&D <notes>"
    assert len(page.select("[data-md-component=palette] input")) == 2
    assert not page.select("link[href*='//'], script[src*='//']")


def test_errors_fail_a_build_only_with_strict(okf):
    Path("kb/bad.md").write_text("---\ntype: [\n---\n")
    lenient = okf("build", "kb", "--out", "out")
    assert lenient.exit_code == 0
    assert "kb/bad.md:" in lenient.output
    assert okf("build", "kb", "--out", "out", "--strict").exit_code == 1


def test_a_failed_build_keeps_the_last_good_site(okf):
    def contents():
        return {file: file.is_file() and file.read_bytes() for file in Path("out").rglob("*")}

    write_files(Path(), {"out/.git/HEAD": "kept", "out/.okf-building/new/x": "of a killed build"})
    assert okf("build", "kb", "--out", "out").exit_code == 0
    good = contents()
    Path("kb/d/a.md").rename("kb/b.md")
    Path("kb/bad.md").write_text("---\ntype: [\n---\n")
    assert okf("build", "kb", "--out", "out", "--strict").exit_code == 1
    assert contents() == good
    assert okf("build", "kb", "--out", "new", "--strict").exit_code == 1
    assert not Path("new").exists()
    assert okf("build", "kb", "--out", "out").exit_code == 0
    names = {file.name for file in Path("out").iterdir()}
    assert names & {"b", "d", ".git", ".okf-building"} == {"b", ".git"}


def test_the_site_url_reaches_the_sitemap_and_the_404_page(okf):
    assert okf("build", "kb", "--site-url", "https://example.org/team/kb").exit_code == 0
    site = Site(Path("site"))
    assert "<loc>https://example.org/team/kb/d/a/</loc>" in site.read("sitemap.xml")
    styles = site.page("404.html").select("link[rel=stylesheet]")
    assert {style.get("href").partition("assets/")[0] for style in styles} == {"/team/kb/"}


def test_a_bundle_may_lie_on_another_drive(okf, monkeypatch):
    bundle, relpath = Path("kb").resolve(), os.path.relpath

    def as_on_windows(path, start=os.curdir):
        if Path(path).is_relative_to(bundle) != Path(start).is_relative_to(bundle):
            raise ValueError("path is on mount 'D:', start on mount 'C:'")
        return relpath(path, start)

    Path("kb/b.md").write_text(concept("[x](gone.md)"))
    monkeypatch.setattr(os.path, "relpath", as_on_windows)
    assert okf("build", "kb").exit_code == 0
    assert "/kb/b.md,line=4" in okf("check", "kb", "--format", "github").output
    assert okf("init", "kb").exit_code == 0
    assert f"docs_dir: {bundle.as_posix()}" in Path("mkdocs.yml").read_text()


def test_a_site_inside_the_bundle_is_not_read_back(okf):
    for out in ("kb/site", "kb/site", "elsewhere"):
        assert okf("build", "kb", "--out", out).exit_code == 0
        assert list(Site(Path(out)).concepts) == ["d/a"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("nowhere",), "does not exist"),
        (
            ("kb/index.md",),
            "is a file",
        ),
        (("mine",), "no Markdown files"),
        (("kb", "--out", "mine"), "no earlier site"),
        (("kb", "--out", "mine/keep.txt"), "no earlier site"),
        (("kb", "--out", "kb/d"), "no earlier site"),
        (("kb", "--out", "."), "holds the bundle"),
        (("kb", "--site-url", "example.org/kb"), "write it as https://"),
    ],
)
def test_wrong_usage_gets_one_line_and_loses_nothing(okf, args, cause):
    write_files(Path(), {"mine/keep.txt": "kept"})
    before = sorted(Path().rglob("*"))
    result = okf("build", *args)
    assert result.exit_code == 2
    assert cause in result.output
    assert result.output.count("\n") == 1
    assert sorted(Path().rglob("*")) == before


@pytest.mark.parametrize(("folder", "bundle"), [(".", "kb"), ("kb", ".")])
def test_init_writes_a_config_that_builds_and_overwrites_nothing(okf, monkeypatch, folder, bundle):
    monkeypatch.chdir(folder)
    write_files(Path(), {"site/keep.txt": "kept"})
    assert okf("init", bundle).exit_code == 0
    mkdocs_build()
    assert list(Site(Path("site-2")).concepts) == ["d/a"]
    assert Path("site/keep.txt").exists()
    Path("mkdocs.yml").write_text("mine")
    assert okf("init", bundle).exit_code == 1
    assert Path("mkdocs.yml").read_text() == "mine"


def test_serve_follows_edits(okf, tmp_path):
    with serving(tmp_path, "okf", "serve", "kb") as server:
        server.wait_for("d/a/", "First.")
        Path("kb/d/a.md").write_text(concept("Second."))
        server.wait_for("d/a/", "Second.")
        Path("kb/index.md").write_text("# Renamed")
        server.wait_for("d/a/", "<title>a - Renamed</title>")


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from mkdocs_okf.cli import main\n"
        "main(['--help'], standalone_mode=False)\n"
        "sys.exit(bool({'mkdocs', 'networkx', 'numpy', 'google'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_example_site_builds_strictly(tmp_path):
    mkdocs_build("-f", REPOSITORY / "site_example/mkdocs.yml", "-d", tmp_path / "site")
    site = Site(tmp_path / "site")
    assert site.dead_links() == []
    states = {value for entry in site.concepts.values() for value in map(str, entry.values())}
    assert states >= {"draft", "deprecated", "stale", "unreadable", "machine-confirmed", "True"}
    assert "tables/members" in site.concepts["tables/loans"]["links"]
    assert "patterns/pattern-1" in site.concepts["skills/skill-1"]["links"]


def test_a_build_imports_none_of_the_producers_libraries(tmp_path):
    libraries = {"bs4", "google", "httpx", "lxml", "pydantic", "rich", "sqlalchemy", "sqlglot"}
    arguments = ["build", str(REPOSITORY / "bundles/tidewater"), "--out", str(tmp_path / "site")]
    code = (
        "import sys; from mkdocs_okf.cli import main\n"
        f"main({arguments}, standalone_mode=False)\n"
        f"sys.exit(' '.join({libraries} & sys.modules.keys()) or 0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
