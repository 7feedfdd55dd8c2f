"""Dialects in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.sites import concept

PAGE = """
See [[later]] and $x^2$. ^[b.md]

=== "Linux"

    Use apt.

=== "Windows"

    Use winget.

??? note "More"
    Folded.

```mermaid
flowchart LR
A --> B --> C --> D --> E --> F --> G --> H
```

![[b]]
"""
FILES = {"a.md": concept(PAGE, related=["b.md"]), "b.md": concept(title="Manual")}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}


@pytest.mark.parametrize("scheme", ["default", "slate"])
def test_tabs_folds_and_diagrams_work_on_a_phone(build, serve, new_page, axe, scheme):
    theme = {"name": "material", "font": False, "palette": {"scheme": scheme, "primary": "black"}}
    page = new_page(**PHONE)
    page.goto(serve(build(FILES, {"theme": theme})) + "a/")
    expect(page.get_by_text("Use winget.")).to_be_hidden()
    page.locator("label", has_text="Windows").tap()
    expect(page.get_by_text("Use winget.")).to_be_visible()
    page.get_by_text("More", exact=True).tap()
    expect(page.get_by_text("Folded.")).to_be_visible()
    assert page.locator(".okf-diagram svg").bounding_box()["width"] > 390
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert axe(page) == []


def test_touch_and_keyboard_reach_the_reason_for_a_marked_link(build, serve, new_page):
    page = new_page(**PHONE)
    page.goto(serve(build(FILES)) + "a/")
    marked, reason = page.locator(".okf-missing"), page.get_by_role("tooltip")
    marked.tap()
    expect(reason).to_have_text("Not written yet: later")
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(reason).to_have_count(0)
    page.keyboard.press("Shift+Tab")
    expect(reason).to_have_text("Not written yet: later")


def test_a_citation_previews_its_page(build, serve, page):
    page.goto(serve(build(FILES)) + "a/")
    page.locator(".okf-cite a").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("No one has confirmed it")
