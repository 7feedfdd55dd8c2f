"""What a reader sees of a body, and what a body can't do."""

import pytest

from mkdocs_okf.render.body import render_body
from tests.render.rendering import LABELS, destination, rendered
from tests.sites import words


@pytest.mark.parametrize(
    ("markdown", "selector", "texts"),
    [
        ("Do:\n- one\n  - two\n", "ul ul li", ["two"]),
        ("3. a\n   ```sh\n   ls\n   ```\n", "ol[start='3'] li pre", ["ls"]),
        ("Sum:\n| a | b |\n|--|-:|\n| 1 | 2 |\n", "tbody td[align=right]", ["2"]),
        ("> [!WARNING]\n> Hot.\n", ".admonition.warning p", ["Warning", "Hot."]),
        ("- [x] a\n- [ ] b\n", "input[type=checkbox][checked][disabled]", [""]),
        ("~~old~~", "del", ["old"]),
        ("```sql\nSELECT 1\n```", ".highlight .k", ["SELECT"]),
        ("```no-such-language\n<b>\n```", "pre", ["<b>"]),
        ("From $3 to $4", "p", ["From $3 to $4"]),
        ("MAP<KEY, ARRAY<INT>> in <db>.<table>", "p", ["MAP<KEY, ARRAY<INT>> in <db>.<table>"]),
        ("<details><summary>More</summary>\n\n*x*\n\n</details>", "details em", ["x"]),
        ("(see https://a.example/x_(y)).", "a", ["https://a.example/x_(y)"]),
        ("见https://a.example/x。", "a", ["https://a.example/x"]),
        ("`https://a.example` `[[b]]`", "a", []),
        ("[[1]](https://a.example)", "a[href='https://a.example']", ["[1]"]),
        ("# Title\n## A\n", "h1, h2", ["A"]),
        ("# One\n## Two\n###### Six\n", "h2, h3, h6", ["One", "Two", "Six"]),
        ("Text.\n\n<h1>Raw</h1>\n", "h2#raw", ["Raw"]),
        ("## A & B\n## 名前\n## A & B\n", "#a--b, #名前, #a--b-1", ["A & B", "名前", "A & B"]),
        ("## OKF tools\n", "#okf-tools", ["OKF tools"]),
        ("## `__init__`\n## `__config`\n", "#__init__, #__config", ["__init__"]),
    ],
)
def test_markdown(markdown, selector, texts):
    assert [words(found) for found in rendered(markdown).cssselect(selector)] == texts


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>go()</script>",
        "a <script>go()</script>",
        "<script src=x>",
        "<style>p{}</style>",
        "<iframe src='x'></iframe>",
        "<svg onload=go()></svg>",
        "<form action=x><input type=text></form>",
        "<img src=x onerror=go()>",
        "[a](javascript:go())",
        "<a href=' JaVaScRiPt:go()'>a</a>",
        "<a href='java&#9;script:go()'>a</a>",
        "[a](data:text/html,x)",
        "[a](https://[oops/)",
        "<p style='position:fixed'>a</p>",
        "<div class='okf-banner' data-okf-banner data-okf-html='<b>'>a</div>",
        "<div data-okf-slot='0'></div>",
        ':::note[<img src=x onerror=go()>]\n> [!x"onclick=go()] <script>go()</script>',
        "$\\href{javascript:go()}{x}$ $\\text{</math><script>go()</script>}$",
        "<p id='__config'>a</p><a name='__okf-note-1'></a>",
        '```"><script>go()</script>\nx\n```',
        '[a](x "\\" onclick=go()")',
        "<meta http-equiv=refresh content=0><base href=x><link rel=stylesheet href=x>",
    ],
)
def test_a_body_holds_nothing_active_or_disguised(markdown):
    tree = rendered(markdown)
    assert not tree.cssselect("script, style, iframe, svg, form, input, meta, base, link")
    assert not tree.cssselect(".okf-banner, [style], [id]")
    assert not tree.xpath(".//@*[starts-with(name(), 'on') or starts-with(name(), 'data-')]")
    assert not [url for url in tree.xpath(".//@href") if ":" in url]


def test_stray_tags_stay_inside_the_body():
    html = render_body(
        "</div></div><details open=1>\n\ntext",
        title="",
        sources=(),
        destination=destination,
        words=LABELS,
    ).html
    assert "</div>" not in html
    assert html.strip().endswith("</details>")
