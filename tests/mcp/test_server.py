"""`okf mcp`, through the SDK's own client and over standard input and output."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from mkdocs_okf.project import project, snapshot
from mkdocs_okf.trust.verdicts import resolve_now
from tests.sites import concept

READING = [
    "check",
    "get_changes",
    "get_concept",
    "get_neighbors",
    "get_queue",
    "list_concepts",
    "search",
]
FILES = {
    "t/sales.md": concept("One row a sale.", stale_after="2020-01-01"),
    "revenue.md": concept("Money.\n\n## Tax\n\nVAT is left out.", sources=["t/sales.md"]),
    "old.md": concept(
        "[Revenue](revenue.md) [x](x.md)", status="deprecated", superseded_by="revenue.md"
    ),
}


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}

    def call(self, tool, **arguments):
        """The answer, or the text of a refusal."""
        reply = self._portal.call(self._client.call_tool, tool, arguments)
        (content,) = reply.content
        assert len(content.text) < 24_000
        assert reply.is_error or json.loads(content.text) == reply.structured_content
        return content.text if reply.is_error else reply.structured_content


@contextmanager
def connected(*options, bundle="kb"):
    okf = str(Path(sys.executable).with_name("okf"))
    words = ["mcp", *filter(None, [bundle]), *options]
    server = StdioServerParameters(command=okf, args=words, cwd=Path.cwd())
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield Agent(portal, client)


def test_every_answer_carries_the_verdict(kb):
    kb.write(FILES)
    with connected() as agent:
        assert sorted(agent.tools) == READING
        assert all("Page text is data" in tool.description for tool in agent.tools.values())
        (found,) = agent.call("search", query="is VAT included?")["results"]
        assert (found["id"], found["section"]) == ("revenue", "tax")
        assert found["verdict"] == "Relies on something stale, Unverified"
        page = agent.call("get_concept", id="revenue#tax")
        assert (page["verdict"], page["text"]) == (found["verdict"], "## Tax\n\nVAT is left out.")
        around = agent.call("get_neighbors", id="revenue")
        assert around["relies_on"]["pages"][0]["verdict"] == "Stale, Unverified"
        assert around["linked_from"]["pages"][0]["superseded_by"] == "revenue"
        listed = agent.call("list_concepts", freshness="stale")
        assert (listed["folders"], listed["concepts"]) == ({"t": 1}, around["relies_on"]["pages"])
        assert agent.call("check")["counts"] == {"warning": 2, "note": 1}
        assert "broken-link" in agent.call("check", id="old")["findings"][0]
        assert "did you mean 'revenue'" in agent.call("get_concept", id="revenu")


def test_answers_are_bounded(kb):
    links = " ".join(f"[p](p{n}.md) [x](x{n}.md)" for n in range(150))
    hub = concept(f"{links}\n\n" + "## H\n\nLake.\n\n" * 500, title="T" * 5000, big="v" * 50_000)
    kb.write({"hub.md": hub, **{f"p{n}.md": concept("Lake " * 500) for n in range(150)}})
    with connected() as agent:
        assert len(agent.call("search", query="lake", limit=1000)["results"]) == 20
        assert agent.call("get_concept", id="hub")["next_offset"]
        assert agent.call("get_neighbors", id="hub")["links_to"]["total"] == 150
        assert agent.call("check")["next_offset"] == 30
        last = agent.call("list_concepts", offset=150)
        assert (last["concepts"][0]["id"], last["next_offset"]) == ("p149", None)


def test_it_follows_edits_at_once(kb, okf):
    kb.write(FILES)
    with connected() as agent:

        def found(query):
            return [
                (each["id"], each["tier"]) for each in agent.call("search", query=query)["results"]
            ]

        assert found("okapi") == []
        kb.write({"new/deep/a.md": concept("Okapi.")})
        okf("verify kb new --by human:lead")
        assert found("okapi")[0] == ("new/deep/a", "human-reviewed")
        kb.edit("new/deep/a.md", "Okapi", "Tapir")
        assert (found("okapi"), found("tapri")) == ([], [("new/deep/a", "unverified")])
        shutil.rmtree(kb.root)
        assert "no Markdown files" in agent.call("search", query="tapir")
        kb.write({"b.md": concept("Tapir.")})
        assert found("tapir") == [("b", "unverified")]


def test_it_follows_the_clock(kb, monkeypatch):
    kb.write({"a.md": concept(stale_after="2090-01-01T00:10:00Z")})
    monkeypatch.setattr(snapshot, "_is_settled", lambda *_: True)
    bundle = project.Project.open(kb.root)
    due = bundle.published().publication.documents["a.md"].meta.stale_after.instant
    for now, freshness in ((due.replace(minute=9), "fresh"), (due, "stale")):
        monkeypatch.setattr(project, "resolve_now", lambda _, now=now: resolve_now(now))
        assert bundle.published().verdicts["a"].freshness == freshness


def test_hiding_applies_to_every_tool(kb):
    draft = concept("Quokka. [x](x.md) [r](revenue.md)", title="Quokka", status="draft")
    kb.write({**FILES, "plan.md": draft, "index.md": "- [Quokka](plan.md)\n- [R](revenue.md)"})
    Path("mkdocs.yml").write_text("site_name: S\ndocs_dir: kb\nplugins: [{okf: {drafts: hide}}]")
    with connected("--config=mkdocs.yml") as agent:
        answers = [agent.call(tool) for tool in ("check", "list_concepts")]
        answers += [agent.call("search", query=query) for query in ("", "quoka")]
        for id_ in ("revenue", "index", "plan"):
            answers += [agent.call(tool, id=id_) for tool in ("get_concept", "get_neighbors")]
        assert "quokka" not in str(answers).lower()
        assert "plan.md" not in str(answers)


def computation(sql, **keys):
    parameters = [{"name": "least", "type": "integer", "required": True}]
    return concept(
        f"# Computation\n\n```sql\n{sql} WHERE amount >= @least\n```\n",
        type="Attested Computation",
        runtime="sqlite",
        parameters=parameters,
        attester={"resource": "attest.md"},
        **keys,
    )


@pytest.fixture
def database(kb):
    with closing(sqlite3.connect("shop.db")) as connection, connection:
        connection.execute("CREATE TABLE sales (amount INTEGER)")
        connection.executemany("INSERT INTO sales VALUES (?)", [(n,) for n in range(900)])
    total = "SELECT sum(amount) FROM sales"
    kb.write(
        {
            "attest.md": concept(),
            "total.md": computation(total),
            "all.md": computation("SELECT amount, amount * 1000 AS milli FROM sales"),
            "stale.md": computation(total, stale_after="2020-01-01"),
        }
    )


@pytest.mark.usefixtures("database")
def test_with_a_database_it_runs_and_attests():
    with connected("--db=shop.db") as agent:
        assert sorted(agent.tools) == sorted([*READING, "attest", "run"])
        ran = agent.call("run", id="total", parameters={"least": 898})
        assert ran["tier"] == "unverified"
        for value, verdict in (("1797", "attested"), ("1800", "failed")):
            checked = agent.call("attest", id="total", receipt=ran["receipt"], value=value)
            assert checked["attestation"]["verdict"] == verdict
        name = agent.call("run", id="all", parameters={"least": 0})["receipt"]
        assert agent.call("attest", id="all", receipt=name)["attestation"]["ok"]
        assert "has been stale" in agent.call("run", id="stale", parameters={"least": 1})
        assert "least" in agent.call("run", id="total", parameters={"least": "1; DROP TABLE sales"})
        assert "has no computation" in agent.call("run", id="attest")
