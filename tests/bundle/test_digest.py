import hashlib
import re

import pytest

from mkdocs_okf import judge
from mkdocs_okf.bundle.digest import digest, digests
from tests.bundle.samples import NOW, PROJECT, Load, concept

KEYS = "title: Fares\ncomputation: q.sql\nlimits: [1, 2]\nsources: [{resource: the binder}]"
BODY = "First line.\n\nSecond line.\n"
PAGE = concept(KEYS, BODY)

VECTORS = re.findall(
    r"^#### (?P<name>.+)\n(?P<text>(?:(?!#{2,4} [A-Z].*\n\n[A-Z`]).*\n)+)",
    (PROJECT / "SPEC.md").read_text(encoding="utf-8"),
    re.M,
)


def adding(keys: str) -> tuple[str, str]:
    return "title:", f"{keys}\ntitle:"


@pytest.mark.parametrize(
    ("edit", "matters"),
    [
        (("\n", "\r\n"), False),
        (("line.\n", "line. \t\n"), False),
        (("First", "\n\nFirst"), False),
        (("title: Fares\ncomputation: q.sql", "computation: q.sql\nTitle: 'Fares' # why"), False),
        (("[1, 2]", "\n  - 1\n  - '2'"), False),
        (("[{resource: the binder}]", "the binder"), False),
        (("binder", "binder, usage_count: 3, usage_window: {to: x}, last_modified: y"), False),
        (adding("verified: x\ngenerated: x\ntimestamp: x\nstatus: x\nsuperseded_by: x"), False),
        (adding("stale_after: x\ntags: x\nusage_window: x\nx-okf-note: x"), False),
        (adding("description: ''"), False),
        (("First", "Third"), True),
        (("First", "    First"), True),
        (("\n\nSecond", "\nSecond"), True),
        (("Note", "Metric"), True),
        (("Fares", "fares"), True),
        (("[1, 2]", "[2, 1]"), True),
        (("[1, 2]", "[1.0, 2]"), True),
        (("binder", "binder, author: x"), True),
        (adding("x-other: x"), True),
        (adding("usage_count: 3"), True),
        (("[1, 2]", "[1, 2, {status: x}]"), True),
        (("SELECT 1", "SELECT 2"), True),
        (("SELECT 1", "SELECT 1\r\n"), False),
    ],
)
def test_a_review_survives_only_edits_that_do_not_matter(
    load: Load, edit: tuple[str, str], matters: bool
) -> None:
    files = {"a.md": PAGE, "q.sql": "SELECT 1"}
    before = load(files)
    after = load({path: text.replace(*edit) for path, text in files.items()})
    assert any(edit[0] in text for text in files.values())
    old, new = (digests(bundle, bundle.concepts["a"]) for bundle in (before, after))
    assert len(old & new) == (0 if matters else 3)


@pytest.mark.parametrize(("body", "tier"), [("Text.", "human-reviewed"), ("Else.", "unverified")])
def test_the_digest_binds_a_review(load: Load, body: str, tier: str) -> None:
    unsigned = load({"a.md": concept(body="Text.")})
    signed = digest(unsigned, unsigned.concepts["a"])
    keys = f"verified: {{by: 'human:a', at: 2030-01-01, x-okf-digest: '{signed}'}}"
    assert judge(load({"a.md": concept(keys, body)}), NOW)["a"].tier == tier


def test_the_specification_has_vectors() -> None:
    assert {re.findall(r"^v\d:", text, re.M)[0] for _, text in VECTORS} == {"v1:", "v2:", "v3:"}


@pytest.mark.parametrize("vector", [text for _, text in VECTORS], ids=[name for name, _ in VECTORS])
def test_vector(load: Load, vector: str) -> None:
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```$", vector, re.M | re.S))
    files = {"query.sql": blocks.get("sql", ""), "dock.svg": blocks.get("svg", "")}
    expected, hashed = blocks["text"].strip(), blocks["json"].strip().split("\n")
    path = "a.md" if expected.startswith("v1:") else "guides/a.md"
    bundle = load({path: blocks["markdown"], **files})
    hashes = [hashlib.sha256(line.encode()).hexdigest() for line in hashed]
    assert expected[3:] == hashes[-1]
    assert all(inner in hashed[-1] for inner in hashes[:-1])
    assert expected in digests(bundle, bundle.documents[path])


@pytest.mark.parametrize(
    ("edit", "matters"),
    [
        (adding("owner: team:finance\nOwners: [a]\ndraft: true\nstale-after: 2031-01-01"), False),
        (("(b.md)", "(/b.md)"), False),
        (("(b.md)", "(./sub/../b%2Emd)"), False),
        (("[b](b.md)", "[b][it]"), False),
        (("*word*", "_word_"), False),
        (("![i](i.png)", "![i](/i.png)"), False),
        (("q.sql\n", "/q.sql\n"), False),
        (("中文", "中\n文"), False),
        (("<svg>\n", "<svg>\r\n"), False),
        (("(b.md)", "(b.md#part)"), True),
        (("(b.md)", "(sub/b.md)"), True),
        (("*word*", "word"), True),
        (("`x  y`", "`x y`"), True),
        (("SELECT 1", "SELECT 1 "), True),
        (("Origin", "Elsewhere"), True),
        *((pixels, True) for pixels in [("red", "blue"), ("green", "blue"), ("<svg>", "<svg >")]),
    ],
)
def test_what_versions_2_and_3_cover(load: Load, edit: tuple[str, str], matters: bool) -> None:
    body = (
        "A *word*, `x  y`, 中文 and [b](b.md). <!-- why -->\n\n"
        '![i](i.png) <img alt=j src="j.png"> ![[k.svg]]\n\n[^a]: Origin\n\n[it]: b.md\n'
    )
    files = {"a.md": concept(KEYS, body), "q.sql": "SELECT 1"}
    files |= {"i.png": "red", "j.png": "green", "sub/k.svg": "<svg>\n"}
    assert any(edit[0] in text for text in files.values())
    before = load(files)
    old = digests(before, before.concepts["a"], {"v2:", "v3:"})
    after = load({path: text.replace(*edit) for path, text in files.items()})
    assert len(old & digests(after, after.concepts["a"])) == (0 if matters else 2)


def test_it_covers_the_title_that_the_page_shows(load: Load) -> None:
    texts = {"a": "Text.", "b": "Text.", "c": "# Fares\n", "d": "# Fares\n"}
    bundle = load({f"{name}.md": concept(body=body) for name, body in texts.items()})
    a, b, c, d = (digest(bundle, bundle.concepts[name]) for name in texts)
    assert (a == b, c == d) == (False, True)


def test_an_image_in_large_file_storage_counts_as_its_content(load: Load) -> None:
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 3\n"
    found = set()
    for image in ("red", pointer.format(hashlib.sha256(b"red").hexdigest())):
        bundle = load({"a.md": concept(body="![i](i.png)"), "i.png": image})
        found.add(digest(bundle, bundle.concepts["a"]))
    assert len(found) == 1


def test_version_1_is_over_the_same_bytes_whatever_else_is_read_from_them(load: Load) -> None:
    bundle = load({"a.md": "---\ntype: Note\nstale-after: x\n---\n---\ntitle: T\n---\nText.\n"})
    hashed = (
        b'{"body":"---\\ntitle: T\\n---\\nText.","computation":null,'
        b'"frontmatter":{"stale-after":"x","type":"Note"}}'
    )
    assert bundle.concepts["a"].title == "T"
    assert f"v1:{hashlib.sha256(hashed).hexdigest()}" in digests(bundle, bundle.concepts["a"])
