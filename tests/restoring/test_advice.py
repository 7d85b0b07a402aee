"""A refusal's advice is followed to the letter, and must allow the call and take nothing away."""

import json
import re
from itertools import product

import pytest

from proxy.apis.base import Call
from proxy.apis.openai.chat import Chat
from proxy.errors import RefusalError
from proxy.masking.cache import SpanCache
from proxy.masking.plan import mask_alone
from proxy.masking.scan import PromptScan
from proxy.policy.loading import load_policy
from proxy.policy.typenames import BUILT_IN_TYPES
from proxy.restoring.reply import ReplyRestorer
from proxy.tokens.minting import Signer
from tests.support import chat
from tests.support.proxies import CARD, EMAIL, PASSWORD

OWN = """\
extends: default
detect: {names: off}
tools:
  pay: &payments
    arguments: {"items[].card": [iban], note: [email]}
  refund: *payments
  "db_*":
    restore: [email]
    arguments: {"rows[*].owner": [person], query: [phone]}
    syntax: {query: sql}
    query_arguments: [query]
"""
PATHS = [(), ("note",), ("query",), ("items", "card"), ("rows", "owner"), ("command",)]


def delivered(policy, calls):
    """What the tools get when the model calls them with the tokens for these values."""
    body = {"messages": [chat.user(f"{CARD} {EMAIL} DB_PASSWORD={PASSWORD} ORD-77")]}
    _, masked = mask_alone(PromptScan(Chat().read(body), policy, SpanCache()), Signer(b"key"))
    holders = [{"arguments": json.dumps(arguments)} for _, arguments in calls]
    for holder, entry in product(holders, masked.shown.values()):
        holder["arguments"] = holder["arguments"].replace(entry.value, entry.token)
    judged = [Call(name, h, "arguments") for (name, _), h in zip(calls, holders, strict=True)]
    ReplyRestorer(masked, policy).calls(judged)
    return [json.loads(holder["arguments"]) for holder in holders]


def guards(rule, path):
    return rule.syntax(path), rule.is_query(path), rule.is_command_list(path), rule.scrubs


@pytest.mark.parametrize(
    ("name", "calls"),
    [
        ("own", [("unnamed", {"note": CARD, "to": EMAIL, "typed": "5555 5555 5555 4444"})]),
        ("own", [("pay", {"items": [{"card": CARD}], "note": f"{EMAIL} {PASSWORD}"})]),
        ("own", [("db_write", {"query": f"SELECT '{CARD}'", "rows": {"owner": EMAIL}})]),
        ("own", [("pay", {"no": CARD}), ("refund", {"a b": CARD, "x": {"9": CARD}})]),
        ("own", [("pay", {CARD: 1, "order": "ORD-77"})]),
        ("own", [("pay", {f"key{n}": CARD for n in range(40)})]),
        ("coding", [("Bash", {"command": f"deploy {PASSWORD}"})]),
        ("healthcare", [("web_search", {"query": EMAIL})]),
    ],
)
def test_following_the_advice_allows_the_call_and_takes_nothing_away(tmp_path, name, calls):
    (tmp_path / "own.yaml").write_text(OWN)
    header = '{"order": "ORD-[0-9]+"}'
    before = load_policy(name, tmp_path).with_types(header)
    with pytest.raises(RefusalError) as refusal:
        delivered(before, calls)

    (tmp_path / "advised.yaml").write_text(re.search("`(.+)`", refusal.value.message)[1])
    after = load_policy("advised", tmp_path).with_types(header)

    assert delivered(after, calls) == [arguments for _, arguments in calls]
    for tool, path in product({*before.tools, *(tool for tool, _ in calls)}, PATHS):
        old, new = before.tool(tool), after.tool(tool)
        assert guards(old, path) == guards(new, path)
        assert all(new.allows(path, t) for t in BUILT_IN_TYPES if old.allows(path, t))
    assert CARD not in refusal.value.message


def test_a_tool_whose_name_cannot_be_quoted_gets_advice_in_words():
    with pytest.raises(RefusalError, match="list that type under `restore`") as refusal:
        delivered(load_policy("default"), [(f"pay_{CARD}", {"a": CARD})])

    assert CARD not in refusal.value.message
