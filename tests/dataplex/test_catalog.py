"""`okf catalog`, through Google's client and a server on loopback."""

import json
import random
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from mkdocs_okf import judge, load_bundle
from tests.dataplex.server import GROUP, CatalogServer, error
from tests.loopback import DROP, dead_url
from tests.proof.keys import new_key
from tests.sites import concept

REPOSITORY = Path(__file__).parents[2]
REVIEW = {"by": "human:steward", "at": "2026-01-01T00:00:00Z"}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("google.auth.default", lambda **_: pytest.fail("A credentials lookup"))
    monkeypatch.setattr("mkdocs_okf.dataplex.client.FIRST_PAUSE", 0.001)
    with CatalogServer() as running:
        yield running


@pytest.fixture
def push(okf, server):
    def run(*options, status=0):
        server.requests.clear()
        return okf("catalog push kb", *server.options, *options, status=status)

    return run


@pytest.fixture
def pull(okf, server):
    return lambda to, *more, status=0: okf(
        "catalog pull", to, *server.options, *more, status=status
    )


def files(root):
    found = (each for each in Path(root).rglob("[!.]*") if each.is_file())
    return {each.relative_to(root).as_posix(): each.read_bytes() for each in found}


def tiers(root):
    return {id_: (v.tier, v.review_outdated) for id_, v in judge(load_bundle(root)).items()}


def test_a_round_trip_keeps_every_file_and_review(okf, kb, push, pull):
    shutil.copytree(REPOSITORY / "bundles/tidewater", "kb")
    noise = random.Random(0).randbytes(200_000)
    page = concept(f"![A](a.png)\n\n{noise.hex()}\n", mine={"deep": ["1.10", {"a": "no"}]})
    kb.write({"订单 #1.md": page, "a.png": noise})
    okf("verify kb --by human:steward", "订单 #1")
    push()
    pull("copy", "--dry-run")
    assert not Path("copy").exists()
    pull("copy")
    assert files("copy") == files("kb")
    assert tiers("copy") == tiers("kb")
    assert tiers("copy")["订单 #1"] == ("human-reviewed", False)
    assert "Wrote 0 files" in pull("copy")


def test_a_copy_has_no_list_of_reviewers_and_counts_no_claim(okf, kb, push, pull, server):
    kb.write({"a.md": concept("A."), "put-off.md": concept(stale_after="2090-01-01")})
    okf("reviewers add kb human:lead", (key := new_key("lead")) + ".pub")
    okf(f"verify kb . --by human:lead --key {key}")
    kb.edit("put-off.md", "stale_after: '2090", "stale_after: '2099")
    kb.write({"claim.md": concept(verified=REVIEW)})
    push()
    pull("copy")
    assert tiers("copy") == tiers("kb")
    assert [tier for tier, _ in tiers("kb").values()].count("human-reviewed") == 1
    assert "verified" not in server.aspect("claim", "okf-fields")


def test_an_entry_has_its_verdict_its_keys_and_links_that_lead_somewhere(kb, push, server):
    old = concept("[B](/d/b.md)", status="deprecated", verified=REVIEW, tags=["t"], mine="x")
    kb.write({"a.md": old, "d/b.md": concept()})
    push()
    assert f"dp-entries/{GROUP}/entries/d%2Fb)" in server.aspect("a", "overview")["content"]
    push("--site-url", "https://example.org/kb")
    overview = server.aspect("a", "overview")["content"]
    assert overview.startswith("> **Verdict: Deprecated, Human-reviewed.**\n")
    assert "[B](https://example.org/kb/d/b/)" in overview
    fields = server.aspect("a", "okf-fields")
    assert (fields["okf_type"], fields["verified"]) == ("Note", [REVIEW])
    assert json.loads(fields["extra"]).items() >= {"mine": "x", "tags": ["t"]}.items()


def test_only_what_changed_is_sent_and_the_first_push_says_who_can_read(kb, push, server):
    kb.write({"a.md": concept(), "b.md": concept()})
    said = push("--dry-run")
    assert ("Anyone who can view the project acme" in said, "Created a." in said) == (True, True)
    assert server.writes == []
    assert "Anyone who can view" in push()
    assert push() == "Entries in kb: 2 unchanged.\n"
    assert server.writes == []
    kb.edit("a.md", "Text", "Other")
    push()
    assert [each.path for each in server.writes] == [f"/v1/{GROUP}/entries/a"]


