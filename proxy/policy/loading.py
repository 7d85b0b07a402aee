"""Finds a policy by name and reads it with all that it extends."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final

from proxy.errors import SetupError
from proxy.policy.document import Source, suggest
from proxy.policy.layers import Layer, Layers
from proxy.policy.policy import Policy
from proxy.policy.schema import PolicyFile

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
    finder = _Finder(folder, None)
    return None if finder.find(name, None) else finder.not_found(name, None)


def load_policy(name: str, folder: Path | None = None, watch: Watcher | None = None) -> Policy:
    """Load a policy by name or path. `watch` is told of each path before it is looked at."""
    finder = _Finder(folder, watch)
    path = finder.find(name, None)
    if path is None:
        raise SetupError(finder.not_found(name, None))
    layers = [_read(path)]
    while parent := layers[-1].content.extends:
        source = layers[-1].source
        path = finder.find(parent, source.path)
        if path is None:
            raise source.error(finder.not_found(parent, source.path), "extends")
        if any(path.samefile(layer.source.path) for layer in layers):
            chain = " -> ".join([*(layer.source.path.name for layer in layers), path.name])
            raise source.error(f"`extends` makes a cycle ({chain}); remove one link", "extends")
        layers.append(_read(path))
    return Policy(layers[0].source.path.stem, Layers(layers))


def _names_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*") if path.suffix.lower() in _SUFFIXES)


class _Finder:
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


def _read(path: Path) -> Layer:
    data, source = Source.read(path)
    if data is None:
        raise source.error("the policy is empty; start it with `extends: default`")
    content = source.parse(PolicyFile, data)
    model = content.detect.model
    if model and (model.startswith((".", "~")) or (path.parent / model).is_dir()):
        folder = source.resolve(model)
        if not folder.is_dir():
            raise source.error(f"no model folder {folder}; check the path", "detect", "model")
        detect = content.detect.model_copy(update={"model": str(folder)})
        content = content.model_copy(update={"detect": detect})
    return Layer(source, content)
