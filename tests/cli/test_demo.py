import os
import re
import subprocess
import sys

import pytest

CARD = "4111 1111 1111 1111"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def run(home):
    """One run, piped, among settings that would each break it or send its files elsewhere."""
    settings = {
        "HOME": str(home),
        "TMPDIR": str(home),
        "XDG_DATA_HOME": str(home),
        "COATCHECK_DATA_DIR": str(home / "data"),
        "COATCHECK_CONFIG": str(home / "missing.yaml"),
        "COATCHECK_KEY": "too short",
        "COATCHECK_VAULT_KEYS": "too short",
        "PROMETHEUS_MULTIPROC_DIR": str(home),
        "http_proxy": "not a URL",
        "PYTHONIOENCODING": "ascii",
    }
    script = "import sys; sys.modules['openai'] = None; from proxy.cli.main import main; main()"
    command = [sys.executable, "-c", script, "demo"]
    return subprocess.run(
        command, env=os.environ | settings, cwd=home, capture_output=True, text=True
    )


def test_it_ignores_the_environment_and_leaves_nothing(run, home):
    assert (run.returncode, run.stderr) == (0, "")
    assert list(home.iterdir()) == []


def test_it_shows_the_four_boundaries_side_by_side(run):
    token = r"\{\{card:cc_001:[0-9a-f]{12}\}\}"
    for pattern in (
        "provider is scripted",
        rf"{CARD} +\| {token}",
        rf"{token} +\| {CARD}",
        r"\| tool_not_authorized",
        r"\| .*\*\*\*\* 1111",
        r"denial +card:cc_001 .* file_helpdesk_ticket.summary +block",
        r"0 reached the provider and 0 are in the\s+trail",
        r"is\s+intact",
        r"coatcheck serve\n\Z",
    ):
        assert re.search(pattern, run.stdout), pattern


def test_it_fits_80_columns_and_has_no_colour_in_a_pipe(run):
    assert 60 < max(map(len, run.stdout.splitlines())) < 80
    assert "\x1b" not in run.stdout
