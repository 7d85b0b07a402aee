"""A small repository that is full of values, and the change that an agent is to make in it."""

import base64
import hashlib
import textwrap
from typing import NamedTuple

from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL, PASSWORD

_NOISE = base64.b64encode(hashlib.shake_128(b"not a key").digest(300)).decode()
KEY_LINES = textwrap.wrap("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" + _NOISE, 64)


class File(NamedTuple):
    name: str
    text: str
    line: int  # counted from 0. It holds a value, and an edit must quote it to add a line after it
    added: str
    values: tuple[str, ...]

    @property
    def edited(self):
        lines = self.text.split("\n")
        lines.insert(self.line + 1, self.added)
        return "\n".join(lines)


FILES = (
    File(
        ".env",
        "DEBUG=false\n"
        f"DATABASE_URL=postgres://app:{PASSWORD}@db.internal/app\n"
        "SMTP_PASSWORD='vq8\\v$Tr4ck\"w1se'\n"
        f"ALERTS_TO={EMAIL}\n",
        2,
        "SMTP_PORT=587",
        (PASSWORD, "Tr4ck", EMAIL),
    ),
    File(
        "deploy.pem",
        "\n".join(("-----BEGIN PRIVATE KEY-----", *KEY_LINES, "-----END PRIVATE KEY-----", "")),
        len(KEY_LINES) + 1,
        "Rotate every year.",
        tuple(KEY_LINES),
    ),
    File(
        "customers.csv",
        "first_name,phone,dob,ssn,password,plan\n"
        "Ysolde,4155550132,1984-03-17,457219083,heron!Gate92,team\n"
        'Tobiah,6175550188,1991-11-02,512349876,"moss,""Kettle""7",solo\n',
        2,
        ",,,,,trial",
        (
            *("Ysolde", "4155550132", "1984-03-17", "457219083", "heron!Gate92"),
            *("Tobiah", "6175550188", "1991-11-02", "512349876", "Kettle"),
        ),
    ),
    File(
        "dump.sql",
        "CREATE TABLE people (id int, full_name text, dob date, ssn text, password text);\n"
        "INSERT INTO people (id, full_name, dob, ssn, password) VALUES\n"
        "(1, 'Ciara O''Rourke', '1979-06-30', '431562287', 'wren''s-Larch-55'),\n"
        f"(2, '{NAME}', '1988-01-24', '604718342', 'tide_Plover_18');\n",
        2,
        "(3, NULL, NULL, NULL, NULL),",
        (
            *("Ciara", "Rourke", "1979-06-30", "431562287", "Larch"),
            *(NAME, "1988-01-24", "604718342", "Plover"),
        ),
    ),
    File(
        "order.json",
        "{\n"
        f'  "customer": {{"name": "J\\u00fcrgen Wei\\u00dfbach", "card": {CARD}}},\n'
        f'  "to": "{{\\"email\\": \\"{OTHER_EMAIL}\\", \\"password\\": \\"a\\\\/Finch+40\\"}}",\n'
        '  "total": 1999\n'
        "}\n",
        1,
        '  "paid": true,',
        ("rgen Wei", CARD, OTHER_EMAIL, "Finch"),
    ),
)


def create(folder):
    (folder / "copy").mkdir(parents=True)
    for file in FILES:
        (folder / file.name).write_bytes(file.text.encode())


def leaked(provider):
    """The values that the provider got, in any part of any request."""
    sent = " ".join(f"{each.path} {each.headers} {each.text}" for each in provider.received)
    return [value for file in FILES for value in file.values if value in sent]
