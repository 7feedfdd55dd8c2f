"""Whatever a file holds, it gives a document or a finding, and nothing outside the root is read."""

import json
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_okf import Bundle, Level, check, judge, load_bundle
from mkdocs_okf.bundle.digest import digest
from mkdocs_okf.bundle.frontmatter.keys import INNER_KEYS, TOP_KEYS
from mkdocs_okf.bundle.model import TargetKind
from mkdocs_okf.trust.policy import Policy
from mkdocs_okf.trust.publish import publish
from tests.bundle.samples import NOW, computation, concept, write

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def mixtures(words: str, *spaced: str) -> st.SearchStrategy[str]:
    """Random text alone seldom gets past a parser's first check, so syntax is mixed in."""
    pieces = [*words.split(), *spaced]
    piece = st.integers(0, 9).flatmap(
        lambda n: st.sampled_from(pieces) if n else st.text(max_size=4)
    )
    return st.lists(piece, max_size=30).map("".join)


KEYS = sorted(TOP_KEYS.union(*INNER_KEYS.values()))
TARGETS = mixtures("../ / . %2e %2f %00 \\ # ? : kb outside .md .sql a wip index")
SCALARS = st.sampled_from(
    [None, True, 1.5, "", " ", "deprecated", "human:a", "wip.md", "a.md", "v1:0", "0001-01-01"]
) | st.from_regex(r"[0-9]{4}-[01][0-9]-[0-3][0-9](T[0-2][0-9]:00[+-]23:00)?", fullmatch=True)
VALUES = st.recursive(
    SCALARS | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["by", "at", "resource"]), inner)
        | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
    max_leaves=8,
)
YAML = mixtures(
    "[ ] { } , ' \" &a *a !! | > # ? --- ... %YAML \\u x",
    *(f"\n{key}: " for key in KEYS[::3]),
    *("\n", "\n  ", "\n- ", ": ", " ", "\t", "\xa0", "\u2028"),
)
MARKDOWN = mixtures(
    "[ ] ( ) [[ ]] ![ [^a] * ` ``` | \\ é & <!-- --> <li> </li> <ul> <h1> </h1> <script>",
    *("\n", "\n\n", "\n- ", "\n  - ", "\n> ", "\n# ", "\n[^a]: ", "\n|-|-|\n", "\t", "[x] "),
    *("[x](wip.md)", "<a href='wip.md'>", "</a>", "http://a", "a@b.cc", "\n# Computation\n"),
)


@pytest.fixture(scope="module")
def root(tmp_path_factory: pytest.TempPathFactory) -> Path:
    outside = {"../outside.md": concept(), "../outside.sql": "SELECT 1"}
    folder = tmp_path_factory.mktemp("properties").resolve() / "kb"
    return write(folder, {"wip.md": concept("status: draft"), **outside})


def survive(root: Path, content: str | bytes) -> Bundle:
    write(root, {"a.md": content, "index.md": content})
    with mock.patch.object(Path, "open", autospec=True, side_effect=Path.open) as opened:
        bundle = load_bundle(root)
    files = {call.args[0] for call in opened.call_args_list} - {root.parent / ".gitignore"}
    assert {file.parent for file in files} == {root}

    findings = check(bundle, NOW)
    assert all(each.line >= 1 and str(each).isprintable() for each in findings)
    about_it = [each for each in findings if each.file == "a.md"]
    assert "a" in bundle.concepts or about_it
    if bundle.documents["a.md"].fault:
        assert any(each.level is Level.ERROR for each in about_it)
    for each in bundle.concepts.values():
        digest(bundle, each)
    assert "wip.md" in publish(bundle, judge(bundle, NOW), Policy(hide_drafts=True), NOW).hidden
    return bundle


@seeded
@given(st.sampled_from([b"", b"---\n", b"---\ntype: ", b"\xff\xfe", b"\xef\xbb\xbf"]), st.binary())
def test_any_bytes(root: Path, start: bytes, rest: bytes) -> None:
    survive(root, start + rest + b"\n---\n" + rest)


@seeded
@given(YAML)
def test_any_frontmatter_text(root: Path, keys: str) -> None:
    survive(root, concept(keys))


@seeded
@given(st.dictionaries(st.sampled_from(sorted(TOP_KEYS)), VALUES, max_size=6))
def test_any_value_under_a_known_key(root: Path, keys: dict[str, object]) -> None:
    survive(root, computation("\n".join(f"{key}: {json.dumps(keys[key])}" for key in keys)))


@seeded
@given(MARKDOWN)
def test_any_body(root: Path, body: str) -> None:
    assert "a" in survive(root, concept(body=body)).concepts


@seeded
@given(TARGETS | st.sampled_from(["../outside.sql", "/../outside.md", "kb/../../outside"]))
def test_any_link_target(root: Path, target: str) -> None:
    keys = (f"{key}: {json.dumps(target)}" for key in ("computation", "sources", "superseded_by"))
    body = f"[x](<{target}>) [[{target}]] <img src='{target}'>"
    bundle = survive(root, computation("\n".join(keys), body))
    for _, found in bundle.links["a.md"]:
        if found.kind in (TargetKind.DOCUMENT, TargetKind.ASSET):
            assert found.path in bundle.documents
