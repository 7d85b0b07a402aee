import pytest

from tests.support.responses import Store


@pytest.fixture
def store(provider):
    provider.answer = Store()
    return provider.answer
