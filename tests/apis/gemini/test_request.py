import base64
import json

import pytest

from proxy.apis.gemini import CountTokens, Embed, Generate, Predict
from proxy.apis.gemini.spelling import snake_case
from proxy.apis.providers import PROVIDERS
from proxy.errors import RefusalError
from proxy.server.routes import address_of
from tests.support.exempt import assert_only_listed_paths_leak, mask
from tests.support.gemini import call, model, user
from tests.support.proxies import EMAIL, OTHER_EMAIL
from tests.support.request_types import gemini_requests


def sent(body, api=Generate, **policy):
    return mask(api(), body, **policy)[0]


@pytest.mark.parametrize("spelt", [str, snake_case])
def test_a_planted_value_reaches_the_provider_only_at_the_listed_paths(spelt):
    generate, embed = gemini_requests(snake_case=spelt is snake_case)
    apis = {generate: Generate(), embed: Embed()}

    assert_only_listed_paths_leak("Gemini", apis.get, *apis, spelt=spelt)


@pytest.mark.parametrize(
    "body",
    [
        {"contents": {"parts": {"text": EMAIL}}},
        {"contents": EMAIL, "system_instruction": EMAIL},
        {"systemInstruction": user("Hi"), "system_instruction": user(EMAIL)},
        {"contents": [model(call("f", {"thoughtSignature": EMAIL, "id": EMAIL}))]},
        {"generate_content_request": {"contents": [user(EMAIL)]}, "contents": [user(EMAIL)]},
    ],
)
def test_other_shapes_are_masked_too(body):
    for api in (Generate, CountTokens):
        out = json.dumps(sent(body, api))
        assert EMAIL not in out and "{{email:" in out


def test_a_growing_conversation_keeps_its_prefix():
    result = {"functionResponse": {"name": "look_up", "response": {"email": OTHER_EMAIL}}}
    turns = [user("Hi"), model("Yes?"), user(EMAIL), model(call("look_up", {"q": EMAIL}))]
    turns.append(user(result))
    tools = [{"functionDeclarations": [{"name": "look_up"}]}]

    bodies = [sent({"tools": tools, "contents": turns[:count]}) for count in (1, 3, 5)]

    for body in bodies:
        assert body["contents"] == bodies[-1]["contents"][: len(body["contents"])]
        assert body["systemInstruction"] == bodies[-1]["systemInstruction"]
    assert OTHER_EMAIL not in json.dumps(bodies)


def test_the_note_joins_the_instruction_in_the_clients_spelling_unless_a_cache_holds_that():
    own = sent({"system_instruction": user("Be brief."), "contents": [user(EMAIL)]})
    cached = sent({"cached_content": "cachedContents/1", "contents": [user(EMAIL)]})

    first, note = own["system_instruction"]["parts"]
    assert (first, own.keys()) == ({"text": "Be brief."}, {"system_instruction", "contents"})
    assert cached.keys() == {"cached_content", "contents"}
    assert cached["contents"][0]["parts"][0] == note


def test_a_label_with_a_value_becomes_one_that_google_takes():
    labels = sent({"labels": {"team": "billing", "user": EMAIL}})["labels"]

    assert labels["team"] == "billing" and labels["user"].replace("_", "").isalnum()


def test_an_inline_file_is_masked_and_a_picture_is_refused(serve, provider):
    def blob(data, media_type):
        encoded = base64.urlsafe_b64encode(data).decode()
        return {"contents": [user({"inline_data": {"mime_type": media_type, "data": encoded}})]}

    proxy = serve(teams={"default": {"upstream": {"gemini": "main"}}})
    provider.answer, path = lambda _: {}, "/v1/models/m:generateContent"

    assert proxy.post(blob(f"to\n{EMAIL}\n".encode(), "text/csv"), path).status_code == 200
    (part,) = provider.last.json["contents"][0]["parts"]
    text = part.get("text") or base64.b64decode(part["inlineData"]["data"]).decode()
    assert "{{email:" in text and EMAIL not in text
    refused = proxy.post(blob(b"\x89PNG\r\n\x1a\n", "image/png"), path).json()["error"]
    assert refused["details"][0]["reason"] == "not_inspectable"


def test_predict_takes_only_embeddings():
    assert EMAIL not in json.dumps(sent({"instances": [{"content": EMAIL}]}, Predict))
    with pytest.raises(RefusalError, match="only for embeddings"):
        sent({"instances": [{"prompt": "A cat", "referenceImages": []}]}, Predict)


@pytest.mark.parametrize(
    ("path", "host"),
    [
        ("/v1beta/models/m", "generativelanguage"),
        ("/v1/publishers/google/models/m", "aiplatform"),
        ("/v1/projects/p/locations/global/publishers/google/models/m", "aiplatform"),
        ("/v1/projects/p/locations/eu/endpoints/1", "aiplatform.eu.rep"),
        ("/v1beta1/projects/p/locations/us-east5/endpoints/1", "us-east5-aiplatform"),
    ],
)
def test_with_no_upstream_the_path_picks_one_of_googles_hosts(path, host):
    path += ":generateContent"

    assert address_of("POST", path).route.provider.name == "gemini"
    assert PROVIDERS["gemini"].url_for(None, path) == f"https://{host}.googleapis.com{path}"


def test_what_is_no_location_enters_no_host_name():
    path = "/v1/projects/p/locations/evil.example%2F/endpoints/1:generateContent"

    assert address_of("POST", path).route is None
    assert PROVIDERS["gemini"].url_for(None, path).startswith("https://generativelanguage.google")
