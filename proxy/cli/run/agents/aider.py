"""aider. Its `.env` files outrank the environment, and `--set-env` outranks them."""

import io
import re
from collections.abc import Mapping
from pathlib import Path

import yaml
from dotenv import dotenv_values

from proxy.cli.run.launch import (
    CannotRedirectError,
    Launch,
    Settings,
    project_folders,
    read_settings,
)
from proxy.cli.run.upstreams import RunUpstreams
from proxy.cli.run.variables import redirected_variables

# The models that it reaches through the redirected variables: by provider, name or alias.
_REDIRECTED_MODEL = re.compile(
    r"(?:openai|anthropic|azure)/.+|(?:gpt-|chatgpt-|o\d|claude-)[^/]*"
    r"|sonnet|haiku|opus|4o?|4-turbo|35-?turbo|3"
)
# Where no model is named, aider takes the provider of the first of these that is set.
_DEFAULT_MODELS = {
    "OPENROUTER_API_KEY": "openrouter/…",
    "ANTHROPIC_API_KEY": "sonnet",
    "DEEPSEEK_API_KEY": "deepseek",
    "OPENAI_API_KEY": "gpt-4o",
    "GEMINI_API_KEY": "gemini/…",
    "VERTEXAI_PROJECT": "vertex_ai/…",
}


def redirect(launch: Launch, given: Mapping[str, str], upstreams: RunUpstreams) -> None:
    project = project_folders(Path.cwd())
    folders = [Path.home(), project[0], project[-1]]
    conf: Settings = {}
    for path in _files(launch, folders, ".aider.conf.yml", "-c", "--config"):
        conf |= read_settings(path, yaml.safe_load)
    variables = _variables(launch, given, folders, conf)

    def setting(name: str) -> str | None:
        in_environment = variables.get("AIDER_" + name.upper().replace("-", "_"))
        return launch.last_value_of(f"--{name}") or in_environment or conf.get(name)

    main_model = setting("model") or _default_model(launch, variables)
    aliases = _assignments(launch.values_of("--alias") or conf.get("alias"), ":")
    for model in (main_model, setting("weak-model"), setting("editor-model")):
        _refuse_other_provider(aliases.get(model or "", model))
    _refuse_own_addresses(launch, folders)

    if api_base := setting("openai-api-base"):
        variables["OPENAI_API_BASE"] = api_base
    redirected = redirected_variables(variables, upstreams)
    # A --set-env flag makes aider drop those of its file, so they go by the environment.
    launch.environment |= _assignments(conf.get("set-env"), "=") | redirected
    launch.add_options(*(f"--set-env={name}={url}" for name, url in redirected.items()))
    launch.add_options(f"--openai-api-base={redirected['OPENAI_API_BASE']}")


def _files(launch: Launch, folders: list[Path], name: str, *flags: str) -> list[Path]:
    return [*(folder / name for folder in folders), *map(Path, launch.values_of(*flags))]


def _variables(
    launch: Launch, given: Mapping[str, str], folders: list[Path], conf: Settings
) -> dict[str, str]:
    """The environment as aider has it by the time that it calls a model."""
    paths = [Path.home() / ".aider" / "oauth-keys.env"]
    paths += _files(launch, folders, ".env", "--env-file")
    if named := given.get("AIDER_ENV_FILE") or conf.get("env-file"):
        paths.append(Path(named))
    variables = dict(given)
    for path in paths:
        found = read_settings(path, lambda text: dotenv_values(stream=io.StringIO(text)))
        variables |= {name: value for name, value in found.items() if value is not None}
    variables |= _assignments(launch.values_of("--set-env") or conf.get("set-env"), "=")
    keys = _assignments(launch.values_of("--api-key") or conf.get("api-key"), "=")
    return variables | {f"{provider.upper()}_API_KEY": key for provider, key in keys.items()}


def _assignments(typed: str | list[str] | None, separator: str) -> dict[str, str]:
    items = [typed] if isinstance(typed, str) else typed or []
    parts = (str(item).partition(separator) for item in items)
    return {name.strip(): value.strip() for name, _, value in parts}


def _default_model(launch: Launch, variables: Mapping[str, str]) -> str | None:
    if "--deepseek" in launch.options:
        return "deepseek"
    return next((model for key, model in _DEFAULT_MODELS.items() if variables.get(key)), None)


def _refuse_other_provider(model: object) -> None:
    if model and not _REDIRECTED_MODEL.fullmatch(str(model)):
        raise CannotRedirectError(
            f"aider calls the provider of `{model}` at an address of its own. If that has an "
            "OpenAI-compatible URL, use: coatcheck run --upstream URL -- aider --model openai/NAME"
        )


def _refuse_own_addresses(launch: Launch, folders: list[Path]) -> None:
    for path in _files(launch, folders, ".aider.model.settings.yml", "--model-settings-file"):
        if path.is_file() and re.search(
            rb"(?m)^[^#\n]*\b(?:api_base|base_url)\b", path.read_bytes()
        ):
            raise CannotRedirectError(f"{path} gives a model its own URL. Pass it as --upstream.")
