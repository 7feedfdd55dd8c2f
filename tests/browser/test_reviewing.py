"""The loop of `okf serve --review`: a change, its diff, a sign-off, retiring and undoing."""

import pytest
from playwright.sync_api import expect

from mkdocs_okf import judge, load_bundle
from tests.serving import serving
from tests.sites import concept

NAMES = ("Refunds", "Fares", "Parking")
TABLE = "| Case | Days |\n|---|---|\n| Card | 14 |\n| Cash | 2 |\n"


@pytest.fixture
def server(okf, kb, repo):
    """Three signed pages have changed, the first most."""
    kb.write(
        {
            f"{name.lower()}.md": concept(f"It takes 14 days.\n\n{TABLE}", title=name)
            for name in NAMES
        }
    )
    okf("verify kb kb --by human:lead --no-log")
    repo.commit()
    kb.edit("refunds.md", " 14 ", " 3 or 4 ")
    kb.edit("fares.md", " 14 ", " 30 ")
    kb.edit("parking.md", "14 days", "30 days")
    with serving(".", "okf", "serve", "kb", "--review") as running:
        yield running


def press(page, name):
    """On a phone, most buttons are behind More."""
    usable = page.locator(":is(.okf-bar, dialog) button:not([inert] *)", has_text=name)
    expect(usable.first).to_be_attached()
    if (more := page.locator(".okf-bar__more[aria-expanded=false]")).is_visible():
        more.click()
    page.locator(".okf-bar, dialog").get_by_role("button", name=name, exact=True).last.click()


@pytest.mark.parametrize(("width", "scheme"), [(1400, "light"), (390, "dark")])
def test_the_loop(server, kb, new_page, axe, width, scheme):
    page = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    banner, bar = page.locator("[data-okf-banner]"), page.locator(".okf-bar")
    page.goto(server.review_url())
    page.locator("[data-part=waiting]").get_by_role("link", name="Fares").click()
    expect(page.locator("[data-okf-changes] del")).to_have_text(["14", "14"])
    expect(page.locator("[data-okf-changes] ins")).to_have_text(["30", "30"])
    expect(bar).to_contain_text("as human:steward@example.org")
    assert "token" not in page.url
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert axe(page) == []

    kb.edit("fares.md", "30 days", "45 days")
    unsigned = kb.read("fares.md")
    press(page, "Sign off")
    expect(bar.get_by_role("alert")).to_contain_text("Not signed.")
    expect(page.locator("[data-okf-changes] ins")).to_have_text(["45", "30"])
    assert kb.read("fares.md") == unsigned

    if width < 400:
        bar.get_by_role("button", name="More").click()
    bar.get_by_label("Next check").select_option("90")
    press(page, "Sign off")
    expect(banner).to_have_attribute("data-tier", "human-reviewed")
    expect(banner).to_have_attribute("data-freshness", "fresh")
    expect(page.locator("[data-okf-changes]")).to_have_count(0)
    signed = kb.read("fares.md")

    press(page, "Retire")
    page.get_by_label("Search for the page that replaces it").press_sequentially("funds")
    assert axe(page) == []
    page.locator("dialog").get_by_role("button", name="Retire").click()
    expect(banner).to_contain_text("Use Refunds instead.")
    press(page, "Undo")
    expect(banner).to_have_attribute("data-status", "stable")
    assert sorted(file.name for file in kb.root.iterdir()) == [
        "fares.md",
        "parking.md",
        "refunds.md",
    ]
    assert kb.read("fares.md") == signed
    press(page, "Undo")
    expect(banner).to_have_attribute("data-tier", "unverified")
    assert kb.read("fares.md") == unsigned


