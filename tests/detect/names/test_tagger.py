import numpy as np

from proxy.detect.names import tagger
from proxy.detect.names.split import split
from proxy.detect.names.tagger import KeyIndex, Tagger


def test_pieces_are_words_marks_and_line_breaks():
    text = "Hi  O'Neil,\r\nuser_id=42 😀"
    pieces = split(text)
    assert [text[start:end] for start, end in zip(pieces.starts, pieces.ends, strict=True)] == [
        *["Hi", "O", "'", "Neil", ",", "\n", "user_id", "=", "42", "😀"]
    ]


def test_a_key_ignores_case_and_position():
    first, other, second = split("müller muller MÜLLER").keys
    assert first == second != other


def test_the_key_index_agrees_with_a_dictionary():
    keys = np.array([0, 5, 6, 7, 9, 1 << 20, 1 << 31], dtype=np.uint32)
    asked = [*keys.tolist(), 1, 8, 10, (1 << 31) + 1, (1 << 32) - 1]
    rows = {key: row for row, key in enumerate(keys.tolist())}
    assert KeyIndex(keys).rows(np.array(asked, dtype=np.uint32)).tolist() == [
        rows.get(key, 0) for key in asked
    ]


def test_skipping_words_does_not_change_the_scores_of_the_rest(monkeypatch):
    pieces = split("Maria said that " + "it is not in the box and " * 5 + "then Odo left with Holt")
    model = Tagger.load()
    gated = model.person_scores(pieces)
    monkeypatch.setattr(tagger, "_LEAST_GATE_LOGIT", -np.inf)
    whole = model.person_scores(pieces)
    passed = gated > 0
    assert 3 <= passed.sum() < len(passed) / 2
    np.testing.assert_allclose(gated[passed], whole[passed], atol=1e-4)
