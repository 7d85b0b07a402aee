"""Social security numbers, other national ids, and documents such as passports."""

import re
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import NamedTuple

from proxy.detect.context import follows_other_label, is_amount, is_in_dump, stands_alone
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, LONG_NUMBER, Rule


class Scheme(NamedTuple):
    """One kind of id. Beside one of its labels, its shape is enough; further off, it must be valid.

    `shape` is the id without separators. `check` names a python-stdnum module. `written` is a form
    so distinctive that a valid id needs no label.
    """

    labels: str
    shape: str
    check: str = ""
    written: str = ""
    type: str = "national_id"


_NINO = r"(?:[a-ceghj-pr-tw-z]{2}|qq) ?\d\d ?\d\d ?\d\d ?[a-d]"
_FISCAL_CODE = r"[a-z]{3} ?[a-z]{3} ?\d\d[a-ehlmpr-t]\d\d ?[a-z]\d\d[\dl-v] ?[a-z]"
_TAX = "tax id, tax identification, taxpayer id, taxpayer identification, tax number, tin"

SCHEMES = (
    Scheme("ssn, social security, soc sec, ss no, my social", r"\d{9}", "us.ssn", type="ssn"),
    Scheme("ss", r"\d{9}", type="ssn"),
    Scheme("itin", r"9\d{8}", "us.itin"),
    Scheme("ein, employer identification", r"\d{9}", "us.ein"),
    Scheme("national insurance, nino, ni", r"[a-z]{2}\d{6}[a-z]?", written=_NINO),
    Scheme("medicare", r"[2-6]\d{9,10}"),
    Scheme("medicare, mbi", r"[1-9][a-z]\w\d[a-z]\w\d[a-z]{2}\d\d"),
    Scheme("nhs", r"\d{10}", "gb.nhs"),
    Scheme("utr, unique taxpayer reference", r"\d{10}", "gb.utr"),
    Scheme(
        "steuer id, steueridentifikationsnummer, identifikationsnummer, idnr, steuer idnr, " + _TAX,
        r"\d{11}",
        "de.idnr",
    ),
    Scheme("steuernummer, steuer nr, st nr", r"\d{10,13}", "de.stnr"),
    Scheme(
        "sozialversicherungsnummer, rentenversicherungsnummer, sv nummer, sv nr, svnr, rvnr",
        r"\d{8}[a-z]\d{3}|\d{10}",
        written=r"\d\d [0-3]\d[01]\d{3} [a-z] \d\d ?\d",
    ),
    Scheme(
        "nir, insee, securite sociale, secu, carte vitale, social security",
        r"[1-478]\d{5}[\dab]\d{6}(?:\d\d)?",
        "fr.nir",
        r"[12] ?\d\d ?[01]\d ?\d[\dab] ?\d{3} ?\d{3} ?\d\d",
    ),
    Scheme("numero fiscal", r"\d{13}", "fr.nif"),
    Scheme("d n i, nif", r"\d{7,9}[a-z]?", "es.dni", r"\d\d\.?\d{3}\.?\d{3}-?[a-z]"),
    Scheme("n i e, nif", r"[xyz]\d{7}[a-z]", "es.nie", r"[xyz]-?\d{7}-?[a-z]"),
    Scheme(
        "codice fiscale, fiscal code, tax code, cod fisc, c f",
        r"[a-z]{6}\w\w[a-z]\w\w[a-z]\w{3}[a-z]",
        "it.codicefiscale",
        _FISCAL_CODE,
    ),
    Scheme("bsn, burgerservicenummer, sofinummer, citizen service", r"\d{8,9}", "nl.bsn"),
    Scheme("pesel", r"\d{11}", "pl.pesel"),
    Scheme("nip", r"\d{10}", "pl.nip"),
    Scheme("cpf", r"\d{11}", "br.cpf", r"(?:\d{3}\.\d{3}\.\d{3}|\d{9})-\d\d"),
    Scheme("rg", r"\d{8}[\dx]"),
    Scheme("dl", r"[a-z]\d{7,14}|\d{7,9}"),
    Scheme("aadhaar, aadhar, adhaar, uidai", r"\d{12}", "in_.aadhaar", r"[2-9]\d{3} \d{4} \d{4}"),
    Scheme("pan, permanent account", r"[a-z]{5}\d{4}[a-z]", "in_.pan", r"[a-z]{3}p[a-z]\d{4}[a-z]"),
    Scheme("social insurance, sin number, sin no, my sin", r"\d{9}", "ca.sin"),
    Scheme("tfn, tax file", r"\d{8,9}", "au.tfn"),
    Scheme("ahv, avs", r"756\d{10}", "ch.ssn", r"756\.\d{4}\.\d{4}\.\d\d"),
    Scheme(
        "rijksregisternummer, registre national, niss, insz",
        r"\d{11}",
        "be.nn",
        r"\d\d\.\d\d\.\d\d-\d{3}\.\d\d",
    ),
    Scheme("personnummer", r"\d{10,12}", "se.personnummer", r"(?:19|20)?\d\d[01]\d[0-3]\d-\d{4}"),
    Scheme("fodselsnummer", r"\d{11}", "no.fodselsnummer"),
    Scheme("cpr", r"\d{10}", "dk.cpr"),
    Scheme("henkilotunnus, hetu", r"\d{6}a?\d{3}\w", "fi.hetu"),
    Scheme("pps, ppsn", r"\d{7}[a-z]{1,2}", "ie.pps"),
    Scheme("rodne cislo", r"\d{9,10}", "cz.rc"),
    Scheme("oib", r"\d{11}", "hr.oib"),
    Scheme("jmbg, emso", r"\d{13}", "si.emso"),
    Scheme("cnp", r"\d{13}", "ro.cnp"),
    Scheme("kimlik, tckn", r"\d{11}", "tr.tckimlik"),
    Scheme("curp", r"[a-z]{4}\d{6}\w{8}", "mx.curp", r"[a-z]{4}\d{6}[hm][a-z]{5}\w\d"),
    Scheme("resident id", r"\d{17}[\dx]", "cn.ric", r"[1-8]\d{5}(?:19|20)\d\d[01]\d{6}[\dx]"),
    Scheme("resident registration", r"\d{13}", "kr.rrn", r"\d\d[01]\d[0-3]\d-[1-4]\d{6}"),
)  # fmt: skip

