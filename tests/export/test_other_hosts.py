"""`okf export html` and `okf export markdown`."""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.sites import Page, Site, concept

REPOSITORY = Path(__file__).parents[2]
SCRIPT = "<script>alert(1)</script>"
FILES = {
    "index.md": "# Shop\n\n* [Revenue](m/revenue.md)\n* [Okapi](m/plan.md)\n",
    "m/revenue.md": concept(
        "![Chart](chart.png) ![Far](https://example.org/a.png) [data](rows.csv) %% okapi %%\n\n"
        "[Tax](/t/订单.md#税--rates) [gone](gone.md) [lost](/t/订单.md#lost) "
        "[plan](plan.md)[^s]\n\n"
        '```mermaid\ngraph LR; a-->b\n```\n\n=== "One"\n    First.\n=== "Two"\n    Second.\n',
        sources=[{"id": "s", "resource": "/t/订单.md"}],
        verified={"by": "human:steward", "at": "2026-01-01"},
    ),
    "m/plan.md": concept(title="Okapi", status="draft"),
    "m/chart.png": b"\x89PNG",
    "m/rows.csv": "a,b",
    "t/订单.md": concept("## 税 & rates\n\nText.\n\n## Other", status="deprecated"),
    "t/README.md": concept(SCRIPT, title=SCRIPT, description=f'">{SCRIPT}', tags=[SCRIPT]),
    "t.md": concept("[a](templates/a.md) [b](<\\<img src=x onerror=alert(1)\\>/b.md>)"),
    "templates/a.md": concept("`{{ secret }}`"),
    "<img src=x onerror=alert(1)>/b.md": concept(),
}
HIDING = "site_name: S\ndocs_dir: kb\ntheme: material\nplugins: [okf: {drafts: hide}]"


@pytest.fixture(autouse=True)
def _bundle(kb):
    kb.write(FILES)
    Path("hiding.yml").write_text(HIDING)


def one_file(okf, *options):
    okf("export html kb --out kb.html", *options)
    page = Page(Path("kb.html"), "")
    ids = page.tree.xpath("//@id")
    assert len(ids) == len(set(ids))
    inner = [unquote(href[1:]) for href in page.tree.xpath("//@href") if href[0] == "#"]
    assert set(inner) <= set(ids)
    return page


def test_one_file_has_every_page_and_needs_nothing_else(okf):
    page = one_file(okf)
    assert len(page.select("[data-okf-banner]")) == 7
    assert "Each page's verdict is as of" in page.text("header")
    assert page.select('[id="m/revenue"] [data-okf-sources] a[href^="#t/"]')
    assert page.select('[id="t/订单:税--rates"]')
    assert page.select('.okf-contents a[href="#m/revenue"]')
    assert len(page.select(".okf-picture a[href]")) == 7
    assert "First. Two Second." in page.text()
    assert page.select("script, link, input") == []
    assert page.tree.xpath("//img/@src") == ["data:image/png;base64,iVBORw=="]
    away = [href for href in page.tree.xpath("//@href") if not href.startswith(("#", "data:"))]
    assert away == ["https://example.org/a.png"]


def test_a_folder_alone_has_no_dead_link(okf):
    ids = [each.get("id") for each in one_file(okf, "--folder", "m/").select("article")]
    assert ids == ["m", "m/revenue", "m/plan"]
    assert "No published page lies in 'x'" in okf("export html kb --out a --folder x", status=1)


def test_a_file_that_is_too_large_or_is_not_ours_is_not_written(okf, kb):
    assert "no earlier export" in okf("export html kb --out hiding.yml", status=2)
    kb.write({"m/chart.png": bytes(16_000_000)})
    assert "export a part with --folder" in okf("export html kb --out kb.html", status=1)
    assert not Path("kb.html").exists()


def test_hiding_applies_to_both(okf):
    okf("export html kb --out out/kb.html --config hiding.yml")
    okf("export markdown kb --out out/docs --config hiding.yml")
    assert Site(Path("out")).files_holding("okapi") == []


def built_by(program):
    config = (
        "site_name: S\ntheme: {name: material, font: false}\nmarkdown_extensions: [admonition]\n"
    )
    Path("mkdocs.yml").write_text(
        f"{config}validation: {{anchors: warn, unrecognized_links: warn}}"
    )
    command = [Path(sys.executable).with_name(program), "build", "--strict"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return Site(Path("site"))


@pytest.mark.parametrize("program", ["mkdocs", "zensical"])
def test_the_folder_builds_strictly_on_each_host(okf, program):
    shutil.copytree(REPOSITORY / "bundles/tidewater", "kb/tidewater")
    okf("export markdown kb --out docs")
    site = built_by(program)
    assert site.dead_links() == []
    revenue = site.page("m/revenue/")
    assert "Confirmed by steward" in revenue.text("article .admonition.warning")
    assert revenue.links()["Tax"] == "t/订单/#税--rates"
    assert len(revenue.select("article img")) == 3
    assert "m/revenue/" in site.page("t/订单/").links().values()
    assert site.page("t/README/").text("article h1").startswith(SCRIPT)
    for harm in (SCRIPT, "<img src=x"):
        assert [file for file in site.files_holding(harm) if file.endswith(".html")] == []


def test_only_a_folder_that_an_export_wrote_is_replaced(okf, kb):
    okf("export markdown kb --out docs")
    Path("kb/t.md").unlink()
    Path("docs/.nav.yml").write_text("Mine.")
    okf("export markdown kb --out docs")
    assert (Path("docs/t.md").exists(), Path("docs/.nav.yml").exists()) == (False, True)
    for name, cause in (("m/revenue.md", "was edited"), ("a.css", "is not from an export")):
        Path("docs", name).write_text("Mine.")
        assert cause in okf("export markdown kb --out docs", status=1)
        assert Path("docs", name).read_text() == "Mine."
    assert "lies in the bundle" in okf("export markdown kb --out kb/docs", status=2)
