from pathlib import Path

import pytest

from mkdocs_okf import check, load_bundle
from mkdocs_okf.edit.index import END, START
from tests.edit.changes import snapshot
from tests.sites import concept


def test_every_folder_gets_an_index_that_follows_its_pages(okf, kb):
    kb.write(
        {
            "a.md": concept(title="Fares", description="Old.", status="deprecated"),
            "b (2).md": concept(title="Rides [all]", description="One\nrow <a> ride_id."),
            "deep/er/c.md": concept(),
        }
    )
    assert okf("index kb --check", status=1).count("out of date") == 3
    okf("index kb")
    assert kb.read("index.md") == (
        f"# Contents\n\n{START}\n"
        "* [deep](deep/index.md)\n"
        "* [Rides \\[all\\]](b%20%282%29.md) - One row \\<a> ride_id.\n"
        f"* [Fares](a.md) - **Deprecated.** Old.\n{END}\n"
    )
    assert check(load_bundle("kb")) == []
    assert "up to date" in okf("index kb --check")

    (kb.root / "b (2).md").unlink()
    kb.edit("a.md", "Old.", "Older.")
    assert okf("index kb") == "Wrote kb/index.md.\n"
    assert kb.read("index.md").endswith(f"md)\n* [Fares](a.md) - **Deprecated.** Older.\n{END}\n")


def test_frontmatter_prose_and_line_ends_are_kept(okf, kb):
    written = "---\r\nokf_version: '0.2' # c\r\n---\r\n# Ours\r\nStart at [[a]]. [Later](later.md)"
    kb.write({"index.md": written, "a.md": concept(), "b.md": concept()})
    okf("index kb")
    added = f"\n\n## Also in this folder\n\n{START}\n* [b](b.md)\n{END}\n".replace("\n", "\r\n")
    assert kb.read("index.md") == written + added


def test_prose_typed_between_the_markers_moves_above_them(okf, kb):
    typed = "Read this first.\n* [Elsewhere](https://example.org/x.md) - good\n"
    kb.write({"index.md": f"{START}\n* [a](a.md)\n{typed}{END}\nBye.\n", "a.md": concept()})
    okf("index kb")
    assert kb.read("index.md") == f"{typed}\n{START}\n* [a](a.md)\n{END}\nBye.\n"
    assert "up to date" in okf("index kb")


@pytest.mark.parametrize(
    ("entry", "marked"),
    [
        ("* [站](a.md) - ours\n", "* [站](a.md) - **Deprecated.** ours\n"),
        ("1. [A](/a.md)", "1. [A](/a.md) - **Deprecated.**"),
        ("- [A](a.md): ours\n\n- b\n", "- [A](a.md): **Deprecated.** ours\n\n- b\n"),
        ("- [A](a.md) is ours\n", "- [A](a.md) **Deprecated.** is ours\n"),
        ("- [A](a.md) - now deprecated\n", "- [A](a.md) - now deprecated\n"),
        ("[A](a.md)\n```\n* [A](a.md)\n```\n", "[A](a.md)\n```\n* [A](a.md)\n```\n"),
    ],
)
def test_an_entry_that_a_person_wrote_only_gains_and_loses_the_mark(okf, kb, entry, marked):
    kb.write({"index.md": entry, "a.md": concept(status="deprecated")})
    okf("index kb")
    okf("index kb --check")
    assert kb.read("index.md") == marked
    kb.write({"a.md": concept()})
    okf("index kb")
    assert kb.read("index.md") == entry


@pytest.mark.parametrize(
    ("text", "cause"),
    [(f"{START}\nProse.\n", "not one pair"), ("```\n", "code block"), ("---\n[\n---\n", "YAML")],
)
def test_an_index_that_is_refused_does_not_stop_the_others(okf, kb, text, cause):
    kb.write({"sub/index.md": text, "sub/a.md": concept()})
    assert cause in okf("index kb", status=1)
    assert kb.read("sub/index.md") == text
    assert "(sub/index.md)" in kb.read("index.md")


def test_neither_hidden_nor_excluded_pages_reach_the_site_through_it(okf, kb, tmp_path, build):
    secret = {"title": "Quokka", "description": "Quokka"}
    kb.write({"a.md": concept(), "b.md": concept(status="draft", **secret)})
    kb.write({"private/c.md": concept(**secret), "d.md": concept(**secret)})
    options = {"exclude": "private/\nd.md", "drafts": "hide"}
    site = {"bundles": [{"path": str(Path("kb").resolve()), "mount": ""}], **options}
    build({}, **site)
    before = snapshot(kb.root)
    assert "+* [a](a.md)" in okf(f"index kb --dry-run --config {tmp_path}/mkdocs.yml")
    assert snapshot(kb.root) == before
    okf(f"index kb --config {tmp_path}/mkdocs.yml")
    okf("verify kb b --by human:steward")
    built = build({}, **site)
    assert built.files_holding("quokka") == []
    assert "okf index" not in built.page("").text()