_SEPARATOR = re.compile(r"[ ./_-]")
# Letters belong to an id only where they touch digits or stand as a short group between them.
_GROUPS = re.compile(r"[a-z0-9]{1,24}(?:(?: ?[./_-] ?|  ?)[a-z0-9]{1,24}){0,17}")
_GROUP = re.compile(r"[a-z0-9]+")
_DOCUMENT = re.compile(
    r"(?:[A-Z]{1,5}-|[A-Z]{1,5} |[a-z]{1,4}-)?[A-Za-z]{0,9}\d[A-Za-z0-9]*+"
    r"(?:[./-][A-Za-z0-9]{1,12}\b| [A-Z]{0,2}\d[A-Z0-9]{1,11}\b(?![:/.-]\d)){0,6}"
)
_DATE_OR_VERSION = re.compile(
    r"(?:\d\d?|\d{4})([./-])\d\d?\1\d{1,4}$|(?:19|20)\d\d[ /-]+(?:19|20)?\d\d$"
)
_NOT_AN_ID = re.compile(
    r"\d+\.\d+$|[1-9]\d{0,2}(?:[ .]?000)+$|0x|[0-9a-f]{8}-[0-9a-f]{4}-|(?:\d+\.){3}|"
    r"RFC|ISO|CVE|(?:CPT|HCPCS|ICD|NDC|USD|EUR|GBP|INR|AUD|CAD) "
    r"|[A-Za-z]{2,}[ -]?(?:19|20)\d\d$|[a-z]{5}"
)
_ID_PREFIX = re.compile(r"(?:[A-Z]{1,5}[/-]){1,3}|nhc-")
_FOUR_DIGITS = re.compile(r"\d{4}(?![\w-]|[.,/ ]\d)")
_LAST_FOUR = re.compile(r"(?:last (?:four|4)|\bl4)\b|(?:ssn|social|security number) end(?:s|ing)")
_NOT_OF_PEOPLE = frozenset(words("labels.other_schemes"))
_WRITTEN = [(re.compile(scheme.written), scheme) for scheme in SCHEMES if scheme.written]
_IMPOSSIBLE_SSN = re.compile(r"000|666|\d{3}.00|.*0000$")
# In code, a label can name a list, a function or a role: `dl[10535]`, `cmake_policy(SET CMP0057`.
_AS_AN_ARGUMENT = re.compile(r"(?:[a-z]\[|_[a-z]+\(|:[a-z]+:`)\Z")


def _is_valid(scheme: Scheme, value: str) -> bool:
    number = value.upper().replace(".", "")
    return not scheme.check or bool(import_module(f"stdnum.{scheme.check}").is_valid(number))


def is_written_id(value: str) -> bool:
    """Whether the form of this lower-case value says that it is an id."""
    return bool(re.fullmatch(r"\d{3}-\d\d-\d{4}", value)) or any(
        form.fullmatch(value) and _is_valid(scheme, value) for form, scheme in _WRITTEN
    )


