import base64
import json
import re

from proxy.apis.bedrock.converse import Converse
from proxy.restoring.reply import ReplyRestorer
from tests.support import bedrock
from tests.support.bedrock import assistant, tool_use, user
from tests.support.boundary import policy_of
from tests.support.exempt import assert_only_listed_paths_leak, mask
from tests.support.proxies import EMAIL, OTHER_EMAIL
from tests.support.request_types import converse_requests

CACHE_POINT = {"cachePoint": {"type": "default"}}


def sent(body, **policy):
    return mask(Converse(), body, **policy)[0]


def test_a_planted_value_reaches_the_provider_only_at_the_listed_paths():
    assert_only_listed_paths_leak("Bedrock Converse", Converse(), *converse_requests())


def test_a_growing_conversation_keeps_its_prefix_and_the_note_follows_the_cache_point():
    result = {"toolResult": {"toolUseId": "tooluse_1", "content": [{"text": OTHER_EMAIL}]}}
    turns = [user("Hi"), assistant("Yes?"), user(EMAIL), assistant(tool_use("f", {"q": EMAIL}))]
    turns.append(user(result))
    fixed = {"toolConfig": {"tools": []}, "system": [{"text": "Be brief."}, CACHE_POINT]}

    bodies = [sent({**fixed, "messages": turns[:count]}) for count in (1, 3, 5)]

    for body in bodies:
        assert body["messages"] == bodies[-1]["messages"][: len(body["messages"])]
        assert body["system"] == [*fixed["system"], bodies[-1]["system"][2]]
    assert OTHER_EMAIL not in json.dumps(bodies)


def test_a_documents_name_stays_legal_and_a_citation_points_into_the_clients_text():
    api, text = Converse(), f"Ask {EMAIL}. It rains."
    document = {"name": f"Notes of {EMAIL}", "format": "txt", "source": {"text": text}}
    labels = {"team": "billing", "user": EMAIL}
    request = {"messages": [user({"document": document})], "requestMetadata": labels}
    body, masked = mask(api, request)
    seen = body["messages"][0]["content"][0]["document"]
    place = {"documentIndex": 0, "start": 4, "end": seen["source"]["text"].index(". It")}
    quoted = [{"text": seen["source"]["text"][4 : place["end"]]}]
    citation = {"title": seen["name"], "sourceContent": quoted, "location": {"documentChar": place}}

    cited = {"citationsContent": {"citations": [citation]}}
    api.restore(bedrock.whole(cited), ReplyRestorer(masked, policy_of()))

    assert re.fullmatch(r"[a-z0-9-]+", seen["name"])
    assert re.fullmatch(r"\w+", body["requestMetadata"]["user"])
    assert (citation["title"], quoted) == (document["name"], [{"text": EMAIL}])
    assert text[place["start"] : place["end"]] == EMAIL


def test_a_schema_inside_a_string_takes_tokens():
    schema = json.dumps({"type": "string", "format": "email"})
    output = {"textFormat": {"structure": {"jsonSchema": {"schema": schema}}}}

    body = sent({"outputConfig": output, "messages": [user(EMAIL)]})

    widened = body["outputConfig"]["textFormat"]["structure"]["jsonSchema"]["schema"]
    assert len(json.loads(widened)["anyOf"]) == 2


def test_a_document_in_a_tools_result_is_masked(serve, provider):
    source = {"bytes": base64.b64encode(f"to\n{EMAIL}\n".encode()).decode()}
    document = {"document": {"name": "list", "format": "csv", "source": source}}
    body = {"messages": [user({"toolResult": {"toolUseId": "t", "content": [document]}})]}
    provider.answer = lambda _: {}

    serve(teams=bedrock.TEAMS).post(body, "/model/m/converse")

    (block,) = provider.last.json["messages"][0]["content"][0]["toolResult"]["content"]
    text = base64.b64decode(block["document"]["source"]["bytes"]).decode()
    assert block["document"]["name"] == "list" and "{{email:" in text and EMAIL not in text
