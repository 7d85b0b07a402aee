import pytest

from tests.support.files import Store


@pytest.fixture
def store(provider):
    provider.answer = Store()
    return provider.answer
