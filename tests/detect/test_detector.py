import re
from random import Random

import pytest

from proxy.detect.custom import CustomType, check_pattern
from proxy.detect.detector import WINDOW, Detector
from proxy.detect.secrets import secret_field

DETECTOR = Detector(names="off")
PEM = "-----BEGIN {0}-----\n{1}-----END {0}-----"

# «» marks each value.
FOUND = {
    "email": [
        "🦊 İß é «mira@x.example» 🎉",
        r"a\n«mira\u0040x.example».",
        "邮箱«m\u200bh%40x.de»。",
    ],
    "phone": [
        '{"phoneNumber": "«5550142»"}',
        "«+44 20 7946 0958», «(415) 555-0142»",
        "«4155550142» is my number",
        "Büro «030 1234567»",
    ],
    "card": [
        '{"created_ms": 1761234567895} paid with «4539000012345676»',
        "on file: «2345000012345674» and «6212340000111222331»",
        "card «4111 1111 1111 1112» 12/29",
    ],
    "iban": ["to «de89 3704 0044 0532 0130 00» today"],
    "ssn": [
        "«123-45-6789»",
        "SSN «123456789»",
        "SSN: «١٢٣٤٥ ٦٧٨٩»",
        "name,ssn\nA,«123456789»\nB,«223456789»",
    ],
    "ip": [
        'AssemblyVersion("3.12.4.0"); "version": "2.7.1.9"; from «203.0.113.58»',
        "[«2001:db8::1»]:80",
    ],
    "dob": ['{"date_of_birth": "«1984-03-02»"}', "born in Ulm on «March 2, 1984»."],
    "national_id": ["passport no. «C01X00T47»", "«529.982.247-25»", "NHS number «943 476 5919»"],
    "address": [
        "at «12 Elm St, Apt 4\nSalem, OR 97301». Bye",
        "in der «Hauptstraße 5, 10115 Berlin»",
        "«12 rue de Rivoli, 75001 Paris»",
    ],
    "secret": [
        "use «sk-" + "proj-" + "Zq4_Lm8-Tx2Vb6Nr" * 10 + "» for task-scheduler-integration-tests",
        "https://app:«plum-Otter-71»@db.x.example/x",
        r"DB_PASSWORD=«plum-Otter-71»\nowner:",
        "db:\n  password: «hunter2»\n",
        '{"apiKey": "«a8f3k2m9x7q1»"}',
        "my password is «hunter2».",
        "mysql -u root -p«s3cret»",
        "Authorization: Bearer «a8f3k2m9x7q1z5»",
        '{"pass": "«hunter2»", "pin": "«4821»"}',
        "Cookie: sessionid=«a1b2c3d4e5f6g7h8»; theme=dark",
        'password: str = "«s3cret»"',
        "password: «p@ss w0rd»",
        "curl -u me:«s3cret» x",
    ],
}
LEFT_ALONE = [
    "open_db(password=password, token=cfg.token, max_tokens=2048)",
    'secret = os.getenv("APP_SECRET")',
    'url = f"mysql://{creds}@{host}:{port}/{db}"\n@cached',
    "{{secret:s_001:5873cc5722d8}} password: [SECRET] card **** 1111 m***@x.example",
    "2024-03-02 10:15:00 127.0.0.1 550e8400-e29b-41d4-a716-446655440000 icon@2x.png",
    "4111111111111112 DE88370400440532013000 529.982.247-26 000-12-3456 order 4155550142",
    "2 miles down the road \ud83e",
]


def found(text, detector=DETECTOR):
    return [(f.type, text[f.start : f.end]) for f in detector.find(text)]


@pytest.mark.parametrize(("kind", "marked"), [(k, m) for k in FOUND for m in FOUND[k]])
def test_finds_exactly_the_values(kind, marked):
    assert found(re.sub("[«»]", "", marked)) == [(kind, v) for v in re.findall("«([^»]+)»", marked)]


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_leaves_near_misses(text):
    assert found(text) == []


@pytest.mark.parametrize("shift", [0, 1, 20, 3000])
def test_nothing_is_cut_at_a_window_edge(shift):
    key = PEM.format("PRIVATE KEY", ("Zq4Lm8Tx" * 8 + "\n") * 2000)
    text = " " * (WINDOW - shift) + key + " a@x.example"
    assert found(text) == [("secret", key), ("email", "a@x.example")]


def test_a_header_labels_its_column_in_every_window():
    assert len(found("name,dob\n" + "Some name,1984-03-02\n" * 7000)) == 7000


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
    samples = [re.sub("[«»]", "", text) for texts in FOUND.values() for text in texts] + LEFT_ALONE
    pieces = re.findall(r"\w+|\W", " ".join(samples))
    for _ in range(3000):
        starts = random.choices(range(len(pieces)), k=4)
        text = "".join("".join(pieces[at : at + random.randint(1, 12)]) for at in starts)
        edges = [edge for finding in DETECTOR.find(text) for edge in finding[:2]]
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)]), text
        assert all(value for _, value in found(text)), text
