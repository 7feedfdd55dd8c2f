"""An outside agent's loop, on the command line and over MCP, and proposals as patches."""

import json

import pytest
from jsonschema import Draft202012Validator

from tests.learn.lab import NO_ACTION, SCORER, proposal, tasks
from tests.mcp.test_server import READING, connected


def lines(*replies):
    return "".join(json.dumps({"id": id_, "reply": reply}) + "\n" for id_, reply in replies)


def patched(*patches):
    return proposal("", patches=[{"old": old, "new": new} for old, new in patches])


@pytest.fixture
def proposing(lab):
    lab.start(skill="Add up. Round up.")
    lab.scores(0)
    lab.scores(0)
    lab.reply({"patterns": []})
    return lab


def test_a_few_requests_and_many_replies_at_a_time(lab):
    lab.start("--score=exact", listed=tasks(validation=4))
    step = json.loads(lab.learn("next", "--limit=2"))
    assert (step["open"], [each["task"] for each in step["requests"]]) == (
        4,
        ["SECRET1", "SECRET2"],
    )
    replies = lines(("round-1-baseline-1", "a"), ("typo", "b"), ("round-1-baseline-2", 3))
    said = lab.learn("record", "--replies=-", reply=replies, status=1)
    assert "Recorded 2 of 3 replies.\n2 requests remain open." in said
    assert "'typo' is not open" in said
    assert "1 request remains open." in lab.record("round-1-baseline-3", "c")


def test_patches_are_made_in_order(proposing):
    proposing.reply(patched(("Round up", "Round down"), ("down.", "down, once.")))
    assert proposing.request()["material"]["skill"] == "Add up. Round down, once.\n"
    proposing.scores(0)
    assert "+Add up. Round down, once." in proposing.read("proposals/proposal-1.md")


def test_a_patch_must_match_one_place(proposing):
    for reply, said in (
        (patched(("up", "down")), "`patches[0].old` stands in several places"),
        (patched(("", "Go.")), "in several places"),
        (patched(("Add", "Sum"), ("Add", "Total")), "`patches[1].old` stands nowhere"),
        (patched(("Add up. Round up.", "")), "The patched skill needs"),
        ({**patched(("Add", "Sum")), "skill": "Sum."}, "may have only one"),
    ):
        assert said in proposing.reply(reply, status=1)


def test_the_schema_refuses_a_proposal_of_nothing(proposing):
    schema = Draft202012Validator(proposing.request()["reply_schema"])
    assert all(map(schema.is_valid, (NO_ACTION, proposal(), patched(("Add", "Sum")))))
    assert not any(map(schema.is_valid, (patched(), {"action": "propose", "reason": "Why not."})))


def test_an_agent_drives_a_batch_over_mcp(lab):
    lab.start("--rounds=1", "--score=exact", listed=tasks(validation=2))
    replies = {"agent": "Guess.", "maintainer": {"patterns": []}, "proposer": NO_ACTION}
    with connected("--learn=ws", bundle=None) as agent:
        assert sorted(agent.tools) == sorted([*READING, "next", "read_file", "record", "status"])
        said = agent.call("record", replies=[{"id": "typo", "reply": ""}])
        assert (said["recorded"], len(said["refused"]), said["open"]) == (0, 1, 2)
        while requests := agent.call("next", limit=1)["requests"]:
            (request,) = requests
            reply = {"id": request["id"], "reply": replies[request["role"]]}
            assert agent.call("record", replies=[reply], by="helper/2")["recorded"] == 1
        assert agent.call("status")["rounds"] == ["Round 1 ended with no action."]
        assert agent.call("search", query="round")["results"][0]["id"] == "rounds/round-1"


def test_mcp_neither_scores_nor_approves(lab):
    lab.start(scorer=SCORER)
    with connected("--learn=ws", bundle=None) as agent:
        reply = {"id": "round-1-baseline-1", "reply": "1"}
        assert "score" in agent.call("record", replies=[{**reply, "score": 1}])
        assert "is not approved" in agent.call("record", replies=[reply])["blocked"]
        assert agent.call("next")["phase"] == "baseline"


def test_mcp_says_why_a_workspace_cannot_be_opened(lab):
    lab.start()
    with connected("--learn=ws", bundle=None) as agent:
        lab.journal.write_text(lab.journal.read_text() + "{}\n")
        assert "The journal is damaged" in agent.call("status")


def test_over_mcp_a_trace_is_read_whole_and_no_other_file(lab):
    lab.start("--score=exact")
    lab.reply("Guess.")
    with connected("--learn=ws", bundle=None) as agent:
        steps = f"{'a' * 400} the middle {'z' * 400}"
        agent.call("record", replies=[{"id": "round-1-training-1", "reply": "", "trace": steps}])
        (request,) = agent.call("next")["requests"]
        (trace,) = request["material"]["traces"]
        assert "the middle" not in trace["summary"]
        assert agent.call("read_file", request=request["id"], path=trace["path"]) == {"text": steps}
        assert "no such file" in agent.call("read_file", request=request["id"], path="tasks.json")
