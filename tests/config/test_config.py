import re
from pathlib import Path

import pytest

from proxy.config.loading import load_config
from proxy.errors import SetupError

ROOT = Path(__file__).parents[2]
PINNED = ROOT / "tests" / "policy" / "fixtures" / "config-v1.yaml"
DIGEST = "ab" * 32
URL = "https://llm.acme.example/v1"
PAID = f"upstreams: {{main: {{url: '{URL}', api_key: hunter2}}}}\n"


@pytest.fixture(autouse=True)
def _clean_environment(monkeypatch):
    for name in ("COATCHECK_DATA_DIR", "DB_PASSWORD", "ADMIN_KEY", "PROVIDER_KEY", "UNSET"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def load(tmp_path):
    def load(text, **flags):
        (tmp_path / "config.yaml").write_text(text)
        return load_config(tmp_path / "config.yaml", **flags)

    return load


def urls(team):
    return {family: upstream.url for family, upstream in team.upstreams.items()}


def test_a_policies_folder_beside_the_file_needs_no_key(load, tmp_path, monkeypatch):
    assert load("version: 1").policies is None
    (tmp_path / "policies").mkdir()
    assert load("version: 1").policies == tmp_path / "policies"
    monkeypatch.chdir(tmp_path)
    assert load_config(None).policies is None


def test_a_version_1_config_keeps_its_meaning(monkeypatch):
    for name in ("DB_PASSWORD", "ADMIN_KEY", "PROVIDER_KEY"):
        monkeypatch.setenv(name, f"hunter2-{name}")
    config = load_config(PINNED)
    assert (config.host, config.port, config.log_level) == ("0.0.0.0", 9000, "warning")
    assert (config.policies, config.data_dir) == (PINNED.parent, PINNED.parent / "state")
    assert config.vault == "postgresql://coatcheck:hunter2-DB_PASSWORD@db.internal/coatcheck"
    assert config.admin_key.get_secret_value() == "hunter2-ADMIN_KEY"
    assert (config.tls.cert, config.tls.key.name) == (PINNED, "policy-v1.yaml")
    assert (config.audit.retention, config.audit.stdout) == (30 * 86400, True)
    limits = config.limits
    assert (limits.body_size, limits.open_requests, limits.idle_timeout) == (2**20, 10, 90)
    billing, research = config.teams.values()
    assert (billing.name, billing.policy, billing.keys) == (
        "billing",
        "policy-v1",
        {"agent": "9f2c" * 16},
    )
    assert (billing.requests_per_minute, research.requests_per_minute) == (600, None)
    assert urls(billing) == {"openai": URL, "anthropic": URL}
    assert urls(research) == {"anthropic": "https://claude.acme.example/v1"}
    main = billing.upstreams["openai"]
    assert (main.api_key.get_secret_value(), main.ca_file) == ("hunter2-PROVIDER_KEY", PINNED)
    assert main.proxy.get_secret_value().endswith("@proxy.internal:3128")
    assert "hunter2" not in repr(config)


def test_no_file_an_empty_file_and_the_example_run_one_keyless_team(load):
    for config in (load_config(None), load(""), load_config(ROOT / "config.example.yaml")):
        (team,) = config.teams.values()
        assert (config.host, config.port, config.vault) == ("127.0.0.1", 8787, "sqlite")
        assert (team.name, team.policy, team.keys) == ("default", "default", {})
        assert urls(team)["openai"] == "https://api.openai.com/v1"
        assert urls(team)["anthropic"] == "https://api.anthropic.com/v1"
        assert not any(upstream.api_key for upstream in team.upstreams.values())


def test_only_a_map_gives_a_files_team_gemini_or_bedrock(load):
    def families(config):
        return list(config.teams["default"].upstreams)

    one = f"upstreams: {{a: {{url: '{URL}'}}}}\n"
    assert families(load_config(None)) == ["openai", "anthropic", "gemini", "bedrock"]
    for text in ("", one, one + "teams: {default: {upstream: a}}"):
        assert families(load(text)) == ["openai", "anthropic"]
    mapped = load(one + "teams: {default: {upstream: {gemini: a, bedrock: a}}}")
    assert families(mapped) == ["gemini", "bedrock"]


def test_the_examples_billing_team_works_once_uncommented(tmp_path, load, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2")
    (tmp_path / "policies").mkdir()
    text = (ROOT / "config.example.yaml").read_text().replace("PASTE-THE-DIGEST-HERE", DIGEST)
    team = load(re.sub(r"(?m)^  # (?= *\w+:)", "  ", text)).teams["billing"]
    assert (team.keys, team.upstreams["openai"].name) == ({"agent": DIGEST}, "paid")


@pytest.mark.parametrize("path", [None, ROOT / "config.example.yaml"])
def test_flags_override(path):
    config = load_config(path, upstream=f"{URL}/", policy="strict", host="::1", port=0)
    assert (config.host, config.port, config.teams["default"].policy) == ("::1", 0, "strict")
    assert set(urls(config.teams["default"]).values()) == {URL}


@pytest.mark.parametrize(
    "flags", [{"upstream": "localhost:8000"}, {"upstream": "ftp://a"}, {"port": -1}]
)
def test_a_bad_flag_is_named(flags):
    with pytest.raises(SetupError, match=f"--{next(iter(flags))}: expected"):
        load_config(None, **flags)


def test_a_sole_upstream_is_never_ignored_for_a_public_provider(load):
    team = load(f"upstreams: {{local: {{url: '{URL}'}}}}").teams["default"]
    assert urls(team) == {"openai": URL, "anthropic": URL}


def test_the_environment_chooses_the_data_folder(load, monkeypatch, tmp_path):
    monkeypatch.setenv("COATCHECK_DATA_DIR", str(tmp_path / "other"))
    assert load("data_dir: state").data_dir == tmp_path / "other"


def test_a_policy_path_is_relative_to_the_file(load, tmp_path):
    (tmp_path / "own.yaml").write_text("extends: default")
    assert load("teams: {a: {policy: own.yaml}}").teams["a"].policy == str(tmp_path / "own.yaml")


def test_a_variable_is_a_value_and_never_yaml(load, monkeypatch):
    monkeypatch.setenv("ADMIN_KEY", "{a:[${UNSET}#\n")
    config = load("admin_key: ${ADMIN_KEY}\nlisten: ${UNSET:-:9000}\ndata_dir: $${x}")
    assert config.admin_key.get_secret_value() == "{a:[${UNSET}#"
    assert (config.port, config.data_dir.name) == (9000, "${x}")


def test_offline_commands_need_no_provider_key_but_do_need_the_vault(monkeypatch):
    with pytest.raises(SetupError, match=r"yaml:5: the environment variable DB_PASSWORD"):
        load_config(PINNED, resolve_secrets=False)
    monkeypatch.setenv("DB_PASSWORD", "hunter2")
    assert list(load_config(PINNED, resolve_secrets=False).teams) == ["billing", "research"]


def test_an_empty_variable_is_not_a_key(load, monkeypatch):
    monkeypatch.setenv("ADMIN_KEY", "")
    with pytest.raises(SetupError, match="ADMIN_KEY is unset or empty"):
        load("admin_key: ${ADMIN_KEY}")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("listen: 127.0.0.1:9000", "Listen: 9000"),
        ("log_level: warning", "log-level: WARN"),
        ("limits: {body_size: 1572864}", "limits: {bodySize: 1.5 MiB}"),
        ("limits: {open_requests: 1000}", "limits: {open_requests: 1_000}"),
        ("audit: {stdout: true, retention: null}", "audit: {stdout: Yes, retention: forever}"),
        ("vault: postgresql://db/x", "vault: postgres://db/x"),
        ("", "teams:\nlimits:\naudit:\ntls:\nupstreams:"),
        (
            f"teams: {{a: {{keys: {{k: 'sha256:{DIGEST}'}}}}}}",
            f"teams: {{a: {{keys: {{k: {DIGEST.upper()}}}}}}}",
        ),
    ],
)
def test_a_config_as_people_type_it_means_the_same(load, clean, typed):
    assert load(typed) == load(clean)


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        ("upstream: hunter2", 1, "did you mean 'upstreams'?"),
        ("listen: localhost", 1, "127.0.0.1:8787"),
        ("listen: a:99999", 1, "127.0.0.1:8787"),
        ("\npolicies: gone", 2, "relative to this file"),
        ("vault: mysql://u:hunter2@db", 1, "postgresql://"),
        ("\nadmin_key: hunter2${UNSET}", 2, "UNSET is unset"),
        ("admin_key: ${hunter2", 1, "expected ${NAME}"),
        ("admin_key: $UNSET", 1, "needs braces"),
        ("admin_key: Bearer hunter2", 1, "no spaces"),
        ("admin_key:", 1, "has no value"),
        ("tls:\n  cert: config.yaml", 1, "tls.key: is missing"),
        ("tls:\n  cert: config.yaml\n  key: hunter2", 3, "no readable file"),
        ("limits:\n  body_size: 10s", 2, "32MB"),
        ("limits:\n  open_requests: 1.5", 2, "whole number"),
        ("limits:\n  idle_timeout: 0", 2, "above zero"),
        ("audit: {retention: off}", 1, "forever"),
        ("upstreams:\n  a: {api_key: hunter2}", 2, "url: is missing"),
        ("upstreams:\n  a:\n    url: https://u:hunter2@a.example", 3, "use `api_key`"),
        ("upstreams:\n  a:\n    url: https://a.example?key=hunter2", 3, "use `api_key`"),
        ("upstreams:\n  a:\n    url: https://a.example:hunter2", 3, "https://"),
        (f"upstreams:\n  a:\n    url: {URL}/chat/completions", 3, "base URL"),
        (f"upstreams:\n  a:\n    url: {URL}\n    proxy: u:hunter2@p", 4, "http://"),
        (f"upstreams: {{a: {{url: '{URL}'}}, b: {{url: '{URL}'}}}}\nteams:\n  t:", 3, "a, b"),
        (PAID, 1, "anyone could spend"),
        (PAID + "teams:\n  a:\n    upstream: main", 4, "anyone could spend"),
        (PAID + "teams:\n  a:\n    upstream: mian", 4, "did you mean 'main'?"),
        (PAID + "teams:\n  a:\n    upstream: {antropic: main}", 4, "did you mean 'anthropic'?"),
        ("teams:\n  a:\n    keys:\n      k: hunter2", 4, "never the key"),
        ("teams:\n  a:\n    keys: {hunter2}", 3, "never the key"),
        ("teams:\n  a:\n    keys: [hunter2]", 3, "keys new"),
        ("teams:\n  a:\n    keys:", 3, "keys new"),
        ("teams:\n  a:\n    key: hunter2", 3, "did you mean 'keys'?"),
        (f"teams:\n  a: {{keys: {{k: {DIGEST}}}}}\n  b: {{keys: {{k: {DIGEST}}}}}", 3, "team 'a'"),
        ("teams:\n  a/b:", 2, "a team's name"),
        ("teams:\n  a:\n    policy: biling", 3, "did you mean 'billing'?"),
        ("teams:\n  billing:", 2, "did you mean `policy: billing`?"),
        ('data_dir: "a\\0"', 1, "control character"),
        ("version: 2", 1, "upgrade"),
    ],
)
def test_a_mistake_names_its_line_and_a_fix_but_no_secret(load, text, line, fix):
    with pytest.raises(SetupError) as caught:
        load(text)
    message = str(caught.value)
    assert f"config.yaml:{line}: " in message
    assert fix in message
    assert "hunter2" not in message


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SetupError, match=r"gone\.yaml: cannot be read"):
        load_config(tmp_path / "gone.yaml")
