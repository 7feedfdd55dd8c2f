"""The menu and tabs, with a keyboard and from a link."""

from playwright.sync_api import expect

from tests.sites import concept

TABS = '=== "One"\n\n    First.\n\n=== "Two"\n\n    ## Café\n\n    Second.\n'
FILES = {"a.md": concept(f"[Go](#café)\n\n{TABS}"), "ships/b.md": concept(), "z.md": concept()}


def test_a_link_into_a_closed_tab_opens_it(built_once, serve, page):
    root = serve(built_once(FILES))
    page.goto(f"{root}a/#café")
    expect(page.get_by_text("Second.")).to_be_visible()
    page.goto(f"{root}a/")
    expect(page.get_by_text("Second.")).to_be_hidden()
    page.get_by_role("link", name="Go", exact=True).click()
    expect(page.get_by_text("Second.")).to_be_in_viewport()


def test_the_menu_works_by_keyboard_in_a_narrow_window(built_once, serve, new_page, axe):
    page, root = new_page(viewport={"width": 600, "height": 800}), serve(built_once(FILES))
    page.goto(f"{root}z/")
    menu, focused = page.get_by_role("button", name="Menu"), page.locator(":focus")
    expect(page.locator(".md-nav--primary").get_by_role("link")).to_have_count(0)
    assert axe(page) == []
    menu.press("Enter")
    expect(focused).to_have_text("Home")
    page.keyboard.press("Escape")
    expect(menu).to_be_focused()
    menu.press("Space")
    expect(focused).to_be_in_viewport()
    page.locator(".md-nav--primary label.md-nav__link[for^=__nav]").first.press("Enter")
    expect(focused).to_be_in_viewport()
    assert focused.evaluate("e => e.closest('nav').getAttribute('aria-label')") == "Ships"
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")  # back to the pane below
    expect(focused).to_have_text("Home")
    page.keyboard.press("Enter")
    expect(page).to_have_url(root)
