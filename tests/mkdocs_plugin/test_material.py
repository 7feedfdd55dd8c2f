"""Our partials give what Material's own give, and yield to overrides."""

from pathlib import Path
from urllib.parse import urljoin

import pytest
from mkdocs.utils import get_theme_dir

from tests.sites import concept, words

FILES = {"d/a.md": concept("## R&D\n\n### Deeper\n\n## Last\n"), "d/b.md": concept()}


def config(theme=(), **settings):
    return {"theme": {"name": "material", "custom_dir": "own", **dict(theme)}, **settings}


def overriding(templates):
    return {**FILES, "../own/.keep": "", **{f"../own/{n}": t for n, t in templates.items()}}


def copies(*names):
    return overriding({n: Path(get_theme_dir("material"), n).read_text() for n in names})


@pytest.mark.parametrize(
    "part", [".md-sidebar--secondary", ".md-nav li.md-nav__item--active li.md-nav__item--active"]
)
def test_a_page_is_drawn_as_material_draws_it(build, part):
    def drawn(files):
        (found,) = build(files, config()).page("d/a/").select(part)
        return [(each.tag, dict(each.attrib), (each.text or "").strip()) for each in found.iter()]

    assert drawn(overriding({})) == drawn(copies("partials/nav.html", "partials/toc.html"))


def markup(element):
    """Material leaves empty attributes, and doesn't name a folder whose label is an arrow."""
    attributes = {k: sorted(v.split()) for k, v in element.attrib.items() if v.strip()}
    attributes.pop("aria-label", None)
    if href := element.get("href"):
        attributes["href"] = urljoin("/d/a/", href)
    return element.tag, attributes, words(element).replace(" ", "")


@pytest.mark.parametrize(
    "features", ["", "indexes", "indexes sections", "tabs sections", "expand"], ids=repr
)
def test_folders_are_drawn_as_material_draws_them(build, features):
    settings = config({"features": [f"navigation.{name}" for name in features.split()]})
    folders = {"d/e/c.md": concept(), "f/g.md": concept()}

    def drawn(files):
        (found,) = build(files | folders, settings).page("d/a/").select(".md-nav--primary")
        assert len(found.cssselect(".md-nav__item--nested")) == 4
        return [markup(each) for each in found.iter()]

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