def test_an_edit_in_the_catalog_is_left_reported_and_can_be_pulled(kb, push, pull, server):
    kb.write({"a.md": concept(verified=REVIEW), "b.md": concept()})
    push()
    server.aspect("a", "overview")["content"] += "\nTheirs.\n"
    server.entries["b"]["aspects"]["1234.eu.contacts"] = {"data": {"name": "Finance"}}
    kb.edit("b.md", "Text", "Ours")
    assert "a: It was edited in the catalog" in push(status=1)
    assert "Theirs." in server.aspect("a", "overview")["content"]
    assert server.aspect("b", "contacts") == {"name": "Finance"}
    pull("copy")
    pull("kb")
    assert "Theirs." in kb.read("a.md")
    assert "Verdict" not in kb.read("a.md")
    assert tiers("kb")["a"] == tiers("copy")["a"] == ("unverified", True)
    assert "1 updated" in push("--force")


def test_pull_leaves_a_file_with_other_content_and_stays_in_the_bundle(kb, push, pull, server):
    kb.write({"a.md": concept(), "b.md": concept("![](c.png)"), "c.png": b"c"})
    push()
    kb.edit("a.md", "Text", "Newer")
    server.aspect("b", "okf-file")["path"] = "../b.md"
    server.aspect("_okf/files/c.png", "okf-file")["path"] = ".git/config"
    said = pull("kb", status=1)
    assert ("a.md: It has other content" in said, said.count("Error")) == (True, 3)
    assert "Newer" in kb.read("a.md")
    assert [each.name for each in Path().iterdir()] == ["kb"]
    assert not Path("kb/.git").exists()


def test_a_move_leaves_no_orphan_and_prune_takes_only_ours(okf, kb, push, pull, server):
    kb.write({"a.md": concept(), "gone.md": concept()})
    push()
    aspects = {"1.eu.okf": {"data": {"okf_type": "Table"}}}
    aspects["2.global.overview"] = {"data": {"content": "By another tool."}}
    server.entries["theirs"] = {"name": f"{GROUP}/entries/theirs", "aspects": aspects}
    okf("move kb a d/b")
    Path("kb/gone.md").unlink()
    assert "Orphaned gone. Its file is gone; --prune deletes it." in push()
    assert {"a", "d/b", "gone"} & set(server.entries) == {"d/b", "gone"}
    push("--prune")
    assert {"theirs", "gone"} & set(server.entries) == {"theirs"}
    pull("copy")
    theirs = load_bundle("copy").concepts["theirs"]
    assert (theirs.type, theirs.body) == ("Table", "By another tool.\n")


def test_hidden_pages_and_private_comments_stay_out(kb, push, pull, server):
    index = "* [A](a.md)\n* [Okapi](plan.md)\n"
    pages = {
        "a.md": concept("Open. %% okapi %%"),
        "plan.md": concept(title="Okapi", status="draft"),
    }
    kb.write({"index.md": index, **pages})
    push()
    config = "site_name: S\nsite_url: https://example.org/s\ndocs_dir: kb\ntheme: material\n"
    Path("mkdocs.yml").write_text(f"{config}plugins: [okf: {{drafts: hide}}]")
    assert "Deleted plan. It is not published." in push("--config", "mkdocs.yml")
    assert "(https://example.org/s/a/)" in server.aspect("index", "overview")["content"]
    pull("copy")
    assert "okapi" not in f"{server.entries}{files('copy')}".lower()


def test_a_page_that_is_excluded_later_leaves_the_catalog(kb, push, server):
    kb.write({"a.md": concept(), "notes/plan.md": concept("Okapi."), "gone.md": concept()})
    push()
    Path("kb/gone.md").unlink()
    Path("mkdocs.yml").write_text("site_name: S\ndocs_dir: kb\nplugins: [okf: {exclude: notes/}]")
    said = push()
    assert "plan. It is not published." in said
    assert "Orphaned gone." in said
    assert "okapi" not in str(server.entries).lower()


def test_a_review_that_only_git_outdates_stays_outdated(kb, repo, push, pull):
    kb.write({"a.md": concept(verified=REVIEW)})
    repo.commit()
    kb.edit("a.md", "Text", "Other")
    push()
    pull("../copy")
    assert tiers("../copy")["a"] == ("unverified", True)


