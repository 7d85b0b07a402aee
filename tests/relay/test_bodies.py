import pytest

from proxy.relay.bodies import weight_of


@pytest.mark.parametrize("repeats", [10, 100_000])
def test_a_body_of_tiny_values_weighs_more_than_its_text(repeats):
    assert weight_of(b"[{}]," * repeats) == 3 * 20 * repeats
    assert weight_of(b"words" * repeats) == 5 * repeats
