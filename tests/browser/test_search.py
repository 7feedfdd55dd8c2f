"""Search, as a reader uses it."""

import re
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from mkdocs_okf.search import shards
from tests.search import ranking
from tests.sites import concept, write_files

AUGUST, JANUARY = "2026-08-01T00:00:00Z", "2027-01-15T00:00:00Z"
DUE = "2026-12-31T00:00:00Z"
REVIEWED = [{"by": "human:ann", "at": "2026-07-01T00:00:00Z"}]
MARKUP = "<img src=x onerror=console.error(1)>"
BUNDLE = {
    "index.md": "# Home\n\n* [Gross margin](margin.md) - gross margin, gross margin\n",
    "log.md": "# Log\n\n## 2026-07-01\n\n* Gross margin replaces the old gross margin.\n",
    "margin.md": concept(
        "Revenue less all costs.\n",
        title="Gross Margin",
        type="Metric",
        tags=["finance"],
        verified=REVIEWED,
        stale_after=DUE,
    ),
    "old.md": concept(
        "Gross margin, gross margin and gross margin.\n",
        title="Gross Margin",
        type="Metric",
        status="deprecated",
        superseded_by="/margin.md",
    ),
    "trend.md": concept("Up.\n", title="Gross margin trend", stale_after=DUE),
    "region.md": concept("Varies.\n", title="Gross margin in each sales region"),
    "policy.md": concept(
        "We report the gross margin monthly.\n", title="Reporting", tags=["finance"]
    ),
    "orders.md": concept("| Column | Type |\n|-|-|\n| `order_id` | STRING |\n", title="Orders"),
    "count.md": concept("```sql\nSELECT COUNT(o.order_id) FROM o\n```\n", title="Count"),
    "prose.md": concept("Order by id, or by x. An order has an id.\n", title="Optimization"),
    "说明.md": concept("开放知识格式是一种规范，OKF由生产者编写。\n", title="中文说明"),
    "apart.md": concept("格式和知识。\n", title="其他"),
    "markup.md": concept(f"Payload `{MARKUP}`\n", title=MARKUP, type=MARKUP, tags=[MARKUP]),
}


class Search:
    def __init__(self, page):
        self.page = page
        self.dialog = page.get_by_role("dialog", name="Search")
        self.input = self.dialog.get_by_role("searchbox")
        self.status = self.dialog.get_by_role("status")
        self.results = self.dialog.get_by_role("listitem")

    def visit(self, url):
        self.root = url
        self.page.goto(url)
        self.page.get_by_role("button", name="Search").wait_for()
        return self

    def find(self, query):
        if not self.dialog.is_visible():
            self.page.get_by_role("button", name="Search").click()
        self.input.fill(query)

    def shows(self, *names):
        """Waits for the results to be exactly these pages, in order."""
        links = "[...document.querySelectorAll('.okf-search__title')].map(a => decodeURI(a.href))"
        wanted = [self.root + (name and f"{name}/") for name in names]
        deadline = time.monotonic() + 15
        while (found := self.page.evaluate(links)) != wanted and time.monotonic() < deadline:
            self.page.wait_for_timeout(30)
        assert found == wanted

    def filter(self, name, value):
        self.dialog.get_by_role("combobox", name=name).select_option(value)


@pytest.fixture
def visit(built_once, serve, page):
    def run(files=BUNDLE, config=None, **options):
        site = built_once(files, config, **{"search": True, "now": AUGUST, **options})
        return Search(page).visit(serve(site))

    return run


def material(**settings):
    return {"site_url": "", "theme": {"name": "material", "font": False, **settings}}


def test_titles_come_first_and_listings_last(visit):
    search = visit()
    search.find("gross margin")
    search.shows("margin", "trend", "region", "old", "policy", "", "log")
    expect(search.results.first).to_contain_text("Human-reviewed")
    expect(search.results.nth(4).locator("mark")).to_have_text(["gross", "margin"])
    old = search.results.nth(3)
    expect(old).to_contain_text("Deprecated")
    old.locator(".okf-search__successor a").click()
    expect(search.page).to_have_url(f"{search.root}margin/")


