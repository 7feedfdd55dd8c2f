import pytest

from mkdocs_okf.learn.events import Started
from mkdocs_okf.learn.gate import judge
from tests.learn.lab import NO_ACTION, Lab, proposal, tasks

MET, UNMET = {"met": True, "reason": "It says so."}, {"met": False, "reason": "It is silent."}


@pytest.mark.parametrize(("direction", "sign"), [("maximize", 1), ("minimize", -1)])
@pytest.mark.parametrize(
    ("before", "after", "threshold", "outcome", "won", "lost"),
    [
        ([0, 1], [1, 1], 0, "improved", 1, 0),
        ([0, 1], [1, 0], 0, "tie", 1, 1),
        ([1, 1], [1, 0], 0, "worse", 0, 1),
        ([0.3], [0.1 + 0.2], 0, "tie", 0, 0),
        ([0.1 + 0.2], [0.3], 0, "tie", 0, 0),
        ([0], [0.1 + 0.2 - 0.3], 0, "tie", 0, 0),
        ([0.3, 0], [0.1, 0.2], 0, "tie", 1, 1),
        ([1 / 3] * 3, [1, 0, 0], 0, "tie", 1, 2),
        ([0.7], [0.8], 0.1, "too_small", 1, 0),
        ([0, 0], [1, 0], 0.5, "too_small", 1, 0),
        ([0, 0], [1, 0], 0.499, "improved", 1, 0),
        ([0.5], [0.5 + 1e-9], 0, "improved", 1, 0),
        ([1e15, 0], [1e15, 0.001], 0, "improved", 1, 0),
        ([-1.7e308] * 2, [1.7e308] * 2, 0, "improved", 2, 0),
    ],
)
def test_only_a_real_gain_counts(direction, sign, before, after, threshold, outcome, won, lost):
    batch = Started(tasks=tasks(), rounds=1, direction=direction, min_improvement=threshold)
    old, new = ({str(n): sign * s for n, s in enumerate(each)} for each in (before, after))
    verdict = judge(batch, old, new)
    assert (verdict.outcome, len(verdict.won), len(verdict.lost)) == (outcome, won, lost)


def test_the_options_reach_the_gate_and_status_names_the_tasks(lab):
    lab.start("--direction=minimize", "--min-improvement=1", listed=tasks(1, 2))
    lab.scores(5, 5)
    assert "not above the threshold" in lab.round(proposal(), 4, 4)
    assert "admitted" in lab.round(proposal(), 0, 6)
    assert "scored the same: mean 3 → 3" in lab.round(proposal("Other."), 3, 3)
    assert "5 → 3; won 1 and lost 1 of 2.\n  won: SECRET1\n  lost: SECRET2" in lab.learn("status")
    assert "Skill:  from round 2, with a validation mean of 3 (lower is" in lab.learn("status")
    later = Lab("later")
    assert "add --direction minimize" in later.start("--from=ws", status=2)
    later.start("--from=ws", "--direction=maximize")


@pytest.mark.parametrize(
    ("scores", "check", "said"),
    [
        ((0, 1), MET, "admitted the candidate, as it meets a new requirement"),
        ((1, 0), MET, "rejected the candidate, as it scored the same"),
        ((1, 1), UNMET, "rejected the candidate, as it does not meet a requirement"),
    ],
)
def test_a_requirement_is_checked_before_the_gate(lab, scores, check, said):
    lab.start(listed=tasks(1, 2))
    lab.scores(0, 1)
    lab.learn("feedback", "--text=Only advice.")
    lab.round(proposal())
    lab.learn("feedback", "--text=Be polite.", "--require")
    assert "Round 1" not in lab.scores(*scores)
    assert (
        lab.request()["material"].items()
        > {"skill": "Be exact.", "requirement": "Be polite."}.items()
    )
    assert said in lab.reply(check)


def test_a_requirement_buys_one_tie_and_can_be_withdrawn(lab):
    lab.start("--rounds=4")
    lab.scores(0)
    lab.learn("feedback", "--text=Be polite.", "--require")
    for skill, said in (("One.", "admitted"), ("Two.", "rejected")):
        lab.round(proposal(skill), 0)
        assert said in lab.reply(MET)
    assert "no action" in lab.round(NO_ACTION)
    assert lab.request()["material"]["skill"] == "One."
    lab.round(proposal("Three."), 1)
    lab.okf("deprecate", "ws/wiki", "feedback/feedback-1")
    assert "Round 4 admitted" in lab.learn("status")
