"""Ends each test with a search of all that the provider received."""

import pytest

from tests.support.proxies import PLANTED


@pytest.fixture(autouse=True)
def _the_provider_got_no_value(provider):
    yield
    sent = " ".join(f"{each.path} {each.headers} {each.text}" for each in provider.received)
    assert provider.received
    assert not [value for value in PLANTED if value in sent]
