"""Cryptocurrency addresses."""

import hashlib
import re
from collections.abc import Iterator

from proxy.detect.context import is_near, word_pattern
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import LONG_WORD, Rule

_BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
_CHECKED_BYTES = 25  # a version, a hash of 20 bytes and a checksum of 4
_WALLET = word_pattern(words("labels.wallet"))
_ARITHMETIC = word_pattern(["sha", "hash", "commit", "prime", "curve", "modulus", "fingerprint"])
_INSIDE_DATA = re.compile(r"[+/=_-]\w")
_WORDS_RUN_TOGETHER = re.compile(r"(?:[A-Z][a-z]{4,}){3}")


def _has_checksum(address: str) -> bool:
    """Base58Check, which Bitcoin, Litecoin, Dogecoin and Tron use."""
    number = 0
    for char in address:
        number = number * 58 + _BASE58.index(char)
    if number.bit_length() > 8 * _CHECKED_BYTES:
        return False
    data = number.to_bytes(_CHECKED_BYTES)
    return hashlib.sha256(hashlib.sha256(data[:-4]).digest()).digest()[:4] == data[-4:]


def _read_prefixed(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    # Masks and the constants of curves are as long as an Ethereum address.
    is_constant = re.search(r"0{8}|f{8}", source.lower[start:end])
    is_number = source.lower.startswith("0x", start) and is_near(_ARITHMETIC, source, start, 40)
    if not is_constant and (not is_number or is_near(_WALLET, source, start, 120)):
        yield WeakFinding(start, end, "wallet")


def _read_base58(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    address = source.ascii[start:end]
    is_mixed = re.search(r"\d", address) and not (address.islower() or address.isupper())
    has_size = len(address) <= 44 or len(address) == 95  # Monero's are long
    if not is_mixed or not has_size or _INSIDE_DATA.match(source.ascii, end):
        return
    is_identifier = _WORDS_RUN_TOGETHER.search(address) is not None
    if _has_checksum(address) or (not is_identifier and is_near(_WALLET, source, start, 120)):
        yield WeakFinding(start, end, "wallet")


RULES = (
    Rule(
        r"\b(?:0x[0-9a-fA-F]{40}|(?:bc|tb|ltc|bnb|cosmos|addr)1[02-9ac-hj-np-z]{25,}"
        r"|bitcoincash:[qp][a-z0-9]{41})\b",
        _read_prefixed,
        LONG_WORD,
    ),
    Rule(r"\b[1-9A-HJ-NP-Za-km-z]{26,}\b", _read_base58, LONG_WORD),
)
