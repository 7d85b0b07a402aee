"""IPv4 and IPv6 addresses, but not versions, netmasks or loopback."""

import re
from collections.abc import Iterator
from ipaddress import IPv6Address

from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import Gate, Rule

_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)"
_DOT = r"(?:\.|\[\.\])"
# A fifth number is a port where tcpdump and netstat write it.
_V4 = re.compile(rf"({_OCTET}(?:{_DOT}{_OCTET}){{3}})(?:\.(?:\d{{4,5}}|443|80|22|53))?")
_NOBODY = re.compile(r"(?:0+|127|255|22[4-9]|23\d)\D|\d\.0\.0\.0|169\.254\.169\.254")
_VERSION_BEFORE = re.compile(
    r"(?:(?:version|(?<![a-z])(?:ver|rev|v|oid(?:_\w+)?|objectidentifier|doi"
    r"|rfc ?\d+|section|sec|chapter|clause|paragraph"
    r"|table|figure|step|release|build|firmware|kernel|(?:upgraded?|updated?"
    r"|bump|patch)(?: \S+)? to))s?_*"
    r"(?:\W{1,6}(?:is|was|to|number))?[^a-z0-9\n]{0,8}"
    r"|[a-z0-9\]](?:[=~]=|[<>]=)|(?:chrome|safari|firefox|edge?|opr|crios)/|\^)\Z"
)
_VERSION_AFTER = re.compile(
    r"[a-z]|[-+~](?:rc|alpha|beta|dev|snapshot|dfsg|deb|py|cp|\d{1,2}(?![\d.]))"
    r"|\.(?:tar|zip|jar|whl|dist|post|dev|final|release|orig|v\d)"
)
_ADDRESS_BEFORE = re.compile(
    r"(?:(?:ip|ipv4|addr|address|host|server|dns|from|ping|://|@)\W{0,6}"
    r"|(?:\bip|address|host|gateway)(?: is| was| at) "
    r"|(?:client|peer|src|dst|ssh|connect\w* to)\W{1,4})\Z"
)
_HEX = "[0-9a-f]{1,4}"
_V6_TRIGGER = (
    rf"(?i)(?:\b{_HEX}(?:(?::{_HEX}){{7,}}|(?::{_HEX})*::(?:{_HEX}(?::{_HEX})*)?)"
    r"|::ffff:\d+)(?:\.\d+\.\d+\.\d+)?"
)


def _read_v4(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    found = _V4.fullmatch(text, start, end)
    if not found or _NOBODY.match(found[1]):
        return
    if found[1].endswith(".0") and re.match(r"/\d\d?\b", text[end : end + 4]):
        return  # a network, not a host
    before = text[max(0, start - 32) : start]
    if not _ADDRESS_BEFORE.search(before):
        if before[-1:].isalpha() or _VERSION_BEFORE.search(before):
            return
        if _VERSION_AFTER.match(text, end) or _reads_as_version(found[1], before):
            return
    yield Finding(start, found.end(1), "ip")


def _reads_as_version(value: str, before: str) -> bool:
    """Small numbers, as in a section number or "libfoo-1.2.13.4"."""
    numbers = [int(number) for number in re.findall(r"\d+", value)]
    if len(set(numbers)) == 1 or numbers in ([1, 2, 3, 4], [8, 8, 4, 4]):
        return before.endswith(("-", "_", "// "))
    if numbers[0] == 10 or numbers[0] > 30:
        return False
    return (
        before.endswith(("-", "_"))
        or (numbers[0] < 10 and max(numbers) < 30)
        or (before.endswith(("[", "// ", "per ")) and max(numbers) < 30)
        or (numbers[2:] == [0, 0] and numbers[1] < 20)
    )


def _read_v6(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    if text[end : end + 1].isalnum() or text.startswith(("_", "("), end):
        return
    value = text[start:end]
    if value.count(":") == 8 and "::" not in value:
        value = value.rpartition(":")[0]  # a port
    try:
        address = IPv6Address(value)
    except ValueError:
        return
    if value.endswith("::"):
        return  # a network, not a host
    if mapped := address.ipv4_mapped:
        if not _NOBODY.match(str(mapped)):
            yield Finding(start, start + len(value), "ip")
        return
    groups = [group for group in value.split(":") if group]
    # Slices, C++ scopes and short fingerprints parse too, but not into a range that is in use.
    in_use = len(groups[0]) == 4 and groups[0].startswith(("2", "3", "fc", "fd", "fe8"))
    if (in_use and len(groups) > 1) or (len(groups) > 4 and max(map(len, groups)) > 2):
        yield Finding(start, start + len(value), "ip")


RULES = (
    Rule(_V6_TRIGGER, _read_v6, Gate("::|(?::[0-9A-Fa-f]+){5}")),
    Rule(rf"\d+(?:{_DOT}\d+){{3,}}", _read_v4, Gate(r"\d\[?\.\]?\d+\[?\.\]?\d+\[?\.")),
)
