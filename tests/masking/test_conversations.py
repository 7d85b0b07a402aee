"""A turn that reuses the last one's work gives the same bytes as one that starts from nothing."""

import json
import random
import time

import pytest

from proxy.apis.openai.chat import Chat
from proxy.masking import conversations
from proxy.masking.cache import SpanCache
from proxy.masking.conversations import ConversationCache
from proxy.masking.own_words import guesses
from proxy.masking.plan import Numbering, plan_masking
from proxy.masking.scan import PromptScan
from proxy.masking.spreading import Spreader
from proxy.masking.token_map import TokenMap
from proxy.tokens.minting import Signer
from proxy.tokens.styles import COUNTER, HASH, SHORT
from tests.support.boundary import policy_of
from tests.support.chat import call, user

SIGNER = Signer(b"key")
FIELDS = {"name": "person", "code": "secret", "notes": "withhold"}
POLICIES = [
    {"fields": FIELDS},
    {"fields": FIELDS, "types": {"person": {"model": "redact"}}},
    {"fields": {"code": "secret"}, "allow": ["Mira Holt"]},
]
# Only a field rule finds these, so a turn can reveal one that earlier turns have held in the clear.
VALUES = [
    *("Mira Holt", "Odo Holt", "Holt", "Li", "Will", "Barrett", "O'Neill", "Müller", "jenkins"),
    *("plum-Otter-71", 'a\\b"c-word', "4821", "a/b/c/d", "Pyth"),
]
OTHERS = [
    *("PIN4821", "PIN4821x", "Barrett's oesophagus", "Python", "x@larkfield.example", "EMAIL_1"),
    *("{{person:p_001:0123456789ab}}", "then", "and"),
]
SPELLINGS = [
    *(str, str, str, str.upper, str.lower, "report{}".format, "{}2024".format),
    *(lambda value: f"x{value.upper()}1", lambda value: value.replace("'", "''")),
]


def assistant(content):
    return {"role": "assistant", "content": content}


def some_text(rng):
    words = [rng.choice(SPELLINGS)(rng.choice(VALUES)) for _ in range(rng.randrange(3))]
    text = " ".join(words + rng.sample(OTHERS, rng.randint(1, 2)))
    if rng.random() < 0.25:
        text = json.dumps({rng.choice(list(FIELDS)): rng.choice(VALUES), "more": text})
    while rng.random() < 0.25:
        text = json.dumps({"output": text}).replace("/", rng.choice(["/", "\\/"]))
    return text


def some_messages(rng):
    if rng.random() < 0.5:
        return [assistant(some_text(rng)), user(some_text(rng))]
    arguments = {rng.choice(["jenkins", "text"]): some_text(rng)}
    return [
        {"role": "assistant", "tool_calls": [call("run", arguments)]},
        {"role": "tool", "tool_call_id": "call_1", "content": some_text(rng)},
    ]


def changed(rng, body):
    """Mostly it grows. Or the app edits, drops or retries a message, or changes its tools."""
    messages, at = body["messages"], rng.randrange(3, len(body["messages"]) + 1)
    match rng.randrange(12):
        case 0:
            messages = [*messages[:at], user(some_text(rng)), *messages[at + 1 :]]
        case 1:
            messages = messages[:at] + messages[at + 1 :]
        case 2 | 3:
            messages = messages[: max(3, len(messages) - 2)] + some_messages(rng)
        case 4:
            schema = {"properties": {rng.choice(["jenkins", "text"]): {}}}
            body = body | {"tools": [{"function": {"name": "run", "parameters": schema}}]}
        case _:
            messages = messages + some_messages(rng)
    return body | {"messages": messages}


def mask(body, policy, cache, known=None, style=COUNTER):
    """The pipeline's steps. The provider is taken to have written one text in four."""
    body, api, known = json.loads(json.dumps(body)), Chat(), known or TokenMap()
    prompt = api.read(body)
    conversation = cache.recall(policy.digest, prompt)
    scan = PromptScan(prompt, policy, SpanCache(), conversation=conversation)
    plan = plan_masking(scan, known, Numbering(SIGNER, style))
    for guess in guesses(scan, plan, known):
        if guess.digest[0] < 64:
            guess.accept()
    if any(scanned.is_providers_own for scanned in scan.texts):
        plan = plan_masking(scan, known, Numbering(SIGNER, style))
    masked = plan.apply()
    plan.tell_model(api, masked)
    cache.keep(conversation)
    return plan, (json.dumps(body), masked.shown, masked.unnamed, masked.changed_history)


