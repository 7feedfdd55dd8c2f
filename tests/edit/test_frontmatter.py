from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_okf import load_bundle
from mkdocs_okf.edit.draft import Draft
from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.edit.frontmatter import append_item, set_value
from tests.edit.preservation import check_preservation, only_adds

TIDEWATER = Path(__file__).parents[2] / "bundles/tidewater"
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def draft_of(head):
    return Draft.of("a.md", f"---\n{head}\n---\nBody.\n".encode())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("type: A  # why", "type: A  # why\ng: {at: new}"),
        ("g: {by: me}  # c\n# d", "g: {by: me, at: new}  # c\n# d"),
        ("g: {by: me,}", "g: {by: me, at: new,}"),
        ("g: {}", "g: {at: new}"),
        ("G:\n    At:   'old' # c\n    x: 1", "G:\n    At:   'new' # c\n    x: 1"),
        ('g: {at: "old"}', 'g: {at: "new"}'),
        ("g:\n  by: |\n    me\n\nx: 1", "g:\n  by: |\n    me\n\n  at: new\nx: 1"),
        ("g:\n  at: >\n    old\n\nx: 1", "g:\n  at: new\n\nx: 1"),
        ("g:\n  at:\n  by: me", "g:\n  at: new\n  by: me"),
        ("g: # c\nx: 1", "g: {at: new} # c\nx: 1"),
        ("g: someone", "g: {at: new}"),
        ("g:\n- by: me", "g:\n- by: me\n  at: new"),
        ("  t: 站🚲\n  g: {站: 🚲, at: old}", "  t: 站🚲\n  g: {站: 🚲, at: new}"),
        ("t: 'a\u2028  b'\ng: {at: old}", "t: 'a\u2028  b'\ng: {at: new}"),
        ('{"type": "A"}', '{"type": "A", g: {at: new}}'),
        ("type: A\n...", "type: A\ng: {at: new}\n..."),
    ],
)
def test_a_value_is_set_in_place(before, after):
    assert set_value(draft_of(before), ["g", "at"], "new").data == draft_of(after).data


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("type: A", "type: A\nv:\n  - by: b\n    at: c"),
        ("v: []", "v: [{by: b, at: c}]"),
        ("v:", "v: [{by: b, at: c}]"),
        ("v: [{by: a}] # c", "v: [{by: a}, {by: b, at: c}] # c"),
        ("v: { by: a } # c", "v: [{ by: a }, {by: b, at: c}] # c"),
        ("v: yes", "v: [yes, {by: b, at: c}]"),
        ("v:\n- {by: a} # c\nx: 1", "v:\n- {by: a} # c\n- {by: b, at: c}\nx: 1"),
        ("v:\n    -   by: a\n# c", "v:\n    -   by: a\n    - by: b\n      at: c\n# c"),
        ("v:\n  by: a # c\n  at: d", "v:\n  - by: a # c\n    at: d\n  - by: b\n    at: c"),
    ],
)
def test_an_item_is_added_in_the_style_of_its_list(before, after):
    assert append_item(draft_of(before), "v", {"by": "b", "at": "c"}).data == draft_of(after).data


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ("status: &s draft\nother: *s", "no YAML anchor"),
        ("title: [unclosed", "a.md:2: This is not valid YAML"),
        ("title: Docks: a guide", "a.md:2: .*put it in quotes"),
        ("status: draft\nStatus: stable", "a.md:3: .*given twice"),
        ("# only a comment", "no frontmatter"),
    ],
)
def test_what_cannot_be_edited_safely_is_refused(head, cause):
    with pytest.raises(RefusedError, match=cause):
        set_value(draft_of(head), ["status"], "deprecated")


def test_text_that_the_encoding_cannot_hold_is_refused():
    draft = Draft.of("a.md", "---\ntype: Café\n---\n".encode("cp1252"))
    with pytest.raises(RefusedError, match="save it as UTF-8"):
        _ = set_value(draft, ["title"], "站").data


@SEEDED
@given(st.text() | st.sampled_from(["no", "1.10", "a: b", "~", "2026-01-01", "a #b", "\n---\n"]))
def test_any_text_is_read_back_by_another_parser(text):
    edited = set_value(draft_of("type: A\nx: 'old'"), ["x"], text)
    edited = append_item(set_value(edited, ["y"], (text,)), "y", {"z": text})
    read = yaml.safe_load(edited.document.head)
    assert read == {"type": "A", "x": text, "y": [text, {"z": text}]}


KEYS = st.tuples(
    st.sampled_from(["type: Note", "Type:   'Note'  # kind", '"type": Café']),
    st.sampled_from(["", "status: draft", "STATUS: 'active' # for now", "status:", "status: ~"]),
    st.sampled_from(
        [
            "",
            "verified: []",
            "verified: {by: 'human:a', at: 2026-01-01}",
            "verified:\n  by: human:a  # first\n\n  at: 2026-01-01",
            "verified:\n- by: human:a\n  at: 2026-01-01\n  note: |+\n    kept\n",
            "Verified: [\n  {by: human:a, at: 2026-01-01},  # first\n]",
        ]
    ),
    st.sampled_from(
        [
            "",
            "timestamp: 2026-01-01",
            "generated: {by: a/1, at: '2026-01-01'}",
            "generated:\n\n    by: a/1\n    # when\n    at: 2026-01-01",
            "generated:\n  by: a/1",
        ]
    ),
    st.sampled_from(["", "# a comment", "x: &a [1.10, no]\ny: *a", "d: >-\n  folded\n  status: x"]),
)


@SEEDED
@given(
    keys=KEYS.flatmap(st.permutations),
    opening=st.sampled_from(["---\n", "\n\n---  \n"]),
    body=st.sampled_from(["", "\n", "\nText  \n\n---\nstatus: x", "\r\n\n\rmixed\r\n"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_only_the_intended_bytes_change(keys, opening, body, line_end, encoding):
    head = opening + "\n".join(keys) + "\n---"
    check_preservation((head.replace("\n", line_end) + body).encode(encoding))


def test_only_the_intended_bytes_of_the_example_change():
    concepts = load_bundle(TIDEWATER).concepts.values()
    assert concepts
    for concept in concepts:
        check_preservation((TIDEWATER / concept.path).read_bytes())


def test_new_lines_end_as_their_neighbours_do():
    old = b"---\ntype: A\r\nv:\r\n- a\r\n---\nBody\n"
    new = append_item(Draft.of("a.md", old), "v", "b").data
    assert only_adds(old, new)
    assert b"- a\r\n- b\r\n---\n" in new
