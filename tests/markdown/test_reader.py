"""Markdown as a stream of tokens."""

import pytest

from mkdocs_okf.markdown import reader
from mkdocs_okf.markdown.anchors import anchor_of
from mkdocs_okf.markdown.parser import link_definitions, top_level_blocks
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import OPEN


@pytest.mark.parametrize(
    ("heading", "anchor"),
    [
        ("Fares & refunds (2030)", "fares--refunds-2030"),
        ("trip_id: re-use?", "trip_id-re-use"),
        ("Größe", "größe"),
        ("站点、车辆", "站点车辆"),
        ("हिन्दी", "हिन्दी"),
    ],
)
def test_anchor(heading: str, anchor: str) -> None:
    assert anchor_of(heading) == anchor


def test_a_table_has_one_head():
    opened = [token.text for token in tokens("|a|\n|-|\n|b|") if token.kind is OPEN]
    assert opened == ["table", "thead", "tr", "th", "tr", "td"]


@pytest.mark.parametrize(("kind", "value"), [("Start", "Superscript"), ("InlineMath", "x")])
def test_what_we_do_not_know_is_not_taken_for_something_else(monkeypatch, kind, value):
    monkeypatch.setattr(reader, "events", lambda _: iter([(kind, value, 0, 1)]))
    with pytest.raises(NotImplementedError, match=r"Superscript|InlineMath"):
        list(tokens("x"))


def test_each_item_of_a_list_is_a_block():
    blocks = top_level_blocks("# A\n\n- b\n  - c\n- [x] d\n\n---\n\n> [!NOTE]\n> e\n")
    assert [block.name for block in blocks] == ["Heading", "Item", "Item", "Rule", "BlockQuote"]


def test_a_footnote_is_no_link_definition():
    assert list(link_definitions("[a]: /b.md\n\n[^c]: /d.md\n")) == [("/b.md", 0, 10)]
