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
Nombre:  «Valezka».
It's «Gloria Pemberton», that's «P-E-M-B-E-R-T-O-N».
How do you spell your surname?⏎Caller: «M U R T A G H».
It is spelled «K as in kilo, O as in orange, double N, Y».
«Odo Brenn» here, «b-r-e-n-n».
See CV_«Kevin_Murtagh»_2024.pdf and «maria-gonzalez»-payslip.xlsx.
Staging is down, ping «Hope» when it is fixed. «Will» is on leave.
Open hr/«sofia-marchenko»-payslip.pdf
Summarise «Odo Brenn»'s complaint.
GET /search?last=«Haddad»&page=2
GET /find?q=«Ingrid+Halvorsen»&to=«peter+novak»
BEGIN:VCARD⏎VERSION:4.0⏎N;CHARSET=UTF-8:«Field»;«Summer»;;;⏎END:VCARD
i was speaking with «mark jablonski» about it
"""
NOT_CUED = r"""
Dear Staff,⏎the invoice is wrong.
It took 20 ms Total
{"repo_full_name": "Acme Tools"}
You are Aria, a support agent.
I use Claude Code at work.
{"name": "Bash", "description": "Prefer Grep and Glob. Claude Code runs it in Zsh."}
Use Claude Code with Codex, or ask Aider to call Bash.
I'm going to run it using Bash. FleetView's default applies.
Hope you can tell. Will it work? Ask for the bill, then call max().
Hemograma y Pielografía normales.
{'name': '«Odo Brenn»'}⏎KeyError: 'income'
That's easy as A-B-C. Spell it S-T-O-P.
Open Annual_Report_2024.pdf and mark_down_notes.docx.
GET /items?first=10&last=None
GET /find?q=mark+down&x=max+len&y=Victoria+Station
N:number;count;;
i was speaking with support about it
"""


@pytest.mark.parametrize("case", [*cases(CUED), *cases(NOT_CUED)])
def test_a_cue_announces_a_name(case):
    text = unmarked(case)
    names = [part.partition("»")[0] for part in case.split("«")[1:]]
    assert [text[start:end] for start, end, _ in DETECTOR.find(text)] == names
