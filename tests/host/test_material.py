"""The quicker frame gives what Material's own templates give, and yields to overrides."""

from pathlib import Path

import pytest
from mkdocs.utils import get_theme_dir

from mkdocs_okf.site.folding import Folding
from tests.sites import concept

FILES = {"d/a.md": concept("## R&D\n\n### Deeper\n\n## Last\n"), "d/b.md": concept()}
TOGGLES = [{"scheme": name, "toggle": {"icon": "material/sleep", "name": name}} for name in "xy"]
EVERYTHING = {
    "theme": {
        "language": "de",
        "palette": TOGGLES,
        "icon": {"logo": "material/cat", "admonition": {"note": "material/pen"}},
        "features": [
            *("navigation.tabs", "navigation.path", "navigation.top", "navigation.footer"),
            *("announce.dismiss", "content.action.edit", "content.action.view", "toc.integrate"),
        ],
    },
    "repo_url": "https://github.com/org/repo",
    "copyright": "Ours & theirs",
    "plugins": ["search", "tags"],
    "extra": {
        "version": {"provider": "mike"},
        "social": [{"icon": "material/cat", "link": "https://example.org"}],
        "alternate": [{"name": "English", "link": "/en/", "lang": "en"}],
        "consent": {"title": "Cookies", "description": "Some."},
        "analytics": {"provider": "google", "property": "G-1"},
    },
}


def config(theme=(), **settings):
    return {"theme": {"name": "material", "custom_dir": "own", **dict(theme)}, **settings}


def overriding(templates):
    return {**FILES, "../own/.keep": "", **{f"../own/{n}": t for n, t in templates.items()}}


def copies(*names):
    return overriding({n: Path(get_theme_dir("material"), n).read_text() for n in names})


@pytest.mark.parametrize("settings", [{}, EVERYTHING, {"use_directory_urls": False}])
def test_folding_changes_no_byte(build, monkeypatch, settings):
    folds, fold = [], Folding.fold
    monkeypatch.setattr(Folding, "fold", lambda *args: folds.append(args) or fold(*args))

    def pages(files):
        site = build(files, config(**settings)).path
        return {file: file.read_text() for file in site.rglob("*.html")}

    assert pages(overriding({})) == pages(copies("base.html"))
    assert len(folds) == 1


@pytest.mark.parametrize(
    "part", [".md-sidebar--secondary", ".md-nav li.md-nav__item--active li.md-nav__item--active"]
)
def test_twins_draw_what_material_draws(build, part):
    def drawn(files):
        (found,) = build(files, config()).page("d/a/").select(part)
        return [(each.tag, dict(each.attrib), (each.text or "").strip()) for each in found.iter()]

    assert drawn(overriding({})) == drawn(copies("partials/nav.html", "partials/toc.html"))


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("partials/logo.html", "<i>{{ page.title }}</i>"),
        ("partials/comments.html", "<i>{{ page.title }}</i>"),
        ("partials/toc.html", "<i>{{ page.title }}</i>"),
        ("partials/toc-item.html", "<i>{{ page.title }}</i>"),
        (
            "partials/nav-item.html",
            "{% macro render(a, b, c) %}<i>{{ page.title }}</i>{% endmacro %}",
        ),
        ("partials/language.html", "{% macro t(key) %}<i>{{ page.title }}</i>{% endmacro %}"),
        ("partials/languages/en.html", "{% macro t(key) %}<i>a</i>{% endmacro %}"),
        (
            "partials/nav.html",
            '{% import "partials/nav-item.html" as item with context %}'
            "<i>{{ item.render_title(page) if page }}</i>",
        ),
        (
            "main.html",
            '{% extends "base.html" %}'
            '{% set _ = config.update(copyright="<i>%s</i>" % page.title if page) %}',
        ),
    ],
)
def test_an_override_is_drawn_for_each_page(build, name, template):
    page = build(overriding({name: template}), config()).page("d/a/")
    assert set(page.texts("body i")) == {"a"}


def test_a_hook_may_change_the_config_and_icon_of_each_page(build):
    hooks = (
        "def on_page_context(context, page, config, **_):\n"
        "    config.copyright, page.meta['icon'] = page.file.src_uri, 'material/cat'\n"
    )
    page = build(FILES | {"../hooks.py": hooks}, {"hooks": ["hooks.py"]}).page("d/b/")
    assert page.text(".md-copyright__highlight") == "d/b.md"
    assert page.select("a.md-nav__link--active svg")
