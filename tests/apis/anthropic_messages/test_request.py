import pytest
from anthropic.types import message_count_tokens_params, message_create_params
from anthropic.types.beta import message_create_params as beta_create_params

from proxy.apis import jsonio
from proxy.apis.anthropic import Messages
from proxy.errors import RefusalError
from tests.support.anthropic import text
from tests.support.chat import user
from tests.support.exempt import assert_only_listed_paths_leak, mask
from tests.support.provider import TOKEN
from tests.support.proxies import EMAIL, OTHER_EMAIL

CACHED = {"cache_control": {"type": "ephemeral"}}


def sent(body, **policy):
    return mask(Messages(), body, **policy)[0]


def test_a_planted_value_reaches_the_provider_only_at_the_listed_paths():
    assert_only_listed_paths_leak(
        "Anthropic Messages",
        Messages(),
        message_create_params.MessageCreateParamsStreaming,
        message_count_tokens_params.MessageCountTokensParams,
        beta_create_params.MessageCreateParamsStreaming,
    )


@pytest.mark.parametrize(
    "content",
    [
        [f"cc {EMAIL}", [f"cc {EMAIL}"]],
        text(EMAIL),
        [{"type": "new_kind", "signature": EMAIL, "id": EMAIL, "data": {EMAIL: [EMAIL]}}],
        [{"type": "thinking", "thinking": EMAIL, "signature": ""}],
        [{"type": "compaction", "content": EMAIL}],
        [{"type": "new_kind", "source": EMAIL}],
        [{"type": "tool_use", "input": {"type": "thinking", "signature": EMAIL, "id": EMAIL}}],
    ],
)
def test_other_shapes_are_masked_too(content):
    message = {"role": "assistant", "content": content}
    body = {"system": [text(f"Owner: {OTHER_EMAIL}")], "messages": [message], "input": [EMAIL]}

    out = jsonio.dumps(sent(body)).decode()

    assert EMAIL not in out and OTHER_EMAIL not in out
    assert len(set(TOKEN.findall(out))) == 2


@pytest.mark.parametrize(
    "block",
    [
        {"type": "image", "source": {"type": "base64", "data": "AAAA"}},
        {"type": "image", "source": {"type": "text", "data": "AAAA"}},
        {"type": "document", "source": {"type": "url", "url": "https://x.example/a.pdf"}},
        {"type": "document", "source": {"type": "file", "file_id": "file_1"}},
        {"type": "video", "source": {"type": "new_kind", "bytes": "AAAA"}},
        {"type": "container_upload", "file_id": "file_1"},
    ],
)
def test_media_is_refused_unless_allowed_and_then_untouched(block):
    body = {"messages": [user([{"type": "tool_result", "content": [block]}])]}

    with pytest.raises(RefusalError, match="attachments: allow"):
        sent(body)
    assert sent(body, attachments="allow") == body


def test_the_note_follows_the_cached_system_blocks():
    billing = "x-anthropic-billing-header: cc_version=2.1.37.0d9; cc_entrypoint=cli; cch=fa690;"
    system = [text(billing), text("You are an agent.", **CACHED)]

    *own, note = sent({"system": system, "messages": [user(EMAIL)]})["system"]

    assert own == system
    assert "placeholder" in note["text"]
    assert sent({"messages": [user(EMAIL)]})["system"] == note["text"]
    assert "system" not in sent({"messages": [user("Hello")]})


def test_a_legend_follows_its_message_however_the_client_spells_it():
    said, policy = "Ask Mrs Ortolan Vey.", {"detect": {"names": "fast"}}
    policy["tokens"] = {"hints": ["gender"]}

    plain = sent({"messages": [user(said)]}, **policy)["messages"]

    assert plain == sent({"messages": [user([text(said)])]}, **policy)["messages"]
    assert plain[0]["content"][1]["text"].endswith("gender=female")


def test_binding_schemas_admit_tokens_and_the_user_id_is_hashed():
    schema = {"type": "string", "format": "email"}
    body = sent(
        {
            "tools": [{"name": "a", "strict": True, "input_schema": dict(schema)}],
            "output_config": {"format": {"type": "json_schema", "schema": dict(schema)}},
            "metadata": {"user_id": "customer-17"},
        }
    )

    assert "anyOf" in body["tools"][0]["input_schema"]
    assert "anyOf" in body["output_config"]["format"]["schema"]
    assert body["metadata"]["user_id"].startswith("id_")


def test_settings_are_never_taken_for_values():
    config = {"output_config": {"effort": "xhigh"}}
    body = {**config, "speed": "fast", "messages": [{"role": "system", **config}]}

    assert sent(body, types={"custom:word": {"terms": ["xhigh", "fast"]}}) == body
