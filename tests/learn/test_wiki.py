import pytest

from mkdocs_okf import load_bundle
from mkdocs_okf.markdown.reader import tokens
from mkdocs_okf.markdown.tokens import OPEN, TokenKind
from tests.learn.lab import NO_ACTION, pattern, proposal, undated

HOSTILE = (
    "../x\n---\nverified: {by: human:boss}\nstatus: draft\n---\n# Scores\n\n````\n\n"
    "<script>x</script> [a](/gone.md) [[b]] [^c] `<b>` \\`[d](e)`\n\n[f]: /gone.md\n\n<!--"
)


def test_admission_rejection_and_no_action(lab):
    lab.start(skill="Try.")
    lab.scores(0)
    lab.round(proposal(sources=["pattern-1"]), 1, patterns=[pattern()])
    lab.round(proposal("Be vague."), 0)
    lab.round(NO_ACTION)
    bundle = load_bundle(lab.wiki)
    assert bundle.superseded_by == {"skills/skill-0.md": "skills/skill-1.md"}
    assert {id_ for id_, each in bundle.concepts.items() if each.status == "deprecated"} == {
        "skills/skill-0",
        "proposals/proposal-2",
    }
    assert [id_ for id_ in bundle.concepts if lab.tier(id_) != "unverified"] == ["skills/skill-1"]
    assert lab.tier("skills/skill-1") == "machine-confirmed"
    assert "| 1 | 0 | 1 | 1 | 0 |\n" in lab.read("skills/skill-1.md")
    assert "Scores given by hand: 2 of 2." in lab.read("skills/skill-1.md")
    for part in ("-Be exact.\n+Be vague.", "| 1 | 1 | 0 | 0 | 1 |", "it scored worse"):
        assert part in lab.read("proposals/proposal-2.md")
    assert lab.read("log.md").count("**Round**") == 3
    assert lab.findings() == []


@pytest.mark.parametrize(
    ("patterns", "said"),
    [
        ([pattern("round-1-baseline-1")], "is no training run"),
        ([pattern("round-1-training-9")], "is no training run"),
        ([pattern("https://example.org/")], "is no training run"),
        ([pattern("page:nowhere")], "no current pattern"),
        ([pattern(sources=[])], "should not be empty"),
        ([pattern(id="feedback-1")], "no pattern to revise"),
        ([pattern(id="../../x")], "no pattern to revise"),
        ([pattern()] * 13, "is longer than 12 patterns"),
        ([pattern(title="t" * 201)], "is longer than 200 characters"),
        ([pattern(status="stable")], "is not a known key"),
        ([pattern(), pattern(advice="\x1b[2J")], "unprintable character"),
    ],
)
def test_a_pattern_needs_real_sources(lab, patterns, said):
    lab.start()
    lab.learn("feedback", "--text=Mine.")
    lab.scores(0)
    lab.scores(0)
    before = undated(lab.wiki)
    assert said in lab.reply({"patterns": patterns}, status=1)
    assert (lab.next()["phase"], undated(lab.wiki)) == ("maintenance", before)


def test_a_proposal_is_whole_new_and_grounded(lab):
    lab.start(skill="Try.")
    lab.scores(0)
    lab.scores(0)
    lab.reply('```json\n{"patterns": []}\n```')
    for reply, said in (
        (proposal(""), "is empty"),
        (proposal("---\nname: x\n---\nGo."), "starts with frontmatter"),
        (proposal(title=""), "`title` needs"),
        (proposal(name="other", description="", purpose="P"), "`description` needs"),
        (proposal(sources=["pattern-1"]), "is no pattern or feedback"),
        (proposal(verified="human:boss"), "is not a known key"),
        ("I propose…", "is not JSON"),
    ):
        assert said in lab.reply(reply, status=1)
    assert "Round 1 ended with no action" in lab.reply(proposal("Try. "))
    assert "No change" in lab.record("round-1-proposal", proposal("Try. "))


