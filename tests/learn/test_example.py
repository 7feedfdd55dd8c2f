"""After a change to the pages, run the demonstration and copy its wiki over BUNDLE."""

import json
import re
import time
from importlib import import_module
from pathlib import Path

import pytest

from mkdocs_okf import check, load_bundle
from tests.learn.lab import NO_ACTION, SCORER, pattern, tasks, undated
from tests.model_server import model_server, refusal  # noqa: F401

EXAMPLE = Path(__file__).parents[2] / "examples/learning"
BUNDLE = Path(__file__).parents[2] / "bundles/invoice-dates"


@pytest.fixture
def demo(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    return import_module("demo")


def test_the_demonstration_gives_the_bundle(lab, demo):
    demo.demonstrate("ws", lambda *words, reply=None: lab.okf("learn", *words, reply=reply))
    assert undated(lab.wiki) == undated(BUNDLE), __doc__
    assert check(load_bundle(BUNDLE)) == []
    assert "Done after round 3" in demo.okf_learn("status", "ws").splitlines()[0]


def test_the_site_shows_the_lineage(build, tmp_path):
    build({path: (BUNDLE / path).read_text("utf-8") for path in undated(BUNDLE)}, now="2100-01-01")
    listed = json.loads((tmp_path / "site/okf.json").read_text("utf-8"))["concepts"]
    concepts = {each["id"]: each for each in listed}
    assert concepts["skills/skill-1"]["tier"] == "machine-confirmed"
    assert concepts["skills/skill-0"]["superseded_by"] == "skills/skill-1"
    assert {"patterns/pattern-1", "feedback/feedback-1"} < {*concepts["skills/skill-1"]["links"]}
    assert "runs/round-1-training-3" in concepts["patterns/pattern-1"]["links"]
    assert "patterns/pattern-3" in concepts["proposals/proposal-2"]["links"]


def test_a_model_plays_every_role_and_goes_on_after_its_budget(lab, demo, model_server):  # noqa: F811
    def answer(question):
        role = {"Output": "agent", "Patterns": "maintainer", "Proposal": "proposer"}.get(
            question.schema["title"], "checker"
        )
        reply = demo.ROLES[role](json.loads(question.material))
        return {"output": reply} if role == "agent" else reply

    model_server.default = answer
    listed, skill, scorer = (
        (EXAMPLE / name).read_text() for name in ("tasks.json", "SKILL.md", "score.py")
    )
    lab.start("--rounds=1", listed=listed, skill=skill, scorer=scorer)
    lab.learn("feedback", "--require", "--text=Say unknown.")
    assert "not approved" in lab.learn("run", *model_server.options, status=1)
    assert not model_server.questions
    lab.learn("trust")
    assert "is spent" in lab.learn("run", *model_server.options, "--max-calls=8", status=1)
    assert "won: invoice-203" in lab.learn("run", "--model=gemini")
    assert len(model_server.questions) == 5 + 6 + 2 + 5 + 1
    assert lab.concept("skills/skill-1").meta.generated_by.startswith("okf-learn/")


def test_a_model_that_fails_leaves_the_request_open(lab, model_server):  # noqa: F811
    Path("rows.csv").write_text("1,2,3")
    listed = tasks()
    listed["train"][0]["files"] = ["rows.csv"]
    lab.start("--trust-scorer", listed=listed, scorer=SCORER)
    model_server.script({"output": "0"}, {"output": "0"})
    model_server.default = {"patterns": [pattern("invented")]}
    assert "'invented' is no training run" in lab.learn("run", *model_server.options, status=1)
    assert "1,2,3" in model_server.questions[1].material
    assert "'invented' is no training run" in model_server.questions[-1].material
    model_server.default = refusal(401)
    assert "Error" in lab.learn("run", *model_server.options, status=1)
    assert lab.request()["id"] == "round-1-maintenance"


@pytest.mark.parametrize(("skill", "may_patch"), [("Try.", False), ("Try. " * 400, True)])
def test_a_model_is_offered_patches_only_for_a_long_skill(lab, model_server, skill, may_patch):  # noqa: F811
    lab.start("--rounds=1", "--score=exact", skill=skill)
    model_server.script({"output": "0"}, {"output": "0"}, {"patterns": []}, NO_ACTION)
    lab.learn("run", *model_server.options)
    schema = model_server.questions[-1].schema
    assert ("patches" in schema["properties"]) is may_patch
    assert ("skill" in schema["required"]) is not may_patch


def test_a_model_reads_the_traces_that_it_asks_for(lab, model_server):  # noqa: F811
    lab.start("--rounds=1", "--score=exact", listed=tasks(train=2))
    lab.reply("Guess.")
    for number in (1, 2):
        Path("steps").write_text(f"{'a' * 400} middle-{number} {'z' * 400}")
        lab.record(f"round-1-training-{number}", "Guess.", "--trace=steps")
    model_server.script({"read": ["round-1-training-2"]}, {"patterns": []}, {"read": []}, NO_ACTION)
    lab.learn("run", *model_server.options)
    found = [re.findall(r"middle-\d", each.material) for each in model_server.questions]
    assert found == [[], ["middle-2"], [], []]


def test_a_models_time_limit_follows_the_option(lab, model_server):  # noqa: F811
    lab.start("--score=exact")
    model_server.default = lambda _: time.sleep(1.5) or {"output": ""}
    assert "no reply within 1 s" in lab.learn("run", *model_server.options, "--timeout=1", status=1)
