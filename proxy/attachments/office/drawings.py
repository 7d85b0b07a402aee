"""Shapes, pictures, tables and charts, which the three formats spell alike."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from xml.etree.ElementTree import Element

from proxy.attachments import markdown
from proxy.attachments.images import Crop
from proxy.attachments.office.package import Part, fraction, is_on, setting

_TITLES = ("title", "ctrTitle")


def drawn(part: Part, element: Element) -> Iterator[str]:
    """The text of everything at or below this element, a block at a time."""
    if is_on(setting(element, "./*/cNvPr[@hidden]", "hidden")):
        return
    if element.tag == "tbl":
        rows = element.findall("tr")
        yield markdown.table([text_of(part, cell) for cell in row.findall("tc")] for row in rows)
    elif element.tag == "sp":
        is_title = setting(element, ".//ph", "type") in _TITLES
        text = text_of(part, element)
        yield f"### {' '.join(text.split())}" if is_title and text else text
    elif (content := embedded(part, element)) is not None:
        yield content
    else:
        for child in element:
            yield from drawn(part, child)


def embedded(part: Part, element: Element) -> str | None:
    """The picture, chart or diagram that this element refers to, if it is such a reference."""
    if element.tag == "blipFill":
        sides = (setting(element, "srcRect", side) or "0" for side in "ltrb")
        return _picture(part, setting(element, "blip", "r_embed"), map(fraction, sides))
    if element.tag == "imagedata":  # as older versions of Word write a picture
        sides = (element.get(f"crop{side}", "0") for side in Crop._fields)
        shares = (float(side[:-1]) / 65536 if side.endswith("f") else float(side) for side in sides)
        return _picture(part, element.get("r_id"), shares)
    if element.tag == "chart" and (chart := part.follow(element.get("r_id"))):
        return _chart(chart)
    if element.tag == "relIds" and (diagram := part.follow(element.get("r_dm"))):
        return text_of(diagram, diagram.root)
    return None


def _picture(part: Part, link_id: str | None, cut_off: Iterable[float]) -> str:
    picture = part.follow(link_id)
    crop = Crop(*(max(share, 0) for share in cut_off))
    return part.package.picture(picture.path, crop) if picture else ""


def text_of(part: Part, element: Element) -> str:
    lines = ("".join(_run(part, run) for run in paragraph) for paragraph in element.iter("p"))
    return "\n".join(line for line in lines if line.strip())


def _run(part: Part, run: Element) -> str:
    if run.tag == "br":
        return "\n"
    address = part.address(setting(run, "rPr/hlinkClick", "r_id"))
    return markdown.link(run.findtext("t", ""), address)


def _chart(chart: Part) -> str:
    """Its titles, and the figures that it last showed."""
    titles = (text_of(chart, title) for title in chart.root.iter("title"))
    series = list(chart.root.iter("ser"))
    columns = [["", *_points(each, "cat", "xVal")] for each in series[:1]]
    columns += ([" ".join(_points(each, "tx")), *_points(each, "val", "yVal")] for each in series)
    figures = markdown.table(zip_longest(*columns, fillvalue=""))
    return markdown.paragraphs((f"Chart: {', '.join(filter(None, titles))}", figures))


def _points(series: Element, *tags: str) -> list[str]:
    """A point that has no value is missing from the file, so each goes by its index."""
    values: dict[int, str] = {}
    for tag in tags:
        for point in series.findall(f"{tag}//pt"):
            values.setdefault(int(point.get("idx", 0)), point.findtext("v", ""))
    return [values.get(index, "") for index in range(max(values, default=-1) + 1)]
