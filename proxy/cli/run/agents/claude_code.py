"""Claude Code. The `env` of its settings files outranks the environment, and `--settings` both."""

import json
from collections.abc import Mapping
from pathlib import Path

from proxy.cli.run.launch import (
    CannotRedirectError,
    Launch,
    Settings,
    merged,
    parse_settings,
    project_folders,
    read_settings,
    section,
)
from proxy.cli.run.upstreams import RunUpstreams
from proxy.cli.run.variables import loopback_unproxied, redirected_variables

MANAGED_FOLDERS = (Path("/etc/claude-code"), Path("/Library/Application Support/ClaudeCode"))
_BASE_URLS = ("ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL")
# With any of these, it calls neither of those, but an API that Coatcheck does not serve.
_OTHER_ROUTES = (
    *("CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_USE_ANTHROPIC_AWS"),
    *("CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD"),
    *("CLAUDE_CODE_USE_FOUNDRY", "ANTHROPIC_UNIX_SOCKET"),
)
_REMOTE_FLAGS = ("--cloud", "--environment", "--desktop", "--bg", "--background", "--tmux")
_REMOTE_SUBCOMMANDS = ("agents", "attach", "respawn", "ultrareview")


def redirect(launch: Launch, given: Mapping[str, str], upstreams: RunUpstreams) -> None:
    launch.refuse_options(_REMOTE_FLAGS, _REMOTE_SUBCOMMANDS)
    from_flag = _settings_from_flag(launch)
    variables = dict(given)
    for settings in (*_settings_from_files(launch), from_flag):
        variables |= section(settings, "env")
    for name in _OTHER_ROUTES:
        if _is_on(variables.get(name)):
            raise CannotRedirectError(f"With {name} set, Claude Code cannot be redirected.")
    _refuse_managed_route()

    own = redirected_variables(variables, upstreams) | loopback_unproxied(variables)
    custom_headers = variables.get("ANTHROPIC_CUSTOM_HEADERS", "").splitlines()
    upstreams.forward_headers(line.partition(":")[0] for line in custom_headers)
    path = launch.scratch / "settings.json"  # not inline, as the user's part may hold a key
    path.write_text(json.dumps(merged(from_flag, {"env": own})), encoding="utf-8")
    if launch.values_of("--settings"):
        launch.add_options("--settings", str(path))  # only the last is read
    else:
        launch.words[1:1] = ["--settings", str(path)]  # a subcommand would not take it


def _settings_from_files(launch: Launch) -> list[Settings]:
    paths = [launch.folder("CLAUDE_CONFIG_DIR", ".claude") / "settings.json"]
    for folder in project_folders(Path.cwd()):
        paths += (folder / ".claude" / name for name in ("settings.json", "settings.local.json"))
    return [read_settings(path, json.loads) for path in paths]


def _settings_from_flag(launch: Launch) -> Settings:
    typed = launch.last_value_of("--settings")
    if typed is None:
        return {}
    if typed.lstrip().startswith("{"):
        return parse_settings(typed, json.loads, "--settings")
    if not Path(typed).exists():
        raise CannotRedirectError(f"The file of its --settings, {typed}, does not exist.")
    return read_settings(Path(typed), json.loads)


def _refuse_managed_route() -> None:
    """An administrator's settings outrank every flag."""
    for folder in MANAGED_FOLDERS:
        for path in (folder / "managed-settings.json", *folder.glob("managed-settings.d/*.json")):
            variables = section(read_settings(path, json.loads), "env")
            for name in (*_BASE_URLS, *_OTHER_ROUTES):
                if _is_on(variables.get(name)):
                    raise CannotRedirectError(f"{path} sets {name}, and outranks Coatcheck.")


def _is_on(value: object) -> bool:
    return str(value or "").strip().lower() not in ("", "0", "false", "no", "off")
