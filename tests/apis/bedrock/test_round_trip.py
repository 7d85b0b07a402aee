"""boto3 and Anthropic's Bedrock client against the proxy, over sockets."""

import base64
import json
from contextlib import closing

import anthropic as anthropic_sdk
import pytest
from botocore.exceptions import ClientError

from tests.support import anthropic, bedrock
from tests.support.bedrock import assistant, checked, converse, reasoning, tool_use, user
from tests.support.provider import Chunks
from tests.support.proxies import CARD, EMAIL, NO_TRUST

ARN = "arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-v9:0"
TOOLS = {"tools": [{"toolSpec": {"name": "send_email", "inputSchema": {"json": {}}}}]}


@pytest.fixture
def start(serve, provider, monkeypatch):
    for name, value in bedrock.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    provider.answer = checked(bedrock.echo)
    return lambda policy=None, **settings: serve(policy, teams=bedrock.TEAMS, **settings)


def claude(proxy):
    return anthropic_sdk.AnthropicBedrock(
        base_url=proxy.url,
        aws_access_key=bedrock.ACCESS_KEY,
        aws_secret_key=bedrock.SECRET_KEY,
        aws_region="us-west-2",
        max_retries=0,
        http_client=anthropic_sdk.DefaultHttpxClient(verify=NO_TRUST),
    )


def ask_claude(sdk, messages, stream):
    request = {"model": ARN, "max_tokens": 9, "messages": messages}
    if not stream:
        return sdk.messages.create(**request)
    with sdk.messages.stream(**request) as streamed:
        return streamed.get_final_message()


def test_a_converse_tool_loop_keeps_its_signed_reasoning_and_its_prefix(start, provider, stream):
    def written(token):
        return reasoning(f"Mail {token}"), f"To {token}.", tool_use("send_email", {"to": token})

    proxy, messages = start(), [user(f"Mail {EMAIL}")]
    provider.answer = checked(lambda r: bedrock.reply(r, *written(r.token("email"))))
    with bedrock.client(proxy) as sdk:
        blocks, reason = converse(sdk, messages, stream=stream, model=ARN, toolConfig=TOOLS)
        result = {"toolUseId": "tooluse_1", "content": [{"json": {"delivered": EMAIL}}]}
        messages += [assistant(*blocks), user({"toolResult": result})]
        converse(sdk, messages, stream=stream, model=ARN, toolConfig=TOOLS)

    first, second = provider.received
    token = first.token("email")
    assert reason == "tool_use"
    assert assistant(*blocks) == assistant(written(token)[0], *written(EMAIL)[1:])
    assert EMAIL not in first.text + second.text
    assert second.json["messages"][:2] == [*first.json["messages"], assistant(*written(token))]
    assert second.json["system"] == first.json["system"]
    assert bedrock.signed_region(second) == "eu-west-1"
    assert "arn%3Aaws%3Abedrock" in second.path and "profile%2Feu" in second.path


def test_anthropics_client_runs_a_tool_loop(start, provider, stream):
    def answer(received):
        token = received.token("email")
        blocks = anthropic.text(f"To {token}"), anthropic.tool_use("send_email", {"to": token})
        return bedrock.invoke_reply(received, *blocks)

    proxy, messages = start(), [{"role": "user", "content": f"Mail {EMAIL}"}]
    provider.answer = checked(answer)
    with claude(proxy) as sdk:
        said, called = ask_claude(sdk, messages, stream).content
        result = {"type": "tool_result", "tool_use_id": called.id, "content": f"{EMAIL} has it"}
        messages += [{"role": "assistant", "content": [said, called]}]
        ask_claude(sdk, [*messages, {"role": "user", "content": [result]}], stream)

    assert (said.text, called.input) == (f"To {EMAIL}", {"to": EMAIL})
    assert not any(EMAIL in received.text for received in provider.received)
    assert bedrock.signed_region(provider.last) == "us-west-2"


