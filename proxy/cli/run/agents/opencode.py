"""opencode. It knows dozens of providers, so all but the redirected ones are switched off."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import json5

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

MANAGED_FOLDERS = (Path("/etc/opencode"), Path("/Library/Application Support/opencode"))
_INLINE = "OPENCODE_CONFIG_CONTENT"  # outranks each file but an administrator's
_FILE_NAMES = ("opencode.json", "opencode.jsonc")
_BUILT_IN = ("openai", "anthropic")
_VARIABLE = re.compile(r"\{env:(\w+)\}")


def redirect(launch: Launch, given: Mapping[str, str], upstreams: RunUpstreams) -> None:
    launch.refuse_options(("--attach",), ("attach",))
    _refuse_managed_route()
    inline = parse_settings(given.get(_INLINE, ""), json5.loads, _INLINE)
    config = merged(*(read_settings(path, json5.loads) for path in _files(launch)), inline)
    logins = read_settings(
        launch.folder("XDG_DATA_HOME", ".local/share") / "opencode" / "auth.json", json.loads
    )

    providers = {}
    for name in dict.fromkeys((*_BUILT_IN, *section(config, "provider"))):
        # A subscription's plug-in sends each request to an address of its own.
        is_subscription = section(logins, name).get("type") == "oauth"
        is_wanted = name in config.get("enabled_providers", (name,))
        if is_wanted and not is_subscription and (url := _detour(name, config, given, upstreams)):
            providers[name] = {"options": {"baseURL": url}}
            upstreams.forward_headers(section(config, "provider", name, "options", "headers"))
    _refuse_other_provider(launch.last_value_of("-m", "--model") or config.get("model"), providers)

    own = {"provider": providers, "enabled_providers": list(providers)}
    launch.environment[_INLINE] = json.dumps(merged(inline, own))


def _files(launch: Launch) -> list[Path]:
    """In the order in which opencode reads them."""
    user = launch.folder("XDG_CONFIG_HOME", ".config") / "opencode"
    paths = [user / name for name in ("config.json", *_FILE_NAMES)]
    if named_file := launch.environment.get("OPENCODE_CONFIG"):
        paths.append(Path(named_file))
    project = project_folders(Path(launch.last_value_of("--dir") or ".").absolute())
    folders = [*project, *(folder / ".opencode" for folder in (*project, Path.home()))]
    if named_folder := launch.environment.get("OPENCODE_CONFIG_DIR"):
        folders.append(Path(named_folder))
    return paths + [folder / name for folder in folders for name in _FILE_NAMES]


def _detour(
    name: str, config: Settings, given: Mapping[str, str], upstreams: RunUpstreams
) -> str | None:
    """None for a provider whose address only opencode knows."""
    entry = section(config, "provider", name)
    api = "anthropic" if "anthropic" in str(entry.get("npm", name)) else "openai"
    typed = str(section(entry, "options").get("baseURL") or entry.get("api") or "")
    url: str | None = _VARIABLE.sub(lambda variable: given.get(variable[1], ""), typed)
    if not url and name not in _BUILT_IN:
        return None
    url = url or given.get(f"{api.upper()}_BASE_URL")
    return upstreams.detour(api, url, f"provider.{name}.options.baseURL") + "/v1"


def _refuse_other_provider(model: object, providers: Settings) -> None:
    name = str(model or "").partition("/")[0]
    if name and name not in providers:
        raise CannotRedirectError(
            f"opencode's provider `{name}` cannot be redirected. Use it with an API key, and set "
            f"provider.{name}.options.baseURL in opencode.json; or choose another with --model."
        )


def _refuse_managed_route() -> None:
    for path in (folder / name for folder in MANAGED_FOLDERS for name in _FILE_NAMES):
        for key in filter(read_settings(path, json5.loads).get, ("provider", "enabled_providers")):
            raise CannotRedirectError(f"{path} sets {key}, and outranks Coatcheck.")
