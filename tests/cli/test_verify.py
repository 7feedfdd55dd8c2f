import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from mkdocs_okf import judge, load_bundle
from tests.edit.changes import snapshot
from tests.sites import concept

BY = "--by human:steward"
EARLIER = {"by": "human:controller", "at": "2026-02-01"}


def verdict(id_="a"):
    return judge(load_bundle("kb"))[id_]


@pytest.mark.parametrize(
    "verified", [None, EARLIER, [EARLIER, {"By": "process:tests", "At": "2026-02-01"}]]
)
def test_any_change_of_meaning_outdates_it_whatever_was_verified_before(okf, kb, verified):
    kb.write({"a.md": concept("14 days\n", verified=verified)})
    okf(f"verify kb a {BY}")
    kb.edit("a.md", "type:", "tags: [new]\ntype:")
    assert (verdict().tier, verdict().lapsed) == ("human-reviewed", ())
    kb.edit("a.md", "14 days", "30 days")
    assert (verdict().tier, verdict().review_outdated) == ("unverified", True)


@pytest.mark.parametrize(
    ("by", "written"), [("process:nightly", "2026-01-01"), ("human:steward", "2026-03-01")]
)
def test_neither_a_job_nor_a_later_version_touches_a_persons_review(okf, kb, by, written):
    kb.write({"a.md": concept(verified=[EARLIER], generated={"by": "w/1", "at": written})})
    okf(f"verify kb a --by {by}")
    earlier, new = load_bundle("kb").concepts["a"].meta.verified
    assert earlier.digest is None
    assert new.digest.startswith("v3:")


@pytest.mark.parametrize("name", ["sub/a", "sub/a.md", "/sub/a.md", "kb/sub/a.md", "./kb/sub/a"])
def test_a_concept_is_named_by_id_or_path(okf, kb, name):
    kb.write({"sub/a.md": concept()})
    assert okf(f"verify kb {name} sub/a {BY}") == "Signed off sub/a as human:steward.\n"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (f"metrics/revenu {BY}", 2, "did you mean 'metrics/revenue'?"),
        (f"Revenue {BY}", 2, "did you mean 'metrics/revenue'?"),
        (f"../outside {BY}", 2, "has no concept"),
        (f"plain {BY}", 2, "give it a `type`"),
        (f"broken {BY}", 1, "broken.md:2: This is not valid YAML"),
        (f"future {BY}", 1, "future.md:3: The date of its last change, '2999-01-01', lies in the"),
        (f"vague {BY}", 1, "is unreadable, so a sign-off would not count; set `generated.at`"),
        ("", 2, "not a person's terminal"),
        ("--by steward", 2, "write human:ID"),
        ("--by human:", 2, "write human:ID"),
        (f"{BY} --stale-after 2020-01-01", 2, "has passed"),
        (f"{BY} --stale-after soon", 2, "or as days such as 90d"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(okf, kb, repo, words, status, message):
    kb.write(
        {
            "metrics/revenue.md": concept(),
            "../outside.md": concept(),
            "plain.md": "Text.",
            "broken.md": "---\ntype: [\n---\n",
            "future.md": concept(timestamp="2999-01-01"),
            "vague.md": concept(generated={"by": "w/1", "at": "last week"}),
        }
    )
    before = snapshot(kb.root)
    (line,) = okf(f"verify kb metrics/revenue {words}", status=status).splitlines()
    assert message in line
    assert snapshot(kb.root) == before


@pytest.mark.parametrize(("ci", "signers"), [("", ["human:steward@example.org"]), ("true", [])])
def test_only_a_persons_terminal_signs_as_gits_user(kb, repo, monkeypatch, ci, signers):
    kb.write({"a.md": concept()})
    monkeypatch.setenv("CI", ci)
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-c", "from mkdocs_okf.cli import main; main()", "verify", "kb", "a"]
    subprocess.run(command, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(ours)
    os.close(theirs)
    assert [each.by for each in verdict().current] == signers


def test_content_written_this_very_second_can_be_signed(okf, kb):
    kb.write({"a.md": concept(timestamp=datetime.now(UTC).isoformat())})
    okf(f"verify kb a {BY}")
    assert verdict().tier == "human-reviewed"


def test_signing_twice_changes_nothing_but_a_new_date_does(okf, kb):
    kb.write({"a.md": concept(stale_after="2020-01-01")})
    assert "still stale" in okf(f"verify kb a {BY}")
    before = snapshot(kb.root)
    assert "No change" in okf(f"verify kb a {BY}")
    assert snapshot(kb.root) == before
    okf(f"verify kb a {BY} --stale-after 90d")
    meta = load_bundle("kb").concepts["a"].meta
    assert len(meta.verified) == 1
    assert meta.stale_after.instant.date() == meta.verified[0].at.instant.date() + timedelta(90)


def test_a_dry_run_shows_the_diff(okf, kb):
    kb.write({"a.md": concept()})
    output = okf(f"verify kb a {BY} --dry-run")
    assert " type: Note\n+verified:\n+  - {by: human:steward, at: " in output
    assert "--- /dev/null\n+++ kb/log.md\n" in output
    assert snapshot(kb.root) == {"a.md": concept().encode()}


def test_a_folder_stands_for_its_current_concepts_and_indexes_are_passed_over(okf, kb):
    pages = {"d/a.md": concept(), "d/e/b.md": concept(), "d/old.md": concept(status="deprecated")}
    kb.write({**pages, "d/index.md": "# D", "d/plain.md": "Text.", "c.md": concept()})
    signed = "Signed off d/a as human:steward.\nSigned off d/e/b as human:steward.\n"
    assert okf(f"verify kb kb/d kb/d/index.md {BY}") == signed
    assert okf(f"verify kb . {BY}").count("Signed off") == 1
    assert "no concept to sign off there" in okf(f"verify kb d/index.md {BY}", status=2)


def test_every_refusal_is_named(okf, kb):
    kb.write(
        {"a.md": concept(), "b.md": "---\ntype: [\n---\n", "c.md": concept(timestamp="2999-01-01")}
    )
    before = snapshot(kb.root)
    said = okf(f"verify kb kb {BY}", status=1).splitlines()
    assert ([line.split(":")[1] for line in said], snapshot(kb.root)) == (
        [" b.md", " c.md"],
        before,
    )


def test_it_says_when_a_sign_off_gives_only_the_machine_tier(okf, kb):
    kb.write({"a.md": concept()})
    assert "only the tier machine-confirmed" in okf("verify kb a --by team:finance")


def test_if_digest_signs_only_the_version_that_was_read(okf, kb):
    kb.write({"a.md": concept("14 days")})
    read = json.loads(okf("review kb a --format json"))["digest"]
    kb.edit("a.md", "14", "30")
    assert "has changed since you read it" in okf(f"verify kb a {BY} --if-digest {read}", status=1)
    kb.edit("a.md", "30 ", "14\n")
    assert "Signed off" in okf(f"verify kb a {BY} --if-digest {read}")
