"""Reads a policy with all that it extends."""

from pathlib import Path

from proxy.errors import SetupError
from proxy.policy.document import Source
from proxy.policy.finder import PolicyFinder, Watcher
from proxy.policy.layers import Layer, Layers
from proxy.policy.policy import Policy
from proxy.policy.schema import PolicyFile


def load_policy(name: str, folder: Path | None = None, watch: Watcher | None = None) -> Policy:
    """Load a policy by name or path. `watch` is told of each path before it is looked at."""
    finder = PolicyFinder(folder, watch)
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
