from pathlib import Path

import yaml

from tests.learn.lab import pattern, proposal

FILE = Path("My Sums/SKILL.md")


def parts(text):
    _, head, body = text.split("---\n", 2)
    return yaml.safe_load(head), body.strip()


def test_it_writes_the_skill_that_passed_the_gate(lab):
    lab.start(skill="---\nname: sums\nlicense: MIT\nmetadata: {team: data}\n---\nTry.")
    lab.scores(0)
    description = "Sums: all\n---\nof them."
    lab.round(proposal(sources=["pattern-1"], description=description), 1, patterns=[pattern()])
    lab.round(proposal("Be vague."), 0)
    lab.edit("skills/skill-1.md", "\nBe exact.", "\nBe bold.")
    assert "no gate saw them" in lab.learn("export", "My Sums")
    head, body = parts(FILE.read_text())
    metadata = head.pop("metadata")
    assert head == {"name": "sums", "description": "Sums: all --- of them.", "license": "MIT"}
    assert body == "Be exact."
    assert (metadata["team"], metadata["okf-sources"]) == ("data", "pattern-1")
    assert metadata["okf-validation"].startswith("mean 0 to 1")


def test_it_replaces_only_when_asked_and_can_be_undone(lab):
    lab.start(skill="Try.")
    FILE.parent.mkdir()
    FILE.write_bytes(b"Mine\r\n\xff")
    assert "add --replace" in lab.learn("export", "My Sums", status=1)
    assert "holds no backup" in lab.learn("export", "My Sums", "--restore", status=1)
    for _ in range(2):
        lab.learn("export", str(FILE), "--replace")
    first = FILE.read_text()
    assert parts(first)[0]["name"] == "my-sums"
    lab.scores(0)
    lab.round(proposal(), 1)
    lab.learn("export", "My Sums", "--replace")
    second = FILE.read_text()
    FILE.write_text(f"{second}Edited.")
    assert "was edited after" in lab.learn("export", "My Sums", "--restore", status=1)
    assert FILE.read_text().endswith("Edited.")
    FILE.write_text(second)
    lab.learn("export", "My Sums", "--restore")
    assert FILE.read_text() == first
    lab.learn("export", "My Sums", "--restore")
    assert (FILE.read_bytes(), list(FILE.parent.iterdir())) == (b"Mine\r\n\xff", [FILE])


def test_what_cannot_be_exported(lab):
    lab.start()
    assert "No skill has been admitted" in lab.learn("export", "out", status=1)
    assert "lies in the wiki" in lab.learn("export", "ws/wiki/index.md", "--replace", status=2)


def test_the_guide_is_a_skill(lab):
    head, body = parts(lab.okf("learn", "guide"))
    assert (list(head), "okf learn record" in body) == (["name", "description"], True)
