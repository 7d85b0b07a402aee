"""Finds a policy's file by its name. Unlike loading one, this imports no detector."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final

from proxy.errors import SetupError
from proxy.policy.document import suggest

_SUFFIXES: Final = (".yaml", ".yml")
_HERE: Final = Path(__file__).resolve().parent
SHIPPED: Final = (
    _HERE / "shipped" if (_HERE / "shipped").is_dir() else _HERE.parents[1] / "policies"
)

Watcher = Callable[[Path], object]


def shipped_names() -> list[str]:
    return _names_in(SHIPPED)


def is_path(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) or "/" in name or os.sep in name


def policy_problem(name: str, folder: Path | None) -> str | None:
    """Why `name` leads to no policy, if it does not."""
    finder = PolicyFinder(folder, None)
    return None if finder.find(name, None) else finder.not_found(name, None)


def _names_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*") if path.suffix.lower() in _SUFFIXES)


class PolicyFinder:
    """Looks beside the file that extends a name, in the config's folder, and among the shipped."""

    def __init__(self, folder: Path | None, watch: Watcher | None) -> None:
        self._folder = folder
        self._watch = watch

    def find(self, name: str, child: Path | None) -> Path | None:
        """The file for `name`, which `child` extends if it is given."""
        for candidates in self._candidates(name, child):
            found = [path for path in candidates if self._exists(path)]
            if len(found) > 1:
                raise SetupError(f"{found[0]}: {found[1].name} has the same name; remove one")
            # A file that extends its own name means the next policy of that name.
            if found and (is_path(name) or child is None or not found[0].samefile(child)):
                return found[0]
        return child if child and child.stem.lower() == name.lower() else None

    def not_found(self, name: str, child: Path | None) -> str:
        if is_path(name):
            return f"no policy file {name}; check the path"
        known = [known for folder in self._folders(child) for known in _names_in(folder)]
        return f"no policy named '{name}'; {suggest(name, known)}"

    def _exists(self, path: Path) -> bool:
        if self._watch:
            self._watch(path)
        # A file that cannot be read must not give way to a shipped policy of its name.
        try:
            path.lstat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        except (OSError, ValueError):
            raise SetupError(f"{path}: cannot be read; check its name and permissions") from None
        if not path.is_file():
            raise SetupError(f"{path}: not a file; name a policy's YAML file")
        return True

    def _folders(self, child: Path | None) -> list[Path]:
        if child and child.parent == SHIPPED:
            return [SHIPPED]
        return [folder for folder in (child and child.parent, self._folder, SHIPPED) if folder]

    def _candidates(self, name: str, child: Path | None) -> Iterator[list[Path]]:
        if is_path(name):
            bases = [child.parent] if child else [Path(), self._folder]
            yield from ([base / name] for base in bases if base)
        else:
            for folder in self._folders(child):
                # `Billing.YAML` must shadow the shipped `billing` on Linux as it does on a Mac.
                names = {f"{name}{suffix}".lower() for suffix in _SUFFIXES}
                found = [path for path in folder.glob("*") if path.name.lower() in names]
                missing = names - {path.name.lower() for path in found}
                yield sorted(found) + [folder / name for name in missing]
