"""What the client itself wrote counts in later turns, and when a response is read again."""

import json

import pytest

from proxy.relay.responses import wording
from tests.support.proxies import EMAIL, NAME, OTHER_EMAIL
from tests.support.responses import ask, call, message, tokens_in

LINK = f"https://crm.example/people?mail={EMAIL}"


@pytest.mark.parametrize("own", ["person p_001", "{{email:e_009:0123456789ab}}"])
@pytest.mark.parametrize("headers", [{}, {"x-coatcheck-session": "s"}], ids=["chain", "session"])
def test_a_look_alike_stays_the_clients_own(serve, store, stream, own, headers):
    client, text = serve().client(default_headers=headers), f"I am {NAME}. Is {own} in stock?"
    store.model = lambda _: [message(f"{own} is.")]
    first = ask(client, text, stream=stream)
    store.model = lambda _: [call("order", {"product": own})]
    second = ask(client, "Order it.", stream=stream, previous_response_id=first.id)

    assert json.loads(second.output[0].arguments) == {"product": own}
    assert client.responses.retrieve(first.id).output_text == first.output_text == f"{own} is."
    assert [item.content for item in client.responses.input_items.list(first.id)] == [text]


def test_a_bare_id_that_the_client_never_wrote_is_still_repaired(serve, store):
    client = serve().client()
    first = ask(client, f"Mail {EMAIL}")
    second = ask(client, f"Who is {tokens_in(store.inputs)[0]}?", previous_response_id=first.id)
    store.model = lambda _: [message("email e_001")]

    assert ask(client, "Whom?", previous_response_id=second.id).output_text == f"email {EMAIL}"


def test_too_many_look_alikes_end_all_guessing(serve, store, monkeypatch):
    monkeypatch.setattr(wording, "_MOST", 1)
    client = serve().client()
    first = ask(client, f"Mail {EMAIL} about a_001 and e_001")
    store.model = lambda context: [message(f"email e_001 {tokens_in(context)[0]}")]

    assert (
        ask(client, "Which?", previous_response_id=first.id).output_text == f"email e_001 {EMAIL}"
    )


def test_a_short_token_that_an_earlier_turn_used_is_never_minted(serve, provider, store):
    client = serve({"tokens": {"style": "short"}}).client()
    conversation = client.conversations.create(items=[{"role": "user", "content": "Fill EMAIL_1"}])
    store.model = lambda _: [message("EMAIL_1 is EMAIL_2")]

    answer = ask(client, f"with {EMAIL}", conversation=conversation.id)

    assert provider.last.json["input"] == "with EMAIL_2"
    assert answer.output_text == f"EMAIL_1 is {EMAIL}"


def test_a_look_alike_that_is_a_value_is_not_kept_beyond_erasures_reach(serve, store):
    proxy = serve({"types": {"custom:patient": {"pattern": r"p_\d{4}"}}})
    first = ask(proxy.client(), f"p_4711 wants a_001 from {LINK}")

    kept = json.dumps(proxy.state.vault.get_link("response", first.id).data)
    assert "a_001" in kept
    assert "p_4711" not in kept
    assert "example" not in kept


@pytest.mark.parametrize(
    "text", [f"See [it]({LINK}).", json.dumps({"url": LINK}).replace("/", "\\/")]
)
def test_only_a_link_that_the_chain_held_is_restored(serve, store, stream, text):
    def model(context):
        mail, other = tokens_in(context)
        links = LINK.replace(EMAIL, mail), LINK.replace(EMAIL, other), f"https://x.example/{mail}"
        return [message(" ".join(links))]

    store.model = model
    client = serve().client()
    first = ask(client, f"{text} And mail {OTHER_EMAIL}", stream=stream)
    second = ask(client, "Again", stream=stream, previous_response_id=first.id)

    assert first.output_text.startswith(f"{LINK} ")
    assert len(tokens_in(first.output_text)) == 2
    assert second.output_text == client.responses.retrieve(first.id).output_text
    assert second.output_text == first.output_text
