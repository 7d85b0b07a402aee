import pytest

from proxy.detect.detector import Detector
from tests.support.marked import cases, remarked, unmarked

CLINICAL = Detector(types_off=frozenset())

DATES = r"""
admitted «03/04/2024», discharged «March 9, 2024», seen on «3/14» and last «June»
«14 Feb 2025», «2024-01-17», «12.01.25» and «06/2025»
ingresó el «25 de agosto» y en «marzo de 2011»
DOB «dob:02/11/1931»
diabetes since 2009, BP 142/88, pain 7/10, strength 5/5, 1/2 tablet
He may return. MMSE 22/30. Levodopa 25/100.
"""
AGES = r"""
a «93»-year-old man whose wife died at age «96»
«91» yo F, «102» y/o M, «92»F with a fall
paciente de «94» años
an 89-year-old with SpO2 94%, temp 99F with chills, weight 92 kg
"""
FACILITIES = r"""
admitted to «St. Vincent's Medical Center» from «Maple Grove Nursing Home»
She was treated at «Cedars-Sinai», then transferred to Intensive Care.
The «Royal Victoria Infirmary» referred her.
Servicio de Urología. «Hospital Universitario 12 de Octubre».
Hospital Course: seen in the Cardiology Clinic, then at the hospital.
"""
PLACES = r"""
She lives in «Two Harbors», Minnesota, and farms in «Lake County».
City: «Duluth»
She moved here from «Sunderland» and attends a day centre in «Gateshead».
Glasgow Coma Scale 14, treated for Lyme disease
Localidad: «Móstoles».⏎CP: «28935».
He moved to Texas from Mexico with Parkinson's disease
"""


@pytest.mark.parametrize(
    ("kind", "case"),
    [
        (kind, case)
        for kind, block in (
            ("date", DATES),
            ("age", AGES),
            ("facility", FACILITIES),
            ("place", PLACES),
        )
        for case in cases(block)
    ],
)
def test_clinical_types(kind, case):
    assert remarked(case, kind, CLINICAL) == case


def test_they_are_off_unless_asked_for():
    text = unmarked(DATES + AGES + FACILITIES + PLACES)
    found = {finding.type for finding in Detector(names="off").find(text)}
    assert found.isdisjoint({"date", "age", "facility", "place"})