def _after_label(scheme: Scheme, source: NormalizedText, at: int, beside: bool) -> Finding | None:
    run = _GROUPS.match(source.lower, at)
    if not run or not re.search(r"\d", run[0][:12]):
        return None
    compact, found = "", None
    for group in _GROUP.finditer(source.lower, at, run.end()):
        compact += group[0]
        end = group.end()
        if len(compact) > 18:
            break
        if re.fullmatch(scheme.shape, compact) and not re.match(
            r"[-.]\d", source.lower[end : end + 2]
        ):
            is_word = group[0].isalpha() and source.ascii[group.start() - 1 : end].startswith(" a")
            is_telling = scheme.check or scheme.written  # without its label right beside it
            if not is_word and (beside or (is_telling and _is_valid(scheme, compact))):
                found = Finding(at, end, scheme.type)
    return found


def _document(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _DOCUMENT.match(source.ascii, at, at + 64)
    if (
        not found
        or _DATE_OR_VERSION.match(found[0])
        or source.ascii.startswith(("_", "("), found.end())
    ):
        return None
    digits = sum(map(str.isdigit, found[0]))
    size = len(_SEPARATOR.sub("", found[0]))
    if beside:
        fits = 5 <= size <= 24 and (digits > 3 or (digits > 1 and size > 8 and found[0].isupper()))
    else:
        fits = 7 <= size <= 18 and digits > 4 and not follows_other_label(source.lower, at)
        fits = fits and not found[0].endswith("0000")  # a round sum
    return Finding(at, found.end(), "national_id") if fits else None


def id_after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    """Any id right after the name of its scheme. Some such names are everyday words too."""
    if _AS_AN_ARGUMENT.search(source.ascii, max(0, at - 32), at):
        return None
    if not beside or source.ascii[at - 1 : at].isalpha():
        return None
    prefix = _ID_PREFIX.match(source.ascii, at)
    found = _document(source, prefix.end() if prefix else at, True)
    if not found or is_amount(source.text, found.end):
        return None
    value = source.ascii[found.start : found.end]
    if sum(map(str.isdigit, value)) < 4 or _NOT_AN_ID.match(value):
        return None
    # The "E" of "E-204418" is Portuguese for "is", and was passed over.
    letter = re.search(r" ([A-Z]-)\Z", source.ascii[max(0, at - 3) : at])
    return WeakFinding(at - len(letter[1] if letter else ""), found.end, "national_id")


def _last_four(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _FOUR_DIGITS.match(source.lower, at + source.lower.startswith("(", at))
    if found and _LAST_FOUR.search(source.lower, max(0, at - 120), at):
        return WeakFinding(*found.span(), "ssn")
    return None


def _read_after_acronym(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """The id of a scheme that no list here names: "NSSF number 204817736"."""
    acronym = source.ascii[start:end].partition(" ")[0].lower()
    found = None if acronym in _NOT_OF_PEOPLE else id_after_label(source, end - 1, True)
    if found and sum(map(str.isdigit, source.ascii[found.start : found.end])) > 7:
        yield found


def _read_written(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    value = text[start:end]
    if not stands_alone(text, start, end) or follows_other_label(text, start):
        return
    if (
        is_in_dump(text, start, end)
        or re.search(r"\d $", text[max(0, start - 2) : start])
        or re.match(r" \d{3}", text[end : end + 4])
    ):
        return  # part of a longer number
    if (
        re.fullmatch("[0-9a-f]+", value)
        and not value.isdigit()
        and source.ascii[start:end] == value
    ):
        return  # a short hash
    if is_written_id(value):
        yield Finding(start, end, "national_id")


def _read_ssn(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    value = text[start:end]
    is_numbered = text[start - 1 : start] == "#"
    if _IMPOSSIBLE_SSN.match(value) or not (is_numbered or stands_alone(text, start, end)):
        return
    if "-" in value:
        if re.search(
            r"(?:order|part|sku|invoice|serial|tracking)\W+(?:n\w+\W+)?\Z",
            text[max(0, start - 20) : start],
        ):
            return
    elif re.search(
        r"(?<!\d{3})\d\W{1,2}$|\d[^\w,;\n]{1,2}$", text[max(0, start - 6) : start]
    ) or re.match(r" \d", text[end : end + 2]):
        return
    yield Finding(start, end, "ssn")


LABELS = (
    *(Label(scheme.labels.split(", "), partial(_after_label, scheme)) for scheme in SCHEMES),
    Label(words("labels.document"), _document),
    Label(["ssn", "social", "social security", "my social"], _last_four),
    Label(words("labels.id"), id_after_label),
)
RULES = (
    Rule(r"\b\d{3}(?: ?- ?\d\d ?- ?| \d\d |\.\d\d\.)\d{4}\b", _read_ssn, LONG_NUMBER),
    Rule(rf"(?i)\b(?:{'|'.join(form.pattern for form, _ in _WRITTEN)})\b", _read_written, DIGIT),
    Rule(
        r"\b(?:[A-Z]{2,6} (?:[Nn]umber|[Nn]o\.?|ID)|SIN|NIC|FIN|RFC:)(?: is)?:? #?[A-Z\d]",
        _read_after_acronym,
        DIGIT,
    ),
)
