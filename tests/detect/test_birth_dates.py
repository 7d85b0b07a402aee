import pytest

from tests.support.marked import cases, remarked

FOUND = r"""
{"date_of_birth": "«1984-03-02»", "created": "2024-01-01"}
{"birthDate": "«1984-03-02»T00:00:00Z"}
DOB: «03/02/1984», D.O.B. «2-Mar-84», dob «19840302»
DOB«03/02/1984»
Date of birth (DD/MM/YYYY): «02/03/1984»
born in Ulm on «March 2, 1984».
I was born on the «2nd of March, 1984» and moved on 5 May 2001
My birthday is «March 2nd».
her birthday's on «12 June»
Birthdate⏎«MAR 02 1984»
«02/03/1984» is my date of birth
«02/03/1984» (DOB)
Date and place of birth: «2 March 1984», Leeds
Ich bin am «2. März 1984» in Ulm geboren.
Geb.-Datum: «02.03.84»
née le «1er août 1984»
fecha de nacimiento: «2 de marzo de 1984»
nato a Roma il «2 marzo 1984»
nasci em «2 de março de 1984»
geboren op «2 maart 1984»
urodziłam się «2 października 1984»
född «1984-03-02»
дата рождения: «02.03.1984»
生年月日：«1984年3月2日»
出生日期 «1984-03-02»
DOB: «٠٢/٠٣/١٩٨٤»
?dob=«02%2F03%2F1984»&x=1
<dob>«1984-03-02»</dob>
<input name="dob" value="«1984-03-02»">
dob=date(«1984, 3, 2»)
DOB - «Sept. 2, 1984»
"""
LEFT = r"""
The meeting is on March 2, 1984.
born in 1984
the birthday party is on 12 June 2025
Mozart was born on 27 January 1756
dob: YYYY-MM-DD
birth rate fell 12.5.2020
"""


@pytest.mark.parametrize("case", [*cases(FOUND), *cases(LEFT)])
def test_birth_dates(case):
    assert remarked(case, "dob") == case
