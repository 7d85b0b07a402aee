import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.detect.names import load_name_finder
from proxy.detect.names.scripts import finder, model
from proxy.detect.names.scripts.passages import passages_by_model
from proxy.detect.names.words import DATA
from tests.support.marked import DETECTOR, cases, unmarked

MESSAGES = r"""
你好，我叫«赵雨桐»，我的订单还没有发货。
麻烦转告«陈志远»，合同已经寄给«欧阳慧敏»了。
姓名：«禤靖»⏎部门：市场部
請幫我聯絡«黃淑芬»，她的發票有問題。
{"customer": "«孙丽华»", "item": "空调"}
«高橋健太»と申します。先日の件は«森田»様にお伝えしました。
氏名：«五百旗頭 凪»⏎部署：営業部
안녕하세요, «최서윤»입니다. «정우진» 과장님께 전달해 주세요.
성명: «탁하람»
मेरा नाम «सुनीता चौहान» है और मेरे पति «मनोज» का खाता बंद है।
مرحباً، اسمي «ليلى الحربي» وأريد تغيير موعدي مع الدكتور «سامي درويش».
الاسم: «ثامر الرويلي»
Merhaba, ben «Zeynep Karaca». Faturayı «Burak'a» gönderir misiniz?
Меня зовут «Орлова Дарья Игоревна», я живу в Казани. Передайте «Сергею», что счёт оплачен.
Доброго дня, мене звати «Оксана Мельник».
Please forward this to «李晓明» and «Mira Holt».
"""
NAMELESS = r"""
我叫了外卖，但是高速公路堵车，一直没有送到。
请帮我把这份周报翻译成英文，并总结三个要点。
お客様から請求書の再発行についてお問い合わせがありました。
고객님, 주문하신 상품의 배송이 지연되고 있습니다.
मेरा नाम सूची में नहीं है, कृपया जाँच करें।
أريد إلغاء الاشتراك واسترجاع المبلغ في أسرع وقت.
Siparişim İstanbul'dan Ankara'ya üç günde gelmedi.
Доставка из Москвы в Новосибирск занимает три дня.
labels = {'ヒント': 'hint', 'フォーマット': 'format', '주석': 'comment'}
"""


def names_in(text):
    return [text[start:end] for start, end, _ in DETECTOR.find(text)]


@pytest.mark.parametrize("case", [*cases(MESSAGES), *cases(NAMELESS)])
def test_finds_exactly_the_names(case):
    assert names_in(unmarked(case)) == [part.partition("»")[0] for part in case.split("«")[1:]]


@pytest.mark.parametrize(
    ("text", "models"),
    [
        ("A café in Köln, “naïve” and über-busy.", set()),
        ("Please ask Ayşe Yılmaz about the invoice for the new office.", set()),
        ("Fatura için teşekkür ederim.", {"tr"}),
        ("请确认。", {"zh"}),
        ("営業部\nご確認ください。", {"ja"}),
        ("ご確認ください。\n我们已经收到。\nСпасибо", {"ja", "zh", "ru"}),
    ],
)
def test_each_passage_goes_to_its_languages_model(text, models):
    assert set(passages_by_model(text)) == models


def test_a_model_loads_when_its_script_is_first_seen():
    program = (
        "from proxy.detect.names import load_name_finder\n"
        "from proxy.detect.names.scripts.finder import _load\n"
        "for text in ('Call Mira Holt in Köln.', '김민준입니다'):\n"
        "    load_name_finder('fast').find(text)\n"
        "    print(_load.cache_info().currsize)\n"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stdout.split() == [b"0", b"1"]


def test_all_models_together_stay_under_35_mb():
    assert sum(path.stat().st_size for path in DATA.rglob("*")) < 35_000_000


def test_scoring_in_blocks_changes_no_score(monkeypatch):
    chinese = finder._load("zh")
    units = chinese.splitter.split("客户王建国投诉空调不制冷，负责人是李娜。" * 8)
    whole = chinese.person_scores(units)
    monkeypatch.setattr(model, "_BLOCK", 17)
    np.testing.assert_allclose(chinese.person_scores(units), whole, atol=1e-4)


FRAGMENTS = ["王伟", "姓名：", "さん", "김민준", "اسمي ", "أَحْمَد", "ـ", "़", "राम", "Иван", "ığ ve"]
FRAGMENTS += [" ", "\n", "\u0301", "·", "'", "𠮷田", "😀", "\ud800", "x" * 60]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join))
def test_any_mix_of_scripts_gives_ordered_spans_inside_the_text(text):
    edges = [edge for f in load_name_finder("fast").find(text) for edge in (f.start, f.end)]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)
