"""Turns that build on what the provider has stored."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from proxy.scopes.chain_state import KEPT_SECONDS, ChainState
from proxy.vault.erasure import ValueErasure
from proxy.vault.types import Link
from tests.support import responses
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL, digest, keyed_teams
from tests.support.responses import ask, call, message, reasoning, tokens_in

THIRD_EMAIL = "ina.voss@fernhollow.example"
TEAMS = {
    "a": {"keys": {"app": digest("a-key"), "other": digest("other-key")}},
    **keyed_teams("b"),
}


def ids(received):
    return [token.split(":")[1] for token in received.tokens]


def stored_values(proxy):
    return proxy.state.vault.database.rows("SELECT count(*) FROM vault_entries")[0][0]


def say(text):
    return lambda _: [message(text)]


def thinking(context):
    return [reasoning(), *responses.recite(context)]


def user(text):
    return {"role": "user", "content": text}


def test_a_chain_goes_on_across_workers(serve, provider, store, stream, database_url):
    one, two = (serve(vault=database_url).client() for _ in range(2))

    first = ask(one, f"Mail {EMAIL}", stream=stream)
    second = ask(two, f"and {OTHER_EMAIL}", stream=stream, previous_response_id=first.id)
    third = ask(one, "Whom?", stream=stream, previous_response_id=second.id)

    assert third.output_text == f"{EMAIL} {OTHER_EMAIL}"
    assert [ids(received) for received in provider.received] == [["e_001"], ["e_002"], []]
    assert len({received.json["instructions"] for received in provider.received}) == 1


def test_a_value_found_once_is_hidden_for_the_rest_of_its_chain(serve, provider, store):
    client = serve().client()
    first = ask(client, "DB_PASSWORD=walnut-Heron-52")
    ask(client, "Try walnut-Heron-52 again", previous_response_id=first.id)

    assert provider.last.json["input"] == f"Try {provider.received[0].token('secret')} again"


def test_forks_never_see_each_other(serve, provider, store, database_url):
    client = serve(vault=database_url).client()
    root = ask(client, EMAIL)
    left = ask(client, OTHER_EMAIL, previous_response_id=root.id)
    lefts_token = provider.last.token("email")
    right = ask(client, THIRD_EMAIL, previous_response_id=root.id)

    assert ids(provider.last) == ["e_002"]
    store.model = say(f"{lefts_token} {{{{email:e_002}}}}")
    assert [
        ask(client, "?", previous_response_id=r.id).output_text for r in (left, right, root)
    ] == [
        f"{OTHER_EMAIL} {OTHER_EMAIL}",
        f"{lefts_token} {THIRD_EMAIL}",
        f"{lefts_token} {{{{email:e_002}}}}",
    ]


def test_siblings_that_race_each_get_their_own_map(serve, store, database_url):
    clients = [serve(vault=database_url).client() for _ in range(2)]
    root = ask(clients[0], EMAIL)

    def branch(number):
        client, email = clients[number % 2], f"guest{number}@fernhollow.example"
        child = ask(client, email, previous_response_id=root.id)
        return ask(client, "?", previous_response_id=child.id).output_text == f"{EMAIL} {email}"

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(branch, range(16)))


def test_a_chain_stores_each_value_once(serve, store):
    proxy, previous = serve(), openai.omit
    for number in range(5):
        text = f"guest{number}@fernhollow.example"
        previous = ask(proxy.client(), text, previous_response_id=previous).id

    assert stored_values(proxy) == 5


@pytest.mark.parametrize("style", ["capability", "short"])
def test_a_chain_begun_elsewhere_goes_on_with_hash_ids(serve, provider, store, stream, style):
    client = serve({"tokens": {"style": style}}).client()
    first = ask(client, EMAIL, stream=stream, previous_response_id="resp_before")
    second = ask(client, OTHER_EMAIL, stream=stream, previous_response_id=first.id)

    assert second.output_text == f"{EMAIL} {OTHER_EMAIL}"
    assert [len(ids(received)[0]) for received in provider.received] == [12, 12]


def test_another_caller_restores_nothing_and_another_team_is_refused(serve, provider, store):
    proxy = serve(teams=TEAMS)
    own, other, foreign = (proxy.client(key) for key in ("a-key", "other-key", "b-key"))
    conversation = own.conversations.create().id
    first = ask(own, EMAIL, conversation=conversation)
    token, item_id = provider.last.token("email"), first.output[0].id
    reads = [
        lambda client: ask(client, "?", previous_response_id=first.id),
        lambda client: ask(client, "?", conversation=conversation),
        lambda client: ask(client, [{"type": "item_reference", "id": item_id}]),
        lambda client: client.responses.retrieve(first.id),
        lambda client: client.responses.cancel(first.id),
        lambda client: client.responses.input_items.list(first.id),
        lambda client: client.responses.compact(
            model="m", input=token, previous_response_id=first.id
        ),
        lambda client: client.conversations.items.list(conversation),
    ]

    for read in reads:
        assert token in read(other).to_json(warnings=False)
        assert EMAIL in read(own).to_json(warnings=False)
    sent = len(provider.received)
    for refused in (*reads, lambda client: client.responses.delete(first.id)):
        with pytest.raises(openai.BadRequestError, match="not this team") as raised:
            refused(foreign)
        assert raised.value.code == "unknown_chain"
    assert len(provider.received) == sent


def test_a_redacted_value_stays_hidden_and_is_never_restored(serve, provider, store):
    client = serve({"types": {"card": {"model": "redact"}}}).client()
    first = ask(client, CARD)
    assert CARD not in provider.last.text
    store.model = say("{{card:cc_001}}")

    assert ask(client, "?", previous_response_id=first.id).output_text == "{{card:cc_001}}"


def test_store_false_stores_no_value(serve, store, stream):
    store.model = thinking
    proxy = serve()
    first = ask(proxy.client(), EMAIL)

    options = {"stream": stream, "store": False, "user": NAME}
    second = ask(proxy.client(), OTHER_EMAIL, previous_response_id=first.id, **options)
    ask(proxy.client(), CARD, **options)
    proxy.client().responses.input_tokens.count(model="m", input=CARD)

    assert second.output_text == f"{EMAIL} {OTHER_EMAIL}"
    assert stored_values(proxy) == 1


def test_the_link_is_written_before_the_client_sees_the_id(serve, provider, store):
    async def stalled(received):
        yield store(received)[0]
        await received.request.loop.create_future()

    provider.answer = stalled
    proxy = serve()

    with proxy.client().responses.create(model="m", input=EMAIL, stream=True) as found:
        assert proxy.state.vault.get_link("response", next(found).response.id)


def test_a_background_response_is_restored_after_a_restart(serve, store, database_url):
    store.model = lambda context: [*responses.recite(context), call("mail", tokens_in(context))]
    proxy = serve(vault=database_url)
    queued = ask(proxy.client(), EMAIL, background=True)
    proxy.stop()
    client = serve(vault=database_url).client()

    done, cancelled = client.responses.retrieve(queued.id), client.responses.cancel(queued.id)
    with client.responses.stream(response_id=queued.id) as found:
        streamed = found.get_final_response()

    assert queued.status == "queued"
    for copy in (done, cancelled, streamed):
        assert (copy.output_text, json.loads(copy.output[1].arguments)) == (EMAIL, [EMAIL])
    assert [each.content for each in client.responses.input_items.list(queued.id)] == [EMAIL]


def test_polling_shows_no_call_until_all_can_be_judged(serve, store):
    store.model = lambda context: [message("Wait."), call("post", tokens_in(context))]
    client = serve().client()
    name = ask(client, CARD, background=True).id

    store.responses[name]["status"] = "in_progress"
    assert [each.type for each in client.responses.retrieve(name).output] == ["message"]
    store.responses[name]["status"] = "completed"
    with pytest.raises(openai.PermissionDeniedError, match="type card"):
        client.responses.retrieve(name)


def test_a_stream_resumes_from_any_event(serve, store):
    store.model = lambda context: [message(f"{tokens_in(context)[0]} {{{{em"), call("mail", "{}")]
    client = serve().client()
    whole = [e.to_dict() for e in client.responses.create(model="m", input=EMAIL, stream=True)]
    name = whole[0]["response"]["id"]

    for at, event in enumerate(whole):
        rest = client.responses.retrieve(name, stream=True, starting_after=event["sequence_number"])
        assert [e.to_dict() for e in rest] == whole[at + 1 :]
    with pytest.raises(openai.BadRequestError, match="starting_after"):
        client.responses.retrieve(name, stream=True, starting_after="soon")


def test_deleting_a_response_unties_its_map_but_not_its_childs(serve, store):
    proxy = serve()
    client = proxy.client()
    first = ask(client, EMAIL)
    second = ask(client, "?", previous_response_id=first.id)

    client.responses.delete(first.id)

    assert proxy.state.vault.get_link("response", first.id) is None
    assert client.responses.retrieve(second.id).output_text == EMAIL
    with pytest.raises(openai.NotFoundError):
        client.responses.retrieve(first.id)


def test_erasure_reaches_chains_forks_and_identifiers(serve, provider, store, database_url):
    proxy = serve(vault=database_url)
    client = proxy.client()
    root = ask(client, EMAIL, user=EMAIL)
    ask(client, OTHER_EMAIL, previous_response_id=root.id)
    fork = ask(client, THIRD_EMAIL, previous_response_id=root.id)

    assert ValueErasure(proxy.state.vault, "default", EMAIL).run() == 3

    later = ask(client, "new@fernhollow.example", previous_response_id=fork.id)
    assert ids(provider.last) == ["e_003"]
    erased = provider.received[0].token("email")
    assert later.output_text == f"{erased} {THIRD_EMAIL} new@fernhollow.example"
    assert EMAIL not in client.responses.retrieve(root.id).to_json()


def test_maps_expire(serve, provider, store, monkeypatch, database_url):
    proxy = serve(vault=database_url)
    first = ask(proxy.client(), EMAIL, user=NAME)
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + KEPT_SECONDS + 3600)

    assert proxy.client().responses.retrieve(first.id).output_text == provider.received[0].tokens[0]
    proxy.state.vault.sweep()
    assert stored_values(proxy) == 0


def test_a_conversation_keeps_one_map(serve, provider, store, stream, database_url):
    client = serve(vault=database_url).client()
    made = client.conversations.create(items=[user(EMAIL)], metadata={"owner": NAME})
    added = client.conversations.items.create(made.id, items=[user(OTHER_EMAIL)])
    first = ask(client, "?", stream=stream, conversation=made.id, store=False)
    ask(client, THIRD_EMAIL, previous_response_id=first.id)
    store.model = lambda context: [message(" ".join([*tokens_in(context), "{{email:e_003}}"]))]
    second = ask(client, CARD, stream=stream, conversation=made.id)

    assert made.metadata == client.conversations.retrieve(made.id).metadata == {"owner": NAME}
    assert first.output_text == f"{EMAIL} {OTHER_EMAIL}"
    assert second.output_text == f"{EMAIL} {OTHER_EMAIL} {CARD} {{{{email:e_003}}}}"
    assert client.conversations.update(made.id, metadata={"cc": EMAIL}).metadata == {"cc": EMAIL}
    assert next(iter(client.conversations.items.list(made.id))).content == EMAIL
    one = client.conversations.items.retrieve(added.data[0].id, conversation_id=made.id)
    assert one.content == OTHER_EMAIL
    assert (
        client.conversations.items.delete(one.id, conversation_id=made.id).metadata["cc"] == EMAIL
    )
    assert client.conversations.delete(made.id).deleted
    assert not [r for r in provider.received for value in (EMAIL, NAME, CARD) if value in r.text]


def test_a_conversation_begun_elsewhere_gets_a_map(serve, provider, store):
    store.conversations["conv_before"] = {"items": [], "metadata": {}}
    client = serve().client()
    ask(client, EMAIL, conversation="conv_before")

    assert len(ids(provider.last)[0]) == 12
    assert ask(client, "?", conversation="conv_before").output_text == EMAIL


def test_a_refused_call_keeps_its_tokens_in_a_listing(serve, provider, store):
    store.model = lambda context: [call("post", tokens_in(context))]
    client = serve().client()
    name = client.conversations.create().id
    with pytest.raises(openai.PermissionDeniedError):
        ask(client, CARD, conversation=name)
    token = provider.last.token("card")

    asked, called = client.conversations.items.list(name)
    assert (asked.content, json.loads(called.arguments)) == (CARD, [token])


@pytest.mark.parametrize(
    ("policy", "headers"),
    [
        ({"mode": "enforce"}, {"x-coatcheck-session": "s1"}),
        ({"tokens": {"scope": "key", "style": "short"}}, {}),
        ({"corpora": ["kb"]}, {"x-coatcheck-corpus": "kb"}),
    ],
    ids=["session", "key", "corpus"],
)
def test_a_chain_stays_in_its_scope(serve, provider, store, stream, database_url, policy, headers):
    proxy = serve(policy, teams=keyed_teams("a"), vault=database_url)
    client = proxy.client("a-key")
    store.model = lambda context: [message(context[0]["content"])]

    first = ask(client, EMAIL, stream=stream, extra_headers=headers)
    second = ask(client, "?", stream=stream, previous_response_id=first.id)

    assert second.output_text == client.responses.retrieve(second.id).output_text == EMAIL
    assert stored_values(proxy) == 1
    assert proxy.records("request")[-1]["scope"] == ("corpus" if "corpora" in policy else "session")


def test_a_chain_restores_only_the_corpus_entries_that_it_showed(serve, provider, store):
    client = serve({"tokens": {"corpus": "kb"}}, teams=keyed_teams("a")).client("a-key")
    ask(client, OTHER_EMAIL)
    unshown = provider.last.token("email")
    first = ask(client, EMAIL)
    store.model = say(f"{provider.last.token('email')} {unshown}")

    assert ask(client, "?", previous_response_id=first.id).output_text == f"{EMAIL} {unshown}"


def test_an_item_reference_brings_its_map(serve, provider, store, stream):
    client = serve().client()
    said = ask(client, EMAIL, stream=stream).output[0]

    answer = ask(client, [{"type": "item_reference", "id": said.id}, user(OTHER_EMAIL)])

    assert (answer.output_text, ids(provider.last)) == (f"{EMAIL} {OTHER_EMAIL}", ["e_002"])


def test_items_of_two_chains_never_restore_each_others_values(serve, store):
    client = serve().client()
    both = [{"id": ask(client, email).output[0].id} for email in (EMAIL, OTHER_EMAIL)]
    store.model = lambda context: [message(" ".join([*tokens_in(context), "{{email:e_001}}"]))]

    first, second, ambiguous = ask(client, both).output_text.split()

    assert (first[:14], second, ambiguous) == ("{{email:e_001:", OTHER_EMAIL, "{{email:e_001}}")


def test_trimmed_history_keeps_the_ids_that_its_reasoning_holds(serve, provider, store, stream):
    store.model = thinking
    client = serve().client()
    thought = ask(client, EMAIL, stream=stream, store=False).output[0]
    kept = {"type": "reasoning", "summary": [], "encrypted_content": thought.encrypted_content}

    answer = ask(client, [kept, user(f"{OTHER_EMAIL} or {EMAIL}")], store=False)

    assert ids(provider.last) == ["e_002", "e_001"]
    assert answer.output_text == f"{EMAIL} {OTHER_EMAIL}"


def test_a_short_token_that_reasoning_holds_never_gets_another_value(serve, store):
    store.model = lambda _: [reasoning(), message("EMAIL_1")]
    client = serve({"tokens": {"style": "short"}}).client()
    thought = ask(client, EMAIL, store=False).output[0].to_dict()

    assert ask(client, [user(EMAIL), thought], store=False).output_text == EMAIL
    assert ask(client, [thought, user(OTHER_EMAIL)], store=False).output_text == "EMAIL_1"


def test_unknown_reasoning_keeps_the_prefix_but_allows_no_guess(serve, provider, store):
    store.model = lambda context: [message(f"{tokens_in(context)[0]} {{{{email:e_001}}}}")]
    answer = ask(serve().client(), [user(EMAIL), reasoning()], store=False)

    assert (answer.output_text, ids(provider.last)) == (f"{EMAIL} {{{{email:e_001}}}}", ["e_001"])


def test_another_teams_reasoning_goes_through_and_restores_nothing(serve, provider, store):
    store.model = thinking
    proxy = serve(teams=TEAMS)
    thought = ask(proxy.client("a-key"), EMAIL).output[0].to_dict()
    token = provider.last.token("email")

    assert ask(proxy.client("b-key"), [thought, user("?")]).output_text == token


def test_a_conversation_outlives_a_corpus_that_the_policy_drops(serve, provider, store):
    teams = keyed_teams("a")
    before = serve({"tokens": {"corpus": "kb"}}, teams=teams)
    name = before.client("a-key").conversations.create(items=[user(EMAIL)]).id
    token = provider.last.token("email")
    before.stop()
    client = serve(teams=teams).client("a-key")

    said = [ask(client, text, conversation=name).output_text for text in ("?", OTHER_EMAIL, "?")]

    assert said == [token, f"{token} {OTHER_EMAIL}", f"{token} {OTHER_EMAIL}"]


def test_a_compacted_window_keeps_its_map(serve, provider, store, stream):
    client = serve().client()
    compacted = client.responses.compact(model="m", input=[user(EMAIL), user(OTHER_EMAIL)])
    kept, compaction = (each.to_dict(warnings=False) for each in compacted.output)

    answer = ask(client, [compaction, user(THIRD_EMAIL)], stream=stream, store=False)

    assert kept["content"] == OTHER_EMAIL
    assert provider.last.json["input"][0] == compaction
    assert answer.output_text == f"{EMAIL} {OTHER_EMAIL} {THIRD_EMAIL}"


def test_the_first_stored_form_of_a_trace_still_opens(serve, store):
    pinned = {
        "version": 1,
        "lineage": "f00d",
        "scope": "chain",
        "name": "beef",
        "position": 2,
        "borrowed": False,
        "counters": {"email": 2},
        "hashed": False,
        "doubtful": False,
        "held": {"EMAIL_1": "0123456789ab"},
        "pseudonyms": ["id_0"],
        "note": "Hello",
        "json_output": True,
        "forced_tool": "mail",
    }
    proxy = serve(teams=keyed_teams("a"))
    proxy.state.vault.put_link("response", "resp_x", Link("a", "app", {"version": 2}), 60)

    assert ChainState.opened(pinned).stored().items() >= pinned.items()
    with pytest.raises(openai.BadRequestError, match="later release"):
        proxy.client("a-key").responses.retrieve("resp_x")


def test_another_teams_item_is_refused_however_far_back_it_stands(serve, provider, store):
    proxy = serve(teams=TEAMS)
    theirs = ask(proxy.client("a-key"), EMAIL).output[0].id
    items = [{"id": name} for name in (theirs, *map(str, range(40)))]

    with pytest.raises(openai.BadRequestError, match="not this team's"):
        ask(proxy.client("b-key"), items)
    too_many = proxy.post({"input": items * 250}, "/v1/responses", key="b-key")
    assert (too_many.status_code, len(provider.received)) == (413, 1)


def test_a_malformed_tool_choice_is_left_for_the_provider_to_judge(serve, store):
    body = {"input": EMAIL, "tool_choice": {"type": "function", "name": 1.5}}

    assert serve().post(body, "/v1/responses").status_code == 200


def test_a_conversation_keeps_the_values_of_a_turn_whose_call_was_refused(serve, store, stream):
    client = serve({"tokens": {"corpus": "kb"}}, teams=TEAMS).client("a-key")
    conversation = client.conversations.create().id
    store.model = lambda context: [call("mail", {"body": tokens_in(context)[0]})]
    with pytest.raises(openai.APIError, match="withheld"):
        ask(client, f"Charge {CARD}", stream=stream, conversation=conversation)
    store.model = responses.recite

    assert ask(client, "Which card?", conversation=conversation).output_text == CARD
