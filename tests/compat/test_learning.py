"""A workspace that the release left part-way opens whole, and goes on.

Approvals and backups are bound to real paths, so no copy of one is valid. The fixtures here bind
them to the test's folder by the rules of format 1.
"""

import hashlib
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from platformdirs import user_state_path

from tests.compat.release import contents, edit, okf, read, verdicts

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The scorer is a POSIX script.")

JOURNAL = Path("workspace/journal.jsonl")
PROPOSAL = {
    "action": "propose",
    "title": "Know a dozen",
    "description": "Writes a number in digits.",
    "skill": "Answer with digits only. A dozen is 12.\n",
    "reason": "Some numbers have other names.",
    "sources": ["pattern-1"],
}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def record(request, reply, exits=0):
    line = f"learn record workspace round-3-{request} - --by script/1"
    return okf(line, stdin=json.dumps(reply), exits=exits)


def next_step():
    return json.loads(okf("learn next workspace"))


@pytest.fixture(autouse=True)
def approval(in_a_copy, monkeypatch):
    root, scorer = Path("workspace").resolve(), Path("bin/score.py").resolve()
    scorer.chmod(0o755)
    folders = scorer.parent, Path(sys.executable).parent
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
    bound = [str(root), ["score.py"], "/", [[str(scorer), sha256(scorer.read_bytes())]]]
    stored = {"format": 1, "workspace": str(root), "digest": sha256(json.dumps(bound).encode())}
    folder = user_state_path("mkdocs-okf", appauthor=False) / "scorers"
    folder.mkdir(parents=True)
    (folder / f"{sha256(bytes(root))}.json").write_text(json.dumps(stored))


@pytest.fixture
def backup():
    skill = Path("skill/SKILL.md").resolve()
    edit("backup/1.json", '"/skill/SKILL.md"', json.dumps(str(skill)))
    shutil.copytree("backup", Path("workspace/backups", sha256(bytes(skill))[:16]))


def test_the_status_is_whole():
    before = JOURNAL.read_bytes(), contents("workspace")
    status = okf("learn status workspace")
    for fact in ("Round 3 of 3", "0.5", "Round 1 admitted", "won: two", "Round 2 rejected"):
        assert fact in status
    assert (JOURNAL.read_bytes(), contents("workspace")) == before


def test_the_open_request_has_the_skill_and_the_tasks_file():
    step = next_step()
    assert step.items() >= {"format": 1, "round": 3, "phase": "training", "blocked": None}.items()
    (request,) = step["requests"]
    assert (request["id"], request["role"]) == ("round-3-training-2", "agent")
    assert request["material"]["skill"] == "Answer with digits only.\n"
    assert read(request["material"]["task"]["files"][0]["path"]) == "seven\n"


def test_learning_goes_on_to_its_end():
    journal = JOURNAL.read_bytes()
    record("training-2", 7)
    record("maintenance", {"patterns": []})
    material = json.dumps(next_step()["requests"][0]["material"])
    for remembered in ("Use digits only.", "Never add a unit.", "Answer at once"):
        assert remembered in material
    record("proposal", PROPOSAL)
    record("validation-1", 2)
    record("validation-2", 12)
    record("check-feedback-1", {"met": True, "reason": "It allows only digits."})

    assert next_step()["phase"] == "done"
    assert JOURNAL.read_bytes().startswith(journal)
    assert "superseded_by" in read("workspace/wiki/skills/skill-1.md")
    assert verdicts("workspace/wiki")["patterns/pattern-1"].tier == "human-reviewed"
    okf("learn export workspace new")
    assert read("new/SKILL.md").endswith(PROPOSAL["skill"])


def test_the_journal_alone_brings_back_the_wiki():
    pages = contents("workspace/wiki").keys()
    shutil.rmtree("workspace/wiki")
    okf("learn status workspace")
    assert contents("workspace/wiki").keys() >= pages
    assert "The answer repeated the word." in read("workspace/wiki/patterns/pattern-1.md")


def test_a_changed_journal_is_refused():
    edit(JOURNAL, "Never add a unit.", "Always add a unit.")
    assert "journal.jsonl" in okf("learn status workspace", exits=1)


def test_the_approval_lapses_when_the_scorer_changes():
    edit("bin/score.py", "==", "!=")
    assert "okf learn trust" in record("training-2", 7, exits=1)


@pytest.mark.usefixtures("backup")
def test_the_backup_is_restored():
    okf("learn export workspace skill --restore")
    assert read("skill/SKILL.md") == "My own skill, from before the export.\n"


@pytest.mark.usefixtures("backup")
def test_the_backup_does_not_replace_a_later_edit():
    edit("skill/SKILL.md", "digits only", "digits alone")
    okf("learn export workspace skill --restore", exits=1)
    assert "digits alone" in read("skill/SKILL.md")
