from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.detect.phrases import PhraseIndex

WORDS = st.text("abé ", min_size=1, max_size=4)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(WORDS, min_size=1, max_size=8), st.text("abéB ", max_size=30))
def test_a_few_phrases_are_found_as_an_automaton_finds_them(phrases, text):
    labelled = [(phrase, number) for number, phrase in enumerate(phrases)]
    few, automaton = PhraseIndex(labelled), PhraseIndex(labelled, is_built_in=True)

    assert few.find_anywhere(text) == automaton.find_anywhere(text)
    assert few.find(text) == automaton.find(text)


def test_a_few_phrases_are_found_in_a_long_text_and_then_in_a_short_one():
    index = PhraseIndex([("Holt", "name")])

    assert index.find("x " * 5000 + "HOLT") == [(10_000, 10_004, "name")]
    assert index.find("holt") == [(0, 4, "name")]
