"""How large a file may be, and the error for one that cannot be read."""

from typing import Final

from proxy.errors import CoatcheckError

# Each is above what providers accept.
MOST_PAGES: Final = 2000
MOST_PIXELS: Final = 120_000_000
MOST_UNPACKED_BYTES: Final = 512 * 1024 * 1024
MOST_CHARACTERS: Final = 40_000_000  # of the text in one request's files
MOST_PAGE_OBJECTS: Final = 200_000  # characters or shapes on one page of a PDF
MOST_PICTURES: Final = 100  # of one document; later ones become notes

TOO_HEAVY: Final = "reading it takes more memory than a worker process may use"
NEEDS_OCR: Final = "reading it needs the extra `ocr` (pip install 'coatcheck[ocr]')"


class UnreadableError(CoatcheckError):
    """A file that cannot be masked. The message is a clause, such as "it is encrypted"."""


def check_limit(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise UnreadableError(f"it has over {limit:,} {unit}, which is the limit")
