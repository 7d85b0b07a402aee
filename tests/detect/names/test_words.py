import pytest

from proxy.detect.names import is_common_word, name_parts


@pytest.mark.parametrize("word", ["will", "Mark", "TRUE", "active", "password", "Straße", "merci"])
def test_ordinary_words_are_common(word):
    assert is_common_word(word)


@pytest.mark.parametrize("word", ["maria", "Gonzalez", "SMITH", "john", "Mira", "Holt", "Müller"])
def test_names_are_not_common(word):
    assert not is_common_word(word)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Maria Gonzalez", ["Maria", "Gonzalez"]),
        ("Dr. Mira T. Holt Jr.", ["Mira", "Holt"]),
        ("Anke van der Meer", ["Anke", "Meer"]),
        ("Ben O'Connell", ["Ben", "O'Connell"]),
        ("Holt, Anna-Lena", ["Holt", "Anna", "Lena"]),
        ("Jose\u0301 Nun\u0303ez", ["Jose\u0301", "Nun\u0303ez"]),
        ("Maria", []),
        ("王建军", ["王建", "建军"]),
        ("佐藤美咲", ["佐藤", "美咲"]),
        ("김민준", ["민준"]),
        ("김수정", []),  # 수정 is also "correction"
        ("राजेश कुमार शर्मा", ["राजेश", "कुमार", "शर्मा"]),
        ("أحمد بن خالد العتيبي", ["أحمد", "خالد", "العتيبي"]),
        ("Ayşe Yılmaz'ın", ["Ayşe", "Yılmaz"]),
    ],
)
def test_name_parts(name, parts):
    assert name_parts(name) == parts
