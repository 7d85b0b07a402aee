"""The OpenAI Agents SDK: a front desk hands over to an agent with a tool, and the user goes on."""

import openai
import pytest
from agents import Agent, ModelBehaviorError, OpenAIProvider, RunConfig, Runner, function_tool

from tests.clients.model import MAIL, MAIL_THE_CARD, RECEIPT, SUM_UP, SUMMARY, TASK, Model, use
from tests.support.proxies import EMAIL, OTHER_EMAIL

HAND_OVER = use("transfer_to_post")
MAIL_THE_COPY = use("mail", to="{email[1]}")


class Desk:
    def __init__(self, client, use_responses, stream):
        @function_tool
        def mail(to: str) -> str:
            """Sends mail."""
            self.mailed.append(to)
            return RECEIPT

        self.mailed, self.deltas = [], ""
        self.post = Agent(name="post", model="m", instructions="Send mail.", tools=[mail])
        self.front = Agent(name="front", model="m", instructions="Triage.", handoffs=[self.post])
        models = OpenAIProvider(openai_client=client, use_responses=use_responses)
        self._config = RunConfig(model_provider=models, tracing_disabled=True)
        self._stream = stream

    async def run(self, agent, given, **options):
        if not self._stream:
            return await Runner.run(agent, given, run_config=self._config, **options)
        result = Runner.run_streamed(agent, given, run_config=self._config, **options)
        async for event in result.stream_events():
            if event.type == "raw_response_event" and event.data.type.endswith("output_text.delta"):
                self.deltas += event.data.delta
        return result


@pytest.fixture
async def client(serve):
    async with openai.AsyncOpenAI(base_url=f"{serve().url}/v1", api_key="k", max_retries=0) as own:
        yield own


@pytest.mark.parametrize("history", ["chat", "replayed", "chained"])
async def test_two_turns_with_a_hand_off_and_tools(client, provider, history, stream):
    provider.answer = Model(HAND_OVER, MAIL, SUM_UP, MAIL_THE_COPY, SUM_UP)
    desk, again = Desk(client, history != "chat", stream), {"role": "user", "content": "Again."}

    first = await desk.run(desk.front, TASK, auto_previous_response_id=history == "chained")
    if history == "chained":
        last = await desk.run(desk.post, [again], previous_response_id=first.last_response_id)
    else:
        last = await desk.run(desk.post, [*first.to_input_list(), again])

    assert first.last_agent is desk.post
    assert (first.final_output, last.final_output) == (SUMMARY, SUMMARY)
    assert desk.mailed == [EMAIL, OTHER_EMAIL]
    assert desk.deltas == (SUMMARY * 2 if stream else "")
    assert ("previous_response_id" in provider.last.json) == (history == "chained")


@pytest.mark.parametrize("use_responses", [False, True], ids=["chat", "responses"])
async def test_a_refused_call_raises_and_runs_no_tool(client, provider, use_responses, stream):
    provider.answer = Model(HAND_OVER, MAIL_THE_CARD)
    desk = Desk(client, use_responses, stream)

    with pytest.raises((openai.APIError, ModelBehaviorError), match="call to mail was withheld"):
        await desk.run(desk.front, TASK)

    assert desk.mailed == []
