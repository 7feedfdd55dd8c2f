"""Owners from CODEOWNERS."""

import json
from pathlib import Path

import pytest

from mkdocs_okf.bundle.code_owners import CodeOwners
from tests.sites import concept, write_files

RULES = "\n".join(
    [
        "# Comment",
        "* @all",
        "/kb/rules/ @org/finance lead@example.org # who pay",
        "kb/top/* @top",
        "/kb/rules/free.md",
        "/kb/two\\ words.md @spaced",
        "!/kb/a.md @skipped",
    ]
)


@pytest.mark.parametrize(
    ("name", "owners"),
    [
        ("kb/a.md", ["@all"]),
        ("kb/rules/deep/a.md", ["@org/finance", "lead@example.org"]),
        ("kb/rules/free.md", []),
        ("kb/top/a.md", ["@top"]),
        ("kb/top/deep/a.md", ["@all"]),
        ("kb/two words.md", ["@spaced"]),
    ],
)
def test_the_last_line_that_matches_applies(name, owners):
    assert CodeOwners(RULES).of(name) == owners


@pytest.mark.usefixtures("repo")
def test_it_gives_an_owner_to_a_page_that_has_none(okf, kb):
    kb.write({"rules/a.md": concept(), "rules/b.md": concept(owner="human:own"), "c.md": concept()})

    def owners():
        okf("build kb --out site")
        concepts = json.loads(Path("site/okf.json").read_text())["concepts"]
        return {each["id"]: each["owners"] for each in concepts}

    write_files(Path(), {".github/CODEOWNERS": "\ufeff" + RULES.replace("\n", "\r\n")})
    assert owners() == {
        "rules/a": ["team:finance", "human:lead@example.org"],
        "rules/b": ["human:own"],
        "c": ["human:all"],
    }
    assert "rules/a " in okf("review kb --owner team:finance")
    write_files(Path(), {".github/CODEOWNERS": "* @other"})
    assert "rules/a " in okf("review kb --owner other")
