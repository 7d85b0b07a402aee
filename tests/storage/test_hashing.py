import pytest

from proxy.storage.hashing import canonical, keyed_hash


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("4111 1111 1111 1111", "4111111111111111"),
        ("4111-1111-1111-1111", "４１１１\u00a01111\u20111111.1111"),
        ("GB82 WEST 1234 5698 7654 32", "gb82west12345698765432"),
        ("+1 (415) 555-0132", "14155550132"),
        ("Ann@Example.COM", " ann@example.com\r\n"),
        ("JOSÉ  STRAUSS", "Jose\u0301 Strauß"),
    ],
)
def test_spellings_of_one_value_agree(one, other):
    assert canonical(one) == canonical(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("101.11.1.1", "10.111.1.1"),
        ("1/11/1990", "11/1/1990"),
        ("a.b123456@example.com", "ab123456@example.com"),
        ("1-2 High Street", "12 High Street"),
        ("2001:db8::1:11", "2001:db8::11:1"),
    ],
)
def test_different_values_stay_apart(one, other):
    assert canonical(one) != canonical(other)


def test_parts_cannot_be_shifted():
    assert keyed_hash(b"k", "ab", "c") != keyed_hash(b"k", "a", "bc")
