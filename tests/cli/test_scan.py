import json
import os
import re
import subprocess
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

from proxy.cli.main import app
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL, PASSWORD


@pytest.fixture(autouse=True)
def write(tmp_path_factory, monkeypatch):
    """Files here hold no planted value, since the suite searches what it leaves behind."""
    folder = tmp_path_factory.mktemp("scan")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COATCHECK_DATA_DIR", str(folder / "data"))

    def write(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


def scan(*arguments, input=None):
    return CliRunner().invoke(app, ["scan", *arguments], input=input)


def shown(result):
    """Standard output, with each token cut down to its id."""
    return re.sub(r"\{\{[\w:]+:(\w+):[0-9a-f]{12}\}\}", r"<\1>", result.stdout_bytes.decode())


def found(text, *arguments):
    result = scan("--jsonl", *arguments, input=json.dumps({"text": text}))
    return [(text[s["start"] : s["end"]], s["type"]) for s in json.loads(result.stdout)["spans"]]


def test_values_become_tokens_and_the_rest_keeps_its_bytes():
    result = scan(input=f"\ufeffDear {NAME},\r\n\t{CARD} café {EMAIL} {OTHER_EMAIL} {EMAIL}")
    assert shown(result) == "Dear <p_001>,\r\n\t<cc_001> café <e_001> <e_002> <e_001>"
    assert (result.exit_code, result.stderr, list(Path().iterdir())) == (0, "", [])


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Notes,plan,Tax ID\nmoved,gold,K-55\n", "<t_001>,gold"),
        ('\ufeffnotes;plan;tax_id\r\n"moved; again";gold;K-55\r\n', '"<t_001>";gold'),
        ("Export of March\n\nnotes\tplan\ttaxId\n\nmoved\tgold\tK-55", "<t_001>\tgold"),
    ],
)
def test_field_rules_mask_a_tables_columns(text, masked):
    output = shown(scan("--policy", "billing", input=text))
    assert masked in output
    assert "moved" not in output and "K-55" not in output


@pytest.mark.parametrize("policy_form", ["NFC", "NFD"])
@pytest.mark.parametrize("text_form", ["NFC", "NFD"])
def test_a_field_matches_however_its_accents_are_encoded(write, policy_form, text_form):
    policy = write("own.yaml", unicodedata.normalize(policy_form, "fields: {métier: text}"))
    text = unicodedata.normalize(text_form, '{"Métier": "baker"}')
    assert shown(scan("--policy", policy, input=text)) == text.replace("baker", "<t_001>")


def test_several_files_are_told_apart_and_a_bad_one_stops_no_other(write):
    files = write("a.txt", "ann@larkfield.example"), "gone.txt", write("b.txt", "plain\n")
    result = scan(*files)
    assert shown(result) == "==> a.txt <==\n<e_001>\n==> b.txt <==\nplain\n"
    assert result.exit_code == 1
    assert result.stderr.startswith("Cannot read gone.txt: No such file")


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1)])
def test_another_encoding_is_refused_by_line(encoding, line):
    result = scan(input=f"{EMAIL}\né".encode(encoding))
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr == f"standard input, line {line}: not UTF-8 text; save it as UTF-8.\n"


def test_a_blocked_text_is_not_shown():
    result = scan("--policy", "strict", input=f"DB_PASSWORD={PASSWORD}")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "types.secret.model" in result.stderr and PASSWORD not in result.stderr


def test_a_config_chooses_the_policy(write):
    config = write("config.yaml", "teams: {a: {policy: strict}, b: {policy: billing}}")
    assert shown(scan("--config", config, "--team", "a", input=CARD)) == "[CARD]"
    assert shown(scan("--config", config, "--policy", "billing", input=CARD)) == "<cc_001>"
    assert "billing, strict" in str(scan("--config", config, input=CARD).exception)
    write(config, "teams: {a: {policy: strict}}")
    assert shown(scan("--config", config, input=CARD)) == "[CARD]"


def test_an_observing_policy_says_that_it_would_hide_nothing(write):
    result = scan("--policy", write("own.yaml", "mode: observe"), input=EMAIL)
    assert shown(result) == "<e_001>"
    assert "only observes" in result.stderr


def test_spans_count_code_points_and_include_allowed_types():
    text = f"😀\ud800\u2028 Who was Marie Curie?{' ' * 300}Ask {EMAIL}"
    assert found(text) == [("Marie Curie", "public_figure"), (EMAIL, "email")]


def test_a_withheld_field_shifts_no_span():
    text = json.dumps({"tax_id": "K-55", "to": EMAIL})
    assert (EMAIL, "email") in found(text, "--policy", "billing")


def test_bad_lines_are_named_and_the_rest_go_on():
    lines = ['\ufeff{"text": "a\u2028b"}', "", EMAIL, '{"text": null}', "[]", '{"text": ""}']
    result = scan("--jsonl", input="\r\n".join(lines))
    assert (result.exit_code, result.stdout) == (1, '{"spans": []}\n' * 2)
    assert re.findall(r"line (\d):", result.stderr) == ["3", "4", "5"]
    assert EMAIL not in result.stderr


def test_progress_goes_to_the_terminal_and_not_into_the_output():
    terminal, its_end = os.openpty()
    output = subprocess.check_output(
        [sys.executable, "-m", "proxy", "scan", "--jsonl"],
        input=b'{"text": "a"}\n',
        stderr=its_end,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(its_end)
    drawn = b""
    with os.fdopen(terminal, "rb", buffering=0) as screen, suppress(OSError):
        while piece := screen.read(4096):
            drawn += piece
    assert output == b'{"spans": []}\n'
    assert b"Scanning" in drawn


def test_what_the_proxy_adds_goes_to_standard_error(write):
    policy = ("--policy", write("hints.yaml", "tokens: {hints: [gender]}"))
    result = scan(*policy, input="Dear Mrs Ida Roos,")
    assert shown(result) == "Dear Mrs <p_001>,"
    assert ("gender=female" in result.stderr, "placeholders" in result.stderr) == (True, False)
    assert "placeholders" in scan(*policy, "--note", input="Dear Mrs Ida Roos,").stderr
