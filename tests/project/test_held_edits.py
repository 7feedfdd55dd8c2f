"""`unreviewed_edits: hold`"""

import json
from pathlib import Path

import pytest

from tests.dataplex.server import CatalogServer
from tests.mcp.test_server import connected
from tests.serving import serving
from tests.sites import Site, concept

WORD = "quokka"


def configure(**options):
    okf = {"unreviewed_edits": "hold", "show_changes": True, "search": False, **options}
    theme = {"name": "material", "font": False}
    config = {"site_name": "S", "docs_dir": "kb", "theme": theme, "plugins": [{"okf": okf}]}
    Path("mkdocs.yml").write_text(json.dumps(config))


@pytest.fixture(autouse=True)
def _edited(okf, kb, repo):
    kb.write(
        {"a.md": concept("Within 14 days. ![Map](map.png)", title="Refunds"), "map.png": "old"}
    )
    kb.write({"b.md": concept("Relies on it.", sources=["a.md"])})
    configure()
    okf("verify kb kb --by human:lead --no-log")
    repo.commit()
    kb.edit("a.md", "Within 14 days.", f"Within a {WORD}. ![New]({WORD}.png)")
    kb.edit("a.md", "title: Refunds", f"title: {WORD}\ndescription: {WORD}")
    kb.write({"map.png": WORD, f"{WORD}.png": WORD})


def shown(okf, id_="a"):
    return json.loads(okf(f"show kb {id_} --format json"))


@pytest.mark.parametrize("min_trust", ["unverified", "human-reviewed"])
def test_readers_get_the_signed_version_with_its_images(okf, repo, min_trust):
    configure(min_trust=min_trust)
    repo.commit()
    okf("build kb --out out/site")
    okf("export markdown kb --out out/docs")
    okf("export html kb --out out/kb.html")
    site = Site(Path("out/site"))
    assert "Within 14 days." in site.page("a/").text()
    assert "A newer one is waiting." in site.page("a/").text("[data-okf-banner]")
    assert site.read("map.png") == "old"
    assert Site(Path("out")).files_holding(WORD) == []
    assert (shown(okf)["tier"], shown(okf)["warnings"]) == ("human-reviewed", ["edit-held"])
    assert shown(okf, "b")["warnings"] == []
    assert WORD not in okf("search kb within --format json") + okf("review kb --format json")


def test_a_reviewer_gets_the_edit_and_a_sign_off_publishes_it(okf):
    assert "an edit is held" in okf("review kb")
    assert WORD in okf("review kb a")
    okf("verify kb a --by human:lead")
    assert (WORD in shown(okf)["text"], shown(okf)["warnings"]) == (True, [])


@pytest.mark.parametrize(
    ("line", "warning"),
    [("status: deprecated", "deprecated"), ("stale_after: 2020-01-01", "stale")],
)
def test_a_newer_status_applies(okf, kb, line, warning):
    kb.edit("a.md", "type:", f"{line}\ntype:")
    assert warning in shown(okf)["warnings"]
    assert WORD not in json.dumps(shown(okf))


def test_a_dispute_applies_and_quotes_no_held_text(okf):
    okf("dispute kb a --by human:controller --reason Wrong --quote", WORD)
    assert shown(okf)["warnings"] == ["disputed", "edit-held"]
    assert WORD not in json.dumps(shown(okf))


@pytest.mark.parametrize("line", ["status: draft", "publish: false", "draft: true", "tags: ["])
def test_newer_hiding_applies(okf, kb, line):
    configure(drafts="hide")
    kb.edit("a.md", "type:", f"{line}\ntype:")
    okf("export markdown kb --out out")
    assert Site(Path("out")).files_holding("within") == []


def test_without_that_version_the_edit_is_published_and_the_build_says_so(okf, repo):
    repo.commit()
    repo.enter_shallow_clone()
    assert "edit-not-held" in okf("build kb --out site")
    assert (WORD in shown(okf)["text"], shown(okf)["tier"]) == (True, "unverified")


def test_an_old_image_never_replaces_one_that_another_page_was_signed_with(okf, kb):
    kb.write({"c.md": concept("![Map](map.png)")})
    okf("verify kb c --by human:lead")
    assert "edit-not-held" in okf("build kb --out site")
    assert (shown(okf)["tier"], shown(okf, "c")["tier"]) == ("unverified", "human-reviewed")


def test_the_catalog_and_an_agent_that_only_reads_get_no_edit(okf):
    with CatalogServer() as catalog, connected() as agent:
        okf("catalog push kb", *catalog.options)
        answers = [agent.call(tool, id="a") for tool in ("get_concept", "get_changes", "check")]
        given = json.dumps([catalog.entries, answers, agent.call("get_queue")])
    assert (WORD in given, "14 days" in given) == (False, True)


def test_the_server_holds_each_edit_until_its_sign_off(okf, kb):
    with serving(".", "okf", "serve", "kb") as server:
        server.wait_for("a/", "Within 14 days.")
        assert server.get("map.png") == "old"
        kb.edit("b.md", "Relies on it.", WORD)
        server.wait_for("b/", "A newer one is waiting.")
        assert WORD not in server.get("b/")
        okf("verify kb a --by human:lead")
        server.wait_for("a/", f"Within a {WORD}.")
        server.wait_for("map.png", WORD)
