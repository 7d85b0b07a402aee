"""The numbers of a Word file's lists and clauses, which are not in its text."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from proxy.attachments.office.package import Part, setting

_LEVEL = re.compile(r"%([1-9])")
_ROMAN = ((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))
_LARGEST_ROMAN = 89


class _Level(NamedTuple):
    start: int
    format: str
    template: str  # such as `%1.%2`


_BULLET = _Level(1, "bullet", "")


class ListNumbers:
    """Counts the items of each list as they are read."""

    def __init__(self, document: Part) -> None:
        self._definitions: dict[str | None, dict[int, _Level]] = {}
        self._definition_of: dict[str | None, str | None] = {}  # by list
        self._restarting: set[str | None] = set()
        self._counts: dict[str | None, dict[int, int]] = {}  # by definition, then by depth
        for part in document.linked("numbering"):
            for definition in part.root.findall("abstractNum"):
                levels = {int(e.get("ilvl", 0)): _level(e) for e in definition.findall("lvl")}
                self._definitions[definition.get("abstractNumId")] = levels
            for entry in part.root.findall("num"):
                self._definition_of[entry.get("numId")] = setting(entry, "abstractNumId")
                if entry.find("lvlOverride/startOverride") is not None:
                    self._restarting.add(entry.get("numId"))

    def next_marker(self, numbering: Element | None) -> str:
        """What stands before a paragraph with this `numPr`, such as `4.2 `."""
        list_id = setting(numbering, "numId")
        if list_id not in self._definition_of:
            return ""
        definition, depth = self._definition_of[list_id], int(setting(numbering, "ilvl") or 0)
        levels = self._definitions.get(definition, {})
        level = levels.get(depth, _BULLET)
        if level.format == "bullet":
            return "  " * min(depth, 8) + "- "
        if list_id in self._restarting:
            self._restarting.remove(list_id)
            self._counts.pop(definition, None)
        counts = {d: n for d, n in self._counts.get(definition, {}).items() if d <= depth}
        counts[depth] = counts.get(depth, level.start - 1) + 1
        self._counts[definition] = counts

        def number(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            outer = levels.get(at, _BULLET)
            return _spelt(counts.get(at, outer.start), outer.format)

        return f"{_LEVEL.sub(number, level.template)} ".lstrip()


def _level(element: Element) -> _Level:
    start = int(setting(element, "start") or 1)
    return _Level(start, setting(element, "numFmt") or "", setting(element, "lvlText") or "")


def _spelt(number: int, number_format: str) -> str:
    text = str(number)
    if number_format.endswith("Letter") and 1 <= number <= 26:
        text = chr(ord("a") + number - 1)
    elif number_format.endswith("Roman") and 1 <= number <= _LARGEST_ROMAN:
        text = ""
        for worth, numeral in _ROMAN:
            times, number = divmod(number, worth)
            text += numeral * times
    return text.upper() if number_format.startswith("upper") else text
