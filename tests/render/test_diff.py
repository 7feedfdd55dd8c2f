import random

import lxml.html
import pytest

from mkdocs_okf.render.diff import body_diff
from tests.bundle.test_formatters import PAGES, spelled
from tests.sites import words

LONG = "".join(f"## Part {n}\n\nSentence {n} stays.\n\n" for n in range(5))


def diff(old, new):
    html = body_diff(old, new, lambda kind, count: f"{count} {kind}")
    return lxml.html.fragment_fromstring(html, create_parent="div")


def marked(old, new):
    return [
        f"{'+' if e.tag == 'ins' else '-'}{words(e)}" for e in diff(old, new).cssselect("ins, del")
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("It takes 14.5 days, or so.", "It takes 3 days,\nor so.", ["-14.5", "+3"]),
        (
            "The sum of all fares is due.",
            "The mean of some fares is due.",
            ["-sum of all", "+mean of some"],
        ),
        ("退款需要十四天。", "退款需要三天。", ["-十四", "+三"]),
        ("See [the rule](a.md) now.", "See [the rule](b.md) now.", ["-(a.md)", "+(b.md)"]),
        ("Keep ~~this~~ as it is.", "Keep this as it is.", ["-this", "+this"]),
        ("- [ ] Pay the fee\n- Go", "- [x] Pay the fee\n- Go", ["-☐", "+☑"]),
        ("One thing.\n\nTwo.", "One thing.\n\nQuite new.\n\nTwo.", ["+Quite new."]),
        ("## Fees\n\nText.", "### Fees\n\nText.", ["-Fees", "+Fees"]),
        ("```sql\nSELECT a\nFROM t\n```", "```sql\nSELECT b\nFROM t\n```", ["-a", "+b"]),
        (
            "Text[^a].\n\n[^a]: In 2020 it was.",
            "Text[^a].\n\n[^a]: In 2021 it was.",
            ["-2020", "+2021"],
        ),
    ],
)
def test_it_goes_by_word(old, new, expected):
    assert marked(old, new) == expected


def test_formatting_is_no_change():
    assert body_diff("* A _b_\nc\n\n|x|\n|-|\n|y|", "- A *b* c\n\n| x |\n|---|\n| y |", str) == ""


def test_unchanged_sections_are_folded_but_for_the_changes_heading():
    tree = diff(LONG, LONG.replace("2 stays", "2 goes"))
    assert [words(e if e.tag != "details" else e[0]) for e in tree] == [
        *("4 blocks", "Part 2", "Sentence 2 stays goes.", "4 blocks")
    ]


def test_a_table_keeps_its_head_and_changes_by_cell():
    table = "| Name | Type |\n|---|---|\n" + "".join(f"| c{n} | INT |\n" for n in range(12))
    rows = diff(table, table.replace("c6 | INT", "c6 | TEXT") + "| new | DATE |\n").cssselect("tr")
    assert [[words(cell) for cell in row] for row in rows] == [
        *(
            ["Name", "Type"],
            ["5 rows"],
            ["c5", "INT"],
            ["c6", "INTTEXT"],
            ["c7", "INT"],
            ["3 rows"],
        ),
        *(["c11", "INT"], ["new", "DATE"]),
    ]


def test_neither_version_can_put_markup_of_its_own_there():
    evil = "<script>1</script><a href='javascript:1' onclick=1>x</a> ![i](//e.org/i)"
    evil += " <ins>y</ins> `<b>`"
    tree = diff(
        f"{evil}\n\n```\n<img src=x>\n```", f"Other.\n\n<div data-okf-module=x>{evil}</div>"
    )
    assert not tree.cssselect("script, a, img, b, ins ins, del ins, [onclick], [data-okf-module]")


@pytest.mark.parametrize("seed", range(10))
def test_no_word_of_either_version_is_lost(seed):
    def without(tree, tag):
        for element in tree.cssselect(f"{tag}, summary, small"):
            element.drop_tree()
        return sorted("".join(tree.text_content().split()))

    pages = [spelled(page).partition("\n---\n")[2] for page in PAGES.values()]
    old, new = random.Random(seed).sample(pages, 2)
    assert without(diff(old, new), "del") == without(diff("", new), "del")
    assert without(diff(old, new), "ins") == without(diff(old, ""), "ins")
