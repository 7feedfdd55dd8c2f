"""All the way round, with an agent over MCP, a reviewer on a phone, and a reader."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.test_reviewing import press
from tests.mcp.test_server import connected
from tests.serving import serving
from tests.sites import Site, concept

CONFIG = """
site_name: S
docs_dir: kb
theme: {name: material, font: false}
plugins: [okf: {unreviewed_edits: hold, search: false}]
"""
SELECT = "getSelection().selectAllChildren(document.querySelector('[data-okf-body] strong'))"


def published(okf):
    okf("build kb --out ../site")
    return Site(Path("../site")).page("refunds/")


def test_a_wrong_edit_is_held_disputed_mended_and_signed_off(okf, kb, repo, new_page, axe):
    kb.write({"refunds.md": concept("We refund within **14 days**.", title="Refunds")})
    Path("mkdocs.yml").write_text(CONFIG)
    okf("verify kb refunds --by human:lead")
    repo.commit()
    page = new_page(viewport={"width": 390, "height": 760})
    banner = page.locator("[data-okf-banner]")
    with (
        connected("--write", "--by=helper/1") as agent,
        serving(".", "okf", "serve", "kb", "--review") as server,
    ):
        agent.call("edit_concept", id="refunds", old="14 days", new="3 days", reason="New policy")
        assert "14 days" in agent.call("get_concept", id="refunds")["text"]
        held = published(okf)
        assert ("14 days" in held.text(), "3 days" in held.text()) == (True, False)

        server.wait_for("refunds/", "3 days")
        page.goto(server.review_url().replace("_okf/review", "refunds"))
        expect(page.locator("[data-okf-changes]")).to_contain_text("Changed by helper/1")
        expect(page.locator("[data-okf-changes] ins")).to_be_in_viewport()
        page.evaluate(SELECT)
        press(page, "Dispute")
        page.get_by_label("Reason").fill("The policy says 30.")
        assert axe(page) == []
        page.keyboard.press("Enter")
        expect(banner).to_contain_text("The policy says 30.")
        expect(page.locator("mark.okf-disputed")).to_have_text("3 days")
        assert axe(page) == []
        assert published(okf).text("[data-okf-banner]").startswith("Disputed")

        (waiting,) = agent.call("get_queue")["concepts"]
        assert waiting["disputes"][0]["reason"] == "The policy says 30."
        assert "[-14-]{+3+}" in agent.call("get_changes", id="refunds")["changes"]
        agent.call("edit_concept", id="refunds", old="3 days", new="30 days", reason="As disputed")
        server.wait_for("refunds/", "30 days")
        page.reload()
        expect(page.locator("[data-okf-changes] ins")).to_have_text("30")
        press(page, "Sign off")
        expect(banner).to_have_attribute("data-tier", "human-reviewed")
        assert agent.call("get_concept", id="refunds")["verdict"] == "Human-reviewed"
    mended = published(okf)
    assert ("30 days" in mended.text(), "Disputed" in mended.text()) == (True, False)
