"""A command that is about to start, and ways to read its arguments and settings."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proxy.errors import SetupError

Settings = dict[str, Any]


class CannotRedirectError(SetupError):
    """The command would reach a provider without the proxy."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"The command was not started, as it would bypass the proxy. {problem}")


@dataclass(repr=False)
class Launch:
    """What will be started. Redirecting changes it in place."""

    words: list[str]
    environment: dict[str, str]
    scratch: Path  # a private folder that lasts as long as the command

    @property
    def options(self) -> list[str]:
        """The words after the program's name that can be options: those before any `--`."""
        end = self.words.index("--") if "--" in self.words else None
        return self.words[1:end]

    def values_of(self, *flags: str) -> list[str]:
        """In order, whether written `--flag value`, `--flag=value` or `-fvalue`."""
        options, values = self.options, []
        for word, following in zip(options, [*options[1:], ""], strict=False):
            name, _, value = word.partition("=")
            if word in flags:
                values.append(following)
            elif name in flags:
                values.append(value)
            elif word[:2] in flags:
                values.append(word[2:])
        return values

    def last_value_of(self, *flags: str) -> str | None:
        return next(reversed(self.values_of(*flags)), None)

    def add_options(self, *words: str) -> None:
        """After the user's own, since agents obey the last of two that disagree."""
        end = 1 + len(self.options)
        self.words[end:end] = words

    def refuse_options(self, flags: Collection[str], subcommands: Collection[str]) -> None:
        """These hand the work to a process or a machine that the redirection does not reach."""
        found = [name for word in self.options if (name := word.partition("=")[0]) in flags]
        found += [word for word in self.options[:1] if word in subcommands]
        if found:
            raise CannotRedirectError(f"With `{found[0]}`, the model is called from elsewhere.")

    def folder(self, variable: str, default: str) -> Path:
        """The folder that a variable names, or else its usual place in the home folder."""
        return Path(self.environment.get(variable) or Path.home() / default)


def read_settings(path: Path, parse: Callable[[str], object]) -> Settings:
    """An agent's settings file, which need not exist."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return {}
    except (OSError, UnicodeDecodeError):
        raise SetupError(f"Cannot read {path}, which may name the command's provider.") from None
    return parse_settings(text, parse, str(path))


def parse_settings(text: str, parse: Callable[[str], object], source: str) -> Settings:
    try:
        settings = (parse(text) if text.strip() else None) or {}
    except Exception:  # each parser has errors of its own, and they quote the text
        settings = None
    if not isinstance(settings, dict):
        raise SetupError(f"{source} is malformed, and it may name the command's provider.")
    return settings


def merged(*layers: Settings) -> Settings:
    """A later layer wins, key by key at every depth."""
    result: Settings = {}
    for layer in layers:
        for key, value in layer.items():
            is_section = isinstance(value, dict) and isinstance(result.get(key), dict)
            result[key] = merged(result[key], value) if is_section else value
    return result


def section(settings: Settings, *keys: str) -> Settings:
    """The map under these keys, or an empty one."""
    for key in keys:
        value = settings.get(key)
        settings = value if isinstance(value, dict) else {}
    return settings


def project_folders(start: Path) -> list[Path]:
    """From the root of the Git repository down to `start`. Outside one, only `start`."""
    upwards = [start, *start.parents]
    depth = next((n for n, folder in enumerate(upwards) if (folder / ".git").exists()), 0)
    return upwards[depth::-1]
