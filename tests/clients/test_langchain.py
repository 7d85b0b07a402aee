"""`langchain-openai`."""

import functools
import operator

import openai
import pytest
from langchain_core.messages import HumanMessage, ToolMessage
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from pydantic import BaseModel

from tests.clients.model import MAIL, MAIL_THE_CARD, RECEIPT, SUM_UP, SUMMARY, TASK, Model, say
from tests.support.provider import TOKEN
from tests.support.proxies import EMAIL


class Mail(BaseModel):
    """Sends mail."""

    model_config = {"title": "mail"}
    to: str


@pytest.fixture
def settings(serve):
    with openai.DefaultHttpxClient() as http:
        url = f"{serve().url}/v1"
        yield {"base_url": url, "api_key": "sk-test", "max_retries": 0, "http_client": http}


@pytest.fixture(params=[False, True], ids=["chat", "responses"])
def llm(request, settings):
    return ChatOpenAI(model="m", use_responses_api=request.param, **settings)


def ask(llm, messages, stream):
    bound = llm.bind_tools([Mail])
    if stream:
        return functools.reduce(operator.add, bound.stream(messages))
    return bound.invoke(messages)


def test_a_tool_run(llm, provider, stream):
    provider.answer = Model(MAIL, SUM_UP)
    messages = [HumanMessage(TASK)]

    first = ask(llm, messages, stream)
    (call,) = first.tool_calls
    last = ask(llm, [*messages, first, ToolMessage(RECEIPT, tool_call_id=call["id"])], stream)

    assert (call["args"], last.text) == ({"to": EMAIL}, SUMMARY)


def test_a_refused_call_raises(llm, provider, stream):
    provider.answer = Model(MAIL_THE_CARD)

    # LangChain turns a Responses stream's failure into a ValueError.
    with pytest.raises((openai.APIError, ValueError), match="call to mail was withheld"):
        ask(llm, TASK, stream)


def test_structured_output(llm, provider):
    provider.answer = Model(say('{{"to": "{email[0]}"}}'))

    assert llm.with_structured_output(Mail).invoke(TASK) == Mail(to=EMAIL)


def test_a_document_and_a_query_share_their_tokens(settings, provider):
    provider.answer = lambda received: {
        "data": [{"index": n, "embedding": [n, 0.5]} for n in range(len(received.json["input"]))]
    }
    embeddings = OpenAIEmbeddings(check_embedding_ctx_length=False, **settings)

    assert embeddings.embed_documents([RECEIPT, TASK]) == [[0, 0.5], [1, 0.5]]
    assert embeddings.embed_query(f"Who is {EMAIL}?") == [0, 0.5]

    documents, query = provider.received
    assert query.token("email") in TOKEN.findall(documents.json["input"][1])
