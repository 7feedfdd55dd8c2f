"""Saying that a page is wrong, and what ends that."""

import json
from pathlib import Path

import pytest

from mkdocs_okf import judge, load_bundle
from mkdocs_okf.bundle.old_digests import digest_v1, digest_v2
from tests.proof.keys import new_key
from tests.sites import Site, concept, old_digest

REVIEW = {"by": "human:lead", "at": "2026-02-01T10:00:00Z"}


def standing(id_="a"):
    verdict = judge(load_bundle("kb"))[id_]
    return verdict.tier.value, list(verdict.warnings)


@pytest.fixture
def signed(okf, kb):
    kb.write({"a.md": concept("Within 14 days."), "b.md": concept(sources=["a.md"])})
    kb.write({"c.md": concept(sources=["b.md"])})
    okf("verify kb kb --by human:lead --no-log")


@pytest.mark.usefixtures("signed")
def test_a_persons_dispute_cancels_reviews_until_the_next_sign_off(okf, kb):
    okf("dispute kb a --by human:controller --reason", "It is 30 days.")
    assert standing() == ("unverified", ["disputed"])
    assert standing("c") == ("human-reviewed", ["relies-on-disputed"])
    assert "disputed by human:controller" in kb.read("log.md")
    assert "No change" in okf("dispute kb a --by human:controller --reason", "It is 30 days.")
    okf("verify kb a --by checker/1")
    assert "disputed" in standing()[1]
    okf("verify kb a --by human:lead")
    assert (standing(), standing("c")) == (("human-reviewed", []),) * 2


@pytest.mark.usefixtures("signed")
def test_an_agents_dispute_leaves_the_tier_and_only_its_author_withdraws_it(okf, kb):
    before = kb.read("a.md")
    okf("dispute kb a --by helper/1 --reason Wrong")
    assert standing() == ("human-reviewed", ["disputed"])
    assert "only its author" in okf("dispute kb a --by human:lead --withdraw", status=1)
    okf("dispute kb a --by helper/1 --withdraw")
    assert kb.read("a.md") == before


@pytest.mark.parametrize(
    ("keys", "tier", "is_open"),
    [
        ({"disputed": [{"by": "human:x", "at": "2026-01-01T00:00:00Z"}]}, "human-reviewed", False),
        ({"disputed": {"by": "human:x", "at": "2026-03-01T00:00:00Z"}}, "unverified", True),
        ({"refuted": [{"by": "human:x", "at": "2026-03-01"}]}, "unverified", True),
        ({"disputed": [{"by": "human:x", "at": "2026-02-01"}]}, "unverified", True),
        ({"disputed": [{"by": "human:x", "at": "soon"}]}, "unverified", True),
        ({"Disputed": "It is 30 days."}, "unverified", True),
        ({"disputed": True}, "unverified", True),
        ({"disputed": False}, "human-reviewed", False),
        ({"disputed": []}, "human-reviewed", False),
    ],
)
def test_however_it_is_typed_a_slip_raises_no_trust(kb, keys, tier, is_open):
    kb.write({"a.md": concept(verified=REVIEW, **keys)})
    found, warnings = standing()
    assert (found, "disputed" in warnings) == (tier, is_open)


def test_a_review_dated_in_the_future_closes_nothing(kb):
    said = {"by": "helper/1", "at": "2026-03-01T00:00:00Z"}
    kb.write({"a.md": concept(verified=REVIEW | {"at": "2099-01-01"}, disputed=said)})
    assert "disputed" in standing()[1]


@pytest.mark.usefixtures("repo")
def test_with_a_list_of_reviewers_a_claim_closes_nothing(okf, kb):
    kb.write({"a.md": concept(disputed={"by": "human:controller", "at": "2026-01-01T00:00:00Z"})})
    key = new_key("lead")
    okf(f"reviewers add kb human:lead {key}.pub")
    kb.edit("a.md", "type:", f"verified: {json.dumps(REVIEW)}\ntype:")
    assert standing() == ("unverified", ["disputed"])
    okf(f"verify kb a --by human:lead --key {key}")
    assert standing() == ("human-reviewed", [])


@pytest.mark.parametrize("made", [digest_v1, digest_v2])
def test_it_is_outside_the_digests_of_earlier_releases(okf, kb, made):
    kb.write({"a.md": concept("Text.")})
    digest = old_digest(load_bundle("kb").concepts["a"], made)
    kb.write({"a.md": concept("Text.", verified=REVIEW | {"digest": digest})})
    okf("dispute kb a --by helper/1 --reason Wrong")
    assert standing() == ("human-reviewed", ["disputed"])


@pytest.mark.usefixtures("signed")
def test_every_view_shows_it_first_and_as_text(okf, kb):
    kb.write({"old.md": concept(stale_after="2020-01-01")})
    kb.edit("a.md", "type:", "status: draft\ntype:")
    reason = "It is <script>30</script> days."
    okf("dispute kb a --by human:controller --quote 14 --reason", reason)
    okf("build kb --out site")
    site = Site(Path("site"))
    assert site.page("a/").text("[data-okf-banner]").startswith("Disputed")
    assert reason in site.page("a/").text("[data-okf-banner]")
    assert "<script>30" not in site.file("a/").read_text()
    assert site.concepts["a"]["warnings"][0] == "disputed"
    assert "Disputed" in site.read("a.md")
    shown = json.loads(okf("show kb a --format json"))
    assert shown["verdict"].startswith("Disputed")
    assert shown["disputes"][0]["reason"] == reason
    queue = okf("review kb")
    assert queue.index("- a ") < queue.index("- old ")
    assert reason in okf("review kb a")


@pytest.mark.usefixtures("signed")
@pytest.mark.parametrize(
    ("words", "status", "advice"),
    [
        ("a --by human:x", 2, "either --reason or --withdraw"),
        ("a --by human:x --reason=", 1, "Say what is wrong"),
        (f"a --by human:x --reason={'x' * 1001}", 1, "1,000 characters"),
    ],
)
def test_a_bad_request_writes_nothing(okf, kb, words, status, advice):
    before = kb.read("a.md")
    assert advice in okf(f"dispute kb {words}", status=status)
    assert kb.read("a.md") == before
