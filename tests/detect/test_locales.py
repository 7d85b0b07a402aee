"""Each language's addresses, birth dates, phone numbers and ids, whatever `detect.regions` says."""

import pytest

from proxy.detect.detector import Detector
from tests.support.marked import cases, remarked

NO_REGION = Detector(names="off", regions=())

ADDRESSES = r"""
她住在«杭州市西湖区文三路259号3栋502室»。
麻烦寄到«成都市武侯区锦绣花园12栋2单元501»，地铁2号线下车，3月5号之前要。
我住«台北市大安區忠孝東路四段216巷27弄5號3樓»。
送付先を«〒150-0002 東京都渋谷区渋谷2-21-1»に変更してください。
住所は«大阪府大阪市北区梅田三丁目1番3号 グランフロント1204号室»です。会議は10-12時です。
배송지를 «경기도 성남시 분당구 판교역로 235, 102동 1503호»로 바꿔 주세요.
«부산 해운대구 우동 1408-5» 에 살아요. 친구 집으로 3개 보냈어요.
أسكن في «شارع الأمير سلطان 24، الرياض». أريد إلغاء الاشتراك
عنواني: «حي النرجس، شارع الملك فهد، مبنى 12، شقة 4، الرياض».
मेरा पता «मकान नंबर 12, गली नंबर 4, लक्ष्मी नगर, दिल्ली 110092» है।
नगर निगम के 45 कर्मचारी आए।
Yeni adresim «Caferağa Mah. Moda Cad. No:45 D:3 Kadıköy/İstanbul». Teşekkürler.
Доставьте по адресу: «г. Казань, ул. Баумана, д. 12, корп. 2, кв. 34». Спасибо.
Мы гуляли по проспекту 15 минут.
Address: «Flat 302, Sai Residency, 5th Cross, Indiranagar, Bengaluru 560038».
Vive en «C/ Pedro Rico, 19 - 10º D 28029 Madrid».
?addr=«2210+Schaefer+Rd»&utm_source=news
"""
BIRTH_DATES = r"""
生年月日は«昭和63年4月12日»です
«平成元年1月5日»生まれ
«民國77年4月12日»出生
会议在2024年4月12日举行
생년월일은 «1992년 7월 3일»입니다
تاريخ ميلادي «15 مارس 1988»
مواليد «1409/08/12» هـ
जन्म तिथि «15 अगस्त 1985» है
doğum tarihim «14 Şubat 1990»
«02.06.1985» doğumluyum
Я родилась «5 марта 1987» года
Иванов, «12.07.1979» г.р.
"""
PHONES = r"""
到了打«18628374455»，订单号13800138000
何かあれば«045-123-4567»までお願いします
급하면 «010-4821-7730» 으로요
كلمني على «٠١٠١٢٣٤٥٦٧٨»
शाम को «98765 21430» पर बात करें
Merhaba, lütfen bana «0533 123 45 67» ile dönün
Если что, «8 913 448 29 17», сумма 12 500 000 руб.
Hola, por favor escríbeme al «612 48 37 95»
the total was 612 48 37 95
"""
IDS = r"""
这是«32010619851203442X»的资料
본인 «920703-2123456» 확인
رقم الإقامة «2345678901»
वोटर आईडी «XYZ1234567»
TC: «12345678950»
паспорт серия «45 10 № 783921», ИНН «771234567890»
SSS number «34-7182950-6», NSSF number «204817736», PO number 204817736
"""
CASES = [
    (kind, case)
    for kind, block in (
        ("address", ADDRESSES),
        ("dob", BIRTH_DATES),
        ("phone", PHONES),
        ("national_id", IDS),
    )
    for case in cases(block)
]


@pytest.mark.parametrize(("kind", "case"), CASES)
def test_a_language_brings_its_formats(kind, case):
    assert remarked(case, kind, NO_REGION) == case
