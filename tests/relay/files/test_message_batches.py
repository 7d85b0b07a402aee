"""Anthropic's batch client against the proxy, over sockets."""

import json

import pytest
from aiohttp import web
from anthropic import BadRequestError, PermissionDeniedError

from tests.support import anthropic
from tests.support.anthropic import text, tool_use
from tests.support.provider import TOKEN
from tests.support.proxies import CARD, EMAIL, OTHER_EMAIL, keyed_teams

BATCH_ID = "msgbatch_1"


class Batches:
    """Runs one batch at once. `model(params)` gives each reply's blocks."""

    def __init__(self, provider):
        self.model = lambda params: [text(params["messages"][-1]["content"])]
        self.requests = []
        self._url = provider.url
        provider.answer = self._answer

    def _answer(self, received):
        path = received.path.partition("?")[0]
        if path.endswith("/results"):
            lines = (json.dumps(self._result(request)) for request in reversed(self.requests))
            return web.Response(text="\n".join(lines) + "\n", content_type="application/binary")
        if received.raw:
            self.requests = received.json["requests"]
        url = f"{self._url}/messages/batches/{BATCH_ID}/results"
        batch = {"id": BATCH_ID, "type": "message_batch", "results_url": url}
        is_list = received.method == "GET" and path.endswith("/batches")
        return {"data": [batch], "has_more": False} if is_list else batch

    def _result(self, request):
        result = {"type": "succeeded", "message": anthropic.whole(self.model(request["params"]))}
        return {"custom_id": request["custom_id"], "result": result}


@pytest.fixture
def batches(provider):
    return Batches(provider)


def request(name, content):
    params = {"model": "m", "max_tokens": 9, "messages": [{"role": "user", "content": content}]}
    return {"custom_id": name, "params": params}


def run(sdk, *requests):
    batch = sdk.messages.batches.create(requests=requests)
    return {line.custom_id: line.result for line in sdk.messages.batches.results(batch.id)}


def test_each_request_is_masked_and_its_result_restored_through_the_proxy(serve, provider, batches):
    proxy = serve(teams={"a": {}})
    said = {"first": f"Mail {EMAIL}", f"card-{CARD}": f"Mail {OTHER_EMAIL}"}

    with anthropic.client(proxy, prefix="/teams/a") as sdk:
        results = run(sdk, *(request(name, content) for name, content in said.items()))
        (listed,) = sdk.messages.batches.list()
        sdk.messages.batches.cancel(BATCH_ID)
        sdk.messages.batches.delete(BATCH_ID)

    assert {name: result.message.content[0].text for name, result in results.items()} == said
    assert not any(value in provider.received[0].text for value in (EMAIL, OTHER_EMAIL, CARD))
    assert [each["custom_id"][:3] for each in batches.requests] == ["fir", "id_"]
    assert listed.results_url == f"{proxy.url}/teams/a/v1/messages/batches/{BATCH_ID}/results"


def test_a_result_gets_no_other_requests_values_and_a_refused_call_spoils_only_itself(
    serve, batches
):
    def model(params):
        own = TOKEN.findall(json.dumps(params))
        others = TOKEN.findall(json.dumps(batches.requests[0]))
        return [tool_use("pay", {"card": own[0]})] if own else [text(others[0])]

    batches.model = model
    with anthropic.client(serve()) as sdk:
        results = run(sdk, request("pay", f"Card {CARD}"), request("spy", "Hello"))

    assert (results["pay"].type, results["pay"].error.error.type) == ("errored", "permission_error")
    assert TOKEN.fullmatch(results["spy"].message.content[0].text)


def test_a_citation_points_into_the_clients_document(serve, batches):
    document = f"Ask {EMAIL}. It rains."

    def model(params):
        sent = params["messages"][0]["content"][0]["source"]["data"]
        place = {"start_char_index": sent.index("It"), "end_char_index": len(sent)}
        return [text("Rain.", citations=[{"type": "char_location", "document_index": 0, **place}])]

    batches.model = model
    block = {"type": "document", "source": {"type": "text", "data": document}}
    with anthropic.client(serve()) as sdk:
        (cited,) = run(sdk, request("a", [block]))["a"].message.content[0].citations

    assert document[cited.start_char_index : cited.end_char_index] == "It rains."


def test_a_bad_request_refuses_the_batch_and_is_named(serve, provider, batches):
    proxy = serve({"types": {"card": {"model": "block"}}})

    with anthropic.client(proxy) as sdk:
        with pytest.raises(PermissionDeniedError, match=r"requests\[1\]: .* policy blocks"):
            run(sdk, request("a", "Hello"), request("b", f"Card {CARD}"))
        with pytest.raises(BadRequestError, match=r"requests\[1\] has the same"):
            run(sdk, request("a", "Hello"), request("a", "Hello"))
    assert not provider.received
    assert [record["action"] for record in proxy.records("request")] == ["refused", "refused"]


def test_another_team_neither_sees_nor_reads_a_batch(serve, batches):
    proxy = serve(teams=keyed_teams("a", "b"))
    with anthropic.client(proxy, "a-key") as sdk:
        run(sdk, request("a", EMAIL))

    with anthropic.client(proxy, "b-key") as sdk:
        assert not list(sdk.messages.batches.list())
    path = f"/v1/messages/batches/{BATCH_ID}/results"
    assert proxy.http.get(path, headers={"x-api-key": "b-key"}).status_code == 400


def test_observing_sends_the_batch_as_it_is_and_still_serves_its_results(serve, provider, batches):
    proxy = serve({"mode": "observe"}, teams=keyed_teams("a"))

    with anthropic.client(proxy, "a-key") as sdk:
        assert run(sdk, request("a", EMAIL))["a"].message.content[0].text == EMAIL

    assert batches.requests == [request("a", EMAIL)]
    assert {received.headers["x-api-key"] for received in provider.received} == {"provider-key"}
    assert proxy.records("request")[0]["masked"] == {"email": 1}


def test_results_url_follows_a_load_balancers_name_for_the_proxy(serve, batches):
    headers = {"x-forwarded-proto": "https", "x-forwarded-host": "llm.acme.example"}

    batch = serve().http.get(f"/v1/messages/batches/{BATCH_ID}", headers=headers).json()

    assert batch["results_url"].startswith("https://llm.acme.example/v1/messages/batches/")
