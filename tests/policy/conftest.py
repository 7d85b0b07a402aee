import pytest

from proxy.errors import SetupError
from proxy.policy.loading import load_policy


@pytest.fixture
def load(tmp_path):
    """Loads `team.yaml` from a text, with other policies beside it."""

    def load(text, **others):
        for name, content in {"team": text, **others}.items():
            raw = content if isinstance(content, bytes) else content.encode()
            (tmp_path / f"{name}.yaml").write_bytes(raw)
        return load_policy("team", tmp_path)

    return load


@pytest.fixture
def refusal(load):
    """The message with which a policy is refused."""

    def refusal(text, **others):
        with pytest.raises(SetupError) as caught:
            load(text, **others)
        return str(caught.value)

    return refusal
