"""Points a command at the proxy, or refuses if it knows that the command would not follow."""

import re
from dataclasses import replace
from pathlib import PurePath

from proxy.cli.run.agents import AGENTS
from proxy.cli.run.launch import CannotRedirectError, Launch
from proxy.cli.run.upstreams import RunUpstreams
from proxy.cli.run.variables import URL_VARIABLES, close_side_doors, redirected_variables

# Programs that start another, whose name and arguments follow their own options.
_LAUNCHERS = frozenset(
    (
        *("npx", "npm", "pnpm", "pnpx", "yarn", "bun", "bunx", "node"),
        *("uv", "uvx", "pipx", "poetry", "python", "mise"),
        *("env", "nice", "nohup", "time", "timeout", "caffeinate"),
    )
)
_TAKES_A_VALUE = frozenset(("--from", "--with", "--package", "--spec", "--unset", "--signal"))
_LAUNCHERS_WORD = re.compile(r"-.*|[A-Z_0-9]+(?:=.*)?|[\d.]+[smh]?|run|exec|dlx|tool|x")
_SHELLS = frozenset(("sh", "bash", "dash", "zsh", "fish"))
_SHELL_WORD = re.compile(r"""[^\s;&|()`'"]+""")
_VERSION_OR_EXTENSION = re.compile(r"(?:@.*|==.*|\.(?:exe|cmd|js)|[\d.]+)$")


def redirect(launch: Launch, upstreams: RunUpstreams) -> Launch:
    """Every command gets the SDKs' variables. A known agent also gets settings of its own."""
    _refuse_agents_in_scripts(launch.words)
    position = _position_of_agent(launch.words)
    launcher = launch.words[:position]
    _refuse_assignments(launcher)

    given = dict(launch.environment)
    launch.environment |= redirected_variables(given, upstreams)
    close_side_doors(launch.environment)
    if position is None:
        return launch
    agent = replace(launch, words=launch.words[position:])
    AGENTS[_program(agent.words[0])](agent, given, upstreams)
    return replace(agent, words=launcher + agent.words)


def _program(word: str) -> str:
    """`codex` for `/usr/bin/codex`, `codex.cmd` and `@openai/codex@latest` alike."""
    return _VERSION_OR_EXTENSION.sub("", PurePath(word).name.lower())


def _position_of_agent(words: list[str]) -> int | None:
    """None if the program that runs in the end is another, whatever its arguments are."""
    for position, word in enumerate(words):
        if position and words[position - 1] in _TAKES_A_VALUE:
            continue
        if _program(word) in AGENTS:
            return position
        is_launchers_own = position and _LAUNCHERS_WORD.fullmatch(word)
        if _program(word) not in _LAUNCHERS and not is_launchers_own:
            return None
    return None


def _refuse_agents_in_scripts(words: list[str]) -> None:
    """An agent needs more than variables, and a shell's script is not ours to rewrite."""
    if _program(words[0]) not in _SHELLS:
        return
    for word in _SHELL_WORD.findall(" ".join(words[1:])):
        if (name := _program(word)) in AGENTS:
            advice = f"Start it directly: coatcheck run -- {name}"
            raise CannotRedirectError(f"{name} cannot be redirected inside a shell. {advice}")


def _refuse_assignments(words: list[str]) -> None:
    """As in `env OPENAI_BASE_URL=… app`, which would undo the redirection."""
    for word in words:
        name, equals, _ = word.partition("=")
        if equals and name in URL_VARIABLES:
            raise CannotRedirectError(f"It sets {name}. Set that before `coatcheck run` instead.")