def test_a_refused_call_raises_in_both_clients(start, provider, stream):
    proxy, said = start(), f"My card is {CARD}"

    provider.answer = lambda r: bedrock.reply(r, "Paying.", tool_use("pay", {"n": r.token("card")}))
    with bedrock.client(proxy) as sdk, pytest.raises(ClientError, match="tools") as raised:
        converse(sdk, said, stream=stream)
    code = raised.value.response["Error"]["Code"]
    assert code == ("validationException" if stream else "AccessDeniedException")

    provider.answer = lambda r: bedrock.invoke_reply(
        r, anthropic.tool_use("pay", {"n": r.token("card")})
    )
    with claude(proxy) as sdk, pytest.raises(anthropic_sdk.APIStatusError, match="tools"):
        ask_claude(sdk, [{"role": "user", "content": said}], stream)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frames: frames[:-2],
        lambda frames: [*frames[:-1], frames[-1][:20]],
        lambda frames: [frames[0], frames[1][:-5] + b"?" + frames[1][-4:], *frames[2:]],
        lambda frames: [],
    ],
    ids=["between frames", "inside a frame", "damaged", "empty"],
)
def test_a_stream_that_was_cut_raises_in_boto3(start, provider, spoil):
    proxy, native = start(), json.dumps({"anthropic_version": "1", "messages": []})

    with bedrock.client(proxy) as sdk:
        provider.answer = lambda _: Chunks(bedrock.EVENT_STREAM, spoil(bedrock.frames("Hello")))
        with pytest.raises(ClientError, match="modelStreamErrorException"):
            converse(sdk, "Hi", stream=True)

        provider.answer = lambda r: Chunks(
            bedrock.EVENT_STREAM, spoil(bedrock.invoke_reply(r, anthropic.text("Hello")))
        )
        with pytest.raises(ClientError, match="modelStreamErrorException"):
            events = sdk.invoke_model_with_response_stream(modelId="m", body=native)["body"]
            with closing(events):
                list(events)


def test_the_providers_own_exception_ends_a_stream_without_its_held_call(start, provider):
    proxy, got = start(), []
    throttled = bedrock.frame("throttlingException", {"message": "slow down"}, "exception")
    frames = [*bedrock.frames(tool_use("send_email", {"to": "x"}))[:-2], throttled]
    provider.answer = lambda _: Chunks(bedrock.EVENT_STREAM, frames)

    with bedrock.client(proxy) as sdk, pytest.raises(ClientError, match="slow down"):
        events = sdk.converse_stream(modelId="m", messages=[user("Hi")])["stream"]
        with closing(events):
            got.extend(events)
    assert got == [{"messageStart": {"role": "assistant"}}]


def test_tokens_are_counted_on_the_masked_request(start, provider):
    proxy = start()
    provider.answer = checked(lambda _: {"inputTokens": 7})

    with bedrock.client(proxy) as sdk:
        counted = sdk.count_tokens(modelId="m", input={"converse": {"messages": [user(EMAIL)]}})
    with claude(proxy) as sdk:
        sdk.messages.count_tokens(model="m", messages=[{"role": "user", "content": EMAIL}])

    plain, wrapped = provider.received
    inner = base64.b64decode(wrapped.json["input"]["invokeModel"]["body"]).decode()
    assert counted["inputTokens"] == 7
    for text in (plain.text, inner):
        assert EMAIL not in text and "{{email:" in text and "placeholder" in text


def test_another_models_body_is_refused_by_name_unless_its_route_is_passed(start, provider):
    request = {"modelId": "amazon.titan-embed-text-v2:0", "body": json.dumps({"inputText": "Hi"})}
    provider.answer = checked(lambda _: {"embedding": [0.5]})

    with bedrock.client(start()) as sdk, pytest.raises(ClientError, match="titan-embed-text-v2:0"):
        sdk.invoke_model(**request)
    assert not provider.received

    passing = start({"pass_routes": ["POST /model/amazon.titan-embed*"]}, folder="passing")
    with bedrock.client(passing) as sdk:
        assert json.load(sdk.invoke_model(**request)["body"]) == {"embedding": [0.5]}


def test_the_metadata_header_is_scanned_and_a_guardrail_goes_on(start, provider):
    proxy = start()
    provider.answer = checked(bedrock.invoke_reply)

    with bedrock.client(proxy) as sdk:
        sdk.invoke_model(
            modelId="m",
            body=json.dumps({"anthropic_version": "1", "messages": []}),
            requestMetadata=json.dumps({"team": "billing", "user": EMAIL}),
            guardrailIdentifier="abc123",
        )["body"].read()

    labels = json.loads(provider.last.headers["x-amzn-bedrock-request-metadata"])
    assert labels["team"] == "billing" and labels["user"].startswith("id_")
    assert provider.last.headers["x-amzn-bedrock-guardrailidentifier"] == "abc123"


def test_observing_signs_the_original_bytes_and_records_the_denial(start, provider, stream):
    proxy = start({"mode": "observe"})
    provider.answer = checked(lambda r: bedrock.reply(r, tool_use("pay", {"card": CARD})))

    with bedrock.client(proxy) as sdk:
        blocks, _ = converse(sdk, f"My card is {CARD}", stream=stream)

    assert blocks == [tool_use("pay", {"card": CARD})] and CARD in provider.last.text
    assert proxy.records("denial")


def test_a_reply_that_is_too_large_is_paid_for_once(start, provider):
    proxy = start(limits={"body_size": "1KB"})
    provider.answer = lambda _: bedrock.whole("x" * 2000)

    with bedrock.client(proxy, attempts=3) as sdk, pytest.raises(ClientError, match="body_size"):
        converse(sdk, "Hi")
    assert len(provider.received) == 1
