import pytest

from tests.support.marked import cases, remarked

PHRASE = "ripple lucky fetch orbit canyon velvet timber usual gravity empty hazard moon"
NUMBERED = "⏎".join(f"{number}. {word}" for number, word in enumerate(PHRASE.split(), 1))

CASES = rf"""
send it to «bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4» please
from «0x71C7656EC7ab88b098defB751B7401B5f6d8976F»
pay «1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa»
my Solana wallet is «7EcDhSYGxXyscszYEp35KHN8vvw3svAuLKTzXwCFLtV»
the id 7EcDhSYGxXyscszYEp35KHN8vvw3svAuLKTzXwCFLtV
0x0000000000000000000000000000000000000000
«secret:{PHRASE}»
my seed phrase is «secret:{PHRASE.replace("velvet", "velvit")}» is that safe?
1. «secret:{NUMBERED.removeprefix("1. ")}»
the people who came here last year said that they would never come back again
abandon ability able about above absent absorb abstract absurd abuse access accident
"""


@pytest.mark.parametrize("case", cases(CASES))
def test_wallets_and_seed_phrases(case):
    assert remarked(case, "wallet") == case
