"""What changed since a review, on a published site."""

import os
import shutil

import pytest

from tests.sites import concept

REVIEW = {"by": "human:lead", "at": "2026-03-04"}


@pytest.fixture
def site(kb, repo, build, tmp_path):
    """site(**options) builds `kb` as it is."""
    shutil.move(".git", tmp_path)
    return lambda **options: build({}, bundles=[{"path": "work/kb", "mount": ""}], **options)


@pytest.fixture(autouse=True)
def _in_reach(_isolated, monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", os.path.dirname(tmp_path))


def test_old_text_is_published_only_on_request(kb, repo, site):
    kb.write({"a.md": concept("It was the okapi rule.", title="A", unit="euro", verified=REVIEW)})
    kb.write({"gone.md": concept(title="Okapi policy", verified=REVIEW)})
    repo.commit()
    os.unlink("kb/gone.md")
    kb.edit("a.md", "okapi", "tapir")
    kb.edit("a.md", "euro", "cent")
    assert site().files_holding("okapi") == []
    built = site(show_changes=True, search=True)
    assert built.page("a/").texts("[data-okf-changes] del") == ["euro", "okapi"]
    assert built.page("a/").texts("[data-okf-changes] ins") == ["cent", "tapir"]
    assert built.page("_okf/review/").texts("[data-part=deleted] li") == ["Okapi policy gone.md"]
    assert sorted(built.files_holding("okapi")) == [
        "_okf/review/index.html",
        "_okf/review/review.json",
        "a/index.html",
    ]


def test_a_changed_source_shows_its_change_unless_either_version_is_hidden(kb, repo, site):
    sources = {"open.md": concept("It has amount."), "was.md": concept("Okapi", status="draft")}
    sources |= {
        "is.md": concept("Okapi"),
        "gone.md": concept(title="Okapi", status="draft", verified=REVIEW),
    }
    kb.write({"a.md": concept(sources=["open.md", "was.md", "is.md"], verified=REVIEW), **sources})
    repo.commit()
    os.unlink("kb/gone.md")
    kb.write(
        {"open.md": concept("It has total."), "was.md": concept(), "is.md": concept(status="draft")}
    )
    built = site(show_changes=True, drafts="hide")
    assert built.page("a/").texts("[data-okf-changes]") == [
        "What changed in the source open It has amount total.",
        "What changed in the source was The change can't be shown: the earlier version is one "
        "that this site would not publish.",
    ]
    assert built.files_holding("okapi") == []


@pytest.mark.parametrize(
    ("path", "edit", "said"),
    [
        ("q.sql", ("1", "2"), "In q.sql: SELECT 12"),
        ("i.png", ("red", "blue"), "The image i.png has changed."),
        ("a.md", ("type:", "timestamp: 2026-05-01\ntype:"), "Only its formatting or its dates"),
    ],
)
def test_a_change_outside_the_text_is_explained(kb, repo, site, path, edit, said):
    page = concept("![i](i.png) <!-- quokka -->", computation="q.sql", verified=REVIEW)
    kb.write({"a.md": page, "q.sql": "SELECT 1", "i.png": "red"})
    repo.commit()
    kb.edit(path, *edit)
    built = site(show_changes=True)
    assert said in built.page("a/").text("[data-okf-changes]")
    assert built.files_holding("quokka") == []


def test_a_comment_that_changed_with_the_page_is_mentioned_but_not_shown(kb, repo, site):
    kb.write({"a.md": concept("Text. <!-- quokka -->", description="Before.", verified=REVIEW)})
    repo.commit()
    kb.edit("a.md", "Before.", "After.")
    kb.edit("a.md", "quokka", "quokkas")
    built = site(show_changes=True)
    assert "The change is in a private comment" in built.page("a/").text("[data-okf-changes]")
    assert built.files_holding("quokka") == []


def test_where_git_cannot_give_the_old_version_it_says_why(build, tmp_path):
    files = {"a.md": concept(verified=REVIEW, timestamp="2026-05-01")}
    said = build(files, show_changes=True).page("a/").text("[data-okf-changes]")
    assert "not in a git repository" in said
    assert str(tmp_path) not in said
    assert "`history: true`" in build(files, show_changes=True, history=False).page("a/").text()


def test_a_built_site_has_nothing_for_signing(build):
    built = build({"a.md": concept()}, show_changes=True)
    assert not built.path.joinpath("assets/okf/signing").exists()
    assert built.files_holding("_okf/api") == built.files_holding("X-OKF-Token") == []
