"""What Python-Markdown makes of an exported page has the text and the shape of the original."""

import lxml.html
import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_okf.export.python_markdown import as_markdown
from mkdocs_okf.render.body import render_body
from mkdocs_okf.render.links import Destination
from mkdocs_okf.site.text import THEME_DIR, load_text

WORDS = load_text([str(THEME_DIR)], "en")["page"]["body"]
STOCK = ["admonition", "fenced_code", "tables", "toc"]
PYMDOWN = "arithmatex betterem caret details emoji inlinehilite keys mark snippets superfences"
MANY = ["abbr", "admonition", "attr_list", "def_list", "footnotes", "md_in_html", "tables", "toc"]
MANY += [f"pymdownx.{name}" for name in f"{PYMDOWN} tabbed tasklist tilde".split()]
HOSTS = [markdown.Markdown(extensions=each) for each in (STOCK, MANY)]
SHAPING = ("li", "td", "pre", "blockquote", "a", "img", "h2", "h3", "script")


def shape(tree):
    """Its text, how its blocks nest, and any attribute that could do harm."""
    nesting = [
        (each.tag, sum(above.tag in SHAPING for above in each.iterancestors()))
        for each in tree.iter(*SHAPING)
    ]
    return "".join(tree.text_content().split()), nesting, tree.xpath("//@onclick")


def is_kept(source):
    body = render_body(
        source, title="", sources=(), destination=lambda _: Destination("a.md", True), words=WORDS
    )
    tree = lxml.html.fragment_fromstring(body.html, create_parent="article")
    for permalink in tree.find_class("headerlink"):
        permalink.drop_tree()
    wanted, written = shape(tree), as_markdown(tree)
    for host in HOSTS:
        built = lxml.html.fragment_fromstring(host.reset().convert(written), create_parent="div")
        assert shape(built) == wanted, written
    return True


@pytest.mark.parametrize(
    "source",
    [
        "Text\n- a\n  - b\n    1. c\n- d\n\n1. e\n\n   f\n\n   ```sql\n   a < b\n   ```\n2. g",
        "- - a\n- > b\n- ```\n  c\n  ```\n\n> d\n\n> e\n> - f\n>\n>   ~~~\n>   g\n>   ~~~",
        "Text\n| a | b |\n|---|--:|\n| `c\\|d` | e<br>f |\n\n- g\n\n  | h |\n  |---|\n  | i |",
        '!!! warning "Say "no""\n    - a\n\n    ```\n    b\n    ```\n\n> [!TIP]\n> c',
        "[a](b){: onclick=f() }\n\n## C {onclick=f()}\n\nD\n{: onclick=f() }",
        "&lt;script>f()&lt;/script> `<script>` \\[a](javascript:f()) \\!\\[b](c)\\![d](e)",
        '--8<-- "pyproject.toml"\n\n```\n--8<-- "pyproject.toml"\n```',
        "````\n```\n<script>f()</script>\n````\n\n> ```\n> <script>f()</script>\n> ```",
        "\\^a^ ~b~ ++c++ :smile: \\$d\\$ \\\\(e\\\\) \\*\\[F]: g\n\n\\: h\n\n1\\. i\n\n$a*b*_c$",
    ],
)
def test_a_page_keeps_its_shape_and_stays_inert(source):
    assert is_kept(source)


PIECES = [
    *("\n", "\n\n", "  ", "    ", "- ", "1. ", "> ", "## ", "```", "|", "---", "a", "b c", "*"),
    *("**", "_", "`", "\\", "[", "]", "(d)", "[e](f)", "![g](h)", "!", "&lt;i>", "&amp;", "<b>"),
    *("</b>", "{: onclick=f }", "#", "=", ":", "~", "+", '"', "!!! note\n    "),
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_page_does(source):
    assert is_kept(source)
