"""The graph explorer and the neighbourhood map, as a reader uses them."""

import json
import re
from itertools import combinations
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from mkdocs_okf.site.graph.data import graph_data
from mkdocs_okf.site.summaries import GraphNode, PageSummary
from tests.sites import concept

GRAPH = "_okf/graph/"
HOSTILE = '<img src=x onerror="alert(1)"> {count}'
REVIEW = [{"by": "human:owner", "at": "2026-01-01T00:00:00Z"}]
BUNDLE = {
    "orders.md": concept(type="Table", title="Orders", stale_after="2027-01-01"),
    "revenue.md": concept(
        type="Metric",
        title="Revenue",
        description="Money earned.",
        verified=REVIEW,
        sources=[{"resource": "/orders.md"}, {"resource": "/sales.md"}],
    ),
    "margin.md": concept(type="Metric", title="Margin", sources=[{"resource": "/revenue.md"}]),
    "sales.md": concept(
        type="Metric", title="Sales", status="deprecated", superseded_by="/revenue.md"
    ),
    "odd & ends.md": concept("[a](/margin.md)", type=HOSTILE, title=HOSTILE, description=HOSTILE),
}

# A canvas can't be queried, so this records the text of the latest frame.
RECORD_LABELS = """{
  const canvas = CanvasRenderingContext2D.prototype, { clearRect, fillText } = canvas;
  canvas.clearRect = function (...area) { window.labels = []; clearRect.apply(this, area); };
  canvas.fillText = function (text, x, y) {
    labels.push({ text, x, y, width: this.measureText(text).width, colour: this.fillStyle });
    fillText.call(this, text, x, y);
  };
}"""


class Explorer:
    def __init__(self, page, url):
        self.page = page
        self.canvas = page.get_by_role("application")
        self.side = page.get_by_role("region", name="Concepts")
        self.heading = self.side.locator("h2")
        self.names = self.side.locator(".okf-graph__name")
        self.find = page.get_by_label("Find a concept")
        page.emulate_media(reduced_motion="reduce")
        page.add_init_script(RECORD_LABELS)
        page.goto(url)

    def labels(self):
        expect(self.canvas).to_have_attribute("data-level", re.compile(".+"))
        return self.page.evaluate("new Promise(requestAnimationFrame).then(() => labels)")

    def point(self, text):
        """Where a label is on the canvas."""
        return next({"x": e["x"], "y": e["y"]} for e in self.labels() if e["text"] == text)

    def spread(self):
        a, b = self.point("Orders"), self.point("Margin")
        return abs(complex(a["x"] - b["x"], a["y"] - b["y"]))

    def choose(self, name, value):
        self.page.get_by_role("combobox", name=name).select_option(value)

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    @property
    def span(self):
        return int(self.query["at"].rpartition("_")[2])


@pytest.fixture
def root(built_once, serve):
    return serve(built_once(BUNDLE))


@pytest.fixture
def explorer(page, root):
    return Explorer(page, root + GRAPH)


@pytest.fixture(scope="session")
def large_graph():
    """Ten thousand concepts around a hundred hubs, without building their pages."""
    nodes = [
        GraphNode(PageSummary(f"Concept {i}", f"c{i}/", type="Note"), (f"c{i % 100}/",), (), None)
        for i in range(10_000)
    ]
    return json.dumps(graph_data(nodes))


@pytest.fixture
def large(built_once, large_graph, serve, page):
    site = built_once(BUNDLE)
    site.file(GRAPH + "graph.json").write_text(large_graph)
    return Explorer(page, serve(site) + GRAPH)


def test_a_click_shows_the_verdict_and_leads_to_the_page(explorer, page, root):
    explorer.canvas.click(position=explorer.point("Revenue"))
    expect(explorer.heading).to_have_text("Revenue")
    expect(explorer.side).to_contain_text("Human-reviewed")
    expect(explorer.side).to_contain_text("Money earned.")
    page.get_by_role("link", name="Open the page").click()
    expect(page).to_have_url(root + "revenue/")
    page.go_back()
    expect(explorer.heading).to_have_text("Revenue")


def test_a_double_click_opens_the_page(explorer, page, root):
    explorer.canvas.dblclick(position=explorer.point("Orders"))
    expect(page).to_have_url(root + "orders/")


def test_reliance_is_followed_both_ways(explorer, page):
    explorer.side.get_by_role("button", name="Orders").click()
    page.get_by_role("button", name="2 Relied on by").click()
    expect(explorer.names).to_have_text(["Revenue", "Margin"])
    assert {label["text"] for label in explorer.labels()} == {"Orders", "Revenue", "Margin"}
    explorer.side.get_by_role("button", name="Margin").click()
    page.get_by_role("button", name="3 Relies on").click()
    expect(explorer.names).to_have_text(["Revenue", "Orders", "Sales"])
    expect(explorer.side).to_contain_text("Relies on 1 concept that has a warning")


