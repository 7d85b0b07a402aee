"""A batch's round trip through the official SDK: each line is a request of its own."""

import json

import openai
import pytest

from tests.support import chat, files, responses
from tests.support.files import line, says
from tests.support.provider import TOKEN
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL, PLANTED, keyed_teams

TEXTS = {"a": f"I am {NAME}, mail {EMAIL}.", "b": f"Charge {CARD} for {OTHER_EMAIL}", "c": "Hello"}
LINES = [line(name, text) for name, text in TEXTS.items()]


def assert_nothing_leaked(provider):
    sent = b"".join(received.raw for received in provider.received).decode()
    assert not [value for value in PLANTED if value in sent]


@pytest.mark.parametrize("style", ["capability", "short"])
def test_lines_are_masked_and_their_results_restored(serve, provider, store, style):
    client = serve({"tokens": {"style": style}}).client()

    assert files.texts(client, files.start(client, LINES)) == TEXTS
    assert_nothing_leaked(provider)


def test_a_line_leaves_as_the_same_request_would(serve, provider, store):
    proxy = serve()
    files.start(proxy.client(), LINES)
    provider.answer = chat.echo
    proxy.post(LINES[1]["body"])

    assert files.parsed(store.uploaded)[1] == LINES[1] | {"body": provider.last.json}
    assert provider.last.tokens


def test_a_result_restores_only_its_own_lines_values(serve, store):
    store.model = lambda _: says(" ".join(TOKEN.findall(store.uploaded.decode())))
    proxy = serve()
    client = proxy.client()

    said = files.texts(client, files.start(client, LINES))

    restored = {name: [value for value in PLANTED if value in said[name]] for name in TEXTS}
    assert restored == {"a": [EMAIL, NAME], "b": [OTHER_EMAIL, CARD], "c": []}
    assert proxy.records("unresolved")


def test_many_lines_share_few_commits(serve, store):
    texts = {f"r{n}": f"Mail user{n}@larkfield.example. " + "Be kind. " * 50 for n in range(700)}
    proxy = serve()
    client = proxy.client()

    assert files.texts(client, files.start(client, [line(*t) for t in texts.items()])) == texts
    records = [r for r in proxy.records("request") if r["route"] == "POST /v1/files"]
    assert 2 < len(records) < 10
    assert sum(r.get("masked", {}).get("email", 0) for r in records) == len(texts)
    assert len({mark for r in records for _, mark in r.get("tokens", ())}) >= len(texts)
    assert len(proxy.records("restore")) >= len(texts)


@pytest.mark.parametrize("action", ["token", "redact"])
def test_a_custom_id_with_a_value_is_hidden_and_comes_back_exactly(serve, provider, store, action):
    names = ["plain-1", f"for {EMAIL}", f"for {OTHER_EMAIL}"]
    client = serve({"types": {"email": {"model": action, "display": "partial"}}}).client()

    batch = files.start(client, [line(name, "Hi") for name in names])

    assert set(files.results(client, batch)) == set(names)
    assert files.parsed(store.uploaded)[0]["custom_id"] == "plain-1"
    assert_nothing_leaked(provider)


def test_unknown_members_of_a_line_are_scanned(serve, provider, store):
    files.start(serve().client(), [line("a", "Hi") | {"owner": EMAIL, OTHER_EMAIL: [int(CARD)]}])

    assert len(TOKEN.findall(store.uploaded.decode())) >= 3
    assert_nothing_leaked(provider)


def test_a_refused_call_becomes_the_error_of_its_line(serve, store):
    def model(request):
        (token,) = TOKEN.findall(request["body"]["messages"][-1]["content"])
        return says("Sent to " + token, [chat.call("mail", {"text": token})])

    store.model = model
    proxy = serve()
    client = proxy.client()

    found = files.results(client, files.start(client, [line("a", EMAIL), line("b", CARD)]))

    (call,) = found["a"]["response"]["body"]["choices"][0]["message"]["tool_calls"]
    assert json.loads(call["function"]["arguments"]) == {"text": EMAIL}
    assert (found["b"]["response"], found["b"]["error"]["code"]) == (None, "tool_not_authorized")
    assert [r["types"] for r in proxy.records("denial")] == [["card"]]
    assert ["card"] not in [r["types"] for r in proxy.records("restore")]


def test_a_forced_tool_follows_display(serve, store):
    store.model = lambda r: says(None, [chat.call("out", {"v": TOKEN.findall(json.dumps(r))[-1]})])
    client = serve({"types": {"card": {"display": "partial"}}}).client()
    forced = {"type": "function", "function": {"name": "out"}}

    found = files.results(client, files.start(client, [line("a", CARD, tool_choice=forced)]))

    assert f"**** {CARD[-4:]}" in json.dumps(found["a"]["response"])


def test_only_a_link_that_the_line_held_is_restored(serve, store):
    own = f"https://crm.acme.example/people?mail={EMAIL}"

    def model(request):
        text = request["body"]["messages"][-1]["content"]
        return says(f"{text} https://other.example/?q={TOKEN.findall(text)[0]}")

    store.model = model
    client = serve().client()

    said = files.texts(client, files.start(client, [line("a", f"See {own}")]))["a"]

    assert said.startswith(f"See {own} https://other.example/?q={{{{email:")


