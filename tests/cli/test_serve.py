import pytest
from typer.testing import CliRunner

from proxy.cli.main import app
from proxy.config.policies import PolicyStore
from tests.support.proxies import digest

URL = "http://127.0.0.1:9/v1"


@pytest.fixture
def banner(tmp_path, monkeypatch):
    def announce_only(config, announce, **_):
        announce(8000, PolicyStore(config))

    def banner(config):
        (tmp_path / "config.yaml").write_text(config)
        arguments = ["serve", "--config", str(tmp_path / "config.yaml"), "--upstream", URL]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stderr

    monkeypatch.setattr("proxy.server.serving.serve", announce_only)
    return banner


def test_the_banner_says_where_requests_and_data_go(banner, tmp_path):
    text = banner("data_dir: state")
    assert "export OPENAI_BASE_URL=http://127.0.0.1:8000/v1\n" in text
    assert f"Forwards to {URL}\n" in text
    assert f"{tmp_path / 'state'}\nConsole: http://127.0.0.1:8000/console" in text
    assert "observes" not in text


def test_the_banner_says_what_would_surprise(banner, tmp_path):
    (tmp_path / "own.yaml").write_text("mode: observe")
    team = f"{{policy: own.yaml, keys: {{app: '{digest('key')}'}}}}"
    text = banner(
        f"listen: 0.0.0.0:8000\nvault: postgresql://me:hunter2@db/x\nteams: {{a: {team}}}"
    )
    assert "only observes" in text
    assert "with no key" in text
    assert "Console: off" in text
    assert "hunter2" not in text
