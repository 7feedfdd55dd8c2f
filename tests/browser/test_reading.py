"""Live trust, the review queue and the reading comforts, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.sites import concept


def reviewed(by, at="2026-06-01"):
    return {"verified": {"by": f"human:{by}", "at": at}}


WIDE = "|" + "a_long_column_name|" * 12 + "\n" + "|-" * 12 + "|\n" + "|x" * 12 + "|\n"
FILES = {
    "rules/law.md": concept(
        title="Law",
        description="The rule.",
        type="Policy",
        stale_after="2090-06-01",
        **reviewed("counsel"),
    ),
    "rules/past.md": concept(
        title="Past", stale_after="2026-02-01", **reviewed("counsel", "2026-01-01")
    ),
    "rules/old.md": concept(title="Old", status="deprecated", superseded_by="law.md"),
    "sums/fee.md": concept(
        f"See [the law](/rules/law.md).[^l] And [old](/rules/old.md).\n\n{WIDE}\n"
        "```sql\nSELECT 1 -- one\n```\n\n> [!TIP]\n> Ask.\n\n- [x] done\n",
        title="Fee",
        tags=["money"],
        sources=[{"id": "l", "resource": "/rules/law.md", "usage_count": 31}],
        unit="cents",
        **reviewed("auditor"),
    ),
    "sums/tax.md": concept(
        "[x](/unwritten.md)", title="Tax", sources=["/rules/old.md"], status="draft"
    ),
}


def material(*features, **settings):
    return {"theme": {"name": "material", "font": False, "features": list(features), **settings}}


def titles(page, reason):
    return page.locator(f"[data-part=waiting] li:has([data-reason={reason}]) > a")


def test_the_readers_clock_decides_staleness(build, serve, page):
    url = serve(build(FILES, now=None))
    banner = page.locator("[data-okf-banner]")
    page.goto(url + "sums/fee/")
    expect(banner.locator(".okf-notice")).to_have_count(0)
    expect(banner).not_to_contain_text("As of")

    page.clock.set_fixed_time("2090-06-01T00:00:00Z")
    page.reload()
    expect(banner).to_contain_text("Relies on something stale. Law Stale")
    banner.get_by_role("link", name="Law").click()
    expect(banner).to_have_attribute("data-freshness", "stale")
    expect(banner.locator(".okf-notice")).to_contain_text("Stale. It was due")
    expect(banner.locator("[data-okf-until]")).to_be_hidden()
    expect(page.locator(".md-nav__link--active .okf-mark--stale").last).to_be_visible()
    page.goto(url + "rules/")
    expect(page.locator(".okf-rows .okf-mark--stale:visible")).to_have_count(2)

    page.clock.set_fixed_time("2026-01-15T00:00:00Z")
    page.goto(url + "rules/past/")
    expect(banner).to_have_attribute("data-freshness", "fresh")
    expect(banner.locator(".okf-notice")).to_be_hidden()


def test_without_javascript_the_verdict_of_the_build_and_its_date_show(build, serve, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(serve(build(FILES, now=None)) + "rules/past/")
    expect(page.locator(".okf-notice")).to_contain_text("Stale.")
    expect(page.get_by_text("As of")).to_be_visible()


def test_the_now_option_fixes_the_clock(build, serve, page):
    url = serve(build(FILES))
    page.clock.set_fixed_time("2095-01-01T00:00:00Z")
    page.goto(url + "rules/law/")
    expect(page.locator("[data-okf-banner]")).to_have_attribute("data-freshness", "fresh")
    expect(page.locator("[data-okf-banner]")).to_contain_text("As of 1 Oct 2026")
    page.goto(url + "_okf/review/")
    expect(page.get_by_label("Folder")).to_be_visible()
    expect(titles(page, "stale")).to_have_text(["Past"])


def test_the_review_queue_follows_the_clock_and_the_filters(build, serve, page):
    url = serve(build(FILES, now=None)) + "_okf/review/"
    page.clock.set_fixed_time("2090-05-15T00:00:00Z")
    page.goto(url)
    expect(titles(page, "due")).to_have_text(["Law"])
    expect(titles(page, "relies_on_deprecated")).to_have_text(["Tax"])
    expect(page.locator("[data-part=wanted] code")).to_have_text(["unwritten.md"])
    page.clock.set_fixed_time("2090-06-02T00:00:00Z")
    page.reload()
    expect(titles(page, "stale")).to_have_text(["Law", "Past"])
    expect(page.locator("td[data-tier=human-reviewed][data-freshness=stale]")).to_have_text("2")
    page.get_by_label("Last reviewer").select_option("counsel")
    expect(titles(page, "never_reviewed")).to_have_count(0)
    page.get_by_label("Type").first.select_option("Policy")
    page.reload()
    expect(titles(page, "stale")).to_have_text(["Law"])
    page.goto(url + "?folder=sums")
    expect(titles(page, "stale")).to_have_count(0)
    expect(titles(page, "never_reviewed")).to_have_text(["Tax"])


def test_a_queue_and_a_home_page_that_are_left_open_turn_stale(build, serve, page):
    url = serve(build(FILES, now=None))
    for path, stale, counts in (
        ("_okf/review/?reason=stale", "[data-part=waiting] .okf-count", ["1", "2"]),
        ("", "[data-okf-stale-dates]:visible", ["1 of them stale", "2 of them stale"]),
    ):
        page.clock.install(time="2090-05-31T23:00:00Z")
        page.goto(url + path, wait_until="networkidle")
        expect(page.locator(stale)).to_have_text(counts[0])
        page.clock.fast_forward("02:00:00")
        expect(page.locator(stale)).to_have_text(counts[1])


def test_the_graph_warns_of_a_hidden_foundation(build, serve, page):
    files = {"a.md": concept(sources=["old.md"]), "old.md": concept(status="deprecated")}
    page.goto(serve(build(files, deprecated="hide")) + "_okf/graph/?concept=a/")
    panel = page.locator(".okf-graph__panel")
    expect(panel.locator(".okf-graph__notice")).to_contain_text("something that has a warning")
    panel.get_by_role("button", name="Relies on").click()
    expect(panel).to_contain_text("It relies on a page that is not published.")
    expect(panel).not_to_contain_text("relies on no other")


def test_long_lists_continue_and_back_keeps_the_place(build, serve, page):
    files = {f"c{n:02}.md": concept(f"[x](w{n}.md)", type="AB"[n == 0]) for n in range(40)}
    page.goto(serve(build(files)) + "_okf/review/")
    for part in ("wanted", "orphans", "waiting"):
        expect(page.locator(f"[data-part={part}] li")).to_have_count(15)
        page.locator(f"[data-part={part}]").get_by_role("button", name="Show more (25").click()
        expect(page.locator(f"[data-part={part}] li")).to_have_count(40)
    titles(page, "never_reviewed").last.click()
    expect(page.locator("h1")).to_have_text("c39")
    page.go_back()
    expect(titles(page, "never_reviewed").last).to_have_text("c39")
    expect(titles(page, "never_reviewed").last).to_be_in_viewport()
    page.get_by_label("Type").first.select_option("B")
    expect(page.locator("[data-part=wanted] code")).to_have_text(["w0.md"])
    expect(page.locator("[data-part=orphans] li > a")).to_have_text(["c00"])


def test_links_and_citations_have_previews(build, serve, page):
    page.goto(serve(build(FILES)) + "sums/fee/")
    preview = page.get_by_role("tooltip")
    page.get_by_role("link", name="the law").hover()
    for words in ("Law", "The rule.", "Human-reviewed."):
        expect(preview).to_contain_text(words)
    page.keyboard.press("Escape")
    expect(preview).to_have_count(0)
    page.get_by_role("link", name="the law").focus()
    page.keyboard.press("Tab")
    expect(preview).to_contain_text("Used 31 times")
    page.keyboard.press("Tab")
    expect(preview).to_contain_text("Deprecated.")


def test_comforts_on_a_phone_and_on_paper(build, serve, new_page):
    page = new_page(viewport={"width": 380, "height": 800}, permissions=["clipboard-read"])
    page.goto(serve(build(FILES)) + "sums/fee/")
    expect(page.get_by_label("Breadcrumb").get_by_role("link")).to_have_text(["Test site", "Sums"])
    overflow = "element => element.scrollWidth - element.clientWidth"
    assert page.locator(".okf-table").evaluate(overflow) > 0
    assert page.locator("html").evaluate(overflow) == 0
    page.get_by_title("Copy to clipboard").click()
    assert page.evaluate("navigator.clipboard.readText()").strip() == "SELECT 1 -- one"
    page.emulate_media(media="print")
    expect(page.locator("[data-okf-banner]")).to_be_visible()
    expect(page.locator(".okf-actions")).to_be_hidden()


def test_instant_navigation_keeps_everything_alive(build, serve, page):
    url = serve(build(FILES))
    build(FILES, {"site_url": url, **material("navigation.instant", "navigation.tabs")}, now=None)
    page.clock.set_fixed_time("2091-01-01T00:00:00Z")
    page.goto(url, wait_until="networkidle")
    page.evaluate("window.sameDocument = true")
    page.get_by_role("link", name="See what needs review").click()
    expect(titles(page, "stale")).to_have_text(["Law", "Past"])
    titles(page, "stale").first.click()
    expect(page.locator("[data-okf-banner] .okf-notice")).to_contain_text("Stale.")
    assert page.evaluate("window.sameDocument")


@pytest.mark.parametrize(("scheme", "primary"), [("default", "white"), ("slate", "black")])
def test_pages_are_accessible(build, serve, page, axe, scheme, primary):
    palette = {"scheme": scheme, "primary": primary}
    url = serve(build(FILES, material("navigation.indexes", "navigation.footer", palette=palette)))
    for path in (
        "",
        "sums/fee/",
        "sums/tax/",
        "rules/",
        "rules/old/",
        "rules/past/",
        "_okf/review/",
    ):
        page.goto(url + path, wait_until="networkidle")
        assert (path, axe(page)) == (path, [])


@pytest.mark.parametrize("features", [(), ("navigation.indexes",)])
def test_a_folder_in_the_sidebar_says_that_it_is_open(build, serve, page, features):
    page.goto(serve(build(FILES, material(*features))) + "sums/fee/")
    rules = page.locator(".md-nav--primary .md-nav__item--nested", has_text="Rules")
    expect(rules.locator("> nav")).to_have_attribute("aria-expanded", "false")
    rules.locator("label[id$=_label]").click()
    expect(rules.get_by_role("link", name="Law")).to_be_visible()
    expect(rules.locator("> nav")).to_have_attribute("aria-expanded", "true")
