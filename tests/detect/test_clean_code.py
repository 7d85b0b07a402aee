import pytest

from tests.support.marked import cases, remarked

NOTHING = r"""
cmake_policy(SET CMP0057 NEW)
This applies when policy :policy:`CMP0078` is set.
index = Dl[10535,13,15488]
crypto.verify(data) or throw new RFC3161TimestampVerificationError
This is an alternative analysis pass to BlockFrequencyInfo.
Ο Γιώργος Παπαδόπουλος είπε ότι η πληροφόρησηςς και η προγραμματισμός ήταν καλή.
"""


@pytest.mark.parametrize("case", cases(NOTHING))
def test_code_and_prose_that_only_sound_like_a_label_hold_no_value(case):
    assert remarked(case, "") == case
