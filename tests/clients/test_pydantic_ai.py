"""Pydantic AI."""

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent

from tests.clients.model import MAIL, SUM_UP, SUMMARY, TASK, Model, mail_tool, use
from tests.support.proxies import EMAIL

pytestmark = [
    pytest.mark.usefixtures("redirected"),
    pytest.mark.parametrize("model", ["openai-chat:m", "openai-responses:m", "anthropic:m"]),
]


class Recipient(BaseModel):
    to: str


async def output_of(agent, stream):
    async with agent:
        if not stream:
            return (await agent.run(TASK)).output
        async with agent.run_stream(TASK) as result:
            return await result.get_output()


async def test_a_tool_run(provider, model, stream):
    provider.answer = Model(MAIL, SUM_UP)
    mailed = []

    output = await output_of(Agent(model, tools=[mail_tool(mailed)]), stream)

    assert (mailed, output) == ([EMAIL], SUMMARY)


async def test_structured_output(provider, model, stream):
    provider.answer = Model(use("final_result", to="{email[0]}"))

    assert await output_of(Agent(model, output_type=Recipient), stream) == Recipient(to=EMAIL)
