"""From a response to Markdown."""

import pytest

from producer.web.content import read_content
from producer.web.errors import SkippedError

URL = "https://docs.test/a/page"


def read(source, media_type="text/html", url=URL):
    return read_content(url, source.encode(), media_type, "", 60)


def markdown(content):
    return "\n\n".join(
        s.markdown(lambda url, at: f"{url}#{at}".rstrip("#")) for s in content.sections
    )


CASES = {
    "main": (
        "<header>Site</header><main><nav>Menu</nav>Text<script>f()</script></main>Foot",
        "Text",
    ),
    "no landmark": (
        '<header>Site</header><div class="sidebar">Menu</div><form>Text</form>',
        "Text",
    ),
    "no body": ("<title>T</title><section>Text</section>", "Text"),
    "our own site": (
        "<main><p data-okf-banner>Stale</p><div data-okf-body>a</div><p data-okf-sources>b</main>",
        "a\n\nb",
    ),
    "teaser": (
        "<p>The page's own words</p><article>More</article>",
        "The page's own words\n\nMore",
    ),
    "hidden": ('a<p hidden>b</p><i style="display: none">c</i><!-- d --><?e?>', "a"),
    "headings": (
        '<h1>Title</h1><h3>C #<a class="headerlink" href="#c">¶</a></h3>'
        'a<h5><a href="#d">D</a></h5>',
        "# C \\#\n\na\n\n## D",
    ),
    "own contents": ('<div class="toc"><a href="#a">A</a></div><p>Text', "Text"),
    "links": (
        '<base href="/b/"><a href="c (1)#d">x</a> '
        '<a href="javascript:f()">y</a> <a href="mailto:a@b.test">z</a>',
        "[x](https://docs.test/b/c%20\\(1\\)#d) y [z](mailto:a@b.test)",
    ),
    "images": (
        '<img src="../i.png" alt="[a]"> <img src="data:," alt="b">',
        "![\\[a\\]](https://docs.test/i.png) b",
    ),
    "card": ('<a href="b"><h2>B</h2><p>About</p></a>', "[B About](https://docs.test/a/b)"),
    "code": (
        '<div class="highlight-sql"><pre>'
        '<span class="linenos">1</span>a &lt; b<br>\n  ```</pre></div>',
        "````sql\na < b\n\n  ```\n````",
    ),
    "numbered code": (
        '<table><tr><td class="linenos"><pre>1</pre>'
        '<td><pre><code class="language-c">f();</code></pre></table>',
        "```c\nf();\n```",
    ),
    "numbers that can't be selected": (
        '<pre><span style="display:flex"><span style="user-select:none">1</span><span>2\n</span>'
        '</span><span class="line"><span class="ln">2</span>f(1)</span></pre>',
        "```\n2\nf(1)\n```",
    ),
    "Chroma's table": (
        '<table class="lntable"><tr><td class="lntd"><pre><code><span class="lnt">1\n</span></code>'
        '</pre><td class="lntd"><pre><code>f();</code></pre></table>',
        "```\nf();\n```",
    ),
    "Rouge": (
        '<pre><code><table><tr><td class="rouge-gutter gl"><pre>1\n2</pre>'
        '<td class="rouge-code"><pre>a\nb</pre></table></code></pre>',
        "```\na\nb\n```",
    ),
    "Prism": (
        '<pre class="line-numbers"><code>42<span class="line-numbers-rows"><span>1</span></span>',
        "```\n42\n```",
    ),
    "highlight.js": (
        '<pre><code><table><tr><td class="hljs-ln-numbers">1<td class="hljs-ln-code">a'
        '<tr><td class="hljs-ln-numbers">2<td class="hljs-ln-code">b</table></code></pre>',
        "```\na\nb\n```",
    ),
    "KaTeX": (
        'a <span class="katex"><span class="katex-mathml"><math><semantics><mi>v</mi><annotation '
        r'encoding="application/x-tex">\frac{v}{t}</annotation></semantics></math></span>'
        '<span class="katex-html">tv</span></span>.',
        r"a $\frac{v}{t}$.",
    ),
    "MathJax 2": (
        '<span class="MathJax_Preview">x</span><span class="MathJax">x2<math><mi>x</mi></math>'
        '</span><script type="math/tex; mode=display">x^2 % squared</script>',
        "$$x^2$$",
    ),
    "MathML alone": (
        "<mjx-container><mjx-math>vt</mjx-math><math><mfrac><mi>v</mi><msup><mi>t</mi><mn>2</mn>"
        "</msup></mfrac><mo>+</mo><msqrt><mi>rate</mi></msqrt></math></mjx-container>",
        r"$\frac{v}{{t}^{2}}+\sqrt{\text{rate}}$",
    ),
    "TeX that a script would draw": (
        r'<span class="math">\(a_1\)</span><div class="arithmatex">\[b*c*d\]</div>',
        "$a_1$\n\n$$b*c*d$$",
    ),
    "markup posing as TeX": (
        '<math alttext="x$ [a](b) $y"></math> <math alttext="&lt;img src=x&gt;"></math>',
        "`x$ [a](b) $y` `<img src=x>`",
    ),
    "lazy images": (
        '<img src="dot.gif" data-original="1"><img src="dot.gif"><noscript><img src="2"></noscript>'
        '<img src="data:," srcset="small 1x, 3 2x">'
        '<picture><source data-srcset="4 9w"><img src="x">',
        "".join(f"![](https://docs.test/a/{n})" for n in "1234"),
    ),
    "table": (
        "<table><tr><th>A<th>B<tr><td rowspan=2><code>a|b</code><td><p>c<p>d"
        "<tr><td>e|<tr><td colspan=2>f</table>",
        "| A | B |\n| --- | --- |\n| `a\\|b` | c<br>d |\n|  | e\\| |\n| f |  |",
    ),
    "table without header": ("<table><tr><td>a<td>b</table>", "|  |  |\n| --- | --- |\n| a | b |"),
    "layout table": ("<table><tr><td><h2>A</h2>b<td>c</table>", "# A\n\nb\n\nc"),
    "lists": (
        '<ol start="9"><li>a<ul><li>b<li>c</ul><li>d<br>e</ol>',
        "9. a\n   * b\n   * c\n10. d\\\n    e",
    ),
    "definitions": ("<dl><dt>A<dd><p>b<pre>c</pre></dl>", "* **A**\n\n  b\n\n  ```\n  c\n  ```"),
    "signature": ('<dl><dt class="sig"><em>f</em>(*a)<dd>b</dl>', "* `f(*a)`\n\n  b"),
    "callout": ('<div class="note"><h3>Note</h3><p>a</p></div>', "> [!NOTE]\n> a"),
    "tabs": (
        '<div class="tabbed-labels"><label>A</label><label>B</label></div>'
        '<div class="tabbed-content"><div>a</div><div>b</div></div>',
        "**A**\n\na\n\n**B**\n\nb",
    ),
    "emphasis": ("<b>a </b><i><em>b</em></i> <b>c:</b>d 10<sup>3</sup>", "**a** *b* c:d 10^3"),
    "footnote": ('a<sup><a href="#n">1</a></sup>', "a\\[1\\]"),
    "frontmatter": ("<p>---<br>status: stable<br>---", "\\---\\\nstatus: stable\\\n\\---"),
    "syntax": ("[[a]] [^b] &lt;i&gt; 1. - #", "\\[\\[a\\]\\] \\[^b\\] \\<i> 1. - #"),
    "syntax across elements": (
        '<span>1</span>. a!<a href="b">^1</a>',
        "1\\. a\\![\\^1](https://docs.test/a/b)",
    ),
}


