"""Samples of findings, from a running proxy to `coatcheck review`."""

import json
import sqlite3
import time
from contextlib import closing

import pytest
from typer.testing import CliRunner

from proxy.cli.main import app
from proxy.vault.rotation import rotate
from proxy.vault.types import Sample
from tests.support.proxies import CARD, EMAIL, OTHER_EMAIL
from tests.support.storage import DAY, count_rows

POLICY = {
    "mode": "observe",
    "detect": {"names": "off"},
    "fields": {"cvv": "withhold", "name": "person"},
    "review": {"samples": 500, "ttl": "7d"},
}


def run(*arguments):
    return CliRunner().invoke(app, [*arguments, "--team", "default"])


def reviewed():
    return json.loads(run("review", "--json").stdout)


@pytest.fixture
def start(serve, monkeypatch):
    def start(policy=POLICY):
        proxy = serve(policy)
        monkeypatch.setenv("COATCHECK_CONFIG", str(proxy.config_path))
        return proxy

    return start


def test_the_commonest_come_first_with_masked_words_around(start):
    proxy = start()
    proxy.post(f"one two three four five six seven write to {EMAIL} about card {CARD} soon")
    proxy.post(f"Again: {EMAIL}")
    proxy.post('{"cvv": "4821", "memo": "4821"}')

    first, second = reviewed()

    assert (first["requests"], first["type"], first["value"]) == (2, "email", EMAIL)
    assert (first["before"], first["after"]) == (
        "five six seven write to ",
        " about card [card] soon",
    )
    assert second["before"].endswith("to [email] about card ")
    assert f"«{EMAIL}»" in run("review").stdout
    assert CARD not in run("review", "--type", "EMAIL").stdout
    assert [record["detail"] for record in proxy.records("review")] == [
        *("2 samples", "2 samples", "1 sample")
    ]


def test_the_line_that_is_shown_allows_the_value(start):
    proxy = start()
    for name in ("Sunny Day", 'Zoë "Z": [x], #1', "esc\x1b[2J"):
        proxy.post(json.dumps({"name": name}, ensure_ascii=False))
    assert "\x1b" not in run("review").stdout
    policy = proxy.config_path.parent / "policies" / "own.yaml"
    unedited, samples = policy.read_text(), reviewed()
    assert [sample["allow"][0] for sample in samples] == ["#", "a", "a"]
    for sample in samples[1:]:
        policy.write_text(f"{unedited}{sample['allow']}\n", "utf-8")
        assert reviewed() == [other for other in samples if other != sample]


def test_none_are_kept_by_default(start):
    proxy = start({"mode": "observe"})
    proxy.post(EMAIL)
    assert count_rows(proxy.state.vault.database, "vault_samples") == 0
    assert "Add `review:" in run("review").stdout


@pytest.mark.parametrize(
    ("target", "left"), [(["--value", EMAIL.upper()], [OTHER_EMAIL]), (["--session", "s"], [])]
)
def test_erasure_reaches_the_samples(start, target, left):
    proxy = start()
    proxy.post(f"{EMAIL} {OTHER_EMAIL}", headers={"x-coatcheck-session": "s"})
    assert "review sample" in run("erase", *target, "--yes").stdout
    assert [sample["value"] for sample in reviewed()] == left


def test_a_request_goes_on_without_its_samples(start):
    proxy = start()
    with closing(sqlite3.connect(proxy.config_path.parent / "data" / "vault.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert proxy.post(EMAIL).status_code == 200


def test_samples_are_bounded_expire_and_survive_a_rotation(site, monkeypatch):
    vault, common = site.open().vault, Sample("person", "Sunny Day", "a ", "!")
    vault.add_samples("other", [common], 10, 2 * DAY)
    for number in range(20):
        rare = [Sample("email", f"{number}.{n}", "", "") for n in range(30)]
        vault.add_samples("billing", [common, *rare], 10, DAY)
    assert rotate(vault).resealed == 11
    samples = site.open().vault.commonest_samples("billing")
    assert (len(samples), samples[0]) == (10, (20, common))
    assert b"Sunny" not in site.stored_bytes()
    later = time.time() + DAY + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert vault.commonest_samples("billing") == []
    vault.sweep()
    assert count_rows(vault.database, "vault_samples") == 1
