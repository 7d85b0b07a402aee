import json

import pytest
from typer.testing import CliRunner

from proxy.cli.policy import app
from proxy.errors import CoatcheckError
from proxy.policy.finder import SHIPPED, shipped_names

CARD = "4111 1111 1111 1111"
MAIL = "ida.roos@fernhill.example"


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COATCHECK_CONFIG", raising=False)


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines))
        return name

    return write


def run(*arguments, **options):
    return CliRunner().invoke(app, arguments, catch_exceptions=False, **options)


def explained(*arguments, **options):
    return json.loads(run("explain", "--json", *arguments, **options).stdout)


def line_of(ruling):
    name, number = ruling["where"].split(":")
    return (SHIPPED / name).read_text().splitlines()[int(number) - 1].strip()


@pytest.mark.parametrize("name", shipped_names())
def test_each_shipped_policy_passes_its_own_tests(name):
    result = run("test", name)
    assert result.exit_code == 0, result.output
    assert "tests passed" in result.output


def test_without_names_the_shipped_policies_are_covered():
    assert run("check").stdout.splitlines() == [f"ok    {n}: valid" for n in shipped_names()]


def test_check_reports_every_broken_file_with_its_line(write):
    write("own/a.yaml", "extends: default", "types:", "  crad: {model: block}")
    write("own/b.YML", "extends: default")
    write("own/c.yaml", "tols: {}")
    result = run("check", "own")
    assert result.exit_code == 1
    assert "a.yaml:3: " in result.stderr
    assert "c.yaml:1: " in result.stderr
    assert "b.YML: valid" in result.stdout


def test_a_config_covers_its_folder_and_its_teams_once_each(write):
    write("own/desk.yaml", "extends: support")
    write("own/unused.yaml", "mode: observe")
    write("own/c.yaml", "policies: .", "teams: {a: {policy: desk}, b: {policy: strict}}")
    result = run("check", "--config", "own/c.yaml")
    assert result.exit_code == 0
    assert len(result.stdout.splitlines()) == 3
    assert "unused.yaml: valid, but it only observes" in result.stdout


def test_check_finds_what_would_stop_the_server(write):
    write("own/kb.yaml", "tokens: {corpus: kb}")
    write("c.yaml", "policies: own", "teams: {a: {policy: kb}}")
    result = run("check", "--config", "c.yaml")
    assert result.exit_code == 1
    assert "a corpus needs a team with keys" in result.stderr


def test_a_failure_names_its_line_but_no_value(write):
    name = write(
        "p.yaml",
        "types: {card: {model: allow}}",
        "tests:",
        f"  - text: card {CARD} of {MAIL} at Larkfield",
        "    hidden:",
        f"      - {MAIL}",
        f"      - {CARD}",
        f"      - {MAIL} at Larkfield",
        f"    visible: [{MAIL}]",
        f"  - {{name: no mail, tool: t, arguments: {{to: {MAIL}}}, expect: block}}",
        f"  - {{text: {MAIL} email, hidden: [{MAIL}]}}",
    )
    result = run("test", "--policy", name)
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "FAIL  p.yaml: 2 of 3 tests failed",
        "p.yaml:6: test 1: the model would get `hidden` entry 2",
        "p.yaml:7: test 1: the model would get part of `hidden` entry 3",
        "p.yaml:8: test 1: the model would not get `visible` entry 1",
        "p.yaml:9: test 2 (no mail): expected block for t, got allow.",
        "",
        "1 passed, 2 failed.",
    ]


@pytest.mark.parametrize(
    ("rules", "arguments", "outcome"),
    [
        ("tools: {t: {restore: [card]}}", f"{{a: {CARD}}}", "allow"),
        ("tools: {t: {denied: partial}}", f"{{a: [{{b: {CARD}}}]}}", "partial"),
        ("tools: {t: {denied: token}}", f"{{a: {CARD}}}", "token"),
        ("tools: {t: {denied: redact}}", f"{{a: {CARD}}}", "redact"),
        ("types: {card: {model: redact}}", f"{{a: {CARD}}}", "redact"),
        ("types: {card: {model: block}}", f"{{a: {CARD}}}", "block"),
        ("types: {card: {model: allow}}\ntools: {t: {}}", f"{{a: {CARD}}}", "redact"),
        ("fields: {a: card}", "{a: plain words}", "allow"),
        ("fields: {ssn: withhold}\ntools: {t: {query_arguments: q}}", "{q: ssn eq 1}", "block"),
        ("mode: enforce", f"{{url: 'https://x.example/?to={MAIL}'}}", "token"),
        ("link_hosts: [x.example]", f"{{url: 'https://x.example/?to={MAIL}'}}", "allow"),
        ("mode: enforce", "{a: '{{card:cc_009:0123456789ab}}'}", "block"),
    ],
)
def test_a_call_has_exactly_one_outcome(write, rules, arguments, outcome):
    words = ("allow", "block", "redact", "partial", "token")
    tests = [f"  - {{name: {w}, tool: t, arguments: {arguments}, expect: {w}}}" for w in words]
    output = run("test", write("p.yaml", rules, "tests:", *tests)).stdout
    assert [word for word in words if f"({word})" not in output] == [outcome]


