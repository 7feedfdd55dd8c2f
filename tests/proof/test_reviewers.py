"""With a list of reviewers, only a review that a listed key has signed counts."""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from tests.mkdocs_plugin.serve.test_review_api import Client
from tests.proof.keys import new_key, verdict
from tests.serving import serving
from tests.sites import Site, concept

CLAIM = {"by": "human:lead", "at": "2026-01-01T10:00:00Z"}


@pytest.fixture
def key(okf, kb):
    """That of the only reviewer."""
    kb.write({"a.md": concept("14 days.", stale_after="2090-01-01", sources=["b.md"])})
    kb.write({"b.md": concept()})
    okf("reviewers add kb human:lead", (key := new_key("lead")) + ".pub")
    return key


@pytest.fixture
def signed(okf, key):
    okf(f"verify kb a --by human:lead --key {key}")


def standing(okf, name="a"):
    found = verdict(okf, name)
    return found["tier"], found["proven"]


def test_every_view_tells_a_proof_from_a_claim(okf, kb, signed):
    kb.write({"b.md": concept(verified={"by": "human:boss", "at": "2026-01-01"})})
    okf("build kb")
    okf("export html kb --out one.html")
    okf("export markdown kb --out plain")
    site, claimed = Site(Path("site")), "but that is not proven, so it does not count."
    assert "and signed with their SSH key." in site.page("a/").text("[data-okf-banner]")
    assert f"Unverified. The file claims a review by boss, {claimed}" in site.page("b/").text()
    tiers = {id_: (each["tier"], each["proven"]) for id_, each in site.concepts.items()}
    assert tiers == {"a": ("human-reviewed", True), "b": ("unverified", False)}
    assert "boss" not in site.page("log/").text()
    for text in (okf("show kb b"), Path("one.html").read_text(), Path("plain/b.md").read_text()):
        assert claimed in text
    assert "b  b  (never reviewed" in okf("review kb")
    assert "'human:boss' does not count, since it has no signature" in okf("check kb")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"at: 20\d\d", "at: 2025"),
        ("human:lead", "human:deputy"),
        (r'(x-okf-sources: "?)\w', r"\1z"),
        ("2090-01-01", "2099-01-01"),
        (r"x-okf-stale-after: \S+", ""),
        ("signature: ", "x-okf-via: 'https://github.com/a/b/pull/1', signature: "),
        (r'(signature: "?[\w+/]{99})[\w+/]', r"\1"),
        (r"signature: [^}]+", "signature: [1]"),
    ],
)
def test_a_change_to_anything_that_was_signed_leaves_a_claim(okf, kb, key, signed, old, new):
    okf(f"reviewers add kb human:deputy {key}.pub")
    text, count = re.subn(old, new, kb.read("a.md"))
    assert count
    kb.write({"a.md": text})
    assert standing(okf) == ("unverified", False)


@pytest.mark.parametrize(
    ("due", "counts"), [("2080-01-01", True), ("2099-01-01", False), ("", False)]
)
def test_the_next_check_may_come_sooner_but_not_later(okf, kb, signed, due, counts):
    kb.edit("a.md", "stale_after: '2090-01-01'", f"stale_after: {due}")
    assert (verdict(okf, "a")["proven"], "earlier `stale_after`" in okf("check kb")) == (
        counts,
        not counts,
    )


def test_a_copied_signature_proves_nothing(okf, kb, signed):
    kb.write({"c.md": kb.edited("a.md", "14", "3")})
    assert standing(okf, "c") == ("unverified", False)


def test_a_second_reviewer_and_a_move_leave_the_first_proof_whole(okf, kb, key, signed):
    okf("reviewers add kb", "human:Head of Fares", (other := new_key("other")) + ".pub")
    okf(f"verify kb a --key {other} --by", "human:Head of Fares")
    assert "No change" in okf(f"verify kb a --by human:lead --key {key}")
    okf("move kb b rules/")
    okf("move kb a rules/")
    assert "\n".join(verdict(okf, "rules/a")["notices"]).count("their SSH key") == 2