def test_the_readers_clock_decides_staleness(visit, page):
    page.clock.set_fixed_time(AUGUST)
    search = visit(now=None)
    search.find("gross margin")
    search.shows("margin", "trend", "region", "old", "policy", "", "log")
    expect(search.dialog.locator(".okf-mark--stale")).to_have_count(0)

    page.clock.set_fixed_time(JANUARY)
    search.find("Gross Margin")
    search.shows("margin", "region", "trend", "old", "policy", "", "log")
    expect(
        search.dialog.locator(".okf-search__result > .okf-marks .okf-mark--stale")
    ).to_have_count(2)
    search.filter("Freshness", "stale")
    search.shows("margin", "trend")


def test_filters(visit):
    search = visit()
    search.find("margin")
    for name, value, pages in [
        ("Type", "Metric", ["margin", "old"]),
        ("Tag", "finance", ["margin", "policy"]),
        ("Tier", "human-reviewed", ["margin"]),
        ("Status", "deprecated", ["old"]),
    ]:
        search.filter(name, value)
        search.shows(*pages)
        search.dialog.get_by_role("button", name="Clear filters").click()
    search.filter("Tag", "finance")
    search.find("varies")
    expect(search.status).to_have_text("No page matches these filters. Without them, 1 does.")
    search.find("")
    search.shows("margin", "policy")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_what_is_found(visit, language):
    search = visit(config=material(language=language))
    for query, pages, excerpt in [
        ("order_id", ["orders", "count"], "order_id STRING"),
        ("o.order_id", ["count", "orders"], "SELECT COUNT(o.order_id) FROM o"),
        ("知识格式", ["说明", "apart"], "开放知识格式是一种规范，OKF由生产者编写。"),
        ("optimizat", ["prose"], "Order by id"),
        ("okf 产", ["说明"], "生产者"),
        ('"report the gross"', ["policy"], "We report"),
        ("cost", ["margin"], "all costs"),
    ]:
        search.find(query)
        search.shows(*pages)
        expect(search.results.first).to_contain_text(excerpt)
    for query in ["xyzzy", "order_total", "???", '"gross the report"']:
        search.find("")
        expect(search.status).to_contain_text("pages")
        search.find(query)
        expect(search.status).to_contain_text("No page matches")


def test_ranking(visit):
    search = visit(ranking.FILES)
    for case in ranking.CASES:
        search.find("")
        expect(search.status).to_contain_text("pages")
        search.find(case["query"])
        expect(search.status).to_contain_text(re.compile("result|No page"))
        expect(search.dialog.locator("[aria-busy]")).to_have_count(0)
        links = search.page.locator("[data-okf-result]").evaluate_all("all => all.map(a => a.href)")
        found = [
            re.sub("/(#|$)", r"\1", link.removeprefix(search.root)) or "index" for link in links
        ]
        corrected = re.search("results for “(.*)”", search.status.text_content())
        ranking.assert_answers(case, found, corrected and corrected[1])


@pytest.mark.parametrize("features", [[], ["navigation.instant"]])
def test_the_address_holds_the_search_and_back_returns_to_it(build, serve, page, features):
    root = serve(build(BUNDLE))  # Material navigates instantly only within `site_url`
    build(BUNDLE, material(features=features) | {"site_url": root}, search=True)
    search = Search(page).visit(root)
    search.find("gross margin")
    search.shows("margin", "trend", "region", "old", "policy", "", "log")
    search.filter("Tag", "finance")
    expect(page).to_have_url(f"{root}?q=gross+margin&tag=finance")
    search.results.get_by_role("link", name="Reporting").click()
    expect(page.locator("h1")).to_contain_text("Reporting")
    expect(search.dialog).to_be_hidden()
    page.go_back()
    expect(search.input).to_have_value("gross margin")
    search.shows("margin", "policy")

    page.goto(f"{root}orders/?q=margin&status=deprecated")
    search.shows("old")
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{root}orders/")


