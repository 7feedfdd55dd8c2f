"""What becomes of a model's replies."""

import pytest

from mkdocs_okf.cli.model_options import open_client, usage
from producer.models import BudgetSpentError, ModelError
from tests.loopback import DROP
from tests.model_server import BLOCKED, CUT_OFF, refusal
from tests.producer.models.conftest import Note

GOOD, INVENTED = {"column": "id"}, {"column": "colour"}
NO_COLOUR = "The table has no column `colour`."
TOO_LONG = refusal(400, "The request exceeds the available context size")


def check(note):
    return [] if note.column == "id" else [f"The table has no column `{note.column}`."]


def ask(client):
    return client.ask("Describe it.", "Table 注文 \ud800", Note, check)


def test_a_question_and_its_account(server, client):
    server.script(GOOD)
    answer = ask(client)
    assert (answer.value, answer.faults) == (Note(column="id"), ())
    (question,) = server.questions
    assert question.instructions.startswith("Describe it.")
    assert (question.model, question.material) == ("small", "Table 注文 ?")
    assert question.schema == Note.model_json_schema()
    assert usage(client) == "Model small: 1 call, 100 tokens in, 20 out."


@pytest.mark.parametrize(
    ("replies", "column", "fault"),
    [
        (['<think>Hm.</think>\n```json\n{"column": "id"}\n```'], "id", None),
        ([INVENTED, "{", GOOD], "id", None),
        ([CUT_OFF, GOOD], "id", None),
        ([refusal(429), DROP, refusal(503), GOOD], "id", None),
        ([INVENTED] * 3, "colour", NO_COLOUR),
        ([INVENTED, "{", CUT_OFF], "colour", NO_COLOUR),
        ([INVENTED, BLOCKED], "colour", NO_COLOUR),
        ([INVENTED, TOO_LONG], "colour", NO_COLOUR),
        ([{"column": 1}] * 3, None, "`column` in the reply does not fit the schema"),
        (["[" * 5000] * 3, None, "The reply does not fit the schema: Invalid JSON"),
        ([""] * 3, None, "The reply is empty."),
        ([CUT_OFF] * 3, None, "was cut off"),
        ([BLOCKED], None, "blocked the reply"),
        ([refusal(400, "Input blocked: prohibited content")], None, "blocked the question"),
        ([TOO_LONG], None, "too long for the model"),
        (["x" * 1_000_001], None, "over 1,000,000 bytes"),
    ],
)
def test_replies(server, client, replies, column, fault):
    server.script(*replies)
    answer = ask(client)
    assert (answer.value and answer.value.column) == column
    assert [fault in each for each in answer.faults] == ([True] if fault else [])
    assert client.calls == len(server.requests) == len(replies)


def test_a_fault_goes_back_with_the_reply_and_its_reason(server, client):
    server.script(INVENTED, CUT_OFF, GOOD)
    ask(client)
    first, second, third = (question.material for question in server.questions)
    assert second.startswith(first)
    assert '{"column": "colour"}' in second
    assert NO_COLOUR in second
    assert "must be shorter" in third
    assert "colour" not in third
    assert (client.input_tokens, client.output_tokens) == (300, 60)


def test_the_budget_keeps_a_reply_that_was_paid_for(server):
    client = open_client("openai:small", server.url, 2)
    server.default = INVENTED
    assert ask(client).faults == (NO_COLOUR,)
    with pytest.raises(BudgetSpentError, match="raise --max-calls"):
        ask(client)
    assert len(server.requests) == 2


@pytest.mark.parametrize(("reply", "words"), [("{", "budget"), (refusal(429), "limiting")])
def test_retries_stop_at_the_budget(server, reply, words):
    server.default = reply
    with pytest.raises(ModelError, match=words):
        ask(open_client("openai:small", server.url, 2))
    assert len(server.requests) == 2


def test_pauses_grow_and_heed_the_service(server):
    server.script(refusal(503), refusal(503, headers={"Retry-After": "7"}), refusal(500), GOOD)
    assert ask(open_client("openai:small", server.url, 10)).value
    assert server.pauses == [1, 7, 4]
