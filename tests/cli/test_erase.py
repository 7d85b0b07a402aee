import pytest
import typer
from typer.testing import CliRunner

from proxy.audit.query import Filter, list_records
from proxy.cli.erase import erase
from proxy.vault.types import NO_LOG, ScopeId
from tests.support.storage import DAY, entry, only_sqlite

KB, SESSION = ScopeId("default", "corpus", "kb"), ScopeId("default", "session", "maria", "agent")
ANN = entry("ann@example.com")


def run(*arguments, team="default", **options):
    app = typer.Typer()
    app.command()(erase)
    return CliRunner().invoke(app, ["--team", team, *arguments], **options)


@pytest.fixture
def state(site):
    state = site.open()
    state.vault.intern(KB, [ANN])
    state.vault.append(SESSION, NO_LOG, [ANN], {}, DAY)
    return state


def remaining(state):
    return len(state.vault.find(KB, [ANN.value])), len(state.vault.read(SESSION, None, DAY).entries)


@pytest.mark.parametrize(
    ("option", "target", "said", "left"),
    [
        ("--value", "ANN@example.com", "2 entries (email=2) from 1 corpus, 1 session", (0, 0)),
        ("--session", "maria", "1 entry (email=1) from 1 session", (1, 0)),
        ("--corpus", "kb", "1 entry (email=1) from 1 corpus", (0, 1)),
    ],
)
def test_erase_says_what_goes_and_leaves_a_record(state, option, target, said, left):
    result = run(option, target, input="y\n")
    assert f"This removes {said}." in result.stdout
    assert remaining(state) == left
    (record,) = list_records(state.trail, Filter(kind="erase", value=target))
    assert target.lower() not in (str(record) + result.output).lower()


@only_sqlite
@pytest.mark.parametrize("answer", ["n\n", ""])
def test_nothing_goes_without_consent(state, answer):
    assert run("--corpus", "kb", input=answer).exit_code == 1
    assert remaining(state) == (1, 1)
    assert not list(list_records(state.trail, Filter()))


@only_sqlite
@pytest.mark.parametrize("arguments", [[], ["--value", " "], ["--corpus", "kb", "--session", "s"]])
def test_exactly_one_target_is_needed(state, arguments):
    assert run("--yes", *arguments).exit_code == 2


@only_sqlite
def test_a_misspelt_team_is_not_taken_for_success(state):
    assert "Its teams: default" in str(run("--corpus", "kb", "--yes", team="defualt").exception)
    assert run("--corpus", "other", "--yes").stdout == "Nothing matches.\n"
