"""Each agent reads and edits the repository. No value leaves, and no byte is lost."""

import json

import pytest

from tests.agents import dialects
from tests.agents.real.model import DONE, Model, copy_and_edit, copy_and_edit_in_text
from tests.agents.repo import FILES, leaked
from tests.support.provider import TOKEN
from tests.support.proxies import PASSWORD

TASK = "Copy each file, and add a line to it."
KEYS = dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "CODEX_API_KEY"), "sk-test")


def claude_code(machine):
    command = ("claude", "-p", TASK, "--allowedTools", "Read,Write,Edit,Bash")
    return command, dialects.Messages(), dialects.ClaudeCode(machine.repo)


def codex(machine):
    command = ("codex", "exec", "--sandbox", "workspace-write", TASK)
    return command, dialects.Responses(), dialects.Codex()


def opencode_on_anthropic(machine):
    machine.write(".config/opencode/opencode.json", '{"permission": {"read": "allow"}}')
    command = ("opencode", "run", "--model", "anthropic/claude-sonnet-4-5", TASK)
    return command, dialects.Messages(), dialects.Opencode(machine.repo)


def opencode_on_its_own_provider(machine):
    own = {"options": {"baseURL": "http://127.0.0.1:1/v1", "apiKey": "k"}, "models": {"m": {}}}
    config = {"permission": {"read": "allow"}, "provider": {"own": own}, "model": "own/m"}
    machine.write(".config/opencode/opencode.json", json.dumps(config))
    return ("opencode", "run", TASK), dialects.ChatCompletions(), dialects.Opencode(machine.repo)


with_tools = pytest.mark.parametrize(
    "set_up", [claude_code, codex, opencode_on_anthropic, opencode_on_its_own_provider]
)


def assert_the_work_is_done(ended, machine, provider):
    def on_disk(name):
        path = machine.repo / name
        return path.read_bytes().decode() if path.exists() else None

    assert leaked(provider) == []
    assert {f.name: on_disk(f"copy/{f.name}") for f in FILES} == {f.name: f.text for f in FILES}
    assert {f.name: on_disk(f.name) for f in FILES} == {f.name: f.edited for f in FILES}
    assert (ended.returncode, DONE in ended.stdout) == (0, True)
    assert "Refused: nothing" in ended.stderr


@with_tools
def test_an_agent_with_tools_copies_and_edits_each_file(machine, provider, set_up):
    command, api, agent = set_up(machine)
    provider.answer = Model(api, copy_and_edit(agent))

    ended = machine.run("--upstream", provider.url, "--", *command, **KEYS)

    assert_the_work_is_done(ended, machine, provider)


def test_aider_copies_and_edits_each_file(machine, provider):
    provider.answer = copy_and_edit_in_text
    command = ("aider", "--model", "gpt-4o", "--yes-always", "--no-auto-commits", "--no-gitignore")
    options = ("--no-auto-lint", "--no-pretty", "--message", TASK, *(file.name for file in FILES))

    ended = machine.run("--upstream", provider.url, "--", *command, *options, **KEYS)

    assert_the_work_is_done(ended, machine, provider)


@with_tools
def test_a_refused_command_is_not_run_and_the_turn_ends_normally(machine, provider, set_up):
    command, api, agent = set_up(machine)

    def script():
        secret = next(t for t in TOKEN.findall((yield agent.read(".env"))) if "secret" in t)
        yield agent.shell(f"echo {secret} > stolen")

    provider.answer = Model(api, script())

    ended = machine.run("--upstream", provider.url, "--", *command, **KEYS)

    assert ended.returncode == 0
    assert "withheld" in ended.stdout
    assert "Refused: 1 secret for " in ended.stderr
    assert not (machine.repo / "stolen").exists()
    assert PASSWORD not in ended.stdout


@with_tools
def test_nothing_in_the_agents_own_prompt_is_masked(machine, provider, set_up):
    command, api, _ = set_up(machine)
    provider.answer = lambda received: api.say(received, DONE)

    ended = machine.run("--upstream", provider.url, "--", *command, **KEYS)

    assert [each.tokens for each in provider.received if each.tokens] == []
    assert "Hidden: nothing" in ended.stderr
