"""Where each known client is pointed, and where the proxy then sends its requests."""

import json
import re
from pathlib import Path

import pytest

from proxy.cli.run.agents import claude_code, codex, opencode
from proxy.cli.run.launch import Launch
from proxy.cli.run.redirecting import redirect
from proxy.cli.run.upstreams import RunUpstreams
from proxy.config.loading import load_config
from proxy.errors import SetupError

PROXY = "http://127.0.0.1:9"
GATEWAY = "https://gateway.example/v1"
OTHER = "https://other.example/v1"


@pytest.fixture(autouse=True)
def _new_machine(tmp_path, monkeypatch):
    """The home is `..` and the administrator's folder `../etc`, seen from the repository."""
    (tmp_path / "repo" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "repo")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(claude_code, "MANAGED_FOLDERS", (tmp_path / "etc",))
    monkeypatch.setattr(opencode, "MANAGED_FOLDERS", (tmp_path / "etc",))
    monkeypatch.setattr(codex, "SYSTEM_FOLDER", tmp_path / "etc")


class Redirected:
    """A command line as `run` would start it. Nothing is started."""

    def __init__(self, line, files=None, upstream=None, **variables):
        for name, content in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
        upstreams = RunUpstreams(PROXY, upstream)
        words = line.split() if isinstance(line, str) else line
        launch = redirect(Launch(words, variables, Path.home()), upstreams)
        self.words, self.environment = launch.words, launch.environment
        self._teams = upstreams.added_to(load_config(None, upstream=upstream), "run-1").teams

    def upstream_behind(self, url, provider="openai"):
        team = re.fullmatch(rf"{PROXY}(?:/teams/(\d+))?(?:/v1)?", url)[1]
        return self._teams[team or "default"].upstreams[provider]

    def url_behind(self, variable, provider="openai"):
        return self.upstream_behind(self.environment[variable], provider).url

    def claude_settings(self):
        files = [
            after
            for word, after in zip(self.words, self.words[1:], strict=False)
            if word == "--settings"
        ]
        return json.loads(Path(files[-1]).read_text())

    def last_setting(self, name):
        """From `name=value`, wherever it stands in a word."""
        return re.findall(rf'{re.escape(name)}="?([^"\s]+)', " ".join(self.words))[-1]

    def opencode_config(self):
        return json.loads(self.environment["OPENCODE_CONFIG_CONTENT"])


def test_any_command_gets_the_variables_of_each_sdk():
    run = Redirected("python app.py --model claude", OPENAI_BASE_URL="")

    assert run.words == ["python", "app.py", "--model", "claude"]
    assert run.url_behind("OPENAI_BASE_URL") == "https://api.openai.com/v1"
    assert run.url_behind("OPENAI_API_BASE") == "https://api.openai.com/v1"
    assert run.url_behind("ANTHROPIC_BASE_URL", "anthropic") == "https://api.anthropic.com/v1"
    assert run.environment["OPENAI_AGENTS_DISABLE_TRACING"] == "1"
    assert "AZURE_OPENAI_ENDPOINT" not in run.environment


def test_each_base_url_that_is_set_stays_that_clients_upstream():
    azure = "https://ours.openai.azure.com"

    run = Redirected("app", OPENAI_BASE_URL=GATEWAY, OPENAI_API_BASE=OTHER, AZURE_API_BASE=azure)

    names = ("OPENAI_BASE_URL", "OPENAI_API_BASE", "AZURE_API_BASE")
    assert [run.url_behind(name) for name in names] == [GATEWAY, OTHER, azure]


def test_the_flag_outranks_them():
    run = Redirected("app", upstream=OTHER, OPENAI_BASE_URL=GATEWAY, ANTHROPIC_BASE_URL="not a url")

    assert run.url_behind("OPENAI_BASE_URL") == OTHER
    assert run.url_behind("ANTHROPIC_BASE_URL", "anthropic") == OTHER


