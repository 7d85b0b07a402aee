"""`coatcheck serve` as a newcomer runs it. scripts/test-install points this at installed copies."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import openai
import pytest

from tests.support import chat
from tests.support.leaks import leaks_in
from tests.support.proxies import CARD, EMAIL, NAME, eventually

INSTALLED = os.environ.get("COATCHECK_TEST_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, "-m", "proxy"]
EXAMPLE = Path(__file__).parents[1] / "config.example.yaml"
ADDRESS = "221 Alder Street, Springfield, IL 62704"
TEXT = f"Please send the card {CARD} to {NAME}, {ADDRESS}, and tell {EMAIL}."


@contextmanager
def serving(home, *flags):
    """Yields the base URL that the banner says to export."""
    log = home / "serve.log"
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    with log.open("wb") as output:
        command = [*COMMAND, "serve", "--port", "0", *flags]
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=home, env=environment)
    try:
        eventually(lambda: "BASE_URL" in log.read_text() or process.poll() is not None, 60)
        yield re.search(r"export OPENAI_BASE_URL=(\S+)", log.read_text())[1]
    finally:
        process.terminate()
        assert process.wait(60) == 0, log.read_text()


@pytest.mark.parametrize("flags", [[], ["--config", EXAMPLE]], ids=["no file", "example file"])
def test_the_round_trip(provider, tmp_path, flags):
    with (
        serving(tmp_path, "--upstream", provider.url, *flags) as url,
        openai.OpenAI(base_url=url, api_key="sk-test") as client,
    ):
        replies = [chat.ask(client, TEXT, stream=stream).content for stream in (False, True)]

    assert replies == [TEXT, TEXT]
    assert [token.split(":")[0] for token in provider.last.tokens] == [
        "{{card",
        "{{person",
        "{{address",
        "{{email",
    ]
    assert not [value for value in (CARD, NAME, ADDRESS, EMAIL) if value in provider.last.text]
    assert '"event": "request"' in (tmp_path / "serve.log").read_text()
    assert leaks_in(tmp_path) == []


def test_the_search_for_planted_values_finds_one(tmp_path):
    log = tmp_path / "a.log"
    log.write_text(f"to {EMAIL.upper()}")
    found = leaks_in(tmp_path)
    log.unlink()

    assert found == [("a.log", EMAIL)]
