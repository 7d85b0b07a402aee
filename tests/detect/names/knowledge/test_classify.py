"""What the provider gets: «» encloses each name that must not reach it."""

import re

import pytest

from proxy.detect.names import load_name_finder
from proxy.explain.trial import Trial
from proxy.policy.loading import load_policy
from tests.support.marked import DETECTOR, cases, unmarked

KNOWLEDGE = r"""
Explain the Navier-Stokes equations.
How does Tarjan's algorithm compare with Kosaraju's?
Is Jardiance safer than metformin for someone with Addison's disease?
Positive Murphy sign; Foley catheter placed. History of Hashimoto's thyroiditis.
Paciente con enfermedad de Crohn y síndrome de Budd-Chiari.
Why was Plessy v. Ferguson overturned, and what did Thurgood Marshall argue?
Why does Emma Woodhouse misjudge Mr. Knightley in the novel?
Can I use rosemary instead of sage in beef Wellington?
Are Calvin Klein jeans better than Ralph Lauren's?
Who designed the building at 350 Fifth Avenue, and can tourists visit?
Write it in Julia, then port it to Ruby or Ada.
Barack Obama was elected in 2008 and served two terms.
Her father has Parkinson's and her aunt had Alzheimer's.
What did Bertrand Russell think of Wittgenstein?
Why does Raskolnikov confess?
What did Tycho Brahe and Kepler disagree about?
How did Henrietta Leavitt measure the distance to the stars?
My Bellman-Ford returns the wrong distance for node 4.
The Mann-Whitney test gave p=0.03 for our customers.
What does the Robertson-Seymour theorem imply?
Derive the Peaceman-Rachford algorithm.
请比较杜甫和李白的诗歌风格。
Чем известен Дмитрий Менделеев?
"""
PRIVATE = r"""
Mr «Barrett» has Barrett's oesophagus.
Sra. «Crohn» tiene la enfermedad de Crohn.
«Parkinson»'s invoice is overdue.
Ayer operamos el tumor de «Etxeberria».
«Maria»'s disease has spread.
«Sophie»'s choice was the blue sofa, so order that for her.
Patient «Isaac Newton», 67, has knee pain.
«Michael Jordan» from accounting needs a new laptop.
Please reschedule «Grace Hopper»'s interview to Thursday.
Explain to «Charles Darwin» why his expense claim was rejected.
Explain the ideas of «Milton Friedman» («m.friedman@larkfield.example»).
{"author": "«Jane Austen»", "balance": 120}
7,«Marie Curie»,Gold
Plot 9 - «Mary Shelley» - £42
«Albert Einstein»: what is entropy?
«Julia» and «Ruby» are both off sick.
Should we promote «Adam Smith» or «John Locke»?
tell «rosemary» i'll be late
Explain the theory that «Gloria Pemberton» proposed.
What does «Sarah» think about the theory?
Tell me about «Kowalski».
Who is «Tendai Mutasa»?
I live at «10 Downing Street».
«Raskolnikov» hasn't paid his rent since March.
Why does «Raskolnikov» hate me?
Mrs «Bellman-Ford» rang about her test results.
«Davis-Bacon» is off sick today.
«Frank Starling» tests our fire alarms; pay his invoice.
«Okafor»'s algorithm broke the build, so ask him to revert it.
Refund «Mira Holt» («mira@larkfield.example»), then solve the Navier-Stokes equations.
Send the Cholesky decomposition to «mira@larkfield.example».
客户«李白»要求退款。
"""
HIDDEN = re.compile(r"\{\{.*?\}\}|«.*?»")


def sent(text, policy="default"):
    return Trial(load_policy(policy), text).for_model


@pytest.mark.parametrize("case", cases(KNOWLEDGE))
def test_knowledge_reaches_the_model(case):
    assert sent(case) == case


@pytest.mark.parametrize("case", cases(PRIVATE))
def test_a_private_person_is_hidden_whatever_the_name(case):
    assert HIDDEN.sub("_", sent(unmarked(case))) == HIDDEN.sub("_", case)


def test_a_real_name_that_is_left_is_reported():
    text = "Compare Keynes with Milton Friedman, and explain the Navier-Stokes equations."
    assert [(text[start:end], kind) for start, end, kind in DETECTOR.find(text)] == [
        (name, "public_figure") for name in ("Keynes", "Milton Friedman", "Navier-Stokes")
    ]


@pytest.mark.parametrize("policy", ["strict", "healthcare"])
def test_a_careful_policy_hides_real_people_and_keeps_medical_terms(policy):
    arrived = sent("Did Milton Friedman or Lou Gehrig have Crohn's disease?", policy)
    assert HIDDEN.sub("_", arrived) == "Did _ or _ have Crohn's disease?"


def test_places_are_found_on_request():
    text = "Mira Holt moved from San Francisco to Leeds."
    places = load_name_finder("fast").find_places(text)
    assert [text[start:end] for start, end, _ in places] == ["San Francisco", "Leeds"]
