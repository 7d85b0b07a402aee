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
Dana Holt (HCPC «6120318») starts today, and her uni ID is «s6120318».
Dana Holt, «phone:+44 7700 900318», is down as «61203184».
Patient⇥Dana Holt⏎Enrolment⇥«QJB6120318»⏎Order⇥61203185
Dana Holt filed claim «20318447», CPT 99213, under GOST 28147-89.
The policy number on my renewal letter is «HX-612031».
Dana Holt, «phone:+44 7700 900318», gave us «DH61203», and her son's «612031844».
Regards,⏎Dana Holt, claims⏎Mortgage Desk⏎«phone:01 612 0318»
Dana Holt, «phone:+44 7700 900318»⏎Invoice⏎61203184
Dana Holt, «phone:+44 7700 900318», wants news of 61203184, since the courier has not come.
Estate of Dana Holt⏎Savings      «6120318»      $40.10
The policy on the excess amount is 612031.
Your old login, «dholtz7», is closed.
Each row has a login, euid, and group.
Please unlock the account for «marek.w.91» and «kowalski84».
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
date of birth «dob:six May nineteen sixty-one» full stop
<turn who="agent">Your zip code?</turn>⏎<turn who="caller">«address:60318»</turn>
0:04,Agent,"Zip code?"⏎0:06,Caller,"«address:60318»"
Agent: VIN?⏎Caller: «device:2 H G F C 2 F 5 9 J H 612031».
You can get me on «phone:six one two, 555, 0131».
Agent: Dana Holt, the bank has your payment. What's the error?⏎Caller: 80120318.
自然常数是二点七一八二八一八二八四。
Q. Date of birth?⏎A. «dob:5/6/61».
<v Agent>And the postcode?⏎<v Caller>«address:t12 k2a8».
Agent (Mo): Zip code?⏎Caller (dialled): «address:60318»
rep: billing zip⏎customer: «address:60318»
Speaker 1 (01:10)⏎postcode⏎⏎Speaker 2 (01:12)⏎«address:ls4 2qp»
Speaker 1 (01:10)⏎your address⏎⏎Speaker 2 (01:12)⏎«address:nineteen quarry lane»
00:01.000 --> 00:02.000⏎And her date of birth?⏎⏎00:02.500 --> 00:04.000⏎«dob:May 6th, 1961».
[{"role":"agent","text":"Date of birth?"},{"role":"caller","text":"«dob:6 May 1961»"}]
[{"text":"Your date of birth?"},{"text":"Why?","sent":"2024-05-06"}]
Why do shops want a zip code?⏎It is 60318 or so.
Agent: Access number?⏎Caller: The long one?⏎Agent: Yes.⏎Caller: «61203184».
Agent: I'll text you a code.⏎Caller: It says «secret:six one two nine».
the plate on my car is «device:6 k q r 2 0 3»
my mobile is «phone:98450 double 2 318»
客服：请问您的出生日期？⏎客户：«dob:六一年五月六号»。
상담원: 인증번호 불러주세요.⏎고객: «secret:612031»입니다.
客服：验证码和订单号是多少？⏎客户：612031。
我的手机是«phone:幺三八零六幺二零三幺八»，请数一二三四五六七。
मेरा मोबाइल «phone:नौ आठ चार पाँच शून्य दो दो तीन एक आठ» है
تاريخ الميلاد «dob:٦ مايو ١٩٦١» والجوال «phone:٠٥٥٦١٢٠٣١٨»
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
Your account is unlocked and the temp is «secret:Vq4!tR81zz».
Your login is ready and the first one is «secret:Kettle-Meadow-61».
The band is Ke$ha4Ever.
The wifi key is «secret:green-heron-kettle» for guests.
I set your password to «secret:Orange Friday 12», no spaces.
I reset her account to «secret:Welcome2031», as asked.
He forgot the passcode, so I reset it to «secret:612031».
The limit was low, so I set it to 612031.
Your activation code, valid for 2 days, is «secret:QK61-20RT».
The lockbox by the porch opens with «secret:6120».
The verbal passcode, which is "«secret:halibut»", was not given.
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
«address:The Granary⏎Tanners Yard⏎Hexham⏎NE46 3PU»
He farms at «address:Lisheen, Gort, Co. Galway, H91 K2A8».
Fit valve A12 K2A8 next.
My father, late of «address:Lisheen, Gort, Co. Galway», died in May.
ADR;TYPE=work:;;«address:Lindvej 6;Odense;;5000;Denmark»
Go to «address:612½ N. Alder St» or «address:61 Tremont, 9th floor, Boston».
Pay the refund to my bank, «bank_account:612031» and «bank_account:84471902».
SWIFT ........ «bank_account:BOFIIE2D»
Line: «phone:(612) 555-0131»
We have your names and birth dates of «dob:5/6/1961» and «dob:7/8/1963».
We are staying with her at «address:6 Coppice Dene, Prescot» for now.
I'm free at 3 Eastern, and we live close to 3 Michelin restaurants.
«address:No. 61, 2nd Floor, 4th Cross, Jayanagar, Bengaluru»
He played No. 5, 2nd movement.
Our BIC, «bank_account:BOFIIE2D», is unchanged.
PW는 «secret:Rain0506!!» 입니다
배우자 김민수(«dob:1961.05.06») 님
電話は«phone:ゼロハチゼロ、ロクイチニーゼロ、サンイチハチゴー»です
住«address:沙田禾輋邨美景樓6樓612室»。
«address:12 شارع النيل، الدقي، الجيزة»، 4500 جنيه
The new bank account is «bank_account:61 20 31» and «bank_account:84471902».
Checked the last 4 of SSN («ssn:6120») and the gate code «secret:B6120».
The door keypad code for the garage is «secret:61203».
Write to «address:Route 6, Box 120, Ozark» or «address:Apt 6, The Mills, Canal St».
Бухгалтерия, доб. «phone:6120»
"""


@pytest.mark.parametrize(
    "case", [*cases(UNKNOWN_LABELS), *cases(CALLS), *cases(CREDENTIALS), *cases(OTHER_DETAILS)]
)
def test_values_in_a_record(case):
    assert remarked(case, "username") == case
