import pytest

from tests.support.marked import cases, remarked

CASES = r"""
my phone number is «four one five, eight six seven, two zero nine three». Thanks.
it's «oh seven seven double oh, nine hundred, four one two»
Agent: Your account number?⏎Caller: «bank_account:Seven three nine one, eight two six four».
Agent: And your PIN?⏎Caller: «secret:4 4 7 1».
Agent: Last four of your social?⏎Caller: «ssn:7731».
Agent: And your member ID?⏎Caller: It's «username:W as in whiskey, two eight four seven one».
Agent: And date of birth?⏎Caller: «dob:June ninth, nineteen fifty-eight».
AGENT: And just for security your date of birth.⏎CUSTOMER: Sure, «dob:3/14/1985».
Rep: What's the best number to reach you?⏎Customer: Um, «555 0198».
I'm at «address:forty-two Maple Street, apartment three B».
it's «email:mike underscore reyes seventy seven at yahoo dot com»
[Agent] and date of birth⏎[Customer] «dob:12th of May 1990»
Interviewer - And the license plate?⏎Respondent - «device:ABC 4471».
my number is «four one five. Eight six seven. Two zero nine three». One moment.
testing one two three four five six seven
call me in twenty five, thirty minutes
that comes to two hundred forty two pounds
Phone:⏎Asset: 44821733
"""


@pytest.mark.parametrize("case", cases(CASES))
def test_values_in_a_transcript(case):
    assert remarked(case, "phone") == case
