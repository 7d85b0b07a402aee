"""A PDF's first pages as pictures, for the playground."""

from PIL import Image

from proxy.attachments.images import encode
from proxy.attachments.pdf.page import count_pages, open_page


def preview_pages(data: bytes, most: int) -> tuple[list[bytes], int]:
    """PNGs, and the number of pages in all."""
    count = count_pages(data)
    pictures = []
    for number in range(min(count, most)):
        with open_page(data, number) as page:
            pictures.append(encode(Image.fromarray(page.render()), "PNG"))
    return pictures, count