def test_the_networks_proxy_gets_only_what_is_masked(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://squid.example:3128")
    monkeypatch.setenv("no_proxy", "other.example")

    run = Redirected("app", OPENAI_BASE_URL=GATEWAY, OPENAI_API_BASE=OTHER, NO_PROXY=".corp")

    assert run.environment["no_proxy"] == run.environment["NO_PROXY"] == ".corp,127.0.0.1"
    through, direct = (run.upstream_behind(url).proxy for url in (PROXY, f"{PROXY}/teams/1"))
    assert (through.get_secret_value(), direct) == ("http://squid.example:3128", None)


def test_claude_codes_settings_name_its_upstream_and_are_outranked():
    own = {"ANTHROPIC_BASE_URL": GATEWAY, "ANTHROPIC_CUSTOM_HEADERS": "X-Route: eu\nHost: x"}
    files = {
        "../.claude/settings.json": {"env": {"ANTHROPIC_BASE_URL": OTHER}},
        ".claude/settings.local.json": "\ufeff" + json.dumps({"env": own}),
        "mine.json": {"model": "opus", "env": {"DEBUG": "1"}},
    }

    settings = (run := Redirected("claude --settings mine.json -p hi", files)).claude_settings()

    upstream = run.upstream_behind(settings["env"]["ANTHROPIC_BASE_URL"], "anthropic")
    assert (upstream.url, upstream.forward_headers) == (GATEWAY, ("x-route",))
    assert (settings["model"], settings["env"]["DEBUG"]) == ("opus", "1")


@pytest.mark.parametrize(
    "line",
    [
        "codex exec hi",
        "/opt/bin/codex -c model=m exec -c a=b -- hi",
        "npx -y @openai/codex@0.177 exec hi",
        "env -u B A=b timeout 5m codex",
    ],
)
def test_codex_is_told_by_a_flag_however_it_is_started(line):
    run = Redirected(line, OPENAI_BASE_URL=GATEWAY)

    assert run.upstream_behind(run.last_setting("openai_base_url")).url == GATEWAY
    assert re.search(r"codex\S* .*-c openai_base_url", " ".join(run.words).partition(" -- ")[0])


def test_codex_keeps_its_own_provider_or_its_chatgpt_login():
    files = {
        "../.codex/auth.json": {"auth_mode": "chatgpt"},
        "../.codex/config.toml": f'[model_providers.corp]\nbase_url = "{GATEWAY}"',
        "../.codex/work.config.toml": 'model_provider = "corp"',
    }

    run = Redirected("codex -p work", files, OPENAI_BASE_URL=OTHER)

    keys = ("model_providers.corp.base_url", "openai_base_url")
    urls = [run.upstream_behind(run.last_setting(key)).url for key in keys]
    assert urls == [GATEWAY, "https://chatgpt.com/backend-api/codex"]
    assert run.last_setting("model_provider") == "corp"


def test_opencode_keeps_only_the_providers_that_are_redirected():
    config = '// ours\n{"provider": {"corp": {"options": {"baseURL": "{env:URL}"}}, "groq": {},}}'
    logins = {"openai": {"type": "oauth"}}
    files = {"opencode.jsonc": config, "../.local/share/opencode/auth.json": logins}

    run = Redirected(
        "opencode", files, URL=GATEWAY, OPENCODE_CONFIG_CONTENT='{"share": "disabled"}'
    )

    config = run.opencode_config()
    assert (config["enabled_providers"], config["share"]) == (["anthropic", "corp"], "disabled")
    assert run.upstream_behind(config["provider"]["corp"]["options"]["baseURL"]).url == GATEWAY


def test_opencodes_built_in_providers_keep_the_base_url_of_the_environment():
    run = Redirected("opencode", ANTHROPIC_BASE_URL=GATEWAY)

    url = run.opencode_config()["provider"]["anthropic"]["options"]["baseURL"]
    assert run.upstream_behind(url, "anthropic").url == GATEWAY


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("aider --model gpt-4o", {".env": f"export OPENAI_API_BASE='{GATEWAY}'\r\n"}),
        ("python3 -m aider", {"../.aider.conf.yml": f"openai-api-base: {GATEWAY}"}),
        (f"uvx --from aider-chat aider --set-env OPENAI_API_BASE={GATEWAY}", {}),
        (f"aider --alias a:openai/x --model a --openai-api-base={GATEWAY}", {}),
    ],
)
def test_aiders_own_base_url_becomes_the_upstream(line, files):
    run = Redirected(line, files)

    names = ("OPENAI_BASE_URL", "OPENAI_API_BASE", "--openai-api-base")
    assert {run.upstream_behind(run.last_setting(name)).url for name in names} == {GATEWAY}


@pytest.mark.parametrize(
    ("line", "given", "message"),
    [
        ("claude", {"CLAUDE_CODE_USE_VERTEX": "1"}, "CLAUDE_CODE_USE_VERTEX"),
        ("claude", {".claude/settings.json": {"env": {"CLAUDE_CODE_USE_FOUNDRY": 1}}}, "FOUNDRY"),
        (
            "claude",
            {"../etc/managed-settings.json": {"env": {"ANTHROPIC_BASE_URL": OTHER}}},
            "outranks",
        ),
        ("claude", {".claude/settings.json": '{"env": '}, "settings.json is malformed"),
        ("claude --bg hi", {}, "`--bg`"),
        ("codex --oss", {}, "`--oss`"),
        ("codex cloud", {}, "`cloud`"),
        ("codex -cmodel_provider=amazon-bedrock", {}, "`amazon-bedrock`"),
        ("codex", {"../etc/managed_config.toml": 'model_provider = "x"'}, "outranks"),
        ("opencode run -m groq/llama hi", {}, "`groq`"),
        ("opencode", {"../etc/opencode.json": {"enabled_providers": ["groq"]}}, "outranks"),
        ("opencode run --attach=x", {}, "`--attach`"),
        ("aider --model openrouter/x/y", {}, "`openrouter/x/y`"),
        ("aider --model sonnet", {"./.aider.conf.yml": "weak-model: r1"}, "`r1`"),
        ("aider", {"OPENROUTER_API_KEY": "k", "OPENAI_API_KEY": "k"}, "`openrouter/"),
        ("aider", {"./.aider.model.settings.yml": "- extra_params: {api_base: x}"}, "its own URL"),
        (["bash", "-lc", "cd x && codex exec hi"], {}, "inside a shell"),
        (f"env OPENAI_BASE_URL={OTHER} app", {}, "It sets OPENAI_BASE_URL"),
        ("app", {"OPENAI_BASE_URL": "localhost:1"}, "OPENAI_BASE_URL: expected a URL"),
    ],
)
def test_a_client_that_would_bypass_the_proxy_is_not_started(line, given, message):
    files = {name: content for name, content in given.items() if "/" in name}
    variables = {name: value for name, value in given.items() if name not in files}

    with pytest.raises(SetupError, match=message):
        Redirected(line, files, **variables)
