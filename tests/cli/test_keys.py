import hashlib
import re

from typer.testing import CliRunner

from proxy.cli.keys import app
from proxy.config.loading import load_config
from proxy.errors import SetupError
from proxy.vault.types import ScopeId
from tests.support.storage import entry


def test_a_new_key_comes_with_config_lines_that_load(tmp_path):
    output = CliRunner().invoke(app, ["new", "default", "--name", "bot"]).stdout
    config = tmp_path / "coatcheck.yaml"
    config.write_text(output[output.index("teams:") :])
    key = re.search(r"cck_\w+", output)[0]
    digest = hashlib.sha256(key.encode()).hexdigest()
    assert load_config(config).teams["default"].keys == {"bot": digest}
    assert key not in CliRunner().invoke(app, ["new", "default"]).stdout


def test_a_name_that_the_config_would_refuse_is_refused():
    assert CliRunner().invoke(app, ["new", "my team"]).exit_code == 2


def test_rotate_reseals_beside_a_server(site):
    vault, corpus = site.open().vault, ScopeId("billing", "corpus", "kb")
    entries = vault.intern(corpus, [entry("ann")])
    result = CliRunner().invoke(app, ["rotate"])
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Re-sealed 1 row." in result.stdout
    assert vault.find(corpus, ["ann"]) == entries


def test_rotate_creates_no_vault(site):
    assert isinstance(CliRunner().invoke(app, ["rotate"]).exception, SetupError)
    assert not site.data_dir.exists()
