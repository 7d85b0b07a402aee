"""Files in Converse and InvokeModel, through boto3 and over sockets."""

import base64
import json

import pytest
from botocore.exceptions import ClientError

from tests.support import anthropic, bedrock
from tests.support.bedrock import assistant, checked, converse, tool_use, user
from tests.support.documents import docx, ids, paragraph, pdf, picture, saved, text_layer
from tests.support.proxies import EMAIL


@pytest.fixture
def start(serve, provider, monkeypatch):
    for name, value in bedrock.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    provider.answer = checked(lambda received: bedrock.reply(received, "Done"))
    return lambda policy=None: bedrock.client(serve(policy, teams=bedrock.TEAMS))


def document(name, file_format, data):
    return {"document": {"name": name, "format": file_format, "source": {"bytes": data}}}


def bytes_of(block):
    return base64.b64decode(block["document"]["source"]["bytes"])


def test_documents_are_masked_and_their_tokens_restored(start, provider):
    def quote_the_table(received):
        table = received.json["messages"][0]["content"][1]
        return bedrock.reply(received, bytes_of(table).decode())

    provider.answer = checked(quote_the_table)
    result = {"toolUseId": "tooluse_1", "content": [document("c", "docx", docx(paragraph(EMAIL)))]}
    table = f"part,owner\nhinge,{EMAIL}\n"
    messages = [
        user(document("a", "pdf", pdf([f"Mail {EMAIL}"])), document("b", "csv", table.encode())),
        assistant(tool_use("read", {})),
        user({"toolResult": result}),
    ]
    with start() as sdk:
        [answer], _ = converse(sdk, messages, stream=True)

    first, _, last = (message["content"] for message in provider.last.json["messages"])
    sent = [*first, *last[0]["toolResult"]["content"]]
    assert [block["document"]["name"] for block in sent] == ["a", "b", "c"]
    assert [block["document"]["format"] for block in sent] == ["pdf", "txt", "txt"]
    assert ids(text_layer(bytes_of(sent[0]))[0]) == "Mail <e_001>"
    assert "hinge,<e_001>" in ids(bytes_of(sent[1]).decode())
    assert "<e_001>" in ids(bytes_of(sent[2]).decode())
    assert table in answer["text"]


def test_an_image_is_refused_by_default_and_can_be_omitted(start, provider):
    image = {"image": {"format": "png", "source": {"bytes": saved(picture(EMAIL))}}}
    with start() as sdk, pytest.raises(ClientError, match="attachments"):
        converse(sdk, [user("See", image)])
    assert not provider.received

    with start({"attachments": "omit"}) as sdk:
        converse(sdk, [user("See", image)])
    assert [list(block) for block in provider.last.json["messages"][0]["content"]] == [["text"]] * 2


def test_a_pdf_in_anthropics_body_is_masked(start, provider):
    provider.answer = checked(lambda received: bedrock.invoke_reply(received, anthropic.text("Ok")))
    data = base64.b64encode(pdf([f"Mail {EMAIL}"])).decode()
    source = {"type": "base64", "media_type": "application/pdf", "data": data}
    messages = [{"role": "user", "content": [{"type": "document", "source": source}]}]
    body = {"anthropic_version": "bedrock-2023-05-31", "max_tokens": 9, "messages": messages}

    with start() as sdk:
        sdk.invoke_model(modelId="anthropic.claude-v9:0", body=json.dumps(body))["body"].read()

    sent = provider.last.json["messages"][0]["content"][0]["source"]["data"]
    assert ids(text_layer(base64.b64decode(sent))[0]) == "Mail <e_001>"