@pytest.mark.parametrize(("source", "expected"), CASES.values(), ids=CASES)
def test_html(source, expected):
    assert markdown(read(source)) == expected


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ('<title>A - Site</title><main><h1>A <a href="#a">¶</a></h1>x</main>', "A"),
        ("<title>1. A</title><h2>1.&nbsp;A</h2>x", "1. A"),
        ("<title>A\n B</title><h1>One</h1><h1>Two</h1>", "A B"),
        ("<main><h1>A</h1><div data-okf-body><h2>B</h2></div></main>", "A"),
        ("<svg><title>Icon</title></svg>x", "page"),
    ],
)
def test_title(source, title):
    assert read(source).title == title


@pytest.mark.parametrize(
    ("body", "charset", "text"),
    [
        ("é€".encode(), "", "é€"),
        ("é€".encode("cp1252"), "", "é€"),
        ("é€".encode("cp1252"), "iso-8859-1", "é€"),
        ("é€".encode("utf-16"), "utf-8", "é€"),
        ('<meta charset="shift_jis">日本'.encode("shift_jis"), "", "日本"),
        ('<meta charset="koi8-r">日本'.encode(), "utf-8", "日本"),
        ('<meta charset="utf-16">é'.encode(), "zlib", "é"),
    ],
)
def test_charset(body, charset, text):
    assert markdown(read_content(URL, body, "text/html", charset, 60)) == text


