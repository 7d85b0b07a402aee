import json

import pytest

from proxy.explain.trial import Trial
from proxy.policy.loading import load_policy

CHINESE_NAMES = ["赵雨桐", "陈志远", "孙丽华", "黄淑芬", "王建国", "李晓明", "刘思琪", "周文斌"]
KOREAN_NAMES = ["최서윤", "정우진", "김민준", "박지훈", "이수빈", "강하늘", "한예린", "오태양"]


def sent(text):
    return Trial(load_policy("default"), text).for_model


def table(encoding, first_byte):
    rows = (
        bytes(byte for second in range(0xA1, 0xFF) for byte in (first, second)).decode(encoding)
        for first in range(first_byte, first_byte + 4)
    )
    return json.dumps(list(rows), ensure_ascii=False)


@pytest.mark.parametrize(
    "text",
    [
        table("gbk", 0xC0),
        table("big5", 0xB0),
        table("euc_jp", 0xD0),
        table("euc_kr", 0xB4),
        bytes(range(0x80, 0x100)).decode("cp1251", "ignore"),
        "".join(map(chr, range(0x6C00, 0x6E00, 3))),
        "\n".join(f"    '{chr(point)}',  # {point:#x}" for point in range(0x402, 0x430)),
        f'alphabet = "{"".join(map(chr, range(0x410, 0x450)))}"',
        "<p>Mauris vitae ligula eget urna. Donec quis felis. Nam eget dui. Maecenas tempus.</p>",
        "aina alla ehkä eilen ellei ennen heidän heille jolta jonne kanssa koska kumpi kun kuten "
        "lisäksi meidän miksi missä mutta myös niin noin olen olla sekä sinä tämä vaan vielä",
    ],
    ids=lambda text: ascii(text[:8]),
)
def test_text_that_says_nothing_arrives_as_it_is(text):
    assert sent(text) == text


@pytest.mark.parametrize("names", [CHINESE_NAMES, KOREAN_NAMES])
@pytest.mark.parametrize("separator", ["\n", " ", '", "'])
def test_a_sorted_list_of_names_is_hidden(names, separator):
    more = [family[0] + given[1:] for family in names for given in names[:3]]
    arrived = sent(separator.join(sorted(more)))
    assert not [name for name in more if name in arrived]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (table("gbk", 0xC0) + "\n负责人是陈志远，请联系他。", "陈志远"),
        ("Lorem ipsum dolor sit amet. Mira Holt, consectetur adipiscing elit.", "Holt"),
        ("I had lunch with Nam at the office, and Leo came too.", "Nam"),
        ("§ 4 © 2024 «Иван Петров» № 7", "Петров"),
    ],
    ids=["table", "lorem", "namesake", "signs"],
)
def test_a_name_beside_filler_is_hidden(text, name):
    assert name not in sent(text)


@pytest.mark.parametrize("names", [("陈德芳", "高洪军", "李明强"), ("김도민", "박상우", "이재현")])
def test_names_whose_characters_happen_to_ascend_are_hidden(names):
    arrived = sent("Please email {}, {} and {} about their refunds.".format(*names))

    assert [name for name in names if name in arrived] == []
