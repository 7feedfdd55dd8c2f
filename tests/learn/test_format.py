"""Every journal of format 1 must replay in every release. Never write format-1.jsonl anew."""

import json
import os
import shutil
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from mkdocs_okf.learn.events import Record
from mkdocs_okf.learn.journal import Journal, replace_file
from mkdocs_okf.learn.schemas import RECORDED
from mkdocs_okf.learn.state import State
from mkdocs_okf.learn.tasks.approval import state_file
from tests.learn.lab import NO_ACTION, pattern, proposal

FORMAT_1 = Path(__file__).with_name("format-1.jsonl")


@pytest.fixture
def journal(lab):
    """It has each kind of event, and stops at the maintenance of round 5."""
    lab.journal.parent.mkdir()
    return shutil.copy(FORMAT_1, lab.journal)


def append(file, *events):
    """Whatever this release would say to them."""
    journal = Journal(file, lambda _: None)
    journal.catch_up()
    for event in events:
        record = Record.model_validate({"hash": "", "at": "", "event": event}, context=RECORDED)
        journal.append(record.event, datetime.now(UTC))


def replied(step, reply):
    return {"kind": "replied", "request": f"round-5-{step}", "by": "a/1", "reply": reply}


def round_5(patterns, proposed, score, outcome):
    return [
        replied("maintenance", {"patterns": patterns}),
        replied("proposal", proposed),
        replied("validation-1", {"output": ""}),
        {"kind": "scored", "request": "round-5-validation-1", "score": score},
        {"kind": "gated", "outcome": outcome},
    ]


def replayed(file):
    state = State()
    Journal(file, state.apply).catch_up()
    return state


def test_a_journal_of_the_first_release_goes_on(lab, journal):
    state = replayed(journal)
    assert [each.verdict and each.verdict.outcome for each in state.rounds] == [
        *("improved", "unmet", "required", None)
    ]
    assert state.patterns["pattern-1"].sources == ("round-1-training-1", "feedback-1", "page:notes")
    assert (len(state.entries), state.withdrawn) == (8, {"feedback-1"})
    request = lab.request()
    assert request["id"] == "round-5-maintenance"
    assert request["material"]["skill"] == "Convert, add, never guess."
    lab.reply({"patterns": []})
    lab.reply(proposal(sources=["pattern-1"]))
    assert "Round 5 admitted the candidate, as it scored better: mean 0.5 → 1" in lab.scores(1)
    assert journal.read_bytes().startswith(FORMAT_1.read_bytes())
    assert lab.concept("skills/skill-3").status == "deprecated"


@pytest.mark.parametrize(
    ("patterns", "proposed", "outcome"),
    [
        ([pattern(*["pattern-1"] * 21, title="t" * 201)] * 13, proposal("s" * 40_001), "improved"),
        ([pattern("feedback-1")], proposal("Convert, add, never guess.", title=""), "improved"),
        ([], proposal(), "too_small"),
    ],
    ids=["limits", "rules for replies", "gate"],
)
def test_what_other_rules_let_in_still_replays(journal, patterns, proposed, outcome):
    append(journal, *round_5(patterns, proposed, 1, outcome))
    ended = replayed(journal).rounds[-1]
    assert (ended.candidate.text, ended.verdict.outcome) == (proposed["skill"], outcome)


@pytest.mark.parametrize(
    ("patterns", "score", "outcome", "line"),
    [
        ([pattern("round-4-baseline-1")], 1, "improved", 1),
        ([pattern(id="pattern-9")], 1, "improved", 1),
        ([], 0.5, "improved", 5),
        ([], 0.5, "required", 5),
    ],
)
def test_a_good_hash_is_not_enough(lab, journal, patterns, score, outcome, line):
    line += len(journal.read_bytes().splitlines())
    append(journal, *round_5(patterns, proposal(), score, outcome))
    assert f":{line}: The journal is damaged (this event can't" in lab.learn("status", status=1)


def test_a_journal_of_the_second_release_goes_on_to_its_report(lab):
    """It has a patch, a built-in scorer and test tasks, and stops at the maintenance of round 2."""
    lab.journal.parent.mkdir()
    shutil.copy(FORMAT_1.with_name("format-1-with-patches.jsonl"), lab.journal)
    (skill,) = lab.request()["material"]["skills"]
    assert (skill["name"], skill["text"]) == ("copy-words", "Copy the word in capitals.\n")
    agent = [sys.executable, str(FORMAT_1.with_name("scripted_agent.py")), os.devnull, "none"]
    command = {"command": agent, "folder": os.getcwd(), "seconds": 60.0}
    last_run = {"format": 1, "command": command, "jobs": 1, "hidden": None, "max_calls": 1}
    replace_file(state_file(Path("ws"), "agents"), json.dumps(last_run).encode())
    lab.reply({"patterns": []})
    lab.reply(NO_ACTION)
    said = lab.learn("report")
    assert ("Retained skill: 1" in said, "A probe" in said) == (True, False)
    lab.learn("export", "out")
    assert "name: copy-words" in Path("out/SKILL.md").read_text()
