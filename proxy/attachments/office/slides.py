"""A PowerPoint file's slides, with their speaker notes and comments. Hidden ones are left out."""

from collections.abc import Iterator

from proxy.attachments import markdown
from proxy.attachments.office.drawings import drawn, text_of
from proxy.attachments.office.package import Part, is_on, setting
from proxy.attachments.office.unseen_shapes import SlideLooks


def read_slides(presentation: Part) -> str:
    authors = {
        author.get("id"): author.get("name")
        for kind in ("commentAuthors", "authors")
        for part in presentation.linked(kind)
        for author in part.root
    }
    texts = []
    for number, entry in enumerate(presentation.root.findall("sldIdLst/sldId"), 1):
        slide = presentation.follow(entry.get("r_id"))
        if slide and is_on(slide.root.get("show", "1")):
            texts.append(f"## Slide {number}")
            SlideLooks(slide, presentation).remove_unseen()
            for shapes in slide.root.findall("cSld/spTree"):
                texts += drawn(slide, shapes)
            texts += (markdown.section("### Notes", _notes(slide)), *_comments(slide, authors))
    return markdown.paragraphs(texts)


def _notes(slide: Part) -> Iterator[str]:
    for notes in slide.linked("notesSlide"):
        for shape in notes.root.iter("sp"):
            if setting(shape, ".//ph", "type") != "sldNum":
                yield text_of(notes, shape)


def _comments(slide: Part, authors: dict[str | None, str | None]) -> Iterator[str]:
    for part in slide.linked("comments"):
        for comment in (*part.root.iter("cm"), *part.root.iter("reply")):
            bodies = (text_of(part, body) for body in comment.findall("txBody"))
            text = comment.findtext("text") or "\n".join(bodies)
            yield markdown.comment(authors.get(comment.get("authorId")), text)
