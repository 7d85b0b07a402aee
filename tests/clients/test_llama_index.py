"""LlamaIndex, which reads OPENAI_API_BASE and not OPENAI_BASE_URL."""

import openai
import pytest
from llama_index.core.agent.workflow import FunctionAgent
from llama_index.llms.openai import OpenAI, OpenAIResponses

from tests.clients.model import MAIL, SUM_UP, SUMMARY, TASK, Model, mail_tool
from tests.support.proxies import EMAIL

# About LlamaIndex's own classes.
pytestmark = pytest.mark.filterwarnings("ignore::pydantic.PydanticDeprecationWarning")


@pytest.mark.parametrize("llm_class", [OpenAI, OpenAIResponses])
async def test_a_tool_run(redirected, provider, llm_class, stream):
    provider.answer = Model(MAIL, SUM_UP)
    mailed = []

    async with openai.DefaultAsyncHttpxClient() as http:  # LlamaIndex would leave its own open
        llm = llm_class(model="gpt-4o", max_retries=0, async_http_client=http)
        assert llm.api_base == f"{redirected.url}/v1"
        result = await FunctionAgent(llm=llm, tools=[mail_tool(mailed)], streaming=stream).run(TASK)

    assert (mailed, result.response.content) == ([EMAIL], SUMMARY)