def test_a_successor_is_offered_and_not_faulted_for_what_it_replaces(page, root):
    explorer = Explorer(page, f"{root}{GRAPH}?concept=sales/")
    explorer.side.locator(".okf-graph__notice").get_by_role("button", name="Revenue").click()
    expect(explorer.heading).to_have_text("Revenue")
    expect(explorer.side.locator(".okf-graph__notice")).to_have_count(0)


@pytest.mark.parametrize(
    ("name", "value", "titles"),
    [
        ("Type", "Metric", ["Revenue", "Margin", "Sales"]),
        ("Tier", "human-reviewed", ["Revenue"]),
        ("Status", "deprecated", ["Sales"]),
    ],
)
def test_filters_narrow_the_list_and_the_map_and_survive_a_reload(explorer, name, value, titles):
    explorer.choose(name, value)
    explorer.page.reload()
    expect(explorer.names).to_have_text(titles)
    assert {label["text"] for label in explorer.labels()} == set(titles)
    explorer.page.get_by_role("button", name="Clear filters").click()
    expect(explorer.names).to_have_count(len(BUNDLE))
    assert explorer.query == {}


def test_the_readers_clock_decides_what_is_stale(build, serve, page):
    files = {**BUNDLE, "orders.md": concept(title="Orders", stale_after="2990-01-01")}
    url = serve(build(files, now=None)) + GRAPH + "?status=stale"
    explorer = Explorer(page, url)
    expect(explorer.heading).to_have_text("No concept matches.")
    page.clock.set_fixed_time("2990-06-01T00:00:00Z")
    page.reload()
    explorer.side.get_by_role("button", name="Orders").click()
    expect(explorer.side).to_contain_text("Stale since 1 Jan 2990")
    expect(page.get_by_role("group", name="Legend")).to_contain_text("Stale")


def test_the_keyboard_finds_selects_and_moves(explorer, page):
    explorer.labels()
    explorer.find.fill("MARG")
    page.keyboard.press("Enter")
    expect(explorer.heading).to_have_text("Margin")
    expect(explorer.heading).to_be_focused()
    page.keyboard.press("Escape")
    expect(explorer.side.get_by_role("button", name="Margin")).to_be_focused()

    page.get_by_role("button", name="Clear filters").click()
    before, spread = explorer.point("Revenue"), explorer.spread()
    explorer.canvas.press("ArrowLeft")
    assert explorer.point("Revenue")["x"] > before["x"]
    explorer.canvas.press("-")
    assert explorer.spread() < spread
    explorer.canvas.press("0")
    assert explorer.point("Revenue") == pytest.approx(before)
    explorer.canvas.press("Enter")
    expect(page.get_by_role("link", name="Open the page")).to_be_visible()


def test_dragging_and_the_wheel_move_the_map_and_the_url_keeps_the_view(explorer, page):
    before, spread = explorer.point("Revenue"), explorer.spread()
    explorer.canvas.drag_to(
        explorer.canvas, source_position={"x": 50, "y": 50}, target_position={"x": 90, "y": 50}
    )
    assert explorer.point("Revenue")["x"] == pytest.approx(before["x"] + 40)
    page.wait_for_url(re.compile("at="))
    dragged = page.url
    page.mouse.wheel(0, 100)
    page.wait_for_url(lambda url: url != dragged)
    assert explorer.spread() < spread
    after = explorer.point("Revenue")
    page.reload()
    assert explorer.point("Revenue") == pytest.approx(after, abs=4)


def test_a_phone_taps_and_pinches(new_page, root):
    page = new_page(viewport={"width": 375, "height": 800}, has_touch=True, is_mobile=True)
    explorer = Explorer(page, root + GRAPH)
    explorer.canvas.tap(position=explorer.point("Orders"))
    expect(explorer.heading).to_have_text("Orders")
    expect(page.get_by_role("link", name="Open the page")).to_be_in_viewport(ratio=1)
    span, box = explorer.span, explorer.canvas.bounding_box()
    session = page.context.new_cdp_session(page)
    for kind, gap in (("touchStart", 100), ("touchMove", 75), ("touchEnd", 0)):
        fingers = [{"x": 180 + side * gap, "y": box["y"] + 200} for side in (-1, 1) if gap]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_function("span => !location.search.endsWith(span)", arg=f"_{span}")
    assert explorer.span == pytest.approx(span * 100 / 75, abs=2)
    expect(explorer.heading).to_have_text("Orders")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_large_graph_shows_clusters_first_and_no_labels_overlap(large):
    for level in ("clusters", "concepts"):
        expect(large.canvas).to_have_attribute("data-level", level)
        labels = large.labels()
        assert len(labels) > 10
        for a, b in combinations(labels, 2):
            apart = abs(a["x"] - b["x"]) >= (a["width"] + b["width"]) / 2
            assert apart or abs(a["y"] - b["y"]) >= 12, (a, b)
        large.canvas.press("Enter")


