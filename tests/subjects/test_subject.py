import pytest

from proxy.subjects.subject import Match, Subject

NAMES = {
    "Maria Gonzalez": {
        Match.SURE: [
            *("María González", "MARIA  GONZALEZ", "Gonzalez, Maria", "GONZÁLEZ María"),
            *("Maria J. Gonzalez", "Gonzalez, Maria J", "Dr. Maria Gonzalez", "Maria_Gonzalez"),
            *("Mari\u0301a Gonza\u0301lez", "Mar%C3%ADa%20Gonzalez", "Maria Gonzalez's"),
        ],
        Match.DOUBTFUL: [
            *("Gonzalez", "Ms González", "M. Gonzalez", "Gonzalez, M.", "Maria G."),
            *("Maria Elena Gonzalez", "Maria Gonzalez Lopez"),
        ],
        Match.NONE: ["Maria", "Maria Lopez", "Tom Gonzalez", "T. Gonzalez", "Mariana Gonzalez"],
    },
    "González, María J.": {
        Match.SURE: ["Maria Gonzalez", "maria j gonzalez"],
        Match.DOUBTFUL: ["Maria K. Gonzalez", "Gonzalez", "M.J. Gonzalez"],
        Match.NONE: ["Maria"],
    },
    "Maria Elena Gonzalez": {
        Match.SURE: ["Maria E. Gonzalez", "Gonzalez, Maria Elena"],
        Match.DOUBTFUL: ["Maria Gonzalez"],
        Match.NONE: ["Maria Elena Ruiz"],
    },
    "MÜLLER Søren": {
        Match.SURE: ["Soren Muller", "Soeren Mueller"],
        Match.DOUBTFUL: ["Müller"],
        Match.NONE: ["Søren"],
    },
    "Sean O'Neill": {Match.SURE: ["Seán O’Neill", "ONEILL, SEAN"]},
    "Anne-Marie Weiß": {Match.SURE: ["Anne Marie Weiss"], Match.NONE: ["Anne"]},
    "山田 太郎": {
        Match.SURE: ["山田太郎", "太郎 山田"],
        Match.DOUBTFUL: ["山田"],
        Match.NONE: ["太郎"],
    },
    "Gonzalez": {Match.SURE: ["González"], Match.NONE: ["Tom Gonzalez"]},
    "+1 (415) 555-0132": {
        Match.SURE: ["415-555-0132", "1 415 555 0132", "001.415.555.0132"],
        Match.NONE: ["555-0132", "+44 415 555 0132", "+1 212 555 0132"],
    },
    "020 7946 0958": {Match.SURE: ["+44 20 7946 0958", "+44 (0)20 7946 0958", "0044 2079460958"]},
    "+49 30 901820": {Match.SURE: ["030/901820"]},
    "Maria@example.com": {Match.SURE: ["maria@EXAMPLE.com"], Match.NONE: ["Maria", "Example"]},
}


@pytest.mark.parametrize("typed", NAMES)
def test_what_matches(typed):
    subject = Subject([typed])
    expected = {value: match for match, values in NAMES[typed].items() for value in values}
    assert {value: subject.match(value) for value in expected} == expected


@pytest.mark.parametrize(
    ("text", "match"),
    [
        ("Spoke to González, María today.", Match.SURE),
        ("a note on Maria J. Gonzalez", Match.SURE),
        ("call back on (415) 555-0132!", Match.SURE),
        ("Ms Gonzalez has moved", Match.DOUBTFUL),
        ("Maria called about order 94155550132", Match.NONE),
    ],
)
def test_a_longer_text_can_hold_a_value(text, match):
    assert Subject(["Maria Gonzalez", "+14155550132"]).match_inside(text) is match


@pytest.mark.parametrize(
    "typed", [",", "J.", "Mr", "+", "+0000000", "\udc80 x", "a, b, c", "é" * 999]
)
def test_an_odd_value_matches_only_itself(typed):
    subject = Subject([typed])
    assert (subject.match(typed), subject.match("Maria J. Gonzalez")) == (Match.SURE, Match.NONE)
