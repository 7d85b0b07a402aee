"""The coding agents whose own settings outrank the SDKs' variables. docs/agents.md has each."""

from collections.abc import Callable, Mapping

from proxy.cli.run.agents import aider, claude_code, codex, opencode
from proxy.cli.run.launch import Launch
from proxy.cli.run.upstreams import RunUpstreams

# Changes the launch so that the agent calls the proxy. The map is the user's own environment.
Redirect = Callable[[Launch, Mapping[str, str], RunUpstreams], None]

# By the name of the program, and of its package.
AGENTS: dict[str, Redirect] = {
    "aider": aider.redirect,
    "aider-chat": aider.redirect,
    "claude": claude_code.redirect,
    "claude-code": claude_code.redirect,
    "codex": codex.redirect,
    "opencode": opencode.redirect,
    "opencode-ai": opencode.redirect,
}
