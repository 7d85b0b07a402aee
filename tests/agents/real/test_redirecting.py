"""Each agent's own settings name the provider. It must get there through the proxy all the same."""

import base64
import json
import os
import pty
import select
import subprocess
import termios
import time
from contextlib import suppress

import pytest
from aiohttp import web

from tests.agents.real.machine import CODEX_CONFIG
from tests.support import anthropic, chat, responses
from tests.support.proxies import EMAIL

TASK = f"Please write to {EMAIL}"
KEYS = dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "CODEX_API_KEY"), "sk-test")
AIDER = ("aider", "--yes-always", "--no-pretty", "--no-gitignore", "--message", TASK, "--model")


@pytest.fixture(autouse=True)
def _greeting_provider(provider):
    def answer(received):
        path = received.path.partition("?")[0]
        greeting = f"Hello {' '.join(received.tokens)}"
        if path.endswith("/messages"):
            return anthropic.reply(received, anthropic.text(greeting))
        if path.endswith("/responses"):
            return responses.reply(received, responses.message(greeting))
        if path.endswith("/accounts/check"):
            routing = dict.fromkeys(
                ("workspace_backend_origin", "account_routing_override"), "NO_CONSTRAINT"
            )
            return {"accounts": [{"id": "acct-1", **routing}]}
        return chat.reply(received, greeting) if "/chat" in path else web.Response(status=404)

    provider.answer = answer


def assert_masked_and_restored(output, provider):
    assert f"Hello {EMAIL}" in output
    assert not [each.path for each in provider.received if EMAIL.encode() in each.raw]


def test_claude_code_with_a_gateway_in_its_settings(machine, provider):
    own = {"ANTHROPIC_BASE_URL": provider.url[:-3], "ANTHROPIC_CUSTOM_HEADERS": "X-Route: eu"}
    machine.write("../repo/.claude/settings.local.json", json.dumps({"env": own}))

    ended = machine.run("claude", "-p", TASK, **KEYS)

    assert_masked_and_restored(ended.stdout, provider)
    assert provider.last.headers["x-route"] == "eu"


def test_claude_code_on_bedrock(machine, provider):
    def answer(received):
        if received.path.endswith("/invoke-with-response-stream"):
            return web.Response(status=404)  # it then asks again, for a whole reply
        return anthropic.whole([anthropic.text(f"Hello {' '.join(received.tokens)}")])

    provider.answer = answer
    bedrock = {
        "CLAUDE_CODE_USE_BEDROCK": "1",
        "ANTHROPIC_BEDROCK_BASE_URL": provider.url,
        "ANTHROPIC_MODEL": "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
        "AWS_BEARER_TOKEN_BEDROCK": "test",
        "AWS_REGION": "us-east-1",
    }

    ended = machine.run("claude", "-p", TASK, **bedrock)

    assert_masked_and_restored(ended.stdout, provider)


def test_codex_with_a_provider_of_its_own(machine, provider):
    own = f'{{name = "Own", base_url = "{provider.url}", env_key = "CODEX_API_KEY"}}'
    machine.write(".codex/config.toml", f"{CODEX_CONFIG}model_providers.own = {own}")

    ended = machine.run("codex", "exec", "-c", "model_provider=own", TASK, **KEYS)

    assert_masked_and_restored(ended.stdout, provider)


def test_codex_with_a_chatgpt_login(machine, provider):
    account = {"chatgpt_plan_type": "plus", "chatgpt_account_id": "acct-1"}
    claims = json.dumps({"exp": 4102444800, "https://api.openai.com/auth": account})
    made_up = f"e30.{base64.urlsafe_b64encode(claims.encode()).decode().rstrip('=')}.x"
    tokens = dict.fromkeys(("id_token", "access_token", "refresh_token"), made_up)
    login = {"tokens": tokens | {"account_id": "acct-1"}, "last_refresh": "2099-01-01T00:00:00Z"}
    machine.write(".codex/auth.json", json.dumps({"auth_mode": "chatgpt", **login}))
    machine.write(".codex/config.toml", f'{CODEX_CONFIG}chatgpt_base_url = "{provider.url}"')

    ended = machine.run("codex", "exec", TASK)

    assert_masked_and_restored(ended.stdout, provider)
    (turn,) = (each for each in provider.received if each.path == "/v1/codex/responses")
    assert turn.headers["chatgpt-account-id"] == "acct-1"
    assert turn.headers["session-id"] == turn.json["client_metadata"]["session_id"]


