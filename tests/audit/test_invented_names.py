"""A model or a client can put a value where the trail expects a name."""

import pytest

from tests.support import chat
from tests.support.proxies import EMAIL, keyed_teams


@pytest.mark.parametrize(
    "written", ["{{ssn:457219083:123456789abc}}", "{{ssn:ssn_457219083}}", "SSN_457219083"]
)
def test_an_invented_token_is_flagged_without_the_value_in_it(serve, provider, written):
    proxy = serve({"tokens": {"style": "capability" if "{" in written else "short"}})
    provider.answer = lambda got: chat.reply(got, written)

    proxy.post(EMAIL)

    (record,) = proxy.records("unresolved")
    assert record["token"].lower() in ("ssn:?", "ssn_?")


def test_a_refusal_is_recorded_without_a_model_name_that_holds_a_value(serve):
    proxy = serve(teams=keyed_teams("a", upstream={"bedrock": "main"}))

    reply = proxy.post({"prompt": "Hi"}, "/model/tuned-457-21-9083/invoke", key="a-key")

    assert reply.json()["reason"] == "not_inspectable"
    assert "457-21-9083" not in proxy.records("request")[0]["detail"]
