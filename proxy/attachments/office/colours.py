"""The colours of Office files, as far as it takes to tell that text blends into its background.

None stands for a colour that is not known, such as a picture's. Text on it counts as seen.
"""

import colorsys
import re
from typing import Final
from xml.etree.ElementTree import Element

from proxy.attachments.office.package import Part, fraction, setting

Colour = tuple[int, ...]  # red, green and blue

WHITE: Final = (255, 255, 255)
BLACK: Final = (0, 0, 0)
_LEGIBLE_CONTRAST: Final = 20  # of 255
_HEX = re.compile(r"(?:[0-9A-Fa-f]{2})?([0-9A-Fa-f]{6})")  # Excel puts an unused byte first
_USUAL_ROLES: Final = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}


def blends_in(ink: Colour | None, paper: Colour | None) -> bool:
    if ink is None or paper is None:
        return False
    return all(abs(one - other) < _LEGIBLE_CONTRAST for one, other in zip(ink, paper, strict=True))


def from_hex(text: str | None) -> Colour | None:
    found = _HEX.fullmatch(text or "")
    return tuple(bytes.fromhex(found[1])) if found else None


def from_name(name: str | None) -> Colour | None:
    return {"white": WHITE, "black": BLACK}.get(name or "")


def with_lightness(colour: Colour, factor: float, offset: float) -> Colour:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    lightness = min(max(lightness * factor + offset, 0), 1)
    return tuple(round(255 * share) for share in colorsys.hls_to_rgb(hue, lightness, saturation))


class Theme:
    """The named colours of a workbook or a slide master."""

    def __init__(self, owner: Part | None, roles: Element | None = None) -> None:
        """`roles` is a slide's colour map, which says which colour is for backgrounds or text."""
        part = next(owner.linked("theme"), None) if owner else None
        self.root = part.root if part else Element("theme")
        self._roles = _USUAL_ROLES if roles is None else roles.attrib
        self._colours: dict[str, Colour | None] = {"lt1": WHITE, "dk1": BLACK}
        for entry in self.root.findall("themeElements/clrScheme/*"):
            code = setting(entry, "srgbClr") or setting(entry, "sysClr", "lastClr")
            self._colours[entry.tag] = from_hex(code)

    def named(self, name: str) -> Colour | None:
        return self._colours.get(self._roles.get(name, name))

    def colour_in(self, fill: Element | None) -> Colour | None:
        """The colour that an element of a drawing holds, such as a `solidFill`."""
        given = None if fill is None else fill.find("*")
        if given is None or any(change.tag not in ("lumMod", "lumOff") for change in given):
            return None
        value = given.get("val", "")
        if given.tag == "schemeClr":
            colour = self.named(value)
        else:
            colour = from_hex(given.get("lastClr", value)) or from_name(value)
        factor = fraction(setting(given, "lumMod") or "100%")
        offset = fraction(setting(given, "lumOff") or "0")
        return with_lightness(colour, factor, offset) if colour else None
