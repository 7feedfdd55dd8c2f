"""`okf mcp --write`: what an agent may change, and what it may not."""

from pathlib import Path

import pytest

from tests.mcp.test_server import READING, connected
from tests.sites import Site, concept

WRITING = ("--write", "--by=helper/1")


@pytest.fixture
def agent(okf, kb, repo):
    page = concept("Within 14 days.\n\n<!-- Ask finance. -->\n", title="A", owner="team:finance")
    kb.write({"a.md": page, "b.md": concept("One."), "secret.md": concept("Text.", publish=False)})
    Path("mkdocs.yml").write_text("docs_dir: kb\nplugins: [okf: {exclude: inbox/}]")
    okf("verify kb a b --by human:lead --no-log")
    repo.commit()
    with connected(*WRITING) as connection:
        yield connection


def test_it_mends_writes_and_disputes(agent, okf, kb):
    assert agent.tools.keys() - READING == {"edit_concept", "write_concept", "dispute"}
    okf("dispute kb a --by human:controller --quote", "14 days", "--reason", "It is 30.")
    (waiting,) = agent.call("get_queue", owner="team:finance")["concepts"]
    assert waiting["disputes"][0]["reason"] == "It is 30."

    mended = agent.call("edit_concept", id="a", old="14 days", new="30 [days](x.md)", reason="Fix")
    assert mended["verdict"].startswith("Disputed")
    assert any("broken-link" in each for each in mended["findings"])
    assert "generated: {by: helper/1, at: " in kb.read("a.md")
    assert "helper/1: Fix" in kb.read("log.md")
    changes = agent.call("get_changes", id="a")["changes"]
    assert ("[-14" in changes, "by helper/1" in changes, "Ask" in changes) == (True, True, False)

    written = agent.call("write_concept", id="new/c", markdown=concept("New."), reason="Asked")
    assert written["verdict"] == "Unverified"
    assert agent.call("dispute", id="b", reason="Two.")["verdict"] == "Disputed, Human-reviewed"


def test_it_replaces_only_the_text_that_it_has_read(agent, kb):
    replace = {"id": "b", "markdown": concept("Three."), "reason": "Fix"}
    assert "call get_concept first" in agent.call("write_concept", **replace)
    agent.call("get_concept", id="b")
    kb.edit("b.md", "One.", "Two.")
    assert "call get_concept first" in agent.call("write_concept", **replace)
    assert "may have changed" in agent.call("edit_concept", id="b", old="One", new="", reason="Fix")
    agent.call("get_concept", id="b")
    assert agent.call("write_concept", **replace)["changed"]
    assert "Three." in kb.read("b.md")
    assert "human:lead" in kb.read("b.md")


def test_what_it_may_not_do_is_refused_and_writes_nothing(agent, okf, repo):
    okf("dispute kb a --by human:controller --reason Wrong")
    repo.commit()
    signed = {"by": "human:lead", "at": "2026-01-01"}
    lines = ("status: deprecated", "stale_after: 2099-01-01", "supersedes: b.md", "draft: true")
    edits = [
        *(("title: A", f"title: A\n{line}") for line in (*lines, "publish: false", "tags: [")),
        ("team:finance", "human:me"),
        ("disputed:", "noted:"),
        ("human:controller", "helper/1"),
        ("human:lead", "human:other"),
        ("Ask finance", "Ask nobody"),
        ("days.\n\n", "days.\n\n```\n"),
        ("", "x"),
    ]
    ids = ["../out", "/../out", "secret", "Secret", "inbox/x", "index", "log", ".git/x", "a\\b"]
    calls = [
        *(("edit_concept", {"id": "a", "old": old, "new": new}) for old, new in edits),
        *(("write_concept", {"id": id_, "markdown": concept()}) for id_ in ids),
        ("write_concept", {"id": "c", "markdown": concept(verified=signed)}),
        ("write_concept", {"id": "c", "markdown": concept(supersedes="b.md")}),
        ("write_concept", {"id": "c", "markdown": "No frontmatter."}),
        ("edit_concept", {"id": "secret", "old": "Text", "new": "x"}),
        ("dispute", {"id": "secret"}),
        ("dispute", {"id": "b", "by": "human:lead"}),
    ]
    allowed = [
        each for each in calls if not isinstance(agent.call(each[0], **each[1], reason="R"), str)
    ]
    assert (allowed, repo.git("status", "--porcelain", "--", "kb")) == ([], "")
    assert "has no argument `teir`" in agent.call("search", query="days", teir="human-reviewed")


@pytest.mark.parametrize("options", ["--write", "--by helper/1", "--write --by human:lead"])
def test_it_must_be_named_and_is_no_person(okf, kb, options):
    kb.write({"a.md": concept()})
    assert "--by" in okf(f"mcp kb {options}", status=2)


def test_a_page_that_it_writes_is_no_way_to_a_hidden_file(agent, okf, kb):
    query = {"type": "Attested Computation", "runtime": "sqlite"}
    kb.write(dict.fromkeys(["inbox/x.sql", "secret.sql", "secret.png", "../.env"], "quokka"))
    secret = concept("quokka ![](secret.png)", publish=False, computation="secret.sql", **query)
    kb.write({"secret.md": secret})
    answers = []
    for n, path in enumerate(["secret.md", "inbox/x.sql", "secret.sql", "secret.png", "../.env"]):
        pages = {
            f"shows-{n}": concept(f"![[{path}]] [x]({path}) ![]({path})"),
            f"runs-{n}": concept(computation=path, **query),
            f"cites-{n}": concept(sources=[path, "repo://.env"]),
        }
        for id_, markdown in pages.items():
            answers.append(agent.call("write_concept", id=id_, markdown=markdown, reason="R"))
            answers += [agent.call(tool, id=id_) for tool in ("get_concept", "get_changes")]
    assert "Only a person can publish 'secret.png'" in str(answers).replace("\\", "")
    assert "quokka" not in str(answers)
    okf("export markdown kb --out out")
    assert Site(Path("out")).files_holding("quokka") == []


def test_it_cannot_run_sql_that_it_has_written(okf, kb):
    code = "# Computation\n\n```sql\nSELECT 1\n```\n"
    kb.write({"sum.md": concept(code, type="Attested Computation", runtime="sqlite")})
    okf("verify kb sum --by human:lead")
    Path("shop.db").touch()
    with connected(*WRITING, "--db=shop.db") as agent:
        assert "receipt" in agent.call("run", id="sum")
        agent.call("edit_concept", id="sum", old="SELECT 1", new="SELECT 2", reason="R")
        assert "Nobody has confirmed" in agent.call("run", id="sum")
