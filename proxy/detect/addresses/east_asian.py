"""Chinese, Japanese and Korean addresses, which run from the province down to the door.

Each is found by its house number. The names before that number are then read backwards.
"""

import re
from collections.abc import Callable, Iterator

from proxy.detect.context import follows_address_label
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import any_of, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.scripts import HAN, HANGUL, HIRAGANA, KATAKANA

# Given the text and a house number in it.
_Reader = Callable[[str, re.Match[str]], Finding | None]

_REACH = 48
_NUMERAL = "[0-9一二三四五六七八九十百〇]"

_CHINESE_STOP = any_of(words("addresses.stop_words", "zh"))
_CHINESE_NAME = rf"(?:(?!{_CHINESE_STOP})[{HAN}A-Za-z])"
_CHINESE_DOOR = "号楼|號樓|号院|[号號弄巷段栋棟幢座楼樓层層室房组期区排户门]|单元|單元"
_CHINESE_NUMBER = re.compile(
    rf"(?:{_NUMERAL}{{1,5}}(?:[-之]\d{{1,3}})?|[A-Z]) ?(?:{_CHINESE_DOOR})(?![线線])"
)
_CHINESE_BEFORE = re.compile(rf"{_CHINESE_NAME}{{2,40}}(?: {_CHINESE_NAME}{{2,12}}){{0,4}} ?\Z")
_CHINESE_AFTER = re.compile(
    rf"(?: ?{_CHINESE_NAME}{{0,12}}?(?:{_NUMERAL}{{1,5}}|[A-Z]\d{{0,4}}) ?(?:{_CHINESE_DOOR})"
    rf"|[-之]\d{{1,4}}|(?<=[栋棟幢座楼樓层元门]) ?[A-Z]?\d{{2,4}}(?![\d年月])){{0,8}}"
    rf"(?:{_CHINESE_NAME}{{1,10}}?(?:小区|花园|[大商][厦廈]|公寓|广场|中心)"
    r"(?: ?[A-Z]?\d{3,4}(?!\d))?)?"
)
_CHINESE_STREET = re.compile(
    r"(?:[^线網网思道电通]路|街|大道|巷|弄|胡同|村"
    r"|小区|社区|花园|花園|家园|大厦|大廈|公寓|[苑邨](?:..[樓閣])?|新城)[东西南北中甲乙]? ?\Z"
)
_CHINESE_DISTRICT = re.compile(
    r"[市县縣][^市]{1,6}[区區镇鎮乡鄉]|省.{1,6}[市县]|[区區县].{1,8}[路街道村]"
)

_DASH = "[-ー―の]"
_JAPANESE_NUMBER = re.compile(
    rf"(?:{_NUMERAL}{{1,2}}丁目 ?(?:{_NUMERAL}{{1,4}}(?:番地?の?|{_DASH}|(?<=\d))){{0,2}}"
    rf"|{_NUMERAL}{{1,4}}番地?(?!目|線|号|組)の?|(?:\d{{1,4}}{_DASH}){{1,3}}(?=\d)"
    r"|(?<=町)\d{2,4}(?![\d年人名円]))"
    rf"{_NUMERAL}{{0,4}}号?(?:-\d{{1,4}})?"
)
_JAPANESE_MARK = re.compile(f"丁目|番|町[0-9]|[0-9]{_DASH}[0-9]")  # far cheaper to look for
_KANA_TOWNS = "さいたま|つくば|いわき|ひたちなか|うるま|むつ|あきる野|ふじみ野|みよし|たつの"
_JAPANESE_NAME = f"[{HAN}{KATAKANA}ヶ]"
_JAPANESE_BEFORE = re.compile(
    rf"(?:〒? ?\d{{3}}-\d{{4}}\s{{0,2}})?(?:{_JAPANESE_NAME}{{2,3}}[都道府県] ?)?"
    rf"(?:{_JAPANESE_NAME}{{1,6}}|{_KANA_TOWNS})[市区郡町村] ?"
    rf"(?:{_JAPANESE_NAME}|[{HIRAGANA}]{{3,7}}(?<![はをにでへとがのら])(?=\d|\Z)|みなとみらい"
    rf"|[{HIRAGANA}]{{1,4}}(?<![はをにでへと])(?={_JAPANESE_NAME})"
    rf"|\d\d?(?=[条線])){{0,16}} ?\Z"
)
_JAPANESE_TOWN_ONLY = re.compile(rf"{_JAPANESE_NAME}{{2,12}}\Z")
_JAPANESE_BUILDING = re.compile(
    rf"\s?(?:[{HAN}{KATAKANA}A-Za-z・]{{2,20}} ?){{0,2}}(?:[A-Z]?\d{{1,2}}[棟階F] ?)?"
    r"(?:[A-Z]?-?\d{1,4}(?:号室|号|階|F)|(?<=\D)\d{3,4}(?![\d年円-]))"
)
_JAPANESE_LABEL = re.compile(any_of(words("addresses.stop_words", "ja")))

_TOWN_AND_NUMBER = re.compile(
    rf"[市区區县縣郡](?:[{HAN}{KATAKANA}A-Za-z ]|(?<=[上下入])る){{1,24}}\d(?:[\dA-Z -]{{0,12}}\d)?"
    r"(?![\d年月日号號番丁楼樓栋座室单])"
)
_LABEL_BEFORE_TOWN = re.compile(
    rf"(?P<label>{any_of(words('labels.address', 'zh', 'ja'))}[是为為はを]?:? ?)[{HAN}]{{1,12}}\Z"
)

