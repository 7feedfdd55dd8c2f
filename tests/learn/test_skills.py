"""Skills as folders, several at once, and the traces that a proposal names."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from mkdocs_okf.edit.errors import RefusedError
from mkdocs_okf.learn.agents.driving import reply_from
from mkdocs_okf.learn.workspace import Workspace
from tests.learn.lab import NO_ACTION, pattern, proposal
from tests.sites import concept, write_files

DATES = {
    "SKILL.md": "---\nname: dates\ndescription: Reads dates.\n---\nRun scripts/parse.py.",
    "scripts/parse.py": "print(1)\r\n",
    "references/forms.md": "Forms.",
    "assets/logo.png": b"\x89PNG\xff",
}
RUN = "round-1-training-1"


@pytest.fixture
def two(lab):
    write_files(Path("dates"), {**DATES, ".env": "KEY=1"})
    write_files(Path("Sums"), {"SKILL.md": "Add up."})
    lab.start("--rounds=4", "--skill=dates/SKILL.md", "--skill=Sums")
    lab.scores(0)
    return lab


def files_in(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_folders_are_given_and_exported_whole(two):
    material = two.request()["material"]
    assert "# The skill sums, in skills/sums/\n" in material["skill"]
    given = {each["name"]: Path(each["path"]) for each in material["skills"][0]["files"]}
    assert given.keys() == DATES.keys()
    assert given["assets/logo.png"].read_bytes() == DATES["assets/logo.png"]
    two.learn("export", "out")
    exported, original = files_in("out/dates"), files_in("dates")
    assert b"Run scripts/parse.py." in exported.pop("SKILL.md")
    assert exported == {k: v for k, v in original.items() if k not in ("SKILL.md", ".env")}
    assert "name: sums" in Path("out/sums/SKILL.md").read_text()
    assert "give a folder" in two.learn("export", "one.md", status=1)


def test_a_skill_is_created_patched_and_retired_and_each_keeps_its_history(two):
    created = proposal(name="units", purpose="For *units*.", sources=["pattern-1"])
    two.round(created, 1, patterns=[pattern()])
    assert "For *units*" not in json.dumps(two.request())
    two.round(proposal("Be very exact.", name="units"), 2)
    two.round({**NO_ACTION, "action": "retire", "name": "sums", "title": "Drop sums"}, 3)
    two.scores(0)
    skills = two.request()["material"]["skills"]
    assert [(each["name"], each["purpose"], each["answers"]) for each in skills] == [
        ("dates", "", []),
        ("units", "For *units*.", ["pattern-1"]),
    ]
    names = ("0-dates", "0-sums", "1", "2")
    assert [two.concept(f"skills/skill-{n}").is_deprecated for n in names] == [
        False,
        True,
        True,
        False,
    ]
    assert "# History\n\n* [Skill 1, units: Exactness]" in two.read("skills/skill-2.md")
    assert "retires the skill sums" in two.read("proposals/proposal-3.md")
    assert two.findings() == []
    two.learn("export", "out")
    assert sorted(folder.name for folder in Path("out").iterdir()) == ["dates", "units"]


def test_a_script_that_a_model_changed_needs_a_yes_and_a_replacement_is_undone_whole(two):
    two.learn("export", "out")
    first = files_in("out")
    patch = {"file": "references/forms.md", "old": "Forms", "new": "Layouts"}
    two.round(proposal("", name="dates", patches=[patch]), 1)
    assert "add --replace" in two.learn("export", "out", status=1)
    assert "A model" not in two.learn("export", "out", "--replace")
    second = files_in("out")
    two.round(proposal("", name="dates", files=[{"path": "scripts/parse.py", "text": "go()"}]), 2)
    assert "  | go()" in two.learn("export", "out", "--replace", reply="n\n", status=1)
    assert files_in("out") == second
    two.learn("export", "out", "--replace", "--yes")
    assert files_in("out")["dates/scripts/parse.py"] == b"go()"
    for earlier in (second, first):
        two.learn("export", "out", "--restore")
        assert files_in("out") == earlier


def test_a_skill_beside_the_tasks_takes_only_its_usual_folders(lab):
    write_files(Path(), {"SKILL.md": "Try.", "scripts/a.py": "", "answers.txt": "ANSWER"})
    Path("scripts/link").symlink_to("../tasks.json")
    assert "may hold answers" in lab.start("--skill=SKILL.md", status=2)
    Path("scripts/link").unlink()
    assert "Another skill is named" in lab.start("--skill=.", "--skill=SKILL.md", status=2)
    lab.start("--skill=SKILL.md")
    (skill,) = lab.request()["material"]["skills"]
    assert [file["name"] for file in skill["files"]] == ["scripts/a.py"]


@pytest.mark.parametrize("is_published", [False, True])
def test_a_trace_is_published_only_if_asked(lab, is_published):
    lab.start("--score=exact", *(["--publish-runs"] if is_published else []))
    Path("steps").write_text("Opened the wrong sheet.")
    for request in ("round-1-baseline-1", RUN):
        lab.record(request, "Guess.", "--trace=steps")
    lab.reply({"patterns": [pattern()]})
    assert ("wrong sheet" in lab.read(f"runs/{RUN}.md")) is is_published
    assert lab.journal.read_text().count("wrong sheet") == 1


def test_a_reply_is_taken_exactly_if_it_fits_its_schema(two):
    Path("steps").write_text("Failed.")
    two.record(RUN, "Guess.", "--trace=steps", "--score=0")
    write_files(two.wiki, {"note.md": concept(), "mine.md": concept(type="Pattern")})
    two.reply({"patterns": [pattern()]})
    request, workspace = two.request(), Workspace(Path("ws"))
    good = proposal(name="sums", traces=[RUN])
    patch = {"old": "Add", "new": "Sum"}
    changes = [
        ({}, True),
        ({"description": "", "sources": ["page:mine", "pattern-1"]}, True),
        ({"skill": "", "patches": [patch]}, True),
        ({"skill": "", "files": [{"path": "scripts/a.py", "text": ""}]}, True),
        ({"name": "new", "purpose": "P"}, True),
        ({"action": "retire"}, True),
        ({"action": "no_action", "traces": [], "title": "", "name": None}, True),
        ({"traces": []}, False),
        ({"traces": ["round-1-baseline-1"]}, False),
        ({"action": "no_action", "traces": ["invented"]}, False),
        ({"name": None}, False),
        ({"name": "../x"}, False),
        ({"name": "new"}, False),
        ({"action": "retire", "name": "new"}, False),
        ({"title": " "}, False),
        ({"title": "t" * 201}, False),
        ({"reason": "\n"}, False),
        ({"reason": "r" * 4001}, False),
        ({"reason": "a\x1b"}, False),
        ({"skill": " "}, False),
        ({"skill": "---\nname: a\n---\nText"}, False),
        ({"patches": [patch]}, False),
        ({"sources": ["page:note"]}, False),
        ({"files": [{"path": "../a.py", "text": ""}]}, False),
        ({"files": [{"path": "a/.git/b", "text": ""}]}, False),
    ]
    for change, is_right in changes:
        try:
            reply = reply_from(workspace.state, request["id"], json.dumps(good | change), "reply")
            is_taken = not workspace.faults(reply)
        except RefusedError:
            is_taken = False
        fits = Draft202012Validator(request["reply_schema"]).is_valid(good | change)
        assert (fits, is_taken) == (is_right, is_right), change
