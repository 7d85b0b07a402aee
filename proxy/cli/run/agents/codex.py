"""Codex. It ignores OPENAI_BASE_URL, and takes its provider from TOML files and `-c` flags."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

from proxy.cli.run.launch import (
    CannotRedirectError,
    Launch,
    Settings,
    merged,
    read_settings,
    section,
)
from proxy.cli.run.upstreams import RunUpstreams

SYSTEM_FOLDER = Path("/etc/codex")
_CHATGPT_BACKEND = "https://chatgpt.com/backend-api"
_ROUTING_KEYS = ("model_provider", "model_providers", "openai_base_url")
_REMOTE_FLAGS = ("--remote", "--cloud", "--oss", "--local-provider")
_REMOTE_SUBCOMMANDS = ("agents", "cloud", "queue", "remote-control")
_BARE_KEY = re.compile(r"[\w-]+")  # `-c` cannot spell any other


def redirect(launch: Launch, given: Mapping[str, str], upstreams: RunUpstreams) -> None:
    launch.refuse_options(_REMOTE_FLAGS, _REMOTE_SUBCOMMANDS)
    _refuse_managed_route()
    home = launch.folder("CODEX_HOME", ".codex")
    config = _config(launch, home)
    chosen = str(config.get("model_provider", "openai"))
    built_in_url = config.get("openai_base_url") or _login_url(home, config, given)

    # Every provider is redirected, since a resumed session or a subagent may use another.
    urls = {"openai_base_url": built_in_url}
    for name in filter(_BARE_KEY.fullmatch, section(config, "model_providers")):
        provider = section(config, "model_providers", name)
        if "aws" not in provider and name != "amazon-bedrock":
            urls[f"model_providers.{name}.base_url"] = provider.get("base_url") or built_in_url
        for key in ("http_headers", "env_http_headers"):
            upstreams.forward_headers(section(provider, key))
    if chosen != "openai" and f"model_providers.{chosen}.base_url" not in urls:
        advice = "Give it another name, with a base_url, under [model_providers]."
        raise CannotRedirectError(f"Codex's provider `{chosen}` cannot be redirected. {advice}")

    overrides = {key: upstreams.detour("openai", url, key) + "/v1" for key, url in urls.items()}
    overrides["model_provider"] = chosen
    flags = [word for key, value in overrides.items() for word in ("-c", f'{key}="{value}"')]
    if launch.values_of("-c", "--config"):
        launch.add_options(*flags)
    else:
        launch.words[1:1] = flags  # a subcommand such as `sandbox` would take them as its own


def _config(launch: Launch, home: Path) -> Settings:
    """A project's own file is left out, as Codex takes no provider from it."""
    paths = [SYSTEM_FOLDER / "config.toml"]
    if "--ignore-user-config" not in launch.options:
        paths.append(home / "config.toml")
    if profile := launch.last_value_of("-p", "--profile"):
        paths.append(home / f"{profile}.config.toml")
    from_files = (read_settings(path, tomllib.loads) for path in paths)
    return merged(*from_files, *map(_override, launch.values_of("-c", "--config")))


def _override(typed: str) -> Settings:
    """`a.b=value`, where a value that is not TOML is a string."""
    path, _, text = typed.partition("=")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text.strip()
    *parents, key = path.strip().split(".")
    settings = {key: value}
    for parent in reversed(parents):
        settings = {parent: settings}
    return settings


def _login_url(home: Path, config: Settings, given: Mapping[str, str]) -> str | None:
    """A ChatGPT login works only at ChatGPT's backend, and must be sent nowhere else."""
    login = read_settings(home / "auth.json", json.loads)
    mode = login.get("auth_mode") or ("chatgpt" if login.get("tokens") else "apikey")
    if str(mode).lower().startswith("chatgpt") and not given.get("CODEX_API_KEY"):
        return str(config.get("chatgpt_base_url", _CHATGPT_BACKEND)).rstrip("/") + "/codex"
    return given.get("OPENAI_BASE_URL") or given.get("OPENAI_API_BASE")


def _refuse_managed_route() -> None:
    """An administrator's settings outrank every flag."""
    for name in ("managed_config.toml", "requirements.toml"):
        path = SYSTEM_FOLDER / name
        for key in filter(read_settings(path, tomllib.loads).get, _ROUTING_KEYS):
            raise CannotRedirectError(f"{path} sets {key}, and outranks Coatcheck.")
