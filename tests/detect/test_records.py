"""Values as letters, claims, tickets and calls give them, each with its near misses."""

import pytest

from tests.support.marked import cases, remarked

UNKNOWN_LABELS = r"""
Harpreet Gill holds scrip «IN30021410298374» with our bank.
Wendell Combs, permit «RT298374», was driving.
Dear Mr Fenwick, your locker no. «77410» and your file number «C 55 190 372» have moved.
Prior auth for Eleanor Voss. Aetna «W229837410», Auth # «A77102983».
Sayın Hüseyin Karataş, «48217730» numaralı hesabınız açıldı.
My son Leo has to factor 8821344 and round 4821773.
Dana Holt paid for orders 88213447 and 88213448, but has not got 88213447.
Hola, soy Lucía Ortega, pagué con mi cuenta el pedido 88213447.
The scrip IN30021410298374 was sold.
Dana Holt asked about order 55190372, invoice no. 7710298 and tracking number 9400111899223.
Dana Holt opened INC0551903, gets AADSTS700016 and has KB5034441 installed.
Dana Holt has a salary of 1254317 and sold 2381947 units for USD 4418273.
Dana Holt left on 20240311 at 1718031245 and came back on 2024-03-12.
Dana Holt wrote: limit = compute(rows, base 7710298);
"""
CALLS = r"""
Agent: Can you give me the 16 digits?⏎Caller: «5555 3412», then «4444 1115».
Agent: Your card number?⏎Caller: Wait.⏎Agent: OK.⏎Caller: «card:5555 3412», «card:4444 1115».
Agent: Your SSN number?⏎Caller: «ssn:529»...⏎Agent: Yes.⏎Caller: «ssn:83», then «ssn:7410».
Agent: I'm sending a code now.⏎Customer: Got it, «secret:447 209».
Operator: Meter number?⏎Caller: «K29L83741».
Agent: Is there a code for the door?⏎Caller: «secret:2580».
Agent: Can I get your order number?⏎Caller: 5519037.
Agent: What error code do you see?⏎Caller: 50126.
Agent: How much is in your account?⏎Caller: 55190.
User: Can you give me a prime number?⏎Assistant: 104729.
Agent: National Insurance?⏎Caller: «national_id:N for November, R, 55, 19, 03, C».
Agent: Callback number?⏎Caller: Yeah, «phone:404, 555, 0192».
Agent: The card's expiration?⏎Caller: «card_detail:Eleven, twenty-eight».
Agent: What was the name of your first pet?⏎Caller: «secret:Pickles».
Agent: What's the password on the label?⏎Caller: It says «secret:quietfox551».
Agent: Your account is open. The bill is one hundred twelve dollars.
his birthday's «dob:ten, four, fifty-two».
"""
CREDENTIALS = r"""
his password is definitely «secret:hunter22».
the old passphrase was "«secret:purple monkey dishwasher»".
Initial password⏎«secret:Hj7!pqWe22»⏎
i log in as «mdelacroix» with «secret:Paris1987!» if needed
She pasted her credentials into the ticket («achoudhury»:«secret:Monsoon#88»).
You can sign in to GitLab with OAuth2 or with SAML.
Security question (first pet) answer: «secret:Biscuit».
He entered his password («secret:Guinness1759») on a fake page.
The password (base64) is stored, and the file handle is closed.
his Jira handle is «olindg» and he is away
Кодовое слово: «secret:берёза».
She tried «secret:Lagos2957!» twice, then I reset it to «secret:Harbour-Kite-62».
I tried Python3.12 and typed UTF-8.
the pin for my smartcard is «secret:551903», thanks
MFA backup codes: «secret:4821 7730», «secret:9915 0284».
Please reset the password for «c.mbeki» today. FSA ID «kodowd03».
"""
OTHER_DETAILS = r"""
Ticket RITM0066204 is open.
From account «bank_account:83447209» («bank_account:20-20-46»).
Medicare number «national_id:2KD5 TE7 MK18».
I'm at «address:295 East 57th, apartment 18C».
Laptop S/N «device:5CG1482KQ7», MAC «device:A4 91 B1 55 19 03».
serial = 29837410, on serial port 115200
The Nissan, GA «device:RKL5519», was towed.
Call me on ext. «phone:4821» about the file extension 7001.
Harold Stroud, b. «dob:2 Aug 1941», and Mai Xiong («dob:04/12/1968»).
Signed by Mai Xiong, 04/12/2024.
r/o «address:House 48, Street 7, F-8/2, Islamabad».
She lives at «address:Apartment 29, The Maltings».
Read Unit 4, Linear Algebra.
Mail: «address:HC 2 Box 7710, Utuado PR 00641».
It was sent to «address:1903 W Belmont #3F, Chicago».
Her address is «address:The Old Rectory, Church Street, Bampton».
"""


@pytest.mark.parametrize(
    "case", [*cases(UNKNOWN_LABELS), *cases(CALLS), *cases(CREDENTIALS), *cases(OTHER_DETAILS)]
)
def test_values_in_a_record(case):
    assert remarked(case, "username") == case
