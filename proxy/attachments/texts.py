"""Text files, HTML and mail."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import Final

import webencodings

from proxy.attachments import markdown
from proxy.attachments.content import PICTURE_MARK, Document
from proxy.attachments.limits import UnreadableError
from proxy.attachments.webpages import Rendered, rendered

_DATA_URL = re.compile(r"data:[\w.+/-]{0,100}(?:;[\w=-]{1,40}){0,4};base64,[\w+/=%\r\n-]{64,}")
_MAIL_HEADERS: Final = ("From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject")


def read_text(data: bytes) -> Document:
    """UTF-8, or UTF-16 with its mark. A wrong guess at another encoding would let names through."""
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError:
        raise UnreadableError('it is not UTF-8; save it as UTF-8 (in Excel, "CSV UTF-8")') from None
    if "\0" in text:
        raise UnreadableError("it holds bytes that are not text; save it as UTF-8")
    return Document(_plain(text))


def read_html(data: bytes) -> tuple[str, Rendered]:
    """Its source, and the text that it shows."""
    source = read_text(data).text
    return source, rendered(source)


def _plain(text: str) -> str:
    """A file that is encoded inside the text would leave unread."""
    return _DATA_URL.sub("[embedded file left out]", text).replace(PICTURE_MARK, "")


def read_mail(data: bytes) -> Document:
    """The headers that a mail program shows, and the body. Attached files are only named."""
    mail = message_from_bytes(data.removeprefix(BOM_UTF8), policy=policy.default)
    pictures: list[bytes] = []
    return Document(markdown.paragraphs(_mail_parts(mail, pictures)), pictures)


def _mail_parts(part: EmailMessage, pictures: list[bytes]) -> Iterator[str]:
    headers = (f"{name}: {value}" for name in _MAIL_HEADERS for value in part.get_all(name, ()))
    yield _plain("\n".join(headers))
    kind, content = part.get_content_type(), part.get_payload(decode=True)
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise UnreadableError("it is encrypted")
    if not isinstance(content, bytes):
        inner = [each for each in part.iter_parts() if isinstance(each, EmailMessage)]
        for each in inner[-1:] if kind == "multipart/alternative" else inner:
            yield from _mail_parts(each, pictures)
    elif part.get_content_maintype() == "image":
        pictures.append(content)
        yield PICTURE_MARK
    elif part.get_content_maintype() == "text" and kind != "text/rtf":
        text = part.get_content() if part.get_content_charset() else read_text(content).text
        yield _plain(part.get_filename() or "")
        text = rendered(text).text if kind == "text/html" else text
        yield _plain(text).replace("\r\n", "\n").strip()
    else:
        yield _plain(f"[Attached file left out: {part.get_filename() or kind}]")
