"""Headers that could carry a value out, or drop a rule."""

import pytest

from tests.operations.checks import assert_refused
from tests.operations.sockets import body, connect, head, response
from tests.support.proxies import CARD, EMAIL, NAME, PASSWORD


@pytest.mark.parametrize("name", ["Types", "Session", "Corpus"])
def test_a_repeated_coatcheck_header_is_refused(serve, provider, name):
    values = ('{"a": ["Bluebird"]}', '{"b": ["Redwing"]}') if name == "Types" else ("a", "b")
    headers = [(f"X-Coatcheck-{name}", values[0]), (f"x-coatcheck-{name.lower()}", values[1])]

    reply = serve().http.post("/v1/chat/completions", content=body("Bluebird"), headers=headers)

    assert_refused(reply, 400, "invalid_request", "more than once")
    assert provider.received == []


@pytest.mark.parametrize(
    "key",
    [
        f"refund-{EMAIL}",
        "refund-odo.brenn%40quillmoor.example",
        f"charge_{CARD}_1",
        "welcome-mira-holt-2",
        "holt/7",
        f"rotate{PASSWORD}",
    ],
)
def test_an_idempotency_key_that_holds_a_value_leaves_as_a_stable_hash(serve, provider, key):
    proxy = serve()

    for _ in range(2):
        proxy.post(f"I am {NAME}. password={PASSWORD}", headers={"idempotency-key": key})

    first, retry = (received.headers["idempotency-key"] for received in provider.received)
    assert first == retry and first.startswith("id_")


@pytest.mark.parametrize("key", ["order-1207-try-2", "retry-3f2b8c1e-4155-4552-9671-0c1d9e52aa47"])
def test_any_other_idempotency_key_leaves_as_it_is(serve, provider, key):
    serve().post(f"I am {NAME}.", headers={"idempotency-key": key})

    assert provider.last.headers["idempotency-key"] == key


def test_headers_over_the_limit_are_refused_even_if_they_arrive_at_once(serve, provider):
    proxy = serve()
    start = head(len(body())).replace(b"host:", b"x: " + b"x" * 140_000 + b"\r\nhost:")

    with connect(proxy, start + body()) as client, response(client) as reply:
        assert reply.status == 400
        assert b"headers are over" in reply.read()
    assert provider.received == []