def test_the_clients_own_look_alike_is_not_restored(serve, store):
    store.model = lambda _: says("email e_001")
    client = serve().client()

    batch = files.start(client, [line("own", f"{EMAIL} sits at e_001"), line("slip", EMAIL)])

    assert files.texts(client, batch) == {"own": "email e_001", "slip": f"email {EMAIL}"}


def test_the_error_file_is_restored(serve, store):
    store.model = lambda r: {"error": {"message": r["body"]["messages"][-1]["content"]}}
    client = serve().client()

    found = files.results(client, files.start(client, [line(EMAIL, TEXTS["a"])]), "error_file_id")

    assert found[EMAIL]["response"]["body"]["error"]["message"] == TEXTS["a"]


def test_a_lines_url_picks_its_format(serve, provider, store):
    def model(request):
        body = request["body"]
        if request["url"].endswith("responses"):
            return responses.response([responses.message(body["input"])], body)
        return {"choices": [{"text": body["prompt"]}]} if "prompt" in body else {"data": []}

    store.model = model
    proxy = serve()
    client = proxy.client()
    lines = [
        line("r", {"input": EMAIL, "instructions": f"Help {NAME}.", "user": NAME}, "/v1/responses"),
        line("c", {"prompt": CARD}, "/completions"),  # as Azure spells it
        line("m", {"input": [NAME + " wrote"]}, "/v1/moderations"),
        line(f"e {EMAIL}", {"input": EMAIL}, "/v1/embeddings"),
    ]

    found = files.results(client, files.start(client, lines))

    assert set(found) == {each["custom_id"] for each in lines}
    response = found["r"]["response"]["body"]
    assert response["output"][0]["content"][0]["text"] == EMAIL
    assert (response["instructions"], response["user"]) == (f"Help {NAME}.", NAME)
    assert found["c"]["response"]["body"]["choices"][0]["text"] == CARD
    provider.answer = lambda _: {"data": []}
    proxy.post({"input": EMAIL}, "/v1/embeddings")
    assert files.parsed(store.uploaded)[3]["body"] == provider.last.json
    assert_nothing_leaked(provider)


def test_a_line_cannot_go_on_from_a_stored_response(serve, provider):
    client = serve().client()
    provider.answer = responses.Store()
    earlier = responses.ask(client, EMAIL)
    provider.answer = store = files.Store(lambda _: {})

    def going_on(name):
        return [line("a", {"input": OTHER_EMAIL, "previous_response_id": name}, "/v1/responses")]

    with pytest.raises(openai.BadRequestError, match=r"Line 1 .* earlier turns"):
        files.start(client, going_on(earlier.id))
    files.start(client, going_on("resp_from_before_the_proxy"))
    assert ":e_001:" not in files.parsed(store.uploaded)[0]["body"]["input"]


def test_a_passed_route_goes_unread(serve, store):
    store.model = lambda _: {"data": []}
    image = line("a", {"prompt": f"A portrait of {NAME}"}, "/v1/images/generations")

    files.start(serve({"pass_routes": ["POST /v1/images/generations"]}).client(), [image])

    assert files.parsed(store.uploaded) == [image]


def test_a_line_restores_the_corpus_tokens_that_it_carries(serve, store):
    proxy = serve({"tokens": {"corpus": "kb"}}, teams=keyed_teams("a"))
    client = proxy.client("a-key")
    token = proxy.post({"text": EMAIL}, "/coatcheck/v1/tokenize", "a-key").json()["text"]

    batch = files.start(client, [line("held", f"Mail {token}"), line("new", OTHER_EMAIL)])

    assert files.texts(client, batch) == {"held": f"Mail {EMAIL}", "new": OTHER_EMAIL}


def test_names_and_metadata_are_hidden_and_restored(serve, provider, store):
    client = serve().client()
    filename = "Letters_to_Mira_Holt.jsonl"
    metadata = {"for": EMAIL, OTHER_EMAIL: "x", "long": f"{EMAIL} {'x' * 480}"}

    file = client.files.create(file=(filename, files.jsonl(LINES)), purpose="batch")
    batch = files.start_from(client, file.id, metadata=metadata)

    views = (file, client.files.retrieve(file.id), client.files.list().data[0])
    assert [view.filename for view in views] == [filename] * 3
    calls = client.batches
    views = (batch, calls.retrieve(batch.id), calls.list().data[0], calls.cancel(batch.id))
    assert [view.metadata for view in views] == [metadata] * 4
    assert store.objects[file.id]["filename"].endswith(".jsonl")
    assert "Holt" not in json.dumps(store.objects)
    assert_nothing_leaked(provider)


def test_observe_mode_sends_the_original_bytes_and_stores_nothing(serve, provider, store):
    proxy = serve({"mode": "observe"})
    client = proxy.client()

    assert files.texts(client, files.start(client, LINES, metadata={"for": EMAIL})) == TEXTS
    assert store.uploaded == files.jsonl(LINES)
    client.files.create(file=("bad.jsonl", b"{\n" * 200_000), purpose="batch")
    assert store.uploaded == b"{\n" * 200_000

    records = [r for r in proxy.records("request") if r["route"] == "POST /v1/files"]
    assert {"email": 2, "person": 1, "card": 1} in [r.get("masked") for r in records]
    assert (records[-1]["action"], records[-1]["mode"]) == ("refused", "observe")
    for table in ("vault_entries", "vault_links"):
        assert proxy.state.vault.database.rows(f"SELECT * FROM {table}") == []
