import hashlib
import re

import pytest

from mkdocs_okf import judge
from mkdocs_okf.bundle.digest import digest
from tests.bundle.samples import NOW, PROJECT, Load, concept

KEYS = "title: Fares\ncomputation: q.sql\nlimits: [1, 2]\nsources: [{resource: the binder}]"
BODY = "First line.\n\nSecond line.\n"
PAGE = concept(KEYS, BODY)

VECTORS = re.findall(
    r"^#### (?P<name>.+)\n(?P<text>(?:(?!#### ).*\n)+)",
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
        (("SELECT 1", "SELECT 1 \r\n"), False),
    ],
)
def test_a_review_survives_only_edits_that_do_not_matter(
    load: Load, edit: tuple[str, str], matters: bool
) -> None:
    files = {"a.md": PAGE, "q.sql": "SELECT 1"}
    before = load(files)
    after = load({path: text.replace(*edit) for path, text in files.items()})
    assert any(edit[0] in text for text in files.values())
    changed = digest(before, before.concepts["a"]) != digest(after, after.concepts["a"])
    assert changed == matters


@pytest.mark.parametrize(("body", "tier"), [("Text.", "human-reviewed"), ("Else.", "unverified")])
def test_the_digest_binds_a_review(load: Load, body: str, tier: str) -> None:
    unsigned = load({"a.md": concept(body="Text.")})
    signed = digest(unsigned, unsigned.concepts["a"])
    keys = f"verified: {{by: 'human:a', at: 2030-01-01, x-okf-digest: '{signed}'}}"
    assert judge(load({"a.md": concept(keys, body)}), NOW)["a"].tier == tier


def test_the_specification_has_vectors() -> None:
    assert len(VECTORS) >= 3


@pytest.mark.parametrize("vector", [text for _, text in VECTORS], ids=[name for name, _ in VECTORS])
def test_vector(load: Load, vector: str) -> None:
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```$", vector, re.M | re.S))
    bundle = load({"a.md": blocks["markdown"], "query.sql": blocks.get("sql", "")})
    expected = blocks["text"].strip()
    assert f"v1:{hashlib.sha256(blocks['json'].strip().encode()).hexdigest()}" == expected
    assert digest(bundle, bundle.concepts["a"]) == expected