_SYLLABLE = f"[{HANGUL}]"
_KOREAN_NUMBER = re.compile(
    rf"(?:(?<!으)로|길|[동리읍면]|\d가) ?(?:\d{{1,3}}번?[가나다]?길 ?)?"
    rf"산? ?\d{{1,4}}(?:-\d{{1,4}})?(?:번지)?"
    rf"(?=입니다|이[에고며야라다]|인데|예요|으?로|에|[^\d%.{HANGUL}]|\.(?!\d)|\Z)"
    r"|\d{1,4}동 ?\d{1,4}호"
)
_KOREAN_CITIES = (
    "서울|부산|대구|인천|광주|대전|울산|세종|경기|강원|충북|충남|전북|전남|경북|경남|제주"
)
_KOREAN_BEFORE = re.compile(
    rf"(?:\(\d{{5}}\) ?)?(?<!{_SYLLABLE})(?P<districts>(?:(?:{_KOREAN_CITIES}){_SYLLABLE}{{0,6}} "
    rf"|{_SYLLABLE}{{1,5}}[시군구읍면] |{_SYLLABLE}{{2,4}}[남북]도 ){{0,4}})"
    rf"(?:{_SYLLABLE}{{1,5}}\d?동 )?[{HANGUL}A-Za-z\d]{{1,14}} ?\Z"
)
_KOREAN_AFTER = re.compile(
    rf"(?:,? ?(?:[{HANGUL}A-Za-z]{{2,14}} ?){{0,2}}?"
    rf"(?:[A-Z\d]{{1,4}}동|(?:지하 ?)?B?\d{{1,4}}[층호])"
    rf"| ?{_SYLLABLE}{{0,12}}(?:아파트|빌라|타운|빌) ?\d{{1,4}}-\d{{3,4}}"
    rf"| ?\({_SYLLABLE}{{1,6}}\d?[동가][^()\n]{{0,20}}\)){{0,5}}"
)
_KOREAN_DISTRICT = re.compile(
    rf"(?:{_KOREAN_CITIES})|\S{{2}}[시군] \S+[구읍면] |\S{{2}}(?<![친가도연요입출])구 "
)


def _address(start: int, end: int) -> Finding:
    return WeakFinding(start, end, "address")


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _by_house_number(numbers: re.Pattern[str], read: _Reader, text: str) -> Iterator[Finding]:
    """What `read` makes of each number. The search goes on after an address's flat and floor."""
    at = 0
    while number := numbers.search(text, at):
        at = number.end()
        if found := read(text, number):
            at = found.end
            yield found


def _ending_at(names: re.Pattern[str], text: str, end: int) -> re.Match[str] | None:
    return names.search(text, max(0, end - _REACH), end)


def _chinese(text: str, number: re.Match[str]) -> Finding | None:
    start, at = number.span()
    names = _ending_at(_CHINESE_BEFORE, text, start)
    if not names:
        return None
    first = _after_last_stop(text, names.start(), start)
    place, end = text[first:start], _end_of(_CHINESE_AFTER, text, at)
    has_figures = re.search(r"\d|[号號组]", text[start:end])
    is_placed = _CHINESE_STREET.search(place) or _CHINESE_DISTRICT.search(place)
    is_labelled = follows_address_label(text, first) and (end > at or text[at - 1] in "号號室")
    is_address = has_figures and len(place) > 1 and (is_placed or is_labelled)
    return _address(first, end) if is_address else None


def _after_last_stop(text: str, start: int, end: int) -> int:
    """A search backwards can begin in the middle of a stop word, as in the 址 of 地址."""
    stops = list(re.compile(_CHINESE_STOP).finditer(text, max(0, start - 2), end))
    return max(start, stops[-1].end()) if stops else start


def _japanese(text: str, number: re.Match[str]) -> Finding | None:
    start, at = number.span()
    names = _ending_at(_JAPANESE_BEFORE, text, start)
    if not names:
        names = _JAPANESE_TOWN_ONLY.search(text, max(0, start - 12), start)
        if not names or not ("丁目" in number[0] or follows_address_label(text, names.start())):
            return None
    label = _JAPANESE_LABEL.search(text, max(0, names.start() - 3), start)
    first = max(names.start(), label.end() if label else 0)
    return _address(first, _end_of(_JAPANESE_BUILDING, text, at))


def _korean(text: str, number: re.Match[str]) -> Finding | None:
    start, at = number.span()
    names = _ending_at(_KOREAN_BEFORE, text, start)
    if not names:
        return None
    end = _end_of(_KOREAN_AFTER, text, at)
    has_door = end > at or number[0].endswith(("호", "번지")) or "길" in number[0][1:]
    is_placed = _KOREAN_DISTRICT.search(names["districts"])
    is_address = has_door or is_placed or follows_address_label(text, names.start())
    return _address(names.start(), end) if is_address else None


def _find_after_label(source: NormalizedText) -> Iterator[Finding]:
    """What no pattern above fits, where a label and a town say that it is an address."""
    text = source.text
    for town in _TOWN_AND_NUMBER.finditer(text):
        label = _ending_at(_LABEL_BEFORE_TOWN, text, town.start())
        if label:
            yield _address(label.end("label"), town.end())


def find(source: NormalizedText) -> Iterator[Finding]:
    if "han" in source.scripts:
        if _JAPANESE_MARK.search(source.text):
            yield from _by_house_number(_JAPANESE_NUMBER, _japanese, source.text)
        yield from _by_house_number(_CHINESE_NUMBER, _chinese, source.text)
        yield from _find_after_label(source)
    if "hangul" in source.scripts:
        yield from _by_house_number(_KOREAN_NUMBER, _korean, source.text)
