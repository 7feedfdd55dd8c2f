"""`overlay: true` beside the real plugins that sites use."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from mkdocs.exceptions import Abort

from tests.mkdocs_plugin.test_overlay import built
from tests.sites import Site, write_files

OWNED = "---\nowner: human:lead\n{}---\n"
CONFIG = """
site_name: Handbook
site_url: https://example.org/
theme: {name: material, font: false}
extra: {product: Ferry, days: 14}
markdown_extensions: [admonition, toc: {permalink: true}, pymdownx.superfences,
                      pymdownx.tabbed: {alternate_style: true}]
plugins:
  - search
  - meta
  - tags
  - blog
  - macros
  - mkdocstrings: {handlers: {python: {paths: [.]}}}
  - encryptcontent: {kdf_pow: 2}
  - okf: {overlay: true, drafts: hide}
"""
FILES = {
    "../fares.py": 'def refund():\n    """Pays back the whole fare."""\n',
    "index.md": "# Home\n\n[Terms](terms.md)",
    "terms.md": OWNED.format("tags: [money]\ndescription: On money.\n")
    + "# {{ product }} terms\n\nWithin {{ days }} days.{% if false %} Quokka{% endif %}\n\n"
    + '!!! tip "Ask"\n\n    See the [API](api.md) and `a_b` [[x]].\n\n=== "One"\n\n    First.\n',
    "api.md": OWNED.format("sources: [terms.md]\n") + "# API\n\n::: fares.refund\n",
    "safe.md": OWNED.format(
        "password: wombat-Q7x9-Lk2p-Zr5t-Vw8n-Hs3d\nsources: [{resource: x, title: Quokka}]\n"
    )
    + "# Safe\n\nQuokka [terms](terms.md) ![](shared.png)",
    "plain-safe.md": "---\npassword: wombat-Q7x9-Lk2p-Zr5t-Vw8n-Hs3d\n---\n# Plain\n\nQuokka",
    "shared.png": "png",
    "ops/.meta.yml": "stale_after: 2020-01-01\nverified: {by: 'human:lead', at: 2020-01-01}",
    "ops/restart.md": "# Restart",
    "plans/.meta.yml": "publish: false",
    "plans/merger.md": '# Quokka\n\n<img src="../../quokka.png"> ![](../shared.png)',
    "quokka.png": "quokka",
    "blog/index.md": "# Blog",
    "blog/posts/news.md": OWNED.format("date: 2026-01-02\n") + "# News\n\nOf {{ product }}.",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handbook")
    write_files(folder / "docs", FILES)
    return built(folder, "site", CONFIG)


def test_what_is_published_of_a_page_is_what_its_plugins_made(site):
    terms = site.concepts["terms"]
    assert (terms["title"], terms["description"], terms["tags"], terms["links"]) == (
        *("Ferry terms", "On money.", ["money"], ["api"]),
    )
    assert site.read("terms.md").partition("# Ferry terms\n\n")[2] == (
        "Within 14 days.\n\n> **Ask**\n>\n> See the [API](./api.md) and `a_b` \\[\\[x\\]\\].\n\n"
        "**One**\n\nFirst.\n"
    )
    assert "Pays back the whole fare." in site.read("api.md")
    assert "Of Ferry." in site.read("blog/posts/news.md")
    assert "Ferry terms" in site.page("api/").links("[data-okf-sources]")
    assert site.page("terms/").links("[data-okf-backlinks]") == {"API": "api/", "Home": ""}
    assert site.dead_links() == []


def test_a_review_holds_on_the_site_although_it_was_of_one_that_hides_nothing(okf):
    files = {path: text for path, text in FILES.items() if "safe" not in path}
    files["ops/.meta.yml"] = "unit: euro"
    files["terms.md"] += "\n[A draft](draft.md), [plans](plans/merger.md), [none](none.md)\n"
    config = CONFIG.replace("  - encryptcontent: {kdf_pow: 2}\n", "")
    write_files(
        Path("docs"), files | {"draft.md": "---\nstatus: draft\n---\n", "../mkdocs.yml": config}
    )
    signed = ["api", "blog/posts/news", "index", "ops/restart", "terms"]
    okf(f"verify docs {' '.join(signed)} --by human:other --config mkdocs.yml")
    subprocess.run([Path(sys.executable).with_name("mkdocs"), "build", "-q"], check=True)
    site = Site(Path("site"))
    assert [id_ for id_, c in site.concepts.items() if c["tier"] == "human-reviewed"] == signed
    assert site.page("terms/").banner.get("data-tier") == "human-reviewed"
    assert "covers" not in site.page("terms/").text("[data-okf-banner]")
    assert [file for file in site.files_holding("unchecked") if "assets/" not in file] == []


def test_nothing_that_they_encrypted_or_left_out_is_published(site):
    assert site.files_holding("quokka") == site.files_holding("wombat") == []
    assert (site.concepts["safe"]["links"], site.has("shared.png")) == ([], True)


def test_the_keys_of_a_folder_count_but_its_reviews_do_not(site):
    restart = site.concepts["ops/restart"]
    assert (restart["warnings"], restart["tier"]) == (["stale"], "unverified")


def test_a_command_reads_the_same(site, okf):
    config = f"{site.path.parent}/docs --config {site.path.parent}/mkdocs.yml"
    found = json.loads(okf(f"search {config} whole fare --format json"))["results"]
    assert found[0]["id"] == "api"


def test_each_translation_has_its_own_verdict_in_its_own_language(tmp_path):
    files = {
        "index.md": "# Home",
        "a.md": OWNED.format("") + "# A\n\n[B](b.md)",
        "a.de.md": OWNED.format("status: deprecated\n") + "# Ah\n\nDeutsch. [B](b.md)",
        "b.md": OWNED.format("stale_after: 2020-01-01\n") + "# B",
        "b.de.md": OWNED.format("status: draft\n") + "# Quokka",
        "../own/okf/text/de/trust.yml": "stale: Veraltet",
    }
    write_files(tmp_path / "docs", files)
    config = """
site_name: S
site_url: https://example.org/
theme: {name: material, font: false, custom_dir: own}
plugins:
  - search
  - okf: {overlay: true, drafts: hide}
  - i18n: {languages: [{locale: en, default: true, name: E}, {locale: de, name: D}]}
"""
    site = built(tmp_path, "site", config)
    assert {id_: each["url"] for id_, each in site.concepts.items()} == {
        "a": "a/",
        "a.de": "de/a/",
        "b": "b/",
    }
    assert [site.page(url).banner.get("data-status") for url in ("a/", "de/a/")] == [
        "stable",
        "deprecated",
    ]
    assert [site.page(url).texts(".okf-notice strong") for url in ("b/", "de/b/")] == [
        ["Stale."],
        ["Veraltet."],
    ]
    assert "Deutsch." in site.read("a.de.md")
    assert site.page("_okf/review/").tree.get("lang") == "en"
    assert site.files_holding("quokka") == site.dead_links() == []


def test_a_bundle_is_not_published_as_if_it_were_encrypted(build, caplog):
    with pytest.raises(Abort):
        build({"a.md": "Quokka"}, {"plugins": [{"encryptcontent": {"global_password": "x"}}]})
    assert "encrypting it would hide nothing" in caplog.text


def test_an_ordinary_page_beside_a_bundle_is_searched_as_it_was_written(build):
    files = {"index.md": FILES["plain-safe.md"], "../kb/a.md": "Text."}
    config = {"plugins": [{"encryptcontent": {"kdf_pow": 2}}]}
    assert build(files, config, bundles=[{"path": "kb"}], search=True).files_holding("quokka") == []