def test_a_walk_through_the_queue_by_keyboard(server, page, repo):
    bar = page.locator(".okf-bar")
    page.goto(server.review_url())
    page.get_by_role("button", name="Start").click()
    for number, key in enumerate("vsv", 1):
        expect(bar).to_contain_text(f"{number} of 3")
        expect(page.locator("h1")).to_have_text(NAMES[number - 1])
        expect(bar.get_by_role("button", name="Sign off")).to_be_visible()
        page.keyboard.press(key)
    expect(page.get_by_text("Signed off: Refunds, Parking.")).to_be_visible()
    expect(page.get_by_text("Skipped: Fares.")).to_be_visible()
    expect(page.locator("[data-part=waiting] li > a")).to_have_text(["Fares"])
    press(page, "Undo")
    expect(bar).to_contain_text("Undid the last change to “Parking”.")
    tiers = {id_: verdict.tier for id_, verdict in judge(load_bundle("kb")).items()}
    assert tiers == {"refunds": "human-reviewed", "fares": "unverified", "parking": "unverified"}
    assert repo.git("rev-list", "--count", "HEAD") == "1\n"


def test_setting_an_owner_and_a_page_without_the_token(server, page):
    page.goto(server.review_url().partition("_okf")[0] + "fares/")
    expect(page.locator(".okf-bar")).to_have_text(
        "To sign off, open the address that the terminal printed. It holds a token."
    )
    page.goto(server.review_url().replace("_okf/review", "fares"))
    press(page, "Set owner")
    page.get_by_label("Owner", exact=True).fill("team: finance, lead")
    page.keyboard.press("Enter")
    expect(page.locator(".okf-bar")).to_contain_text("Set the owner")
    press(page, "Set owner")
    expect(page.get_by_label("Owner", exact=True)).to_have_value("team:finance, human:lead")
    page.keyboard.press("Escape")
    page.locator("[data-okf-banner]").get_by_role("link", name="the finance team").click()
    expect(page.locator(".okf-queue__plan")).to_be_visible()
    expect(page.locator("[data-part=waiting] li > a")).to_have_text(["Fares"])


def test_editing_restoring_and_retiring_with_no_successor(server, page, kb, axe):
    banner = page.locator("[data-okf-banner]")
    page.goto(server.review_url().replace("_okf/review", "parking"))
    press(page, "Edit")
    box = page.get_by_label("Markdown")
    typed = box.input_value().replace("30 days", "31 days")
    assert axe(page) == []
    box.fill(typed.replace("human:lead", "human:other"))
    press(page, "Save")
    expect(page.locator("dialog").get_by_role("alert")).to_contain_text("`verified`")
    box.fill(typed)
    press(page, "Save")
    expect(page.locator("[data-okf-changes] ins")).to_have_text(["31"])
    expect(page.locator("[data-okf-changes]")).to_contain_text("Changed by steward@example.org on")

    edited = kb.read("parking.md")
    press(page, "Restore")
    expect(page.locator("dialog del").last).to_have_text("-It takes 31 days.")
    assert axe(page) == []
    press(page, "Restore")
    expect(banner).to_have_attribute("data-tier", "human-reviewed")
    press(page, "Undo")
    expect(banner).to_have_attribute("data-tier", "unverified")
    assert kb.read("parking.md") == edited

    press(page, "Retire")
    page.locator("dialog").get_by_role("button", name="Retire").click()
    expect(banner).to_have_attribute("data-status", "deprecated")


def test_a_walk_follows_a_move_makes_a_draft_stable_and_commits_only_its_files(
    server, page, okf, kb, repo
):
    bar = page.locator(".okf-bar")
    kb.edit("refunds.md", "type:", "status: draft\ntype:")
    server.wait_for("refunds/", "Draft")
    page.goto(server.review_url())
    page.get_by_role("button", name="Start").click()
    bar.get_by_label("Make it stable").check()
    okf("move kb fares prices/fares")
    repo.git("add", "kb/parking.md")
    server.wait_for("prices/fares/", "Fares")
    page.reload()
    bar.get_by_label("Make it stable").check()
    press(page, "Sign off")
    expect(bar).to_contain_text("2 of 3")
    assert page.url.endswith("/prices/fares/")
    press(page, "Stop")
    page.get_by_role("button", name="Commit this file").click()
    expect(page.get_by_text("Committed it.")).to_be_visible()
    assert repo.git("show", "--name-only", "--format=") == "kb/refunds.md\n"
    assert "status: stable" in kb.read("refunds.md")
