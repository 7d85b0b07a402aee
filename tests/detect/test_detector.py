import re
from random import Random

import pytest

from proxy.detect.custom import CustomType, check_pattern
from proxy.detect.detector import WINDOW, Detector
from proxy.detect.secrets import secret_field

DETECTOR = Detector(names="off")
PEM = "-----BEGIN {0}-----\n{1}-----END {0}-----"

SAMPLES = r"""
🦊 İß é mira@x.example 🎉 a\nmira\u0040x.example. 邮箱m%40x.de。 _a@b.example_ %s@x.example
{"phoneNumber": "5550142"} +44 20 7946 0958, (415) 555-0142 Büro 030 1234567 电话：13800138000
card 4111 1111 1111 1112 12/29 to de89 3704 0044 0532 0130 00 SSN: ١٢٣٤٥ ٦٧٨٩ 123-45-6789
name,ssn,password
A,123456789,hunter2
from 203.0.113.58 [2001:db8::1]:80 am 2. März 1984 in Ulm geboren dob=date(1984, 3, 2)
passport no. C01X00T47 529.982.247-25 号BSN111222333 at 12 Elm St, Apt 4
Salem, OR 97301. Hauptstraße 5, 10115 Berlin 12 rue de Rivoli, 75001 Paris
https://app:plum-Otter-71@db.x.example/x a:b1@tcp(db) ${DB_PASSWORD:-hunter2} 密码：Abc12345
my password is hunter2. mysql -u root -ps3cret Authorization: Bearer a8f3k2m9x7q1z5
Cookie: sessionid=a1b2c3d4e5f6g7h8; password: str = "s3cret" api_keys: ["a8f3k2m9x7q1z5a8f3k2m9"]
"""


def found(text, detector=DETECTOR):
    return [(f.type, text[f.start : f.end]) for f in detector.find(text)]


def test_a_lone_surrogate_is_passed_over():
    assert found("cut \ud83e then a@x.example\udc00") == [("email", "a@x.example")]


@pytest.mark.parametrize("shift", [0, 1, 20, 3000])
def test_nothing_is_cut_at_a_window_edge(shift):
    key = PEM.format("PRIVATE KEY", ("Zq4Lm8Tx" * 8 + "\n") * 2000)
    text = " " * (WINDOW - shift) + key + " a@x.example"
    assert found(text) == [("secret", key), ("email", "a@x.example")]


def test_a_padded_address_is_found():
    assert found("x." * 60000 + " " + "Q" * 70 + "a@x.example") == [
        ("email", "Q" * 70 + "a@x.example")
    ]


def test_a_passed_deadline_raises():
    with pytest.raises(TimeoutError):
        DETECTOR.find("text", deadline=0)


def test_custom_types_may_overlap():
    extra = [CustomType("custom:a", terms=("Mira Holt",)), CustomType("custom:b", r"HOLT \d+")]
    assert found("mira HOLT 7", DETECTOR.with_custom(extra)) == [
        ("custom:a", "mira HOLT"),
        ("custom:b", "HOLT 7"),
    ]


@pytest.mark.parametrize(
    ("pattern", "reason"), [("^E-[0-9]$", "anchored"), ("a*", "empty"), ("(?=a)", "lookahead")]
)
def test_a_bad_pattern_is_explained(pattern, reason):
    with pytest.raises(ValueError, match=reason):
        check_pattern(pattern)


def test_secret_fields():
    keys = ["db_password", "apiKey", "client-secret", "max_tokens", "token_type", "next_page_token"]
    assert [key for key in keys if secret_field(key, "plum-Otter-71")] == keys[:3]
    assert not secret_field("password", "${DB_PASSWORD}")


def test_findings_in_scrambled_text_are_ordered_and_apart():
    random = Random(1)
    pieces = re.findall(r"\w+|\W", SAMPLES)
    for _ in range(3000):
        starts = random.choices(range(len(pieces)), k=4)
        text = "".join("".join(pieces[at : at + random.randint(1, 12)]) for at in starts)
        edges = [edge for finding in DETECTOR.find(text) for edge in finding[:2]]
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)]), text
        assert all(value for _, value in found(text)), text