def test_on_a_phone_back_closes_search(build, serve, new_page):
    page = new_page(viewport={"width": 375, "height": 800}, has_touch=True, is_mobile=True)
    search = Search(page).visit(serve(build(BUNDLE, search=True)))
    search.find("margin")
    expect(page).to_have_url(f"{search.root}?q=margin")
    page.go_back()
    expect(search.dialog).to_be_hidden()
    expect(page).to_have_url(search.root)


def test_enter_leads_to_the_section(visit, page):
    search = visit(ranking.FILES)
    page.keyboard.press("/")
    page.keyboard.type("when are invoices due\n")
    expect(page).to_have_url(f"{search.root}policy/#deadlines")


def test_a_network_failure_is_not_taken_for_no_match(build, serve, browser):
    site = build(BUNDLE, search=True)
    (folder,) = site.path.glob("_okf/search/*/index")
    away = folder.rename(folder.with_name("away"))
    with browser.new_context() as context:  # in which an error on the console fails no test
        search = Search(context.new_page()).visit(serve(site))
        search.find("monthly")
        expect(search.status).to_contain_text("could not be loaded")
        away.rename(folder)
        search.input.press("Enter")
        expect(search.page).to_have_url(f"{search.root}policy/")


def test_bundle_text_stays_text(visit):
    search = visit()
    search.find("payload")
    expect(search.results.locator(".okf-search__excerpt")).to_contain_text(MARKUP)
    expect(search.results.get_by_role("link")).to_have_text(MARKUP)
    expect(search.dialog.locator("img")).to_have_count(0)


@pytest.mark.parametrize("key", ["/", "Control+k", "Meta+k"])
def test_a_shortcut_a_query_and_enter_with_no_pause(visit, page, key):
    search = visit()
    page.keyboard.press(key)
    page.keyboard.type("reporting\n")
    expect(page).to_have_url(f"{search.root}policy/")


def test_what_is_typed_while_the_dialog_loads_is_kept(visit, page):
    search = visit()
    held = []
    page.route("**/search/dialog.js", lambda route: held.append(route))
    with page.expect_request("**/search/dialog.js"):
        page.keyboard.press("/")
    page.keyboard.type("中文说明\n")
    held[0].continue_()
    expect(page.locator("h1")).to_contain_text("中文说明")
    assert page.url != search.root


def test_arrows_escape_and_typing_on(visit, page):
    search = visit()
    search.find("gross margin")
    expect(search.results).to_have_count(7)
    page.keyboard.press("ArrowDown")
    expect(search.results.nth(1).get_by_role("link")).to_be_focused()
    page.keyboard.type("n")  # Material's key for the next page
    expect(search.input).to_have_value("gross marginn")
    page.keyboard.press("Escape")
    expect(search.dialog).to_be_hidden()
    expect(page.get_by_role("button", name="Search")).to_be_focused()
    expect(page).to_have_url(search.root)