def test_a_run_without_tests_is_no_success(write):
    with pytest.raises(CoatcheckError, match="no test to run"):
        run("test", write("p.yaml", "extends: billing"))


def test_a_text_is_explained_by_the_lines_that_decide():
    (card,) = explained("--policy", "billing", input=f"\ufeffRefund {CARD}\r\n")["findings"]
    assert card["places"] == [[7, 26]]
    model, dispute, forced, final, others, display, audit = card["rulings"]
    assert line_of(model) == line_of(display) == "card: {model: token, display: partial}"
    assert line_of(dispute) == "arguments: {card: [card]}"
    assert (dispute["subject"], dispute["gets"]) == ("open_dispute.card", CARD)
    assert [(r["subject"], r["gets"]) for r in (forced, final)] == [
        ("a forced tool", "**** 1111"),
        ("final_result*", "**** 1111"),
    ]
    assert (others["action"], others["where"]) == ("block", None)
    assert (display["gets"], audit["gets"]) == ("**** 1111", "card:cc_001")


def test_field_rules_are_named_where_they_apply():
    record = '{"party": {"taxId": "K-5521"}, "firstName": "Ida", "cvv": 123}'
    findings = explained("--policy", "billing", "--text", record)["findings"]
    assert [(record[slice(*f["places"][0])], line_of(f["rulings"][0])) for f in findings] == [
        ("K-5521", "tax_id: withhold"),
        ("Ida", "first_name: person"),
        ("123", "cvv: withhold"),
    ]


def test_a_call_is_explained_for_each_argument():
    arguments = json.dumps({"card": CARD, "why": [{"note": CARD}]})
    found = explained("--policy", "billing", "--tool", "open_dispute", "--arguments", arguments)
    rulings = [r for r in found["findings"][0]["rulings"] if r["boundary"] == "tool"]
    assert [(r["subject"], r["action"], line_of(r)) for r in rulings] == [
        ("open_dispute.card", "full", "arguments: {card: [card]}"),
        ("open_dispute.why.note", "block", "open_dispute:"),
    ]
    assert found["tool"]["code"] == "tool_not_authorized"


@pytest.mark.parametrize("name", ["url", "the page"])
def test_a_token_kept_out_of_a_link_is_explained(name):
    arguments = json.dumps({name: f"https://x.example/?to={MAIL}"})
    (mail,) = explained("--tool", "fetch", "--arguments", arguments)["findings"]
    assert mail["rulings"][1]["action"] == "token"
    assert "link_hosts" in mail["rulings"][1]["rule"]


def test_a_type_is_explained_without_a_value(write):
    name = write("p.yaml", "types: {ssn: {display: redact}}", "tools:", "  t*: {restore: [card]}")
    rulings = explained("--policy", name, "--type", "Card", "--tool", "top")["rulings"]
    assert [(r["boundary"], r["action"], r["where"]) for r in rulings[:3]] == [
        ("model", "token", None),
        ("tool", "full", "p.yaml:3"),
        ("display", "full", None),
    ]


def test_explain_cannot_steer_the_terminal():
    output = run("explain", f"\x1b[2J {MAIL} \ud800", color=True).stdout
    assert "\x1b[2J" not in output
    assert "types.email.model: token" in output


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["a", "--type", "card"], "give one text"),
        (["--arguments", "{}"], "--tool"),
        (["--type", "credit_card"], "did you mean 'card'"),
        (["--type", "custom:nope"], "has no custom:nope"),
    ],
)
def test_explain_says_what_it_lacks(arguments, hint):
    result = run("explain", *arguments)
    assert result.exit_code == 2
    assert hint in result.stderr


def test_the_schema_describes_a_policy():
    assert "tools" in json.loads(run("schema").stdout)["properties"]


def test_check_suggests_listing_the_types_that_any_tool_gets(write):
    result = run("check", write("p.yaml", "types: {device: {tools: any}, wallet: {tools: listed}}"))
    assert result.exit_code == 0
    assert "tools get bank_account, card_detail, username without listing them" in result.stderr
    assert run("check", "strict").stderr == ""
