"""Every command, MCP tool and built file, searched for a word that only hidden pages hold.

A new command or tool fails these tests until it is listed here.
"""

import json
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from mkdocs_okf.cli import main
from mkdocs_okf.project import project
from tests.dataplex.server import CatalogServer
from tests.mcp.test_server import connected
from tests.serving import serving
from tests.sites import Site, concept, write_files

WORD = "quokka"
SIGNED = {"by": "human:lead", "at": "2026-01-01T00:00:00Z"}
QUERY = {
    "type": "Attested Computation",
    "runtime": "sqlite",
    "attester": {"resource": "okf attest"},
}
HIDDEN = {
    "draft": {"status": "draft"},
    "proposed": {"status": "proposed"},
    "retired": {"status": "deprecated"},
    "unconfirmed": {"verified": None},
    "unpublished": {"publish": False},
    "private": {"private": True},
    "inbox/excluded": {},
    "by-exclude-docs": {},
    "by-draft-docs": {},
}
CONFIG = """
site_name: S
docs_dir: kb
exclude_docs: by-exclude-docs.md
draft_docs: by-draft-docs.md
theme: {name: material, font: false}
plugins:
  - okf: {drafts: hide, deprecated: hide, min_trust: machine-confirmed, exclude: inbox/,
          show_changes: true, search: true, rules: {broken-link: error}, overlay: %s}
"""
HOOK = "import re\ndef on_post_page(output, **_): return re.sub('(?s)INTERNAL.*?END', '', output)"

CHANGE_OR_CHECK_FILES = {
    *(
        "init",
        "check",
        "verify",
        "dispute",
        "restore",
        "deprecate",
        "move",
        "index",
        "catalog pull",
    ),
    *("reviewers add", "reviewers list", "reviewers remove"),
    *("produce sql", "produce bigquery", "produce dbt", "produce web"),
}
"""These see hidden pages, as whoever runs them can."""
SERVERS = {"serve", "mcp"}
ASKED_FOR = [*HIDDEN, "open", "sum", "was-hidden", "log", "index"]
GIVE_OUT = {
    "build": ["kb --out out/site"],
    "export html": ["kb --out out/kb.html"],
    "export markdown": ["kb --out out/docs"],
    "catalog push": ["kb {catalog}"],
    "search": ["kb secret", "kb text --format json --limit 50", "kb quokks"],
    "show": [f"kb {id_} --format json" for id_ in ASKED_FOR],
    "review": ["kb -v", "kb --format json"],
    "run": [f"kb {id_} --db shop.db --allow-deprecated --allow-stale" for id_ in ASKED_FOR],
    "attest": [f"kb {id_} --db shop.db --receipt receipt.json" for id_ in ASKED_FOR],
}
TOOLS = {
    "search": [{"query": "secret"}, {"query": "text"}, {"query": "quokks"}],
    "get_concept": [{"id": id_} for id_ in ASKED_FOR],
    "get_neighbors": [{"id": id_} for id_ in ASKED_FOR],
    "get_changes": [{"id": id_} for id_ in ASKED_FOR],
    "get_queue": [{}],
    "list_concepts": [{}, {"folder": "inbox"}],
    "check": [{}, *({"id": id_} for id_ in ASKED_FOR)],
    "run": [{"id": id_} for id_ in ASKED_FOR],
    "attest": [{"id": id_, "receipt": {}} for id_ in ASKED_FOR],
    "dispute": [{"id": id_, "reason": "R"} for id_ in ASKED_FOR],
    "edit_concept": [{"id": id_, "old": "e", "new": "E", "reason": "R"} for id_ in ASKED_FOR],
    "write_concept": [{"id": id_, "markdown": concept(), "reason": "R"} for id_ in ASKED_FOR],
}


def secret(**keys):
    body = f"Secret {WORD} ![]({WORD}.png) [x](/{WORD}-gone.md)\n\n"
    body += f"# Computation\n\n```sql\nSELECT '{WORD}'\n```\n"
    about = {"title": WORD, "description": WORD, "tags": [WORD], "owner": f"human:{WORD}"}
    return concept(body, **{**QUERY, **about, "verified": SIGNED, **keys})


