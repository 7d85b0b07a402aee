"""The manual's commands run, its YAML loads, its links are real, and its lists are complete."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from typer.main import get_command
from typer.testing import CliRunner

from proxy.cli.main import app
from proxy.config.loading import load_config
from proxy.detect.names import load_name_finder
from proxy.errors import STATUS_BY_CODE
from proxy.policy.finder import shipped_names
from proxy.policy.loading import load_policy
from tests.support import chat
from tests.support.provider import TOKEN
from tests.support.proxies import digest, keyed_teams

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CONFIG_KEYS = {"listen", "upstreams", "teams", "limits", "tls", "audit", "admin_key", "vault"}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", "").split("\n"))
    return [line for line in lines if re.search(r"(?:^|\| |bin/)coatcheck ", line)]


@pytest.mark.parametrize(
    "text", [pytest.param(text, id=page.name) for page in PAGES for text in blocks(page, "yaml")]
)
def test_the_yaml_loads(text, tmp_path, monkeypatch):
    # `detect.names: thorough` would download its model.
    monkeypatch.setattr("proxy.detect.names.load_name_finder", lambda *_: load_name_finder("fast"))
    keys = set(yaml.safe_load(text))
    (tmp_path / "policies").mkdir()
    path = tmp_path / "example.yaml"
    path.write_text(re.sub(r"sha256:\w*…", digest("key"), text))
    for variable in re.findall(r"\$\{(\w+)", text):
        monkeypatch.setenv(variable, "http://127.0.0.1:1" if "PROXY" in variable else "x" * 32)
    for file in re.findall(r"[\w./-]+\.pem", text):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).touch()

    if keys & CONFIG_KEYS:
        assert load_config(path).teams
    elif not keys & {"services", "apiVersion"}:
        assert load_policy(str(path)).digest


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.name)
def test_the_commands_run(page, serve, monkeypatch):
    """Beside a running server, whose team `billing` has sent a request."""
    proxy = serve("billing", teams=keyed_teams("billing"))
    proxy.post("maria@example.com", key="billing-key")
    folder = proxy.config_path.parent
    shutil.copy(ROOT / "policies" / "billing.yaml", folder / "policies")
    shutil.copytree(folder / "policies", folder / "base" / "policies")
    (folder / "samples").mkdir()
    (folder / "samples" / "ticket.txt").write_text("Write to maria@example.com")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COATCHECK_CONFIG", str(proxy.config_path))

    for line in commands(page):
        words = shlex.split(line, comments=True)
        start = next(at for at, word in enumerate(words) if word.endswith("coatcheck"))
        arguments = re.split(r"\0[|>]\0", "\0".join(words[start + 1 :]))[0].split("\0")
        if arguments[0] == "serve":
            arguments.append("--help")  # it never returns, so only its flags are checked
        if arguments[0] == "run":  # the agents are not installed
            arguments[arguments.index("--") :] = ["--help"]
        result = CliRunner().invoke(app, arguments, input=words[1] if start > 1 else "y\n")

        assert result.exit_code == 0, f"{line}\n{result.output}"


def test_the_retrieval_example(serve, provider):
    def answer(received):
        document = received.json["messages"][-1]["content"].partition("\n")[0]
        return chat.reply(received, f"{TOKEN.findall(document)[1]} approved it.")

    page, provider.answer = ROOT / "docs" / "tokens.md", answer
    proxy = serve(blocks(page, "yaml")[0], teams=keyed_teams("support"))
    environment = {"OPENAI_BASE_URL": f"{proxy.url}/v1", "OPENAI_API_KEY": "support-key"}

    printed = subprocess.check_output(
        [sys.executable, "-c", blocks(page, "python")[0]], env=environment, text=True
    )

    (received,) = provider.received
    assert printed == "Daniel Okafor approved it.\n"
    assert len(received.tokens) == 2
    assert not re.search("Maria|Gonzalez|Daniel|Okafor|yearly", received.text)


@every_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_promise_names_real_tests():
    source = "".join(file.read_text() for file in (ROOT / "tests").rglob("test_*.py"))
    promises = re.findall(
        r"^\| \d+ \|.*", (ROOT / "docs" / "guarantees.md").read_text(), re.MULTILINE
    )
    named = [re.findall(r"`(test_\w+)`", promise) for promise in promises]

    assert len(named) == 10 and all(named)
    assert [name for names in named for name in names if f"def {name}(" not in source] == []


def test_the_readme_lists_every_page():
    table = (ROOT / "README.md").read_text().partition("## Manual")[2]

    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in table] == []


def test_the_reference_lists_every_command_and_error():
    page = (ROOT / "docs" / "reference.md").read_text()
    names = []
    for name, command in get_command(app).commands.items():
        names += [f"{name} {part}" for part in getattr(command, "commands", ())] or [name]
    statuses = re.findall(r"^\| `(\w+)` \| (\d{3}) \|", page, re.MULTILINE)

    assert [name for name in names if not re.search(rf"`{name}[` ]", page)] == []
    assert sorted((code, int(status)) for code, status in statuses) == sorted(
        STATUS_BY_CODE.items()
    )


def test_every_shipped_policy_is_described():
    page = (ROOT / "docs" / "policy.md").read_text()

    assert [name for name in shipped_names() if f"\n| `{name}` |" not in page] == []
