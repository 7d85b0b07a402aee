from email.message import EmailMessage

import pytest

from proxy.errors import RefusalError
from tests.support.attachments import masked_file
from tests.support.boundary import policy_of
from tests.support.documents import data_url, ids
from tests.support.proxies import CARD, EMAIL, NAME


def text(data, name):
    [masked] = masked_file(policy_of(detect={"names": "fast"}), data, name).pieces
    return ids(masked)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_csv_is_read_however_it_was_saved(encoding):
    table = "name;ssn;city\r\nJürgen Müller;457219083;Köln\r\n"
    assert text(table.encode(encoding), "A.CSV") == "name;ssn;city\r\n<p_001>;<ssn_001>;Köln\r\n"


@pytest.mark.parametrize(
    ("name", "encoding"), [("Łukasz Wałęsa", "cp1250"), ("김민수", "cp949"), ("Zoë Holt", "cp1252")]
)
def test_an_encoding_is_never_guessed(name, encoding):
    with pytest.raises(RefusalError, match="save it as UTF-8"):
        text(f"name;days\r\n{name};3\r\n".encode(encoding), "a.csv")


def test_html_keeps_its_markup_but_no_value_that_runs_across_it():
    page = (
        f"<p class=a>Card {CARD[:8]}<b>{CARD[8:]}</b> &amp; <a href='mailto:{EMAIL}'>mail</a></p>"
        f"<img src='{data_url(b'pixels' * 20, 'image/png')}'>"
    )
    assert text(page.encode(), "a.html") == (
        "<p class=a>Card <cc_001><b></b> &amp; <a href='mailto:<e_001>'>mail</a></p>"
        "<img src='[embedded file left out]'>"
    )


def test_mail_is_decoded_and_its_files_are_left_out():
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Received"] = f"{NAME} <{EMAIL}>", "Grüße", "by relay-7"
    mail.set_content(f"<p>Card <b>{CARD}</b></p>", subtype="html", cte="base64")
    mail.add_attachment(b"%PDF-", "application", "pdf", filename="bill.pdf")

    assert text(bytes(mail), "a.eml").split("\n\n") == [
        "From: <p_001> <<e_001>>\nSubject: Grüße",
        "Card <cc_001>",
        "[Attached file left out: bill.pdf]",
    ]
