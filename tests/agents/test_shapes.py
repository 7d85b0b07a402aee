"""Requests shaped like each agent's, in our own words. scripts/test-agents runs the real ones."""

import json
import re

import pytest

from tests.agents import dialects
from tests.agents.repo import FILES, leaked
from tests.support import chat, responses

SESSION = "01a2bf93-a40b-7782-92dc-cf2d9fb9b833"
INSTRUCTIONS = (
    "You edit code. I will now run the tests using Bash. Prefer Read, Edit and Grep to a shell. "
    "End each commit with: Co-Authored-By: Claude <noreply@anthropic.com>"
)
each_file = pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)


def numbered(lines, gutter):
    return "\n".join(gutter.format(number) + line for number, line in enumerate(lines, 1))


def messages_request(call, printed):
    """With a system message among the turns, and ids as JSON in the metadata."""
    use = {"type": "tool_use", "id": "toolu_1", "name": call[0], "input": call[1]}
    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": printed}
    cached = {"cache_control": {"type": "ephemeral"}}
    return {
        "model": "m",
        "system": [{"type": "text", "text": INSTRUCTIONS, **cached}],
        "messages": [
            chat.user([{"type": "text", "text": "Copy the file."}]),
            {"role": "system", "content": [{"type": "text", "text": "The folder is /repo."}]},
            {"role": "assistant", "content": [use]},
            chat.user([result | cached]),
        ],
        "metadata": {"user_id": json.dumps({"session_id": SESSION})},
        "thinking": {"type": "adaptive"},
    }


def codex_request(call, printed):
    """With its tools among the input, and its session named in several places."""
    tools = [
        {"type": "namespace", "name": "functions", "tools": [{"type": "custom", "name": "exec"}]}
    ]
    parts = [{"type": "input_text", "text": text} for text in ("Finished.\n", printed)]
    turn = json.dumps({"session_id": SESSION, "window_id": f"{SESSION}:0"})
    return {
        "model": "m",
        "input": [
            {"type": "additional_tools", "role": "developer", "tools": tools},
            {"type": "message", "role": "developer", "content": INSTRUCTIONS},
            {"type": "message", "role": "user", "content": "Copy the file."},
            {"type": "configuration_update", "reasoning": {"effort": "low"}},
            {"type": "custom_tool_call", "call_id": "c1", "name": call[0], "input": call[1]},
            {"type": "custom_tool_call_output", "call_id": "c1", "output": parts},
        ],
        "store": False,
        "client_metadata": {"session_id": SESSION, "x-codex-turn-metadata": turn},
    }


def answer_with_a_copy(api, agent, file):
    def answer(received):
        seen = agent.text_in(api.results(received.json)[-1])
        return api.reply(received, agent.write(file.name, seen))

    return answer


def assert_only_values_were_hidden(provider):
    assert leaked(provider) == []
    assert INSTRUCTIONS in provider.last.text


@each_file
def test_claude_code(serve, provider, file):
    agent = dialects.ClaudeCode("/repo")
    provider.answer = answer_with_a_copy(dialects.Messages(), agent, file)
    request = messages_request(agent.read(file.name), numbered(file.text.split("\n"), "{}\t"))

    reply = serve("agent").post(request, "/v1/messages?beta=true").json()

    assert_only_values_were_hidden(provider)
    assert reply["content"][0]["input"]["content"] == file.text


@each_file
def test_opencode(serve, provider, file):
    agent = dialects.Opencode("/repo")
    provider.answer = answer_with_a_copy(dialects.Messages(), agent, file)
    lines = numbered(file.text.splitlines(), "{}: ")
    printed = f"<path>/repo/{file.name}</path>\n<content>\n{lines}\n\n(That is all)\n</content>"

    reply = (
        serve("agent").post(messages_request(agent.read(file.name), printed), "/messages").json()
    )

    assert_only_values_were_hidden(provider)
    assert reply["content"][0]["input"]["content"] == file.text


@each_file
def test_codex(serve, provider, file):
    agent = dialects.Codex()
    provider.answer = answer_with_a_copy(dialects.Responses(), agent, file)
    request = codex_request(agent.read(file.name), numbered(file.text.splitlines(), "{:6}\t"))

    events = responses.parse(serve("agent").post(request | {"stream": True}, "/v1/responses").text)

    assert_only_values_were_hidden(provider)
    assert provider.last.json["client_metadata"] == request["client_metadata"]
    scripts = (events[-1]["response"]["output"][0]["input"], agent.write(file.name, file.text)[1])
    assert patch_in(scripts[0]) == patch_in(scripts[1])


def patch_in(script):
    """JavaScript has escapes that JSON lacks."""
    literal = re.search(r'\((".*")\)\)', script)[1]
    return json.loads(re.sub(r"\\(['`$])|(\\.)", lambda escape: escape[1] or escape[2], literal))


@each_file
def test_aider(serve, provider, file):
    aider = dialects.Aider()

    def answer(received):
        seen = aider.text_in(received.json["messages"][-1]["content"], file.name)
        return chat.reply(received, aider.write(file.name, seen))

    provider.answer = answer
    shown = chat.user(f"Here is the file.\n\n{file.name}\n```\n{file.text}```\n")
    messages = [{"role": "system", "content": INSTRUCTIONS}, shown]

    reply = chat.ask(serve("agent").client(), messages, stream=True)

    assert_only_values_were_hidden(provider)
    assert reply.content == aider.write(file.name, file.text)
