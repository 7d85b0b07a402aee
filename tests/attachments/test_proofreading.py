import pytest

from proxy.attachments.ocr.proofreading import proofread


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("API_T0KEN=a0B", "API_TOKEN=a0B"),
        ("card 41l1 111O", "card 4111 1110"),
        ("by card4323633186848552last week", "by card 4323633186848552 last week"),
        ("on +1 415 555 0174today.", "on +1 415 555 0174 today."),
        ("to m.holt 19@larkfield.example", "to m.holt19@larkfield.example"),
        ("DE92573002084704864401", "DE92573002084704864401"),
        ("mira4155550174@larkfield.example", "mira4155550174@larkfield.example"),
    ],
)
def test_slips_are_corrected_and_every_character_keeps_a_place(read, meant):
    text, centres = proofread(read, list(range(len(read))))
    assert (text, len(centres), centres) == (meant, len(meant), sorted(centres))
