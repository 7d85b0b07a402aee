from proxy.tokens.minting import Minter, Signer
from proxy.tokens.styles import COUNTER, HASH

KEY = bytes(range(32))
TYPES = frozenset(("email",))


def mint(style, *identity, value="a@b.example"):
    return Minter(Signer(KEY, *identity), style, {}, ()).mint(value, "email", TYPES)


def test_version_1_tokens_are_pinned():
    """Users keep these in their own indexes."""
    assert mint(COUNTER, "billing", "request", "agent").token == "{{email:e_001:5dbd35faf927}}"
    assert mint(HASH, "billing", "corpus", "kb").token == "{{email:e_cc1378dd51:015bd9c0ae7e}}"
    assert Signer(KEY, "billing").pseudonym("user-7") == "id_c0b9c99633f3495dfb663405"


def test_an_identitys_parts_cannot_run_together():
    assert mint(HASH, "ab", "c").token != mint(HASH, "a", "bc").token


def test_an_entry_shows_neither_its_value_nor_its_cap():
    entry = mint(COUNTER, "billing")

    assert repr(entry) == str(entry) == "<Entry email:e_001>"
