"""Values that begin in what looks like a gutter."""

import pytest

from tests.support.boundary import Turn

FILLER = 'rows.append({"note": "one\\ttwo\\u00e9"})\n' * 400


@pytest.mark.parametrize("before", ["", FILLER], ids=["first", "far-in"])
@pytest.mark.parametrize("after", ["", FILLER], ids=["last", "more-follows"])
def test_a_number_that_looks_like_a_line_of_grep_is_hidden_anywhere_in_a_text(before, after):
    lines = "414:    total = 0\n415-867-5309\n416:    return total\n"
    sent = Turn(f"{before}{lines}{after}").text
    assert "415-" not in sent
    assert "5309" not in sent
    assert "416:    return total" in sent
