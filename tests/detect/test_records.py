import pytest

from tests.support.marked import DETECTOR, cases, unmarked

RECORD = "Dear Mrs Okonjo,\nWe hold account number 73918264 and mobile 07700 900123 for you.\n\n"
# A person and one detail, as in any signature.
SIGNATURE = "Please ask Mira Holt about the account, on +1 415 555 0142.\n"

HIDDEN = r"""
The form for «person:Joost Verhoeven» gave «dob:23-11-1976» and we corrected it.
The birthday on the form was wrong, and we now have «dob:11 March 2018» instead.
The transfer came from «username:1204.57.90318» on Monday.
Holder⇥Number⏎Saver⇥«username:PF0442773109»⇥14.20
We have stopped the one ending «username:5127» as you asked.
Your locker number is «username:3318» from now on.
The tablet («username:DMQX7T42JF9K») was taken too.
His van, «device:KDA 527M», was parked outside.
You can find him at «address:418 Possum Trot» on most days.
Please restart «username:AppServer01» for her.
The profile «username:fjordhare_73» wrote last night.
The note on the screen said «secret:lantern#52» in red.
Please copy in «username:priya.n» as well.
She read out «username:seven three double one» and hung up.
The gateway showed «ip:eighty-one dot two dot sixty-nine dot one forty» then.
It is still with «person:Long» for approval.
He gave it as «person:q u e n n e v i l l e» twice.
It goes to «person:Ivo Lindgren» («dob:2015/03/19») in trust.
She sold the old place on «address:Orchard Road» last year.
She read us «secret:MFRG K4TQ 2MZX 7PLD» once.
We gave her «secret:p7#Tq2=Lm9» instead.
It was my brother «person:Friday» who rang.
She was born on «dob:Boxing Day 1941» at home.
The gate should let «device:8-XKP-52» in.
The photo reads «national_id:HOLTM753116M99IJ» at the top.
What comes up is «username:ZQT4417» instead.
The sticker said «username:kq7Rw2xTb» there.
We visited «address:1207 Bayou Glen», Houston «address:77042» today.
They farm «address:N4417 COUNTY ROAD K» now.
11:05 «username:pvanreck»: all done.
Try me on «phone:x4471» instead.
"""
KEPT = r"""
You have been with us since 4 March 1998.
Admission: 14/02/2004
Your mortgage completed 12 June 2004 as planned.
Please open Report2024.xlsx and IMG_2041.jpg for her.
Set max_retries and run fix_dns.ps1 at 1920 x1080 again.
| Name | Order |⏎|---|---|⏎| «person:Mira Holt» | 55190372 |
The car was hit on Orchard Road at noon.
It is in the FY2024 accounts, and in ticket INC44120.
We wrote to you on 18 February 2025.
Your order number is 3318 and it is on its way.
The fee is eight hundred forty-six dollars.
The server srv-files02 and the laptop042 were rebuilt.
We will meet at 10 Monday or at 12 March.
The repair to the car came to 500 PLN in all.
It fails in Safari and it began in April.
Items⇥Order⇥Price⏎Kettle⇥PF0442773109⇥14.20
retries = backoff20x(3);
Count one two three and press the button.
"""


def marked(lead, case):
    text = lead + unmarked(case)
    for start, end, kind in reversed(DETECTOR.find(text)):
        if start >= len(lead):
            text = f"{text[:start]}«{kind}:{text[start:end]}»{text[end:]}"
    return text.removeprefix(lead).replace("\n", "⏎").replace("\t", "⇥")


@pytest.mark.parametrize("case", cases(HIDDEN) + cases(KEPT))
def test_in_a_personal_record_a_values_shape_is_enough(case):
    assert marked(RECORD, case) == case


@pytest.mark.parametrize("case", cases(HIDDEN))
def test_beside_a_signature_it_is_not(case):
    assert marked(SIGNATURE, case) != case


def test_a_record_ends_some_way_after_its_last_detail():
    case = "Somebody signed in as «username:marlow73» or as «username:quill88» last night."
    far_away = RECORD + "And so it went on. " * 50

    assert marked(RECORD, case) == case
    assert "«username:quill88»" not in marked(far_away, case)


def test_the_provider_gets_none_of_a_records_unlabelled_values(serve, provider):
    text = f"{RECORD}It was marlow73, with Joost Verhoeven, 23-11-1976, in the van KDA 527M."

    serve().post({"model": "m", "messages": [{"role": "user", "content": text}]})

    sent = provider.last.json["messages"][-1]["content"]
    assert [value for value in ("marlow73", "23-11-1976", "KDA 527M") if value in sent] == []
    assert "in the van" in sent
