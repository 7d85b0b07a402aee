import pytest

from proxy.detect.detector import Detector
from tests.support.marked import cases, remarked

INTERNATIONAL = r"""
«+44 20 7946 0958», «+1 (415) 555-0142», «+49 (0)30 1234567», «+33 6 12 34 56 78»
«+14155550142» or «+91-98765-43210» or «+55 (11) 91234-5678» or «+81 3-1234-5678»
«+1.415.555.0142» and «(+34) 612 345 678» and «0049 171 2345678»
«+49 30/123456-78»
«+1 415 555 0142 ext. 12»
<a href="tel:«+442079460958»">
?to=«%2B14155550142»&x=1
«+44&nbsp;20&nbsp;7946&nbsp;0958»
电话：«+86 138 0013 8000»。
«＋８１ ９０－１２３４－５６７８»
«+٩٧١ ٥٠ ١٢٣ ٤٥٦٧»
«+1‑415‑555‑0142»
https://wa.me/«4915112345670»
«+1 415 555 0142» «+1 415 555 0143»
whatsapp:«+5511912345678»
"""
NATIONAL = r"""
«(415) 555-0142», «415-555-0142», «415.555.0142», «415 555 0142», «1-800-555-0199»
«(415)555-0142» or «(415) 555 0142» or «415–555–0142»
«555-123-4567» and «123-456-7890»
«020 7946 0958» or «07700 900123» or «(0161) 496 0000» or «07911123456»
Büro «030 1234567», privat «0171/2345678» oder «(089) 12 34 56 78»
«0221 - 123 45 67»
«4155550142» is my number
Holt,«415-555-0142»,2024-01-02
请拨打«415-555-0142»联系
"""
AFTER_A_CUE = r"""
Tfno. «612.48.37.95» y «913 448 291»
Front desk«415-867-2093»ask for billing
«781 1704» office | «496 0732» (home)
You can call «39150128» today.
tel. kom. «601-234-567», Fone «(11) 3251-5644»
住址1号 电话«13800138000»
{"电话": "«13800138000»"}
رقم الهاتف: «٠٥٠١٢٣٤٥٦٧»
Give me a ring on «021 123 4567».
Ruf mich unter «0664 1234567» an
tel:«5550142»
phone number is «4 1 5 5 5 5 0 1 4 2»
Mobile - «9876543210» / «9123456780»
TEL «03(1234)5678»
{"phoneNumber": "«5550142»", "mobile_no": «9876543210», "homePhone": "«06 12 34 56 78»"}
Tel.: «01 42 68 53 00», Fax: «01 42 68 53 01»
Tél. : «01.42.68.53.00»
call me on «0412 345 678» after 5
Call «555-0142» before noon
You can reach her at «98765 43210».
Mi teléfono es «612 34 56 78»
mon numéro est le «06 12 34 56 78»
Celular: «(11) 91234-5678»
tel «٠٥٠١٢٣٤٥٦٧»
PHONE=«912345678»
<phone>«612345678»</phone>
電話番号：«090-1234-5678»
手机号«13800138000»
전화번호: «010-1234-5678»
телефон: «8 (912) 345-67-89»
Telefonnummer: «044 668 18 00»
numer telefonu «601 234 567»
puhelin «040 1234567», mitt nummer är «070-123 45 67»
il mio numero è «347 123 4567»
My cell is «4155550142» and my office is «4155550143».
"contact_number": "«91234567»"
Phone (evening): «21 345 678»
Phone 2: «612 345 678»
text «0412 345 678» when you arrive
"""
LEFT = r"""
some 1 200 450 office workers
(merge 5053313562 rs/cleanup later)
it was called 1048576 times and can reach 2500000
081109 203615 148 INFO dfs.DataNode: terminating
[pid 35708:tid 4328636416] copied 8123456789 bytes
Physical Review E, 71(6), 065103 (2005).
U+00BD => 0031 2044 0032, U+1FB7 => 0391 0342 0345
http://news.example/050622/195/a.html?sid=05/11/20/084233
电话费 2024-03-02 共 1200000 元
Mar  2 10:15:00 web sshd[20481]: took 0.0301234567 s
Kundennummer 030 1234567
2024-03-02 10:15:00 +0100, 02.03.2024, 1709374500, 1709374500123
order 4155550142 and invoice no. 415-555-0142
{"seed":4155550142}
x = y +12345678
@@ -1,7 +1234,8 @@
lat +37.7749295, lon -122.4194155
ISBN 978-0-306-40615-7 and 0-306-40615-2
revenue was 1 234 567 890 in 2019-2020
the function was called 1000000 times
call 911
phone: 15 Pro Max 256
mobile 2024-03-02
MAX = 2147483647
0000 0010 0020 0030 0040 0050
tracking number 9400 1000 0000 0000 0000 00
call_id: 1234567890
+1,234,567.89
"""


@pytest.mark.parametrize(
    "case", [*cases(INTERNATIONAL), *cases(NATIONAL), *cases(AFTER_A_CUE), *cases(LEFT)]
)
def test_phones(case):
    assert remarked(case, "phone") == case


@pytest.mark.parametrize(
    ("region", "case"),
    [
        ("FR", "au «06 12 34 56 78» ou «01.42.68.53.00»"),
        ("ES", "en el «612 34 56 78»"),
        ("IT", "al «347 123 4567»"),
        ("NL", "op «06-12345678»"),
        ("PL", "pod «601 234 567»"),
        ("BR", "no «(11) 91234-5678»"),
        ("IN", "on «98765 43210»"),
        ("FR", "not 415-555-0142"),
    ],
)
def test_national_forms_follow_the_regions(region, case):
    assert remarked(case, "phone", Detector(regions=[region])) == case