def test_the_list_of_a_large_graph_is_paged(large):
    expect(large.names).to_have_count(30)
    large.side.get_by_role("button", name="Next").click()
    expect(large.side).to_contain_text("31–60 of 10,000")
    large.find.fill("concept 987")
    expect(large.names.first).to_have_text("Concept 987")


def test_bundle_text_stays_text(page, root):
    page.goto(root + "odd%20%26%20ends/")
    explorer = Explorer(page, page.get_by_text("Explore in the graph").evaluate("a => a.href"))
    expect(explorer.heading).to_have_text(HOSTILE)
    expect(page.locator(".okf-graph img")).to_have_count(0)


def test_a_garbled_url_shows_the_whole_graph(page, root):
    explorer = Explorer(page, f"{root}{GRAPH}?concept=gone&show=constructor&at=1_x_-3")
    assert explorer.point("Revenue")
    expect(explorer.names).to_have_count(len(BUNDLE))
    expect(explorer.side.get_by_role("alert")).to_contain_text("No published concept is at “gone”")


def test_lineage_opens_from_a_page_and_shows_where_a_warning_comes_from(page, root, axe):
    page.goto(root + "margin/")
    page.get_by_role("link", name="See its lineage").click()
    lineage = page.get_by_role("region", name="Lineage")
    layers = lineage.locator(".okf-lineage__layer")
    expect(layers).to_contain_text([re.compile("Sales.*Orders"), "Revenue", "Margin"])
    expect(lineage.locator("[data-trouble]")).to_have_text([re.compile("Sales.*Deprecated")])
    expect(lineage.locator("path")).to_have_count(3)
    expect(lineage.locator("path[data-warning]")).to_have_count(1)
    lefts = [layer.bounding_box()["x"] for layer in layers.all()]
    assert lefts == sorted(set(lefts))
    assert axe(page) == []
    lineage.get_by_role("button", name="Orders").click()
    expect(layers.locator(".okf-graph__name")).to_have_text(["Orders", "Revenue", "Margin"])
    expect(lineage.locator("[aria-current]")).to_contain_text("Orders")


def test_back_returns_through_selections_to_the_place_in_the_list(large, page):
    large.side.get_by_role("button", name="Next").click()
    last = large.names.last.text_content()
    large.names.last.click()
    large.names.first.click()
    expect(large.heading).not_to_have_text(last)
    page.go_back()
    expect(large.heading).to_have_text(last)
    page.go_back()
    expect(large.side).to_contain_text("31–60 of 10,000")
    expect(large.names.last).to_be_in_viewport()


def test_find_knows_paths_in_any_script(build, serve, page):
    explorer = Explorer(page, serve(build({**BUNDLE, "指标/café.md": concept(title="X")})) + GRAPH)
    explorer.find.fill("指标/cafe")
    expect(explorer.names).to_have_text(["X"])


def test_no_label_of_fifty_concepts_lies_over_a_node(build, serve, page):
    files = {
        f"c{n}.md": concept(f"[a](c{n // 7}.md) [b](c0.md)", title=f"Concept number {n}")
        for n in range(50)
    }
    page.add_init_script(
        "CanvasRenderingContext2D.prototype.fillRect = () => { window.isCovering = true }"
    )
    explorer = Explorer(page, serve(build(files)) + GRAPH)
    assert len(explorer.labels()) > 10
    assert not page.evaluate("window.isCovering")


def test_the_map_on_a_page_opens_the_explorer_under_instant_navigation(build, serve, page):
    theme = {"name": "material", "font": False, "features": ["navigation.instant"]}
    root = serve(build(BUNDLE))
    # Material navigates instantly only within site_url, and the port is known only now.
    build(BUNDLE, config={"theme": theme, "site_url": root})
    explorer = Explorer(page, root + "revenue/")
    page.wait_for_load_state("networkidle")
    page.evaluate("window.sameDocument = true")
    expect(page.locator(".okf-near__outgoing li")).to_have_text(["Source Orders"])
    for title in ("Revenue", "Margin"):
        page.get_by_text("Explore in the graph").click()
        expect(explorer.heading).to_have_text(title)
        explorer.side.get_by_role("button", name=re.compile("^(Margin|Revenue)")).first.click()
        page.get_by_role("link", name="Open the page").click()
    expect(page).to_have_url(root + "revenue/")
    assert page.evaluate("window.sameDocument")


