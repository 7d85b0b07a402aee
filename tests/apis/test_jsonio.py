import pytest

from proxy.apis import jsonio

NUMBERS = ["-0", "-0.0", "1.10", "1e2", "2E-7", "-12345678901234567890123", "9" * 19, "7"]


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.parametrize(
    "layout", ['{"a":%s}', '{"a": \n\t%s}', '{"a":[%s]}', '{"a":[1, %s]}', "%s"]
)
def test_a_number_comes_out_as_it_was_spelt(number, layout):
    written = layout % number

    assert jsonio.dumps(jsonio.loads(written.encode())).decode() == "".join(written.split())