def test_reviews_from_before_the_list_count_until_their_pages_change(okf, kb, repo):
    kb.write({"hand.md": concept("[a](tool.md)", verified=CLAIM, title="H"), "tool.md": concept()})
    kb.write({"old.md": concept(verified=CLAIM, generated={"by": "a/1", "at": "2026-02-01"})})
    okf("verify kb tool --by human:lead")
    repo.commit()
    key = new_key("lead")
    assert "change: 2 pages" in okf(f"reviewers add kb human:lead {key}.pub")
    okf("move kb tool rules/")
    assert standing(okf, "hand") == standing(okf, "rules/tool") == ("human-reviewed", False)
    assert "before reviews had to be signed" in okf("show kb hand")
    assert "unproven" not in okf("check kb")
    kb.edit("old.md", "2026-02-01", "2025-02-01")
    kb.write({"new.md": concept("Never read.", verified=CLAIM)})
    assert standing(okf, "old") == standing(okf, "new") == ("unverified", False)
    okf(f"verify kb rules/tool --by human:lead --key {key}")
    assert standing(okf, "rules/tool") == ("human-reviewed", True)


def test_a_removed_reviewer_signs_no_more_and_their_reviews_stay(okf, kb, key, signed):
    assert "Ended 1 key" in okf("reviewers remove kb human:lead")
    assert re.fullmatch(
        r"human:lead  ssh-ed25519  SHA256:\S+  ended \S+\n", okf("reviewers list kb")
    )
    assert standing(okf) == ("human-reviewed", True)
    time.sleep(1)
    assert "does not let the key" in okf(f"verify kb b --by human:lead --key {key}", status=1)
    assert "that can still sign" in okf("reviewers remove kb human:lead", status=1)


def test_the_key_is_gits_or_the_agents(okf, repo, key, monkeypatch):
    assert "give its file as --key" in okf("verify kb a --by human:lead", status=1)
    assert "lists no key for human:boss" in okf("verify kb a --by human:boss", status=1)
    okf("verify kb a --by process:nightly")
    repo.git("config", "user.signingkey", key)
    okf("verify kb a --by human:lead")
    repo.git("config", "user.signingkey", "0123ABCD")  # one of GnuPG
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        monkeypatch.setenv("SSH_AUTH_SOCK", socket := f"{folder}/agent")
        with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.PIPE) as agent:
            try:
                agent.stdout.readline()
                subprocess.run(["ssh-add", "-q", new_key("other"), key], check=True)
                Path(key).unlink()
                okf("verify kb b --by human:lead")
            finally:
                agent.terminate()
    assert standing(okf, "a") == standing(okf, "b") == ("human-reviewed", True)


def test_the_browser_signs_with_it_and_the_server_follows_the_list(okf, kb, key):
    with serving(".", "okf", "serve", "kb", "--review", "--by=human:lead", "--key", key) as server:
        client = Client(server)
        assert client.send("sign-off", "a/", digest=client.digest("a/"), days=30)[1]["changed"]
        assert "signed with their SSH key" in server.get("a/")
        kb.edit(".okf-reviewers", "human:lead", "human:other")
        server.wait_for("a/", "not proven")
        refusal = client.send("sign-off", "b/", digest=client.digest("b/"))[1]
        assert "does not let the key" in refusal["message"]


@pytest.mark.parametrize(
    "save", [lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"), lambda t: t.encode("utf-16")]
)
def test_the_list_is_read_and_changed_however_it_was_saved(okf, kb, signed, save):
    kb.write({".okf-reviewers": save(kb.read(".okf-reviewers"))})
    okf("reviewers add kb human:other", new_key("other") + ".pub")
    assert (standing(okf)[1], okf("reviewers list kb").count("SHA256")) == (True, 2)


@pytest.mark.parametrize("line", ["<<<<<<< HEAD", "human:a ssh-ed25519 AAAA", "# okf-reviewers: 2"])
def test_a_list_that_cannot_be_read_lets_no_review_count(okf, kb, key, signed, line):
    kb.write({".okf-reviewers": f"{kb.read('.okf-reviewers')}{line}\n"})
    assert standing(okf) == ("unverified", False)
    (found,) = json.loads(okf("check kb --format json", status=1))["findings"]
    assert (found["file"], found["line"]) == (".okf-reviewers", 4)
    assert "can't be read" in okf(f"verify kb b --by human:lead --key {key}", status=1)
    assert "can't be read" in okf(f"reviewers add kb human:b {key}.pub", status=1)


def test_a_private_key_is_never_listed(okf, kb, key):
    assert "No change" in okf(f"reviewers add kb human:lead {key}")
    Path(f"{key}.pub").unlink()
    assert "holds no public SSH key" in okf(f"reviewers add kb human:b {key}", status=2)
    assert "is no person" in okf(f"reviewers add kb lead {key}", status=2)
