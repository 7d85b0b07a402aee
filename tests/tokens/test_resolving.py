"""Strict, repaired and fuzzy tokens, and those that must never resolve."""

import pytest

from tests.support.boundary import Turn
from tests.support.proxies import CARD, EMAIL, OTHER_EMAIL, PASSWORD


@pytest.fixture
def turn():
    types = {"custom:asset_tag": {"pattern": r"AT-\d{6}"}}
    return Turn(f"{EMAIL}, {OTHER_EMAIL}, {CARD}, AT-004217", types=types)


def spelt(turn, form):
    cap, other, card, tag = (entry.cap for entry in turn.entries)
    wrong = "0" if cap[5] != "0" else "1"
    parts = {"CAP": cap.upper(), "cap": cap, "other": other, "card": card, "tag": tag}
    parts |= {"cut": cap[:5], "typo": cap[:5] + wrong + cap[6:], "gap": cap[:5] + cap[6:]}
    for name, part in parts.items():
        form = form.replace(f"<{name}>", part)
    return form


def restored(turn, text):
    """The same whole and one character at a time."""
    whole = turn.display(text)
    assert turn.display(*text) == whole
    return whole


@pytest.mark.parametrize(
    ("form", "how"),
    [
        ("{{email:e_001:<cap>}}", None),
        ("{{ Email : e_001 : <cap> }}", "repair"),
        ("{{EMAIL:E_001:<CAP>}}", "repair"),
        ("{ {email:e_001:<cap>} }", "repair"),
        ("{email:e_001:<cap>}", "repair"),
        ("{{email:e_001:<cap>}", "repair"),
        ("{email:e_001:<cap>}}", "repair"),
        ("{{email:e_001:<cap>}]", "repair"),
        ("{{email:e_001:<cap>", "repair"),
        ("email:e_001:<cap>}}", "repair"),
        ("email:e_001:<cap>", "repair"),
        (r"\{\{email:e\_001:<cap>\}\}", "repair"),
        ("{{email:e1:<cap>}}", "repair"),
        ("{{email:e001:<cap>}}", "repair"),
        ("{{email:e_001}}", "repair"),
        ("{{email:e_001:}}", "repair"),
        ("{{email:e_001:<cut>", "fuzzy"),
        ("{{email:e_001:<cut>}}", "fuzzy"),
        ("{{email:e_00:<cap>}}", "fuzzy"),
        ("{{email:001:<cap>}}", "fuzzy"),
        ("{{email:e_001:<typo>}}", "fuzzy"),
        ("{{email:e_001:<gap>}}", "fuzzy"),
        ("{{address:e_001:<cap>}}", "fuzzy"),
        ("{{email:<cap>}}", "fuzzy"),
        ("e_001:<cap>", "fuzzy"),
        ("<cap>", "fuzzy"),
        ("{{e_001}}", "fuzzy"),
    ],
)
@pytest.mark.parametrize(
    "frame", ["Write to %s today.", "%s", "'%s'", "请写给%s。", "3. email: %s\n"]
)
def test_a_bent_token_is_restored_without_debris(turn, form, how, frame):
    assert restored(turn, frame % spelt(turn, form)) == frame % EMAIL
    repairs = [action for kind, _, _, action in turn.decisions() if kind == "repair"]
    assert repairs == ([how] if how else [])


@pytest.mark.parametrize(
    "frame",
    ["email %s", '"email": "%s"', "| Email | %s |", "contactEmail='%s'", "**Email address:** %s"],
)
def test_a_bare_id_resolves_beside_its_own_types_word(turn, frame):
    assert restored(turn, frame % "e_001") == frame % EMAIL
    assert restored(turn, "asset tag x_001") == "asset tag AT-004217"


@pytest.mark.parametrize(
    "form",
    [
        "e_001, e_002",
        '{"id": "e_001"}',
        'f"{e_001}"',
        "voicemail e_001",
        "email.\ne_001",
        "{{email:e_001:000000000000}}",
        "{{email:e_001:zzzz}}",
        "{{ email : e_001 : nope }}",
        "{{email:e_001:<other>}}",
        "{{email:e_002:<cap>}}",
        "{{email:e_009:<cap>}}",
        "{{email:e_009}}",
        "{{email:e_00}}",
        "{{phone:e_001}}",
        "{{person:p_001:5873cc5722d8}}",
        "e_001:000000000000",
        "e_002:<cap>",
        "cc_001",
        '"phone": "<cap>"',
        "| Name | e_001 |",
    ],
)
def test_a_forged_or_doubtful_token_stays_and_is_flagged(turn, form):
    text = f"Not {spelt(turn, form)}, surely."

    assert restored(turn, text) == text
    assert turn.restorer.unresolved


