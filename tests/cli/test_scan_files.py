from pathlib import Path

import pytest
from typer.testing import CliRunner

from proxy.cli.main import app
from tests.support.documents import docx, ids, paragraph, pdf, picture, saved, text_layer

ADDRESS = "ada.quill@fernhollow.example"  # not a planted value, since these files stay on disk


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.pdf").write_bytes(pdf([f"Write to {ADDRESS}"]))
    Path("b.docx").write_bytes(docx(paragraph(ADDRESS)))
    Path("c.png").write_bytes(saved(picture(ADDRESS)))


def scan(*arguments):
    return CliRunner().invoke(app, ["scan", *arguments])


def test_out_writes_what_the_model_would_get_and_goes_on_after_a_refusal():
    result = scan("c.png", "a.pdf", "b.docx", "--out", "masked")

    assert result.exit_code == 1
    assert result.stderr.startswith("c.png: ") and "--attachments mask" in result.stderr
    assert result.stdout.splitlines()[0] == "a.pdf -> masked/a.pdf (hidden: email 1)"
    assert ids(text_layer(Path("masked/a.pdf").read_bytes())[0]) == "Write to <e_001>"
    assert ids(Path("masked/b.docx.txt").read_text()) == "<e_001>"


def test_without_out_only_text_can_be_shown():
    result = scan("b.docx", "a.pdf")
    assert ids(result.stdout) == "==> b.docx <==\n<e_001>\n"
    assert "pass --out DIR" in result.stderr


def test_no_input_is_overwritten():
    result = scan("a.pdf", "--out", ".", "--attachments", "allow")
    assert (result.exit_code, "would replace an input" in result.stderr) == (1, True)
