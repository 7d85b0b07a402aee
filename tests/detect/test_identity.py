import pytest

from tests.support.marked import DETECTOR, cases, remarked

SSNS = r"""
taxpayer #«536-90-4399»
Please call about «536-90-4399».
contact SSN «536904399»
«536 90 4399», «536 90 4398»
«123-45-6789», «078 05 1120», «219.09.9999» and «987-65-4321»
SSN «123456789»
ssn#«123456789»
SSN: «١٢٣٤٥ ٦٧٨٩»
SSN«123-45-6789»
My social is «219099999».
Social Security No.: «000-12-3456»
the social security number of my wife is «536904399»
{"employeeSsn": «219099999»}
«123–45–6789»
社保号«１２３－４５－６７８９»。
?q=«123%2D45%2D6789»
SS# «219099999»
«219099999» is my SSN
000-12-3456 and 123-00-4567 and 123456789
part no. 123-45-6789
2024-123-45-6789-01
SSN: XXX-XX-6789
social security paid 1,200 in 2023
"""
BY_COUNTRY = r"""
Please contact us about «529.982.247-25»
号BSN«111222333»
Steuerliche Identifikationsnummer⏎«36 574 261 809»
{"tax_id": "«36574261809»", "nationalId": "«AB1234567»"}
National Insurance number is «ab 12 34 56 c»
NIF/NIE: «Y-1234567-X»
Aadhaar card number is «234123412346»
PAN card «abcpe1234f»
ITIN «912701234», EIN: «12-3456789»
«AB 12 34 56 C» and «QQ123456C» and «jg103759a»
NI number: «JG-10-37-59-A»
NHS number «943 476 5919», UTR «1955839661»
Steuer-ID: «36 574 261 809»
Meine steuerliche Identifikationsnummer lautet «36574261809».
Steuernummer «181/815/08155»
Rentenversicherungsnummer: «65 170839 J 003»
Personalausweisnummer: «L01X00T47»
Krankenversicherungsnummer «A123456780»
«2 95 10 99 126 111 93»
n° de sécurité sociale : «295109912611193»
numéro fiscal «07 01 987 765 432»
CNI n° «880692310285»
«12345678Z» y «12.345.678-Z» y «X2482300W»
DNI: «12345678 Z»
D.N.I. «12345678A»
número de la Seguridad Social «28/12345678/40»
«RSSMRA85T10A562S» o «rssmra85t10a562s» o «RSS MRA 85T10 A562S»
C.F. «RSSMRA85T10A562X»
carta d'identità «CA00000AA»
Mijn BSN is «1112.22.333»
burgerservicenummer: «111 222 333»
PESEL «44051401359», NIP: «123-456-32-18»
Mój numer PESEL to «44051401359».
numer dowodu osobistego «ABA 300000»
«529.982.247-25»
CPF nº «52998224725», RG «12.345.678-9»
«529982247-25»
«2341 2341 2346», Aadhaar «2341-2341-2346»
Aadhaar no. «२३४१ २३४१ २३४६»
«ABCPE1234F» and PAN: «ABCDE1234F»
OIB «33392005961», JMBG «0101006500006»
personnummer «880320-0016»
身份证号«11010519491231002X»。
"""
DOCUMENTS = r"""
NHC «4829137», tessera sanitaria «80380001230012345678», körkort nr «840302-1234»
passport no. «C01X00T47»
My passport number is «533380006» and expires in 2031.
Passport #: «ab1234567»
passport «K 1234567»
{"passportNumber": "«X1234567»", "drivers_license": "«D123-4567-8901»"}
Reisepass-Nr. «C01X00T47»
passeport n° «12AB34567»
Driver's License: «D1234567»
driver’s licence number «MORGA657054SM9IJ»
driving licence «MORGA 657054 SM9IJ»
Driver's license (CA): «I1234568»
DL# «12345678»
DL «F255-921-50-094-0»
Driver Lic. «S530-4607-5123»
Führerscheinnummer: «B072RRE2I55»
MRN: «00482913», medical record number «MR-2024-004829»
MRN«4829137»
Med Rec #: «482-91-37»
Patient ID «P-004829»
Medicare number «1EG4-TE5-MK73»
护照号码：«E12345678»
"""
LEFT = r"""
at HH:mm:ss we read 536904399 rows
y = sin(x) * 130692544
529.982.247-26 12345678A 2341 2341 2347 44051401359
my passport expires 2031-04-05
passport renewal costs 130 dollars
"passport": "^0.7.0", "passport-jwt": "4.0.1"
Apache License 2.0, license number 2
commit ab123456c
the NHS treated 1500000 patients
patient_id = row[0]
Medicare spent 900000000 dollars in 2023
"""


@pytest.mark.parametrize("case", cases(SSNS))
def test_social_security_numbers(case):
    assert remarked(case, "ssn") == case


@pytest.mark.parametrize("case", [*cases(BY_COUNTRY), *cases(DOCUMENTS), *cases(LEFT)])
def test_national_ids(case):
    assert remarked(case, "national_id") == case


@pytest.mark.parametrize("text", ["Mein PESEL fehlt.", "Die Steuer-ID fehlt.", "Aadhaar is due."])
def test_a_label_is_not_a_name(text):
    assert DETECTOR.find(text) == []