def test_a_large_site_loads_only_what_it_shows(visit, page, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_SIZE", 3000)
    files = {f"p{n}.md": concept("Lake, lake. " * 5, title=f"Lake {n}") for n in range(80)}
    files["lake.md"] = concept("Water. " * 200, title="Lake", stale_after="2020-01-01")
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    search = visit(files)
    assert not [url for url in requests if "_okf/search" in url or "dialog.js" in url]
    search.find("lake")
    expect(search.status).to_have_text("81 results")
    expect(search.results.first).to_contain_text("Water.")
    assert len([url for url in requests if url.endswith(".pf_meta")]) > 1
    assert len({url for url in requests if "/lines/" in url}) == 10
    search.dialog.get_by_role("button", name="Show more").click()
    expect(search.results).to_have_count(20)


def test_instant_navigation(build, serve, page):
    root = serve(build(BUNDLE))  # Material navigates instantly only within `site_url`
    build(BUNDLE, material(features=["navigation.instant"]) | {"site_url": root}, search=True)
    search = Search(page).visit(root)
    page.evaluate("window.isSamePage = true")
    for query, name in [("Reporting", "policy"), ("Orders", "orders")]:
        search.find(query)
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{root}{name}/")
        expect(page.locator("h1")).to_contain_text(query)
        expect(search.dialog).to_be_hidden()
    assert page.evaluate("window.isSamePage")


def test_the_mkdocs_theme_without_directory_urls(visit, page):
    theme = {"name": "mkdocs", "highlightjs": False}
    search = visit(config={"theme": theme, "use_directory_urls": False})
    search.find("reporting")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{search.root}policy.html")


@pytest.mark.parametrize("scheme", ["default", "slate"])
def test_accessibility(visit, page, axe, scheme):
    search = visit(config=material(palette={"scheme": scheme}), now=JANUARY)
    search.find("gross margin")
    search.filter("Type", "Metric")
    search.input.focus()
    expect(search.results).to_have_count(2)
    expect(search.dialog.locator("[aria-busy]")).to_have_count(0)
    search.results.last.hover()
    assert axe(page) == []


def test_the_dialog_waits_for_an_index_that_is_being_built(build, serve, page):
    site = build(BUNDLE, search=True)
    status = site.path / "_okf/search/status.json"
    ready = status.rename(status.with_name("ready"))
    status.write_text('{"state": "building"}')
    search = Search(page).visit(serve(site))
    search.find("reporting")
    expect(search.status).to_contain_text("being built")
    ready.replace(status)
    search.shows("policy")

    status.write_text('{"state": "failed"}')
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    expect(search.status).to_contain_text("not available")


def test_materials_own_search_stays_in_charge(build, serve, page):
    files = BUNDLE | {"hidden.md": concept(title="Gross margin draft", status="draft")}
    files["policy.md"] += "[More](hidden.md)\n"
    site = build(files, {"plugins": ["search"]}, search=True, drafts="hide")
    page.goto(serve(site))
    page.locator(".md-search__input").press_sequentially("gross margin")
    links = page.locator(".md-search-result__item > a:first-child")
    expect(page.locator(".md-search-result__item > a[href*='/old/']").first).to_be_visible()
    order = [url.split("/")[4] for url in links.evaluate_all("all => all.map(a => a.href)")]
    assert order.index("old") > max(order.index(name) for name in ("margin", "trend", "region"))
    assert "hidden" not in order
    expect(page.locator(".okf-search-button")).to_have_count(0)


def test_serve_indexes_each_edit(tmp_path, page):
    write_files(tmp_path / "docs", {"a.md": concept("Walrus.\n", title="A")})
    config = "{site_name: Test, theme: {name: material, font: false}, plugins: [okf]}"
    (tmp_path / "mkdocs.yml").write_text(config)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "-a", address]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Serving on" in line for line in server.stderr)
            search = Search(page).visit(f"http://{address}/")
            search.find("walrus")
            search.shows("a")
            with page.expect_event("load"):
                write_files(tmp_path / "docs", {"b.md": concept("Narwhal.\n", title="B")})
            expect(search.input).to_have_value("walrus")
            search.find("narwhal")
            search.shows("b")
            page.close()
        finally:
            server.terminate()


def test_a_long_list_of_tags_is_typed_into_and_a_warning_is_a_filter(visit):
    files = {f"p{n}.md": concept(tags=[f"Tag{n}"]) for n in range(22)}
    search = visit(files | {"late.md": concept(stale_after="2020-01-01")})
    search.find("")
    expect(search.status).to_contain_text("pages")
    search.dialog.get_by_role("combobox", name="Tag").press_sequentially("tag12")
    search.shows("p12")
    search.dialog.get_by_role("button", name="Clear filters").click()
    expect(search.dialog.get_by_role("combobox", name="Tag")).to_have_value("")
    search.filter("Warning", "stale")
    search.shows("late")
