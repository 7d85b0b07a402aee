"""The zip of XML parts that a DOCX, XLSX or PPTX file is."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Final, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from proxy.attachments.content import PICTURE_MARK, Document
from proxy.attachments.images import Crop, cropped
from proxy.attachments.limits import MOST_UNPACKED_BYTES, UnreadableError, check_limit

_NUMBERED_PICTURE: Final = re.compile(f"{PICTURE_MARK}(?:(\\d+){PICTURE_MARK})?")


class _LocalNames(TreeBuilder):
    """Drops namespaces, which differ between the strict and the usual form of the standard.

    An attribute that names a relationship, such as `r:id`, becomes `r_id`.
    """

    take_row: Callable[[Element], None] | None = None

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        local = {}
        for name, value in attributes.items():
            space, _, bare = name.rpartition("}")
            local[f"r_{bare}" if space.endswith("/relationships") else bare] = value
        return super().start(tag.rpartition("}")[2], local)

    def end(self, tag: str, /) -> Element:
        element = super().end(tag.rpartition("}")[2])
        if element.tag == "AlternateContent":  # the same thing twice, for newer and older readers
            del element[1:]
        elif element.tag == "row" and self.take_row:
            self.take_row(element)
            element.clear()
        return element

    def doctype(self, *_: object) -> None:
        raise UnreadableError("it is damaged: its XML declares a document type")


class Link(NamedTuple):
    """A relationship from one part to another, or to an address outside the file."""

    kind: str
    target: str
    is_external: bool

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


class Package:
    """An opened file, and the pictures that reading it has come upon."""

    def __init__(self, data: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile:
            raise UnreadableError("it is damaged") from None
        members = self._zip.infolist()
        check_limit(sum(m.file_size for m in members), MOST_UNPACKED_BYTES, "bytes when unpacked")
        if any(member.flag_bits & 1 for member in members):
            raise UnreadableError("it is encrypted")
        self._members = {member.filename.replace("\\", "/").lower(): member for member in members}
        self._pictures: list[tuple[str, Crop]] = []
        self.templates: dict[str, Part] = {}  # parsed once, since many slides share them

    def has(self, path: str) -> bool:
        return path.lower() in self._members

    def read(self, path: str) -> bytes:
        try:
            with self._zip.open(member := self._members[path.lower()]) as stream:
                return stream.read(member.file_size)  # so never more than was counted
        except (KeyError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error):
            raise UnreadableError("it is damaged") from None

    def xml(self, path: str, take_row: Callable[[Element], None] | None = None) -> Element:
        """A sheet is too large to hold as a tree, so `take_row` gets each row in place of it."""
        builder = _LocalNames()
        builder.take_row = take_row
        parser = XMLParser(target=builder)
        try:
            parser.feed(self.read(path))
            root: Element = parser.close()
        except ParseError:
            raise UnreadableError("it is damaged") from None
        return root

    def main_part(self) -> "Part":
        for part in Part(self, "").linked("officeDocument"):
            return part
        raise UnreadableError("it is a zip archive, but not a Word, Excel or PowerPoint file")

    def picture(self, path: str, crop: Crop) -> str:
        """What stands in the text for a picture, until `with_pictures` puts them in order."""
        self._pictures.append((path, crop))
        return f"{PICTURE_MARK}{len(self._pictures) - 1}{PICTURE_MARK}"

    def with_pictures(self, text: str) -> Document:
        unpacked = {key: cropped(self.read(key[0]), key[1]) for key in set(self._pictures)}
        pictures = []

        def plain_mark(found: re.Match[str]) -> str:
            if found[1] is None or int(found[1]) >= len(self._pictures):
                return ""  # the file's own text had this character
            pictures.append(unpacked[self._pictures[int(found[1])]])
            return PICTURE_MARK

        return Document(_NUMBERED_PICTURE.sub(plain_mark, text), pictures)


class Part:
    """One XML file of a package."""

    def __init__(self, package: Package, path: str) -> None:
        self.package = package
        self.path = path

    @cached_property
    def root(self) -> Element:
        return self.package.xml(self.path)

    @cached_property
    def links(self) -> dict[str, Link]:
        folder, name = posixpath.split(self.path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        links = {}
        for link in self.package.xml(listing) if self.package.has(listing) else ():
            target, is_external = link.get("Target", ""), link.get("TargetMode") == "External"
            if not is_external:
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target)))[1:]
            if is_external or self.package.has(target):
                kind = link.get("Type", "").rpartition("/")[2]
                links[link.get("Id", "")] = Link(kind, target, is_external)
        return links

    def linked(self, kind: str) -> Iterator["Part"]:
        for link in self.links.values():
            if link.kind == kind and not link.is_external:
                part = Part(self.package, link.target)
                is_shared = kind in ("slideLayout", "slideMaster", "theme")
                yield self.package.templates.setdefault(part.path, part) if is_shared else part

    def follow(self, link_id: str | None) -> "Part | None":
        link = self.links.get(link_id or "")
        return Part(self.package, link.target) if link and not link.is_external else None

    def address(self, link_id: str | None) -> str | None:
        link = self.links.get(link_id or "")
        return link.target if link and link.is_external else None


def setting(element: Element | None, path: str, attribute: str = "val") -> str | None:
    """An attribute of the first element at this path."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get(attribute, "")


def is_on(flag: str | None) -> bool:
    """An element such as `<vanish/>` is on unless it says otherwise."""
    return flag not in (None, "0", "false", "off")


def fraction(text: str) -> float:
    """A drawing gives one in percent, or in thousandths of a percent."""
    return float(text[:-1]) / 100 if text.endswith("%") else float(text) / 100_000
