"""Removes what a slide does not show: text that blends in, and shapes that are covered or off it.

White text on a dark picture is usual here, so text goes only if all that is behind it is known.
"""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple
from xml.etree.ElementTree import Element

from proxy.attachments.office.colours import WHITE, Colour, Theme, blends_in
from proxy.attachments.office.package import Part, is_on, setting

_SHAPES: Final = ("sp", "pic", "graphicFrame", "cxnSp")
_FILLS: Final = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_FIRST_BACKGROUND: Final = 1001  # how a slide numbers its theme's backgrounds


class _Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "_Area") -> bool:
        is_level = self.top < other.bottom and other.top < self.bottom
        return is_level and self.left < other.right and other.left < self.right

    def contains(self, other: "_Area") -> bool:
        is_wider = self.left <= other.left and other.right <= self.right
        return is_wider and self.top <= other.top and other.bottom <= self.bottom


class _Shape(NamedTuple):
    element: Element
    area: _Area | None  # None if it is not known, as for a turned shape
    is_clear: bool  # it has no fill
    colour: Colour | None
    is_rectangle: bool

    def covers(self, other: "_Shape") -> bool:
        is_solid = self.is_rectangle and self.colour is not None
        return bool(is_solid and self.area and other.area and self.area.contains(other.area))

    def may_touch(self, other: "_Shape") -> bool:
        return not (self.area and other.area) or self.area.overlaps(other.area)


class SlideLooks:
    """A slide with the layout and the master that are drawn beneath it."""

    def __init__(self, slide: Part, presentation: Part) -> None:
        layout = next(slide.linked("slideLayout"), None)
        master = next(layout.linked("slideMaster"), None) if layout else None
        self._slide = slide.root
        self._templates = [part.root for part in (layout, master) if part]
        roles = self._nearest("clrMapOvr/overrideClrMapping", "clrMap")
        self._theme = Theme(master, roles)
        size = presentation.root.find("sldSz")
        self._area = None
        if size is not None:
            self._area = _Area(0, 0, int(size.get("cx", 0)), int(size.get("cy", 0)))

    def remove_unseen(self) -> None:
        shapes = list(self._shapes(self._slide.iterfind("cSld/spTree/*")))
        beneath = [
            shape
            for template in reversed(self._templates)
            for shape in self._shapes(template.iterfind("cSld/spTree/*"))
            if not shape.is_clear and _placeholder(shape.element, "type") is None
        ]
        is_still = self._slide.find("timing//spTgt") is None  # an animation may uncover a shape
        covers = [(at, shape) for at, shape in enumerate(shapes) if is_still and shape.colour]
        for index, shape in enumerate(shapes):
            is_covered = any(at > index and cover.covers(shape) for at, cover in covers)
            is_off = self._area and shape.area and not self._area.overlaps(shape.area)
            if is_covered or (is_off and is_still):
                shape.element.clear()
            elif shape.element.find(".//rPr/*") is not None:
                self._remove_faint_text(shape, beneath)
            if not shape.is_clear:
                beneath.append(shape)

    def _remove_faint_text(self, shape: _Shape, beneath: list[_Shape]) -> None:
        table = shape.element.find(".//tbl")
        if table is None:
            backdrop = self._behind(shape, beneath) if shape.is_clear else shape.colour
            remove_faint_runs(shape.element, backdrop, self._theme)
            return
        has_style = table.find("tblPr/*") is not None
        for cell in table.iter("tc"):
            fill = _fill_in(cell.find("tcPr"))
            is_clear = not has_style if fill is None else fill.tag == "noFill"
            paper = self._behind(shape, beneath) if is_clear else self._solid(fill)
            remove_faint_runs(cell, paper, self._theme)

    def _behind(self, shape: _Shape, beneath: list[_Shape]) -> Colour | None:
        for lower in reversed(beneath):
            if lower.may_touch(shape):
                return lower.colour if lower.covers(shape) else None
        background = self._nearest("cSld/bg/*")
        if background is None:
            return WHITE
        if background.tag == "bgPr":
            return self._solid(_fill_in(background))
        fills = dict(enumerate(self._theme.root.iterfind(".//bgFillStyleLst/*"), _FIRST_BACKGROUND))
        fill = fills.get(int(background.get("idx", 0)))
        is_plain = fill is not None and fill.tag == "solidFill" and fill.find("*/*") is None
        return self._theme.colour_in(background) if is_plain else None

    def _nearest(self, *paths: str) -> Element | None:
        """The slide's own setting, or else its layout's or its master's."""
        roots = (self._slide, *self._templates)
        return next((found for root in roots for p in paths for found in root.iterfind(p)), None)

    def _solid(self, fill: Element | None) -> Colour | None:
        return self._theme.colour_in(fill) if fill is not None and fill.tag == "solidFill" else None

    def _shapes(
        self, elements: Iterator[Element], groups: Sequence[Element] = ()
    ) -> Iterator[_Shape]:
        """From the bottom layer to the top. `groups` enclose them, the innermost first."""
        for element in elements:
            if is_on(setting(element, "./*/cNvPr[@hidden]", "hidden")):
                continue
            if element.tag in _SHAPES:
                yield self._shape(element, groups)
            else:
                enclosing = (*element.findall("grpSpPr/xfrm"), *groups)
                yield from self._shapes(iter(element), enclosing)

    def _shape(self, element: Element, groups: Sequence[Element]) -> _Shape:
        sources = [element, *self._placeholders_for(element)]
        frames = (frame for s in sources for p in ("spPr/xfrm", "xfrm") for frame in s.iterfind(p))
        fills = (_fill_in(source.find("spPr")) for source in sources)
        fill = next((fill for fill in fills if fill is not None), None)
        if fill is None:
            is_clear = setting(element, "style/fillRef", "idx") in (None, "0")
        else:
            is_clear = fill.tag == "noFill"
        is_clear = element.tag == "cxnSp" or (is_clear and element.tag == "sp")
        colour = self._solid(fill) if element.tag == "sp" else None
        is_rectangle = setting(element, "spPr/prstGeom", "prst") in ("rect", "roundRect")
        return _Shape(element, _area_of(next(frames, None), groups), is_clear, colour, is_rectangle)

    def _placeholders_for(self, element: Element) -> Iterator[Element]:
        """Those from which it takes its place and fill: the layout's by number, then by type."""
        for template, key in zip(self._templates, ("idx", "type"), strict=False):
            wanted = _placeholder(element, key)
            alike = (shape for shape in template.iter("sp") if _placeholder(shape, key) == wanted)
            if wanted is None or (inherited := next(alike, None)) is None:
                return
            yield inherited
            element = inherited