def test_opencode_with_a_base_url_in_the_project(machine, provider):
    config = {"provider": {"openai": {"options": {"baseURL": provider.url}}}}
    machine.write("../repo/opencode.jsonc", f"// Ours\n{json.dumps(config)}")

    ended = machine.run("opencode", "run", "-m", "openai/gpt-5", TASK, **KEYS)

    assert_masked_and_restored(ended.stdout, provider)


@pytest.mark.parametrize(
    ("model", "variable"), [("gpt-4o", "OPENAI_BASE_URL"), ("sonnet", "ANTHROPIC_API_BASE")]
)
def test_aider_with_a_base_url_in_its_env_file(machine, provider, model, variable):
    machine.write("../repo/.env", f"{variable}={provider.url}\n")

    ended = machine.run(*AIDER, model, **KEYS)

    assert_masked_and_restored(ended.stdout, provider)


@pytest.mark.parametrize(
    ("command", "variable"),
    [
        (("claude", "-p", TASK), "{}"),
        (("codex", "-c", 'openai_base_url="{}/v1"', "exec", TASK), ""),
        (("opencode", "run", "--model", "anthropic/claude-sonnet-4-5", TASK), "{}/v1"),
        ((*AIDER, "gpt-4o", "--set-env", "OPENAI_BASE_URL={}/v1"), ""),
    ],
    ids=["claude", "codex", "opencode", "aider"],
)
def test_the_recipe_for_a_running_proxy(machine, serve, provider, command, variable):
    url = serve("extends: agent\ntokens: {scope: key}").url
    variables = {"ANTHROPIC_BASE_URL": variable.format(url), "NO_PROXY": "127.0.0.1"}

    ended = machine.run_directly(*(word.format(url) for word in command), **KEYS | variables)

    assert_masked_and_restored(ended.stdout, provider)


def claude_code(machine):
    project = {str(machine.repo): {"hasTrustDialogAccepted": True}}
    state = {"hasCompletedOnboarding": True, "projects": project}
    machine.write(".claude.json", json.dumps(state))
    machine.environment["ANTHROPIC_AUTH_TOKEN"] = "sk-test"
    return "claude", TASK


def codex(machine):
    trusted = f'projects."{machine.repo}".trust_level = "trusted"'
    machine.write(".codex/config.toml", CODEX_CONFIG + trusted)
    machine.write(".codex/auth.json", '{"auth_mode": "apikey", "OPENAI_API_KEY": "sk-test"}')
    return "codex", TASK


def opencode(machine):
    machine.environment["ANTHROPIC_API_KEY"] = "sk-test"
    return "opencode", "-m", "anthropic/claude-sonnet-4-5", "--prompt", TASK


@pytest.mark.parametrize("set_up", [claude_code, codex, opencode])
def test_the_full_screen_interface_goes_through_the_proxy_and_quits_on_ctrl_c(
    machine, provider, set_up
):
    command = machine.command("--upstream", provider.url, "--", *set_up(machine))
    keyboard, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (40, 120))
    name, screen = os.ttyname(terminal), b""

    with subprocess.Popen(
        command,
        cwd=machine.repo,
        env=machine.environment | {"TERM": "xterm-256color"},
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
        start_new_session=True,
        preexec_fn=lambda: os.close(os.open(name, os.O_RDWR)),  # makes it the job's terminal
    ) as run:
        deadline = time.monotonic() + 120
        while b"Refused:" not in screen and time.monotonic() < deadline:
            if select.select([keyboard], [], [], 0.3)[0]:
                screen += os.read(keyboard, 65536)
            elif b"Hello" in screen:
                os.write(keyboard, b"\x03")
        with suppress(subprocess.TimeoutExpired):
            run.wait(10)
        run.terminate()
    os.close(keyboard)
    os.close(terminal)

    assert b"1 email" in screen and b"Refused: nothing" in screen, screen[-3000:]
    assert not [each.path for each in provider.received if EMAIL.encode() in each.raw]
