"""What each dialect becomes, what only looks like one, and that no text is lost on the way."""

import random
import re

import pytest

from mkdocs_okf.edit.markup import paragraph
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.syntax import Syntax, read_body, without_comments
from mkdocs_okf.markdown.tokens import CLOSE, OPEN, PLACE, TEXT, VOID, TokenKind
from tests.render.rendering import rendered
from tests.sites import words

NOTE, TITLE = ".admonition.note", ".admonition-title"


def read(body):
    return list(read_body(body, Syntax.DIALECTS).tokens)


@pytest.mark.parametrize(
    ("markdown", "selector", "texts"),
    [
        ("> [!faq] Who *pays*? #\n> You.", ".admonition.question p", ["Who pays? #", "You."]),
        ("> [!my-kind]\n> x", f"{NOTE} {TITLE}", ["My kind"]),
        ("> [!tip]- A\n> x\n\n> [!tip]+ B\n> y", "details.tip[open] summary", ["B"]),
        ("> [!note] A\n> > [!bug] B\n> > x", f"{NOTE} .bug {TITLE}", ["B"]),
        (":::note\nx\n:::\ny", NOTE, ["Note x"]),
        ("::: tip A **b**\nx\n:::", f".tip {TITLE} strong", ["b"]),
        (":::danger[A]{#b}\nx\n:::", f".danger {TITLE}", ["A"]),
        (":::{note}\nx\n:::\n\n::: {.callout-tip}\ny\n:::", TITLE, ["Note", "Tip"]),
        (":::details More\nx\n:::", "details:not([open]) summary", ["More"]),
        ("::::note\n:::tip\nx\n:::\ny\n::::\nz", f"{NOTE} > p", ["Note", "y"]),
        (":::note\n- x\n  :::\n\ny", NOTE, ["Note x"]),
        ("- :::note\n  x\n- y", f"li {NOTE}", ["Note x"]),
        (":::note\nnever closed\n\n## H", f"{NOTE} h2", ["H"]),
        (":::note\n```\n:::\n```\nx\n:::", NOTE, ["Note ::: x"]),
        ('!!! tip "A"\n    x\n\n        code\n\ny', ".tip pre", ["code"]),
        ('!!! note ""\n    x', NOTE, ["x"]),
        ("!!! warning Mind it\n\tx", ".warning p", ["Mind it", "x"]),
        ("1. a\n\n    !!! note\n\n        x\n\n2. b", f"ol > li > {NOTE}", ["Note x"]),
        ("!!! note\n    x\n\n1) a\n2) b", "main > ol > li", ["a", "b"]),
        ('> ???+ note "A"\n>     x', "blockquote details[open]", ["A x"]),
        ('=== "A"\n    x\n\n=== "B"\n    y', ".tabbed-set label", ["A", "B"]),
        ('=== "A"\n    x\n\n===! "B"\n    y', ".tabbed-set > :checked", ["", ""]),
        ('=== "A"\n    === "B"\n        x\n\n=== "C"', "main > div > .tabbed-labels", ["A C"]),
        ("".join(f'=== "{n}"\n' for n in range(21)), "#__tabbed_2_1 ~ * label", ["20"]),
        ("## A { #b .c }\n## D {: #e}", "#b, #e", ["A", "D"]),
        ('## A[\u200b](#old "Link")', "h2#a > #old", [""]),
        ("- a ^one\n- b\n\n^all", "[id='^one'], [id='^all']", ["a b", "a"]),
        ("a ==b *c*== d，==中==文", "mark", ["b c", "中"]),
        ("| [[a|b]] | [[c|d]] |\n|-|-|\n| [[e|f]] | g |", "th, td", ["b", "d", "f", "g"]),
        ("**注意：**请看**「这」**里，**`x`**的", "strong", ["注意：", "「这」", "x"]),
        ("$a_1 * b_1$ and $`c`$ and \\(d\\)", "math:not([display])", ["a1∗b1", "c", "d"]),
        ("> $$\n> a\n> =\n> b\n> $$", "blockquote math[display=block]", ["a=b"]),
        ("\\[\nx^2\n\\]\n\n```math\ny\n```", "math[display=block]", ["x2", "y"]),
        ("$\\text{<b>}$", "mtext", ["<b>"]),
        ("$\\nope{x}$", "code", ["\\nope{x}"]),
        (f"$${'x+' * 3000}x$$", "math", []),
        ("a %%b `%%` c%% d", "p", ["a d"]),
        ("a\n%%b%%\nc", "p", ["a c"]),
        ("a %%b\n\nc%% d", "p", ["a d"]),
        ("Up 5%%.\n\n%%\nb\n%%\n\nDown 7%%.", "p", ["Up 5%%.", "Down 7%%."]),
        ("Up 5%% and %%b%% c", "p", ["Up 5%% and c"]),
        ("%%sql a\n\n%%\nb\n%%", "p", ["%%sql a"]),
        ("a\n\n%%\nb\n\n## c", "main", ["a"]),
        ("<details>\n%% b %%\nc\n</details>", "details", ["c"]),
        ("!!! note\n    a %%b%%", NOTE, ["Note a"]),
        ("a <!-- b\n\nc --> d", "p", ["a d"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_dialect(markdown, selector, texts):
    assert [words(found) for found in rendered(markdown).cssselect(selector)] == texts


@pytest.mark.parametrize(
    "markdown",
    [
        "From $5 to $10, $5-$10, US$3 or 4$, and $5 and 10$.",
        "$PATH:$HOME, ${A}/${B}, $USER$ and `$x$`",
        "Prices are $, $$ or $$$. AS $$ return the sum $$",
        "| $1 | 2$ |\n|-|-|",
        r"\[1\] \[x\] \[0, n+1\] \[C:\\temp\] \(optional\) file\(s\) \$x\$",
        "a==b and c==d, x == y == z, https://a.example/?a===b==",
        "Press ^C\n\nnode ^18\n\nThe pattern ^[a-z]+ or ^[^@]+ or ^[a](b)",
        "Text {#not-a-heading}",
        "!!! This is bad\n\n???\n\nTitle\n===\n\n::: mypackage",
        "> Text\n> [!note] later\n\n> [!NOTE]\n> GitHub's\n\n> [![badge](a)](b)",
        "```\n:::note\n!!! note\n> [!x] y\n%%a%% ==b== $c$ ^[d.md]\n```",
        "Text\n\n    !!! note\n    %%a%%\n\n<code>%%a%% $b$</code> `==c==`",
        "One %% alone, and \\%%a\\%%.",
        "**粗体**。`**：**中`",
    ],
)
def test_what_is_no_dialect_is_read_as_before(markdown):
    assert read(markdown) == list(tokens(markdown))


def test_a_citation_names_files_and_places():
    body = "A. ^[a\\_b.md:1-2, 5; c d.md#L3]"
    cited = [t for t in read(body) if t.kind is TokenKind.CITED_FILE]
    assert [(t.text, t.attributes[PLACE]) for t in cited] == [
        ("a_b.md", "1-2, 5"),
        ("c d.md", "L3"),
    ]
    assert "".join(body[t.start : t.end] for t in cited) == body[3:]


@pytest.mark.parametrize(
    "markup",
    ['--8<-- "a.md"', "::: a.b", "/// note", "++ctrl+c++", ":material-cat:", "[a](b){ .c }"],
)
def test_markup_that_needs_an_extension_points_to_overlay(load, markup):
    bundle = load({"a.md": f"Text.\n\n{markup}\n", "b.md": f"`{markup}`"})
    (found,) = (each for each in bundle.findings if each.name == "unsupported-markup")
    assert (found.file, found.line, "`overlay: true`" in found.message) == ("a.md", 3, True)


def test_without_dialects_only_html_comments_go():
    body = "%%a%% <!-- b --> `<!-- c -->` ==d==\n"
    assert list(read_body(body, Syntax.GITHUB).tokens) == list(tokens(body))
    assert without_comments(body, Syntax.GITHUB) == "%%a%%  `<!-- c -->` ==d==\n"


PIECES = [
    *("\n", "\n\n", "\n    ", "\n> ", "\n- ", "\n1) ", "\n# ", " ", " ", "|", "\n|-|\n", "`", "*"),
    *("\n```\n", "\n:::note ", "\n:::\n", "\n!!! note ", '\n=== "', '"\n', "\n> [!tip]- ", "é"),
    *("$", "$$", "\\(", "\\)", "\\[", "\\]", "^[", "]", "==", "**", "，", "中", "[[", "]]", "\\"),
]


def any_body(chance, pieces):
    """Each word is there once."""
    return "".join(
        chance.choice(pieces) + f"w{number}x" * (chance.random() < 0.5) for number in range(30)
    )


def words_in(stream):
    text = " ".join(f"{t.text} {' '.join(t.attributes.values())}" for t in stream)
    return set(re.findall(r"w\d+x", text))


def test_no_mix_of_dialects_loses_a_word_or_unbalances_the_stream():
    chance = random.Random(15)
    for _ in range(3000):
        body = any_body(chance, PIECES)
        stream = read(body)
        if "|" not in body and "```" not in body:  # CommonMark drops a surplus cell, and an info
            assert words_in(stream) == set(re.findall(r"w\d+x", body)), body
        opened = sorted(t.text for t in stream if t.kind is OPEN and t.text not in VOID)
        assert opened == sorted(t.text for t in stream if t.kind is CLOSE), body
        assert all(0 <= t.start <= t.end <= len(body.encode()) for t in stream), body
        assert "![]()" not in "".join(t.text for t in stream), body


def test_a_page_and_its_markdown_copy_hide_the_same_words():
    chance = random.Random(16)
    pieces = [each for each in PIECES if each not in ("|", "\n|-|\n", "\n```\n")]
    for _ in range(2000):
        body = any_body(chance, [*pieces, *["%%", "\n%%\n"] * 3, " {#a}", " ^bb\n"])
        copy = without_comments(body, Syntax.DIALECTS)
        assert words_in(read(body)) == set(re.findall(r"w\d+x", copy)), body
        rendered(body)


def test_text_that_a_producer_escapes_starts_no_dialect():
    chance = random.Random(17)
    pieces = [*(each.strip() for each in PIECES), " ", "%%", "???", " ^id", "<!--"]
    for _ in range(2000):
        text = " ".join(any_body(chance, pieces).split())
        shown = "".join(t.text for t in read(paragraph(text)) if t.kind is TEXT)
        assert shown == text