def test_without_javascript_the_page_points_to_the_types(new_page, root):
    page = new_page(java_script_enabled=False)
    page.goto(root + GRAPH)
    expect(page.locator(".okf-graph__frame")).to_be_hidden()
    page.get_by_role("link", name="Browse the concepts by type").click()
    expect(page).to_have_url(root + "_okf/types/")


def test_unreadable_data_is_reported(build, serve, page):
    site = build(BUNDLE)
    site.file(GRAPH + "graph.json").write_text("{")
    page.goto(serve(site) + GRAPH)
    expect(page.get_by_role("alert")).to_contain_text("could not be loaded")


def test_both_palettes_are_drawn_and_accessible(build, serve, page, axe):
    theme = {"name": "material", "font": False, "palette": {"scheme": "default"}}
    explorer = Explorer(page, serve(build(BUNDLE, config={"theme": theme})) + GRAPH)
    colours = set()
    page.add_style_tag(content="* { transition: none !important }")
    for scheme in ("default", "slate"):
        page.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
        colours.add(explorer.labels()[0]["colour"])
        assert axe(page) == []
        explorer.side.get_by_role("button", name="Sales").click()
        assert axe(page) == []
        page.keyboard.press("Escape")
    assert len(colours) == 2


LONG = "Monthly recurring revenue by region and product line"
CHAIN = {
    "raw.md": concept(title="Raw", **{"x-okf-failed-tests": ["unique"]}),
    "plan.md": concept(private=True, depends_on=["/raw.md"]),
    "t0.md": concept(title=LONG, depends_on=["/plan.md"]),
    **{f"t{n + 1}.md": concept(title=f"Step {n}", depends_on=[f"/t{n}.md"]) for n in range(3)},
}


@pytest.fixture
def chain(built_once, serve):
    return serve(built_once(CHAIN, search=True))


def test_lineage_joins_pages_across_a_hidden_one_and_fits_a_laptop(new_page, chain):
    page = new_page(viewport={"width": 1280, "height": 720})
    explorer = Explorer(page, chain + GRAPH)
    assert LONG in " ".join(label["text"] for label in explorer.labels())
    page.goto(chain + "raw/")
    page.get_by_role("link", name="See its lineage").click()
    cards = page.locator(".okf-lineage__card")
    expect(cards).to_contain_text(["Raw", LONG, "Step 0", "Step 1", "Step 2"])
    expect(page.locator("[data-trouble]")).to_contain_text("Raw")
    assert page.locator(".okf-lineage__scroller").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_arrows_point_at_what_is_relied_on_as_on_the_map(page, chain):
    Explorer(page, f"{chain}{GRAPH}?concept=t3/&show=lineage")
    barbs = """path => {
      const { x, y, width } = path.getBBox(), isDrawn = (x, y) => path.isPointInStroke({ x, y });
      return [isDrawn(x + 5, y + 0.7), isDrawn(x + width - 5, y + 0.7)];
    }"""
    assert page.locator(".okf-lineage path").first.evaluate(barbs) == [True, False]


def test_in_the_lineage_escape_keeps_the_focus_and_a_double_click_opens_a_page(page, chain):
    explorer = Explorer(page, f"{chain}{GRAPH}?concept=t3/&show=lineage")
    cards = page.locator(".okf-lineage__card")
    cards.first.press("Escape")
    expect(explorer.canvas).to_be_focused()
    page.go_back()
    cards.filter(has_text="Step 0").dblclick()
    expect(page).to_have_url(chain + "t1/")


def test_searching_and_coming_back_keeps_the_view(page, chain):
    explorer = Explorer(page, f"{chain}{GRAPH}?concept=t3/&show=lineage&type=Note")
    expect(explorer.heading).to_have_text("Step 2")
    before = explorer.query
    page.get_by_role("button", name="Search").click()
    page.keyboard.type("raw\n")
    expect(page).to_have_url(chain + "raw/")
    page.go_back()
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.locator(".okf-lineage [aria-current]")).to_contain_text("Step 2")
    assert explorer.query == before


def test_on_a_phone_the_panel_lies_under_the_drawing(new_page, chain):
    page = new_page(viewport={"width": 375, "height": 600})
    explorer = Explorer(page, chain + GRAPH)
    explorer.side.get_by_role("button", name="Raw").click()
    expect(explorer.canvas).to_be_in_viewport(ratio=0.99)
    expect(explorer.heading).to_be_in_viewport()
    drawing = explorer.canvas.bounding_box()
    assert explorer.side.bounding_box()["y"] >= drawing["y"] + drawing["height"] - 1