def test_markdown_loses_its_frontmatter_and_keeps_its_meaning():
    source = (
        "---\r\ntitle: Own\r\ndescription: Words\r\n"
        "verified: {by: 'human:x', at: 2026-01-01}\r\n---\r\n"
        "## A\n\n[b](b.md#c) ARRAY<INT> [[wiki]] x[^1]\n\n<script>f()</script>\n\n"
        "~~~sql\nSELECT 1\n~~~\n\n[^1]: Note"
    )
    for content in (read(source, "text/markdown"), read(source, "text/plain", f"{URL}.md")):
        assert (content.title, content.description) == ("Own", "Words")
        assert content.links == ("https://docs.test/a/b.md",)
        assert markdown(content) == (
            "# A\n\n[b](https://docs.test/a/b.md#c) ARRAY\\<INT> wiki x\\[1\\]\n\n"
            "```sql\nSELECT 1\n```\n\n* **\\[1\\]**\n\n  Note"
        )


def test_plain_text_stays_as_it_is():
    assert markdown(read("---\n  <b> ```\n", "text/plain")) == "````text\n---\n  <b> ```\n````"


def test_links_of_the_content_come_first_and_copies_are_left_out():
    links = '<a href="c">c</a><a href="page.md">m</a><a href="d" rel="nofollow">d</a>'
    content = read(f'<nav><a href="b">b</a></nav><main>{links}</main>')
    assert content.links == ("https://docs.test/a/c", "https://docs.test/a/b")


def test_an_id_lands_on_its_section():
    content = read(
        '<h1 id="top">T</h1><h2>A</h2><p id="p">a</p><section id="s"><h2>A</h2>b</section>'
    )
    assert [content.anchors[id_] for id_ in ("top", "p", "s")] == ["", "a", "a-1"]


@pytest.mark.parametrize(
    "source", ["<div>" * 500_000, "<blockquote>" * 140 + "a", "<br>" * 300_001, "\0\1"], ids=len
)
def test_a_hostile_page_is_refused(source):
    with pytest.raises(SkippedError):
        read(source)


def test_conversion_has_a_time_limit():
    with pytest.raises(SkippedError, match="--timeout"):
        read_content(URL, b"<p>a" * 100, "text/html", "", -1)


@pytest.mark.parametrize("tag", ["div", "b", "code", "table><tr><td", "a href=x><span"])
def test_the_deepest_page_that_is_allowed_converts(tag):
    assert "deep" in markdown(read(f"<{tag}>" * (147 // (tag.count("<") + 1)) + "deep"))


def test_markdown_keeps_its_formulas():
    assert markdown(read(r"So $a*b*\alpha$.", "text/markdown")) == r"So $a*b*\alpha$."