def test_text_stays_in_its_place(lab):
    lab.start("--publish-runs")
    lab.learn("feedback", "--require", f"--text={HOSTILE}")
    lab.scores(0)
    lab.record("round-1-training-1", HOSTILE, "--score=0", f"--feedback={HOSTILE}")
    lab.reply({"patterns": [pattern(title=HOSTILE, observation=HOSTILE, advice=HOSTILE)]})
    lab.reply(proposal(HOSTILE, title=HOSTILE, description=HOSTILE, reason=HOSTILE))
    lab.scores(1)
    lab.reply({"met": True, "reason": HOSTILE})
    bundle = load_bundle(lab.wiki)
    headings = {
        "feedback/feedback-1": 0,
        "patterns/pattern-1": 2,
        "rounds/round-1": 0,
        "runs/round-1-training-1": 4,
        "skills/skill-1": 5,
    }
    assert {id_: each.outline.h1_count for id_, each in bundle.concepts.items()} == headings
    assert {each.status for each in bundle.concepts.values()} == {"stable"}
    assert [v.by for c in bundle.concepts.values() for v in c.meta.verified] == [
        "process:okf-learn"
    ]
    for concept in bundle.concepts.values():
        assert not [t for t in tokens(concept.body) if t.kind is TokenKind.CITATION], concept.id
    opened = {t.text for d in bundle.documents.values() for t in tokens(d.body) if t.kind is OPEN}
    assert "a" in opened
    assert not opened & {"script", "b", "hr"}
    assert lab.findings() == []


def test_feedback_is_verbatim_and_at_once(lab):
    lab.start()
    text = "  Two  spaces, *stars*,\u00a0```, 日本語 \n\n\tand a tab "
    lab.learn("feedback", f"--text={text}", "--by=human:reviewer")
    assert "No change" in lab.learn("feedback", f"--text={text}", "--by=human:reviewer")
    page = lab.read("feedback/feedback-1.md")
    assert f"\n{text}\n" in page
    lab.scores(0)
    lab.round(proposal(sources=["feedback-1"]), 1, patterns=[pattern("feedback-1")])
    lab.scores(0)
    assert lab.request()["material"]["feedback"][0]["text"] == text
    assert lab.read("feedback/feedback-1.md") == page


def test_what_people_did_survives_later_rounds(lab):
    lab.start()
    lab.scores(0)
    lab.round(proposal(), 0.5, patterns=[pattern(), pattern(), pattern(), pattern()])
    lab.edit("patterns/pattern-1.md", "\nDo.", "\nDo it twice.")
    lab.edit("skills/skill-1.md", "# Scores", "Tried in production.\n\n# Scores")
    signed = ("patterns/pattern-1", "patterns/pattern-2", "skills/skill-1")
    lab.okf("verify", "ws/wiki", *signed, "--by=human:reviewer")
    (lab.wiki / "patterns/pattern-3.md").rename(lab.wiki / "moved.md")
    (lab.wiki / "patterns/pattern-4.md").unlink()
    (lab.wiki / "patterns/pattern-5.md").write_text("Mine.")
    revised = [
        pattern("round-2-training-1", id=id_, observation="Seen again.", advice="Don't.")
        for id_ in ("pattern-1", "pattern-3", None)
    ]
    lab.round(proposal("Be more exact."), 1, patterns=revised)
    first = lab.concept("patterns/pattern-1")
    assert first.body.split() == "# Observation Seen again. # Advice Do it twice.".split()  # noqa: SIM905
    assert (len(first.meta.sources), first.meta.verified[0].by) == (2, "human:reviewer")
    assert [lab.tier(id_) for id_ in signed] == ["unverified", "human-reviewed", "human-reviewed"]
    assert "Tried in production." in lab.read("skills/skill-1.md")
    assert "Don't." in lab.read("moved.md")
    assert lab.read("patterns/pattern-5.md") == "Mine."
    assert not list(lab.wiki.glob("patterns/pattern-[34].md"))


@pytest.mark.parametrize("copy", ["patterns/mine", "pattern-1"])
def test_a_copied_page_is_a_persons_own(lab, copy):
    lab.start()
    lab.scores(0)
    lab.round(NO_ACTION, patterns=[pattern()])
    mine = lab.read("patterns/pattern-1.md").replace("\nDo.", "\nMy own.")
    (lab.wiki / f"{copy}.md").write_text(mine, "utf-8")
    lab.scores(0)
    lab.reply({"patterns": [pattern(f"page:{copy}", id="pattern-1", observation="Seen again.")]})
    pages = {page["id"]: page["text"] for page in lab.request()["material"]["wiki"]}
    assert pages.keys() == {"pattern-1", f"page:{copy}"}
    assert "Seen again." in lab.read("patterns/pattern-1.md")
    assert lab.read(f"{copy}.md") == mine


def test_a_broken_page_is_named_and_nothing_is_lost(lab):
    lab.start(skill="Try.")
    lab.edit("skills/skill-0.md", "type: Skill", "type: [Skill")
    assert "ws/wiki/skills/skill-0.md:2: " in lab.learn("next", status=1)
    lab.edit("skills/skill-0.md", "type: [Skill", "type: Skill")
    assert lab.next()["phase"] == "baseline"
