"""`okf restore`"""

import pytest

from mkdocs_okf import judge, load_bundle
from tests.sites import concept


@pytest.fixture
def signed(okf, kb, repo):
    page = concept("14 days. [Fares](fares.md) ![Map](map.png)\n", title="Refunds")
    kb.write({"a.md": page, "fares.md": concept(), "map.png": "old"})
    okf("verify kb a --by human:lead --no-log")
    repo.commit()
    return kb.read("a.md")


def tier(id_="a"):
    return judge(load_bundle("kb"))[id_].tier


def test_it_shows_what_goes_and_puts_back_the_signed_text(okf, kb, signed):
    kb.edit("a.md", "14 days", "3 uncommitted days")
    kb.edit("a.md", "title: Refunds", "title: Returns\ndescription: New")
    edited = kb.read("a.md")
    assert "-3 uncommitted days" in okf("restore kb a --dry-run")
    assert kb.read("a.md") == edited
    assert "-3 uncommitted days" in okf("restore kb a")
    assert (kb.read("a.md"), tier()) == (signed, "human-reviewed")
    assert "No change" in okf("restore kb a")


@pytest.mark.usefixtures("signed")
def test_a_newer_status_owner_and_dispute_stay(okf, kb):
    kb.edit("a.md", "14 days", "3 days")
    kb.edit("a.md", "title:", "status: draft\nowner: team:finance\ntitle:")
    okf("dispute kb a --by human:controller --reason Wrong")
    okf("restore kb a")
    text = kb.read("a.md")
    assert all(each in text for each in ("14 days", "status: draft", "team:finance", "Wrong"))
    assert tier() == "unverified"


@pytest.mark.usefixtures("signed")
def test_its_links_follow_moves_since(okf, kb, repo):
    okf("move kb a rules/refunds")
    okf("move kb fares prices/fares")
    repo.commit()
    kb.edit("rules/refunds.md", "14 days", "3 days")
    changes = okf("review kb rules/refunds")
    assert (changes.count("[-"), changes.count("{+")) == (1, 1)
    okf("restore kb rules/refunds")
    assert "14 days. [Fares](../prices/fares.md) ![Map](../map.png)" in kb.read("rules/refunds.md")
    assert tier("rules/refunds") == "human-reviewed"


@pytest.mark.usefixtures("signed")
def test_a_changed_image_is_left_with_the_command_that_restores_it(okf, kb):
    kb.write({"map.png": "new"})
    assert "map.png has changed too" in okf("restore kb a")
    assert kb.read("map.png") == "new"


def test_it_refuses_where_no_signed_version_can_be_had(okf, kb, repo):
    kb.write({"a.md": concept("14 days."), "b.md": concept()})
    repo.commit()
    kb.edit("a.md", "14", "30")
    okf("verify kb a --by human:lead")
    kb.edit("a.md", "30 days", "3 days")
    assert "signed version can't be had" in okf("restore kb a", status=1)
    assert "No person has signed it off" in okf("restore kb b", status=1)
    assert "3 days" in kb.read("a.md")