@pytest.mark.parametrize(
    "text",
    [
        "{{ user.name }} {x} {a: 1} {{}} {email}",
        "step_001 e1 e_0011 email: none",
        "a\\b \\{ 0x1f",
        "const {email: e1, card: cc1} = find({phone: 5551234567}); git show a_1:deadbeef12",
    ],
)
def test_ordinary_text_is_neither_changed_nor_flagged(turn, text):
    assert restored(turn, text) == text
    assert not turn.restorer.unresolved


@pytest.mark.parametrize("frame", ["{%s}", "{{%s}}", "{ %s }", "C:\\Users\\%s\\x", "x%sx", "$%s:"])
def test_the_text_around_an_exact_token_is_kept(turn, frame):
    assert restored(turn, frame % turn.token(EMAIL)) == frame % EMAIL


def test_a_custom_types_token_is_repaired(turn):
    text = spelt(turn, "{{ Custom : Asset\\_Tag : x1 : <tag> }} {{custom:asset_tag:x_001}}")

    assert restored(turn, text) == "AT-004217 AT-004217"


def test_a_look_alike_in_the_clients_own_text_is_not_guessed_at():
    text = f"Row email e_001 is {{{{email:e_001}}}} and belongs to {EMAIL}"
    turn = Turn(text)

    assert restored(turn, turn.text) == text


def test_another_callers_token_does_not_resolve():
    theirs = Turn(EMAIL, identity="someone else").text

    assert restored(Turn(EMAIL), theirs) == theirs


def test_restored_text_is_not_scanned_again():
    turn = Turn(f"{EMAIL} <<e_001 twice>>", types={"custom:quote": {"pattern": "<<.*>>"}})

    assert restored(turn, turn.token("<<e_001 twice>>")) == "<<e_001 twice>>"


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("Hello ", ""),
        ("Hello there", ""),
        ('{"a": 1, "b', ""),
        ("if (x) { return", ""),
        ("Mail {", "{"),
        ("Mail {{email:e_0", "{{email:e_0"),
        ("see e_0", "e_0"),
        ("see https://example.org/a", ""),
    ],
)
def test_only_what_could_become_a_token_is_held_back(turn, text, held):
    assert turn.restorer.channel().feed(text) == text.removesuffix(held)


@pytest.mark.parametrize("filler", ["{", "{{a", "{ ", "e", "e_", "0", "\\", "{{a:", " "])
def test_what_is_held_back_is_bounded(turn, filler):
    channel = turn.restorer.channel()
    text = '["{{email:e_001' + filler * 2000

    assert len(text) - len("".join(map(channel.feed, text))) < 400


class TestShortTokens:
    @pytest.fixture
    def turn(self):
        emails = " ".join(f"user{n}@larkfield.example" for n in range(1, 13))
        return Turn(emails, tokens={"style": "short", "note": "never"})

    def test_one_is_not_taken_for_the_start_of_another(self, turn):
        assert restored(turn, "EMAIL_1, EMAIL_12.") == (
            "user1@larkfield.example, user12@larkfield.example."
        )

    @pytest.mark.parametrize("form", ["Email_2", "EMAIL\\_2"])
    def test_is_repaired(self, turn, form):
        assert restored(turn, f"({form})") == "(user2@larkfield.example)"

    def test_resolves_only_as_a_whole_word(self, turn):
        text = "for_EMAIL_1 EMAIL_1x XEMAIL_1 EMAIL_1_2"
        assert restored(turn, text) == text

    def test_is_wrapped_where_it_would_touch_a_word(self):
        text = f"DB_PASSWORD={PASSWORD} in old_{PASSWORD}_2.txt and {{{{{PASSWORD}}}}}"
        turn = Turn(text, tokens={"style": "short"})

        assert turn.text == "DB_PASSWORD=SECRET_1 in old_{{SECRET_1}}_2.txt and {{{{SECRET_1}}}}"
        assert restored(turn, turn.text) == text

    def test_an_invented_one_stays_and_is_flagged(self, turn):
        assert restored(turn, "PERSON_2 EMAIL_13 ISO_9001") == "PERSON_2 EMAIL_13 ISO_9001"
        assert list(turn.restorer.unresolved) == ["PERSON_2", "EMAIL_13"]

    def test_a_look_alike_of_the_clients_is_never_minted(self):
        turn = Turn([f"{EMAIL}", "export email_1 and EMAIL_2"], tokens={"style": "short"})

        assert turn.token(EMAIL) == "EMAIL_3"
        assert restored(turn, "email_1 EMAIL_2 EMAIL_3") == f"email_1 EMAIL_2 {EMAIL}"

    def test_is_named_after_its_field_from_one_counter(self):
        record = f'{{"contactEmail": "{EMAIL}", "paid": "{CARD}"}}'
        turn = Turn(record, tokens={"style": "short"}, fields={"contact_email": "email"})

        assert turn.text == '{"contactEmail": "CONTACT_EMAIL_1", "paid": "CARD_2"}'
        assert restored(turn, turn.text) == record
