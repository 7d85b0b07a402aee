import errno
import os
import re
import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.main import get_command

from proxy.cli import main as entry
from proxy.errors import SetupError
from tests.support.proxies import EMAIL


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name))


@pytest.fixture
def run(monkeypatch, capsys):
    def run(line):
        monkeypatch.setattr(sys, "argv", ["coatcheck", *line.split()])
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # typer replaces it
        with pytest.raises(SystemExit) as ending:
            entry.main()
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def run_failing(run, monkeypatch):
    def run_failing(error):
        def fail():
            raise error

        monkeypatch.setattr("proxy.policy.schema.json_schema", fail)
        return run("policy schema")

    return run_failing


def test_version(run):
    assert run("--version") == (0, f"coatcheck {version('coatcheck')}\n", "")


@pytest.mark.parametrize("command", list(commands(get_command(entry.app))))
def test_each_command_has_help_with_an_example(run, command):
    code, out, _ = run(f"{command} -h")
    assert code == 0
    assert f"coatcheck {command}" in out.partition("\n\n")[2]
    assert not re.search(r"<(?:str|list)|\.\.\.\]\.\.\.", out)
    assert max(map(len, out.splitlines())) <= 80


def test_an_expected_error_is_one_plain_line(run_failing):
    assert run_failing(SetupError("p.yaml:3: no")) == (1, "", "Error: p.yaml:3: no\n")


@pytest.mark.parametrize("error", [KeyError(EMAIL), OSError(errno.ENOSPC, EMAIL, EMAIL)])
def test_an_unexpected_error_tells_its_type_and_place_only(run_failing, error):
    code, _, err = run_failing(error)
    assert code == 1
    assert f"{type(error).__name__} at proxy/cli/policy.py:" in err
    assert EMAIL not in err
    assert err.count("\n") == 1


@pytest.mark.parametrize("line", ["policy check default", "scan --policy gone"])
@pytest.mark.parametrize(
    ("terminal", "no_colour", "coloured"),
    [(True, "", True), (True, "1", False), (False, "", False)],
)
def test_colour_is_for_terminals_that_want_it(
    run, monkeypatch, line, terminal, no_colour, coloured
):
    monkeypatch.setenv("NO_COLOR", no_colour)
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: terminal)
    _, out, err = run(line)
    assert ("\x1b[" in out + err) == coloured


def test_ctrl_c_is_quiet(run_failing):
    assert run_failing(KeyboardInterrupt()) == (130, "", "")


@pytest.mark.parametrize("arguments", [["policy", "schema"], ["--help"]])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        command = [sys.executable, "-m", "proxy", *arguments]
        assert subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE).stderr == b""