def write_site(kb, repo, *, overlay):
    """With each kind of hidden page, and each place in which a published one may tell of it."""
    entries = "".join(f"* [{WORD}](/{id_}.md) - {WORD}\n" for id_ in HIDDEN)
    entries += f"* [{WORD}](/inbox/{WORD}.md)\n"
    code = "# Computation\n\n```sql\nSELECT 1\n```\n"
    machine = {"by": "job/1", "at": "2026-02-01T00:00:00Z"}
    kb.write(
        {
            **{f"{id_}.md": secret(**keys) for id_, keys in HIDDEN.items()},
            f"inbox/{WORD}.md": secret(),
            f"{WORD}.png": WORD,
            f"{WORD}-far.md": secret(status="draft", stale_after="2020-01-01"),
            "draft.md": secret(status="draft", sources=[f"{WORD}-far.md"]),
            "unreadable.md": f"---\ntags: [\n---\n{WORD}",
            "inbox/deleted.md": secret(),
            "inbox/was-hidden.md": concept(
                f"Text, and more text.\n\n{WORD}\n", verified=[SIGNED, machine]
            ),
            "open.md": concept(
                "Text. [a](draft.md) ![[private]]", sources=["draft.md"], verified=SIGNED
            ),
            "sum.md": concept(code, **QUERY, sources=["draft.md"], verified=SIGNED),
        }
    )
    if overlay:
        kb.write({"index.md": f"# Home\n\nINTERNAL {WORD} [x]({WORD}.md) END"})
        kb.write(
            {"part.md": concept(f"Text. INTERNAL {WORD} END", password=WORD, verified=machine)}
        )
    else:
        kb.write(
            {"index.md": f"* [Open](open.md)\n{entries}", "log.md": f"## 2026-01-01\n{entries}"}
        )
    hooks = "hooks: [hook.py]" if overlay else ""
    write_files(
        Path(), {"mkdocs.yml": CONFIG % overlay + hooks, "hook.py": HOOK, "receipt.json": "{}"}
    )
    with closing(sqlite3.connect("shop.db")) as database:
        database.execute("CREATE TABLE t (a)")
    repo.commit()
    repo.git("rm", "kb/inbox/deleted.md")
    repo.git("mv", "kb/inbox/was-hidden.md", "kb/was-hidden.md")
    kb.edit("was-hidden.md", f"\n{WORD}\n", "")
    kb.edit("was-hidden.md", "2026-02-01T00:00:00Z'", "2026-03-01T00:00:00Z'")
    repo.commit()


def commands(group=main, name=""):
    context = click.Context(group)
    for each in group.list_commands(context):
        command = group.get_command(context, each)
        if isinstance(command, click.Group):
            yield from commands(command, f"{each} ")
        else:
            yield name + each, command


def test_every_command_is_accounted_for_and_takes_the_sites_config():
    found = {name: each for name, each in commands() if not name.startswith("learn ")}
    assert found.keys() == CHANGE_OR_CHECK_FILES | SERVERS | GIVE_OUT.keys()
    for name, command in commands():
        options = {option for each in command.params for option in each.opts}
        assert (name in found) == ({"--config", "--no-config"} <= options), name
        assert name in found or "bundle" not in options, name


def given_out(*options, most=None):
    """For each command, what it printed and sent."""
    with CatalogServer() as catalog:
        for name, uses in GIVE_OUT.items():
            for use in uses[:most]:
                words = f"{name} {use}".format(catalog=" ".join(catalog.options)).split()
                done = CliRunner().invoke(main, [*words, *options], catch_exceptions=False)
                assert done.exit_code == 0 or name in ("show", "run", "attest"), done.output
                # A build's log is for its author, and names hidden files.
                yield name, done.stdout if name == "build" else done.output
        yield "catalog push", json.dumps(catalog.entries)


def test_no_command_gives_it_out(kb, repo):
    write_site(kb, repo, overlay=False)
    printed = list(given_out())
    assert [(name, text) for name, text in printed if WORD in text.lower()] == []
    assert Site(Path("out")).files_holding(WORD) == []
    assert {"open", "sum", "was-hidden"} == Site(Path("out/site")).concepts.keys()
    assert any("relies-on-stale" in text for name, text in printed if name == "show")
    # The search would find it, but for the config.
    leaking = {name for name, text in given_out("--no-config", most=1) if WORD in text.lower()}
    assert leaking == GIVE_OUT.keys() - {"build", "export html", "export markdown", "attest"}
    assert {file.split("/")[0] for file in Site(Path("out")).files_holding(WORD)} == {
        "site",
        "docs",
        "kb.html",
    }


def test_no_command_gives_it_out_of_an_overlay(kb, repo, monkeypatch):
    write_site(kb, repo, overlay=True)
    monkeypatch.setattr(project, "build_site", cache(project.build_site))  # once is enough
    printed = list(given_out("--config=mkdocs.yml"))
    assert [(name, text) for name, text in printed if WORD in text.lower()] == []
    assert Site(Path("out")).files_holding(WORD) == []
    assert "Text." in Path("out/site/part.md").read_text()


@pytest.mark.parametrize("overlay", [False, True])
def test_no_tool_gives_it_out(kb, repo, overlay):
    write_site(kb, repo, overlay=overlay)
    config = ["--config=mkdocs.yml"] if overlay else []
    with connected("--db=shop.db", "--allow-stale", "--write", "--by=helper/1", *config) as agent:
        assert TOOLS.keys() ^ agent.tools.keys() == (
            {"edit_concept", "write_concept"} if overlay else set()
        )
        assert "receipt" in agent.call("run", id="sum")
        answers = [str(agent.call(tool, **each)) for tool in agent.tools for each in TOOLS[tool]]
    assert [answer for answer in answers if WORD in answer.lower()] == []


def test_the_server_hides_a_page_as_soon_as_a_config_does(kb):
    kb.write({"a.md": concept(), "plan.md": concept(WORD, status="draft")})
    with serving(".", "okf", "serve", "kb") as server:
        server.wait_for("plan/", WORD)
        Path("base.yml").write_text("docs_dir: kb\nplugins: [okf: {drafts: hide}]")
        Path("mkdocs.yml").write_text("INHERIT: base.yml")
        server.wait_for("plan/", "HTTP 404")
        assert server.get("plan.md") == "HTTP 404"
        Path("base.yml").write_text("docs_dir: kb\nplugins: [okf]")
        server.wait_for("plan/", WORD)