def _placeholder(shape: Element, key: str) -> str | None:
    """Its number or type, if it is a placeholder."""
    mark = shape.find("./*/nvPr/ph")
    return None if mark is None else mark.get(key, {"idx": "0", "type": "body"}[key])


def remove_faint_runs(holder: Element, backdrop: Colour | None, theme: Theme) -> None:
    for run in holder.iterfind(".//r[rPr]"):
        has_edge = (
            run.find("rPr/ln/solidFill") is not None or run.find("rPr/effectLst/*") is not None
        )
        if has_edge or run.find("rPr/hlinkClick") is not None:  # a link has the theme's colour
            continue
        fill, highlight = run.find("rPr/solidFill"), run.find("rPr/highlight")
        ink, paper = theme.colour_in(fill), backdrop
        if highlight is not None:  # black on black is a home-made redaction
            paper = theme.colour_in(highlight)
            ink = theme.named("tx1") if fill is None else ink
        is_transparent = run.find("rPr/noFill") is not None or setting(fill, "*/alpha") == "0"
        if is_transparent or blends_in(ink, paper):
            run.clear()


def _fill_in(properties: Element | None) -> Element | None:
    children = () if properties is None else properties
    return next((child for child in children if child.tag in _FILLS), None)


def _area_of(frame: Element | None, groups: Sequence[Element]) -> _Area | None:
    """On the slide. A group has coordinates of its own for what is in it."""
    if frame is None or any(each.get("rot", "0") != "0" for each in (frame, *groups)):
        return None
    (x, y), (width, height) = _pair(frame, "off"), _pair(frame, "ext")
    for group in groups:
        (inner_x, inner_y), (inner_width, inner_height) = (
            _pair(group, "chOff"),
            _pair(group, "chExt"),
        )
        is_flipped = is_on(group.get("flipH")) or is_on(group.get("flipV"))
        if is_flipped or not (inner_width and inner_height):
            return None
        (outer_x, outer_y), (outer_width, outer_height) = _pair(group, "off"), _pair(group, "ext")
        across, down = outer_width / inner_width, outer_height / inner_height
        x, y = outer_x + (x - inner_x) * across, outer_y + (y - inner_y) * down
        width, height = width * across, height * down
    return _Area(x, y, x + width, y + height) if width and height else None


def _pair(frame: Element, tag: str) -> tuple[float, float]:
    across, down = ("cx", "cy") if tag.lower().endswith("ext") else ("x", "y")
    return float(setting(frame, tag, across) or 0), float(setting(frame, tag, down) or 0)


def remove_faint_text_in_boxes(drawing: Part, theme: Theme) -> None:
    """For a sheet's text boxes, behind which the cells may have any colour."""
    for shape in drawing.root.iter("sp"):
        remove_faint_runs(shape, theme.colour_in(shape.find("spPr/solidFill")), theme)
