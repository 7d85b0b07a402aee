"""The playground's answer is what a provider and a client really get, on every API."""

import json
import re
from contextlib import ExitStack

import pytest

from tests.support.conversations import APIS
from tests.support.provider import TOKEN, Provider
from tests.support.proxies import CARD, EMAIL, NAME, InThread, keyed_teams, write_config

pytestmark = pytest.mark.parametrize("api", APIS, ids=repr)

POLICIES = {
    "hinted": "extends: billing\ntokens: {hints: [gender, formality, part_of]}\n",
    "short": (
        "extends: billing\ntokens: {style: short, note_in: user}\nrefusals: reply\n"
        "types: {phone: {model: redact}}\ntools: {run: {arguments: {who: [person]}}}\n"
    ),
    "partial": "extends: billing\ntools: {run: {restore: [person], denied: partial}}\n",
}
TEXTS = [
    '{"name":"Sunny Day","cvv":"123","subject":"refund for Sunny Day"}',
    # The redacted value is last: where a scope stores it, it takes a number from short tokens.
    f"Dear Mrs {NAME}, card {CARD} was charged twice. Mira is on +44 20 7946 0958.",
    f"plan,cvv,mail\ngold,4821,{EMAIL}\nbasic,977,{EMAIL}\n",
    "Nothing personal here.",
]
ARGUMENTS = json.dumps({"who": NAME, "details": {"paid_with": CARD}})


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    """A provider, and a proxy with a team for each of the policies."""
    folder = tmp_path_factory.mktemp("playground")
    upstreams = dict.fromkeys(("openai", "anthropic", "gemini", "bedrock"), "main")
    teams = keyed_teams(*POLICIES, upstream=upstreams)
    with ExitStack() as running:
        provider = Provider()
        running.callback(provider.close)
        config = write_config(
            folder, provider, teams={name: {**team, "policy": name} for name, team in teams.items()}
        )
        for name, text in POLICIES.items():
            (folder / "policies" / f"{name}.yaml").write_text(text)
        proxy = InThread(config)
        running.callback(proxy.stop)
        yield provider, proxy


def explained(proxy, team, text, **call):
    return proxy.http.post("/console/api/explain", json={"team": team, "text": text, **call}).json()


def send(proxy, api, team, body, stream):
    path, body = api.streamed(body) if stream else (api.path, body)
    return proxy.http.post(path, json=body, headers=api.headers(f"{team}-key"))


def without_caps(text):
    """The playground's caps are samples."""
    return re.sub(r":[0-9a-f]{12}}}", "}}", text)


def texts_in(value):
    """All that a request's body gives the model to read, in pieces as the proxy joins them."""
    if isinstance(value, str):
        return without_caps(value).split("\n\n")
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in ("role", "type", "model")]
    return [text for item in value for text in texts_in(item)] if isinstance(value, list) else []


def with_real_caps(text, received):
    real = {without_caps(token): token for token in received.tokens}
    return TOKEN.sub(lambda sample: real[without_caps(sample[0])], text)


@pytest.mark.parametrize("team", ["hinted", "short"])
def test_a_text(stage, api, team, stream):
    provider, proxy = stage
    kinds = set()
    for text in TEXTS:
        shown = explained(proxy, team, text)
        expected = [shown["model"]["text"], *(each["text"] for each in shown["additions"])]
        kinds |= {each["kind"] for each in shown["additions"]}

        def repeat(received, masked=shown["model"]["text"]):
            return api.reply(received, with_real_caps(masked, received), {})

        provider.answer = repeat
        reply = send(proxy, api, team, api.body([api.user(text)]), stream)

        assert sorted(texts_in(provider.last.json)) == sorted(texts_in(expected))
        counts = ", ".join(f"{name}={count}" for name, count in sorted(shown["masked"].items()))
        assert reply.headers["x-coatcheck-masked"] == counts
        said, _ = api.heard(reply) if stream else api.read(reply.json())
        assert said == shown["display"]["text"]
    assert kinds == ({"note", "hints"} if team == "hinted" else {"note"})


@pytest.mark.parametrize(
    ("team", "forced", "outcome"),
    [
        ("hinted", False, "error"),
        ("hinted", True, "**** 5676"),
        ("short", False, "reply"),
        ("partial", True, "**** 5676"),
    ],
)
def test_a_call(stage, api, team, forced, outcome, stream):
    provider, proxy = stage
    shown = explained(proxy, team, ARGUMENTS, tool="run", forced=forced)

    def call(received):
        return api.reply(
            received, "Ok.", json.loads(with_real_caps(shown["model"]["text"], received))
        )

    provider.answer = call
    body = api.body([api.user(ARGUMENTS)]) | (api.forcing() if forced else {})
    reply = send(proxy, api, team, body, stream)

    assert texts_in(shown["model"]["text"])[0] in texts_in(provider.last.json)
    if outcome in ("error", "reply"):
        assert shown["tool"]["code"] == "tool_not_authorized"
        assert shown["tool"]["message"].encode() in reply.content
        assert CARD.encode() not in reply.content
        assert reply.status_code == (403 if outcome == "error" and not stream else 200)
    else:
        _, arguments = api.heard(reply) if stream else api.read(reply.json())
        assert arguments == json.loads(shown["tool"]["text"])
        assert arguments == {"who": NAME, "details": {"paid_with": outcome}}