def test_a_review_from_before_a_move_counts_in_a_copy(okf, kb, push, pull):
    kb.write({"a.md": concept("[B](b.md)"), "b.md": concept()})
    okf("verify kb a --by human:steward")
    okf("move kb b sub/b")
    push()
    pull("copy")
    assert tiers("copy")["a"] == ("human-reviewed", False)


def test_an_aspect_type_that_another_tool_made_is_used_as_it_is(kb, push, pull, server):
    field = {"name": "okf_type", "type": "string", "index": 1}
    server.types["okf-fields"] = {"metadataTemplate": {"type": "record", "recordFields": [field]}}
    kb.write({"a.md": concept(verified=REVIEW)})
    push()
    pull("copy")
    assert (server.aspect("a", "okf-fields"), files("copy")) == ({"okf_type": "Note"}, files("kb"))


def test_a_thousand_pages_with_quota_errors_and_a_kill(kb, push, server):
    def fault(_):
        if len(server.entries) == 500 and first.poll() is None:
            first.kill()
            return DROP
        return error(429, "Quota exceeded") if next(calls) % 300 == 299 else None

    kb.write({f"d{n % 10}/p{n}.md": concept(f"Page {n}.") for n in range(1000)})
    server.fault, calls = fault, count()
    okf = Path(sys.executable).with_name("okf")
    command = [okf, "catalog", "push", "kb", *server.options]
    first = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    assert first.wait() != 0
    assert push() == "Entries in kb: 500 created, 500 unchanged.\n"
    assert len(server.entries) == 1000


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (error(403, "Permission denied"), "refused access (Permission denied)"),
        (error(429, "Quota exceeded"), "stays busy (Quota exceeded)"),
        ((200, b"<html>"), "gives no answer that can be read"),
    ],
)
def test_a_failing_service_is_explained(kb, push, server, monkeypatch, fault, words):
    monkeypatch.setattr("mkdocs_okf.dataplex.client.MOST_WAIT", 0.05)
    kb.write({"a.md": concept()})
    server.fault = lambda _: fault
    assert words in push(status=1)


def test_one_refused_entry_stops_no_other(kb, push, server):
    kb.write({"a.md": concept(), "b.md": concept()})
    server.fault = lambda request: request.query.get("entryId") == "a" and error(400, "Too odd")
    assert "a: The catalog at" in push(status=1)
    assert list(server.entries) == ["b"]


def test_wrong_addresses_are_explained(okf, kb, push):
    kb.write({"a.md": concept()})
    assert "write it like my-project." in push("--entry-group", "kb", status=2)
    assert "is not a plain URL" in push("--endpoint", "", status=2)
    with dead_url() as url:
        assert "gives no answer" in push("--endpoint", url, status=1)


def test_googles_type_of_the_name_okf_is_left_alone(kb, push, server):
    field = {"name": "stale_after", "type": "datetime", "index": 1}
    googles = {"metadataTemplate": {"type": "record", "recordFields": [field]}}
    server.types["okf"] = googles
    kb.write({"a.md": concept(stale_after="2090-01-01")})
    push()
    assert server.aspect("a", "okf-fields")["stale_after"] == "2090-01-01"
    server.entries["a"]["aspects"]["1234.eu.okf"] = {"data": {"stale_after": "theirs"}}
    kb.edit("a.md", "2090-", "2091-")
    assert "1 updated" in push()
    assert (server.types["okf"], server.aspect("a", "okf")) == (googles, {"stale_after": "theirs"})


def test_what_was_pushed_in_format_1_is_pulled_and_brought_up_to_date(kb, push, pull, server):
    stored = json.loads(Path(__file__).with_name("format-1.json").read_text())
    server.entries, server.types, server.has_group = stored["entries"], stored["types"], True
    pull("kb")
    text = "---\ntype: Note\ntitle: Fares\nstale_after: 2090-01-01\n---\nA ride costs 2 euros.\n"
    assert files("kb") == {"a.md": text.encode()}
    assert "1 updated" in push()
    names = {key.rpartition(".")[2] for key in server.entries["a"]["aspects"]}
    assert names == {"generic", "overview", "okf-fields", "okf-file"}
    assert "1 unchanged" in push()
