import pytest

from tests.support.marked import DETECTOR, cases, unmarked

CUED = r"""
Bonjour, je m'appelle «zorvath quenby».
Hola, me llamo «Zorvath» y necesito ayuda.
Nazywam się «Zorvath Quenby».
Geachte mevrouw «Quenby», uw pakket is onderweg.
Cordialement,⏎«Quenby Tharsk»
Nachricht an Herrn «Tharsk» senden
cognome: «Tharsk»
{"achternaam": "«Quenby»"}
Please ask _«Mira Holt»_ about it.
Please call «Jean d'Arcy» today.
"""
NOT_CUED = r"""
Dear Staff,⏎the invoice is wrong.
It took 20 ms Total
{"repo_full_name": "Acme Tools"}
You are Aria, a support agent.
I use Claude Code at work.
"""


@pytest.mark.parametrize("case", [*cases(CUED), *cases(NOT_CUED)])
def test_a_cue_announces_a_name(case):
    text = unmarked(case)
    names = [part.partition("»")[0] for part in case.split("«")[1:]]
    assert [text[start:end] for start, end, _ in DETECTOR.find(text)] == names
