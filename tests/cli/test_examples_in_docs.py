"""The searches that the docs show give what the docs say."""

import re
import shlex
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def run(okf, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    return lambda line: okf("", *shlex.split(line, comments=True)[1:])


def test_the_readmes_question_finds_the_page_that_it_then_shows(run):
    search, show = re.findall(
        "^okf (?:search|show) .*", (REPOSITORY / "README.md").read_text(), re.M
    )
    first, *_ = run(search).split("\n- ")
    assert first.startswith(f"- {show.split()[3]}\n  Refunds (Human-reviewed)")
    assert "~~14~~ 30 days" in first
    assert run(show).startswith("Verdict on policies/refunds: Human-reviewed.")


def test_the_commands_for_agents_print_what_is_shown(run):
    text = (REPOSITORY / "docs/agents.md").read_text("utf-8")
    examples = re.findall(r"^\$ (okf .*)\n((?:(?!\$ |```).*\n)+)", text, re.M)
    assert len(examples) == 2
    for command, shown in examples:
        assert re.fullmatch(".*".join(map(re.escape, shown.split("…\n"))), run(command), re.S)
