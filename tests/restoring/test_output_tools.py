"""`output_tools`: tools whose arguments are the answer itself."""

import json

import openai
import pytest

from proxy.explain.explanation import explain
from tests.support import chat
from tests.support.boundary import policy_of
from tests.support.proxies import CARD

PARTIAL = {"types": {"card": {"display": "partial"}}}


@pytest.mark.parametrize(
    ("policy", "outcomes"),
    [
        (PARTIAL, {"forced": "**** 5676", "free": None, "final_result_Invoice": "**** 5676"}),
        ({"output_tools": ["fr*"]}, {"forced": None, "free": CARD, "final_result": None}),
        ({"tools": {"*": {"restore": ["contact"]}}}, {"forced": None, "final_result": None}),
        ("coding", {"forced": None, "final_result": None}),
    ],
    ids=["default", "listed", "outranked", "coding"],
)
def test_only_an_output_tool_follows_display(serve, provider, policy, outcomes):
    client = serve(policy).client()

    for tool, expected in outcomes.items():
        provider.answer = lambda got, tool=tool: chat.reply(
            got, calls=[chat.call(tool, {"card": got.token("card")})]
        )
        choice = {"type": "function", "function": {"name": tool}} if tool == "forced" else "auto"
        try:
            message = chat.ask(client, f"card {CARD}", tool_choice=choice)
        except openai.PermissionDeniedError as refusal:
            assert (refusal.code, expected) == ("tool_not_authorized", None), tool
        else:
            assert json.loads(message.tool_calls[0].function.arguments) == {"card": expected}, tool


def tool_rulings(tool, **policy):
    [finding] = explain(policy_of(**policy), json.dumps({"card": CARD}), tool).findings
    return [(r.subject, r.action) for r in finding.rulings if r.boundary == "tool"]


def test_explain_says_what_an_output_tool_gets():
    assert tool_rulings("final_result", **PARTIAL) == [("final_result.card", "partial")]
    assert tool_rulings("t") == [("t.card", "block"), ("t.card, if forced", "full")]
    assert tool_rulings("t", extends="coding") == [("t.card", "block")]
