"""A famous name in a table is a person's own."""

import pytest

from tests.support.boundary import Turn


@pytest.mark.parametrize(
    "table",
    [
        ">>> df.head()\n  first_name  surname  plan\n0     Hollis    Crane  gold\n"
        "1      Amara     Diop  free",
        "Explain these:\nsurname,plan\nDiop,free\nEinstein,gold",
        "| last_name | plan |\n|---|---|\n| Diop | free |\n| Einstein | gold |",
        "INSERT INTO users (surname, plan) VALUES ('Diop', 'free'), ('Einstein', 'gold');",
    ],
)
def test_a_famous_surname_under_a_heading_is_hidden(table):
    sent = Turn(table, detect={"names": "fast"}).text

    assert "Diop" not in sent and "Einstein" not in sent
    assert "free" in sent and "gold" in sent