@pytest.mark.parametrize("style", [COUNTER, SHORT, HASH], ids=["counter", "short", "hash"])
@pytest.mark.parametrize("scope", ["request", "session"])
def test_a_warm_turn_masks_like_a_cold_one(scope, style, request):
    spread_back = 0
    for seed in range(12):
        rng = random.Random(f"{request.node.name} {seed}")
        cache, known, policy = ConversationCache(), TokenMap(), policy_of(**POLICIES[0])
        body = {"messages": [user(some_text(rng)), *some_messages(rng)]}
        for _ in range(14):
            body = changed(rng, body)
            if rng.random() < 0.05:
                policy = policy_of(**rng.choice(POLICIES))
            if rng.random() < 0.1:  # an erasure
                known = TokenMap(each for each in known.by_value.values() if rng.random() < 0.5)

            plan, warm = mask(body, policy, cache, known, style)
            _, cold = mask(body, policy, ConversationCache(capacity=0), known, style)

            assert warm == cold, seed
            spread_back += warm[-1]
            if scope == "session":
                known.add(plan.new_entries)
                known.counters = plan.counters
    assert spread_back > 10


def in_json(text, depth):
    return in_json(json.dumps({"output": text}), depth - 1) if depth else text


def reveal(key, value):
    return user(json.dumps({key: value}))


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ([user(in_json('try a"b-word', 4))], [reveal("code", 'a"b-word')]),
        ([user('{"x": "\\u0077intermute"}')], [reveal("code", "wintermute")]),
        ([user("abc1"), user("see abc1d")], [user("abc1d")]),
        (
            [reveal("name", "Barrett"), user("It is Barrett's oesophagus.")],
            [assistant("Yes, Barrett's oesophagus.")],
        ),
    ],
    ids=["quoted", "escaped", "inside a word", "in a term"],
)
def test_what_one_text_means_for_another_holds_across_turns(earlier, later):
    policy = policy_of(fields=FIELDS, types={"custom:ref": {"pattern": "(?m)^abc1"}})
    cache, history = ConversationCache(), [*turns(2), *earlier]
    mask({"messages": history}, policy, cache)
    body = {"messages": history + later}

    assert mask(body, policy, cache)[1] == mask(body, policy, ConversationCache(capacity=0))[1]


def turns(count, word="step"):
    messages = []
    for number in range(count):
        messages += [user(f"Ask u{number}@larkfield.example."), assistant(f"{word} {number} done")]
    return messages


@pytest.fixture
def work(monkeypatch):
    """The texts that are scanned, and those that are searched for known values."""
    scanned, searched = [], []
    scan, search = PromptScan._scan, Spreader._hits_in
    monkeypatch.setattr(PromptScan, "_scan", lambda *a: scanned.append(a[1].text) or scan(*a))
    monkeypatch.setattr(Spreader, "_hits_in", lambda *a: searched.append(a[1].text) or search(*a))
    return scanned, searched


@pytest.mark.parametrize("length", [5, 100])
def test_a_turn_scans_and_searches_only_its_new_texts(work, length):
    cache, policy = ConversationCache(), policy_of()
    mask({"messages": turns(length)}, policy, cache)
    for texts in work:
        texts.clear()

    longer = turns(length + 1)
    mask({"messages": longer}, policy, cache)

    new = [message["content"] for message in longer[-2:]]
    assert work == (new, new)


def test_a_new_value_inside_an_old_word_costs_only_that_text(work):
    cache, policy = ConversationCache(), policy_of(fields=FIELDS)
    history = [user("Use Python."), *turns(50)]
    mask({"messages": history}, policy, cache)
    work[1].clear()

    _, (sent, *_) = mask({"messages": [*history, user('{"name": "Pyth"}')]}, policy, cache)

    assert work[1] == ["Use Python.", '{"name": "Pyth"}']
    assert "Use Python." in sent


def test_a_later_finding_is_hidden_in_the_remembered_history():
    cache, policy = ConversationCache(), policy_of(fields=FIELDS)
    history = [user("Try wintermute."), *turns(3)]
    assert "wintermute" in mask({"messages": history}, policy, cache)[1][0]

    _, (sent, *_) = mask({"messages": [*history, user('{"code": "wintermute"}')]}, policy, cache)

    assert "wintermute" not in sent


def test_nothing_is_kept_of_a_request_in_which_the_model_has_had_no_turn():
    cache = ConversationCache()

    mask({"messages": turns(1)[:1]}, policy_of(), cache)

    assert not len(cache)


def test_the_oldest_conversations_make_room_and_a_huge_one_is_not_kept(work):
    cache = ConversationCache(capacity=100_000)
    for number in range(50):
        mask({"messages": turns(2, f"task {number}")}, policy_of(), cache)
    kept = len(cache)

    mask({"messages": turns(100)}, policy_of(), cache)
    work[0].clear()
    mask({"messages": turns(2, "task 49")}, policy_of(), cache)

    assert 4 <= len(cache) == kept < 25
    assert not work[0]


def test_an_idle_conversation_is_dropped(monkeypatch):
    cache = ConversationCache()
    mask({"messages": turns(2)}, policy_of(), cache)
    cache.drop_idle()
    assert len(cache) == 1

    later = time.monotonic() + conversations.IDLE_SECONDS + 1
    monkeypatch.setattr(time, "monotonic", lambda: later)
    cache.drop_idle()

    assert not len(cache)
