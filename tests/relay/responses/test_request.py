"""Nothing in a request leaves unread, but for the paths that the manual lists."""

import json

import pytest
from openai.types.conversations import (
    ConversationCreateParams,
    ConversationUpdateParams,
    ItemCreateParams,
)
from openai.types.responses import InputTokenCountParams, ResponseCompactParams
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

from proxy.apis.openai.responses import Responses, StoredItems
from proxy.errors import RefusalError
from tests.support.exempt import assert_only_listed_paths_leak, mask
from tests.support.proxies import EMAIL

REQUESTS = {
    ResponseCreateParamsStreaming: Responses,
    ResponseCompactParams: Responses,
    InputTokenCountParams: Responses,
    ConversationCreateParams: StoredItems,
    ConversationUpdateParams: StoredItems,
    ItemCreateParams: StoredItems,
}


def sent(body, api=Responses, **policy):
    return json.dumps(mask(api(), body, **policy)[0])


def test_a_value_in_any_string_of_the_sdks_types_leaves_only_at_exempt_paths():
    assert_only_listed_paths_leak("Responses", lambda kind: REQUESTS[kind](), *REQUESTS)


@pytest.mark.parametrize(
    "body",
    [
        {"input": [{"type": "hologram", "frames": [{"caption": EMAIL, EMAIL: 1}]}]},
        {"input": [{"role": "user", "content": [{"type": "hologram", "caption": EMAIL}]}]},
        {"input": [{"type": "function_call", "arguments": {"id": EMAIL, "name": EMAIL}}]},
        {"input": [{"type": "function_call_output", "output": {"type": EMAIL, "id": EMAIL}}]},
        {"input": [{"type": "function_call_output", "output": [{"type": EMAIL, "id": EMAIL}]}]},
        {"input": [EMAIL, [EMAIL]], "instructions": [EMAIL], "tools": {"name": EMAIL}},
        {"input": {"role": "user", "content": EMAIL}, "prompt": EMAIL, "text": EMAIL},
        {"input": [{"type": [EMAIL], "id": {"a": EMAIL}}], "conversation": [EMAIL]},
        {"client_metadata": {"user": EMAIL}, "tools": [{"type": "hologram", "hint": EMAIL}]},
    ],
)
def test_unknown_types_and_shapes_are_scanned(body):
    assert EMAIL not in sent(body)


def said(part):
    return {"role": "user", "content": [part]}


@pytest.mark.parametrize(
    "item",
    [
        said({"type": "input_image", "image_url": "data:image/png;base64,AAAA"}),
        said({"type": "input_file", "file_id": "file-1"}),
        said({"type": "input_file", "file_data": "AAAA"}),
        said({"type": "input_audio", "audio_url": "https://x.example/a.wav"}),
        {"type": "function_call_output", "output": [{"type": "input_image", "file_id": "file-1"}]},
        {"type": "computer_call_output", "output": {"image_url": "data:image/png;base64,AAAA"}},
        {"type": "image_generation_call", "result": "AAAA"},
    ],
)
def test_media_goes_only_where_the_policy_allows_it(item):
    text = json.dumps({"input": [item]})

    with pytest.raises(RefusalError, match="attachments: allow"):
        sent(json.loads(text))
    assert sent(json.loads(text), attachments="allow") == text


def test_field_rules_reach_a_tools_output():
    output = {"type": "function_call_output", "output": json.dumps({"notes": "likes walnuts"})}

    assert "walnuts" not in sent({"input": [output]}, fields={"notes": "text"})


def test_settings_are_never_taken_for_values():
    words = ["xhigh", "flex", "concise", "required", "in_progress", "final_answer", "input_text"]
    reasoning = {"effort": "xhigh", "summary": "concise"}
    body = {
        "reasoning": reasoning,
        "service_tier": "flex",
        "tool_choice": "required",
        "tools": [{"type": "image_generation", "quality": "xhigh"}],
        "input": [
            said({"type": "input_text", "text": "Hello"}),
            {"role": "assistant", "status": "in_progress", "phase": "final_answer"},
            {"type": "image_generation_call", "quality": "xhigh"},
            {"type": "configuration_update", "reasoning": reasoning},
        ],
    }
    policy = {"types": {"custom:word": {"terms": words}}, "tokens": {"note": "never"}}

    assert sent(body, **policy) == json.dumps(body)
    assert not [word for word in words if word in sent({"input": " ".join(words)}, **policy)]
