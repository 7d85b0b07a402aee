import pytest

from proxy.detect import labels
from tests.support.marked import DETECTOR, cases, remarked

ACCOUNTS = r"""
account number «483920175561», routing number «021000021»
Sort code: «20-45-77»⏎Account no: «73918264»
Acct #: «8000-4471-2290» (ABA «267084131»), SWIFT: «FRBBUS6S»
BSB «062-000» Account «1234 5678», transit «00412»
my new details are «04-00-04», «81726354»
{'account_number': '«000918273645»', 'score': 712}
A/c No. «50100234567891», IFSC «HDFC0001234», or pay «priya.n@ybl»
UPI ID: «neha88@somebank»
The bank returned the payment to «004417829306» on Friday.
Agência «1234-5», conta corrente «56789-0»
Kontonummer «5320130004», BLZ «37040044»
계좌는 신한 «110-123-456789»입니다
振込先：普通 «1234567»
Счёт «40817810099910004312»
खाता संख्या «30182746591» है
"""
NOT_ACCOUNTS = r"""
my account was opened on 2024-03-02 and holds 1,250,000.00
savings of 25000000 over 10 years
AWS account 482917304417 and "account_id": "482917304417"
The bank's payment reference is 48291730441.
Accounts 2019-2020 were late
a SWIFT TRANSFER takes 3 days
账户余额1200000元
"""
CARD_DETAILS = r"""
exp «08/27»
Visa «card:4111 1111 1111 1111», expires «March 2027», CID «8812»
«card:4111111111111111» («09/27», «455»)
<Pay expiry="«11/26»" amount="149.00"/>
{"exp_month": «8», "exp_year": «2027»}
the three digits on the back of my card are «614»
信用卡有效期«08/27»，安全码«123»
CVV «secret:614»
the coupon expires 12/25
my visa application expired in the spring
exp = 1023
"""


@pytest.mark.parametrize("case", [*cases(ACCOUNTS), *cases(NOT_ACCOUNTS)])
def test_bank_accounts(case):
    assert remarked(case, "bank_account") == case


@pytest.mark.parametrize("case", cases(CARD_DETAILS))
def test_a_cards_expiry_and_code(case):
    assert remarked(case, "card_detail") == case


def test_a_list_of_ids_that_hold_their_label_is_read_a_bounded_number_of_times(monkeypatch):
    reads = []
    first_value = labels.first_value
    monkeypatch.setattr(labels, "first_value", lambda *args: reads.append(1) or first_value(*args))
    numbers = [str(6120318 + step) for step in range(200)]
    text = ", ".join(f"ACC-{number}" for number in numbers)
    found = [text[start:end].removeprefix("ACC-") for start, end, _ in DETECTOR.find(text)]
    assert found == numbers
    assert len(reads) < 10 * len(numbers)
