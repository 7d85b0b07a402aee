import json

import pytest
import yaml
from pydantic import BaseModel
from typer.testing import CliRunner

from proxy.cli.policy import app
from proxy.policy.schema import PolicyFile, Tool, TypeRule

CARD = "4111 1111 1111 1111"
TAG = r"AT-\d{6}"

# The stricter policy, the weaker one, and what the way from the first to the second must say.
WEAKENINGS = [
    ("{}", "{mode: observe}", "mode: enforce -> observe"),
    ("{}", "{detect: {names: 'off'}}", "detect.names: fast -> off"),
    ("{}", "{detect: {regions: [US]}}", "detect.regions: removes DE, GB"),
    ("{}", "{tokens: {style: short}}", "tokens.style: capability -> short"),
    ("{}", "{tokens: {scope: key}}", "tokens.scope: request -> key"),
    ("{}", "{tokens: {corpus: kb}}", "tokens.corpus: set"),
    ("{}", "{tokens: {ttl: 2d}}", "tokens.ttl: 86,400 -> 172,800 seconds"),
    ("{}", "{tokens: {hints: [gender]}}", "tokens.hints: adds gender"),
    ("{}", "{review: {samples: 5}}", "review.samples: 0 -> 5"),
    ("{review: {samples: 5}}", "{review: {samples: 5, ttl: 8d}}", "review.ttl"),
    ("{}", "{allow: [Bluebird]}", "allow: 1 entry added"),
    ("{}", "{allow_patterns: ['Blue.*']}", "allow_patterns: 1 entry added"),
    ("{scan_replies: redact}", "{scan_replies: display}", "scan_replies: redact -> display"),
    ("{}", "{attachments: {documents: allow}}", "attachments.documents: mask -> allow"),
    ("{}", "{attachments: {images: mask}}", "attachments.images: block -> mask"),
    ("{}", "{attachments: {other: allow}}", "attachments.other: block -> allow"),
    ("{pass_routes: [GET /v1/a]}", "{pass_routes: ['GET /v1/*']}", "pass_routes: adds GET /v1/*"),
    ("{link_hosts: [a.b.example]}", "{link_hosts: ['*.b.example']}", "adds *.b.example"),
    ("{corpora: ['kb-?']}", "{corpora: ['kb-*']}", "corpora: adds kb-*"),
    ("{}", "{types: {email: {model: allow}}}", "email, to the model: token -> allow"),
    ("{types: {card: {model: redact}}}", "{}", "card, to a reader: nothing -> full"),
    ("{types: {card: {display: partial}}}", "{}", "card, to a reader: partial -> full"),
    ("{types: {date: {}}}", "{}", "date, to the model: token -> not looked for"),
    (
        "{types: {bank_account: {tools: listed}}}",
        "{types: {bank_account: {tools: any}}}",
        "any other tool: bank_account: block -> full, also in links",
    ),
    (
        "{types: {'custom:p': {terms: [Bluebird, Wren]}}}",
        "{types: {'custom:p': {terms: [wren]}}}",
        "types.custom:p.terms: 1 entry removed",
    ),
    (
        f"{{types: {{'custom:p': {{terms: [Wren], pattern: '{TAG}'}}}}}}",
        "{types: {'custom:p': {terms: [Wren]}}}",
        "types.custom:p.pattern: removed",
    ),
    ("{fields: {cvv: withhold}}", "{fields: {CVV: secret}}", "field CVV: withhold -> secret"),
    ("{fields: {ref: card}}", "{fields: {ref: text}}", "field ref: card -> text"),
    ("{fields: {notes: text}}", "{fields: {user.notes: text}}", "field notes: text -> no rule"),
    (
        "{tools: {pay: {restore: [email]}}}",
        "{tools: {pay: {restore: [email, card]}}}",
        "tool pay: card: block -> full",
    ),
    (
        "{tools: {pay: {restore: [email]}}}",
        "{tools: {pay: {restore: [email], arguments: {to.iban: [iban]}}}}",
        "tool pay.to.iban: iban: block -> full",
    ),
    ("{tools: {pay: {}}}", "{tools: {pay: {denied: partial}}}", "block -> partial"),
    ("{tools: {pay: {}}}", "{tools: {pay: {scrub: false}}}", "tool pay: scrub: on -> off"),
    ("{tools: {run: {syntax: {c: shell}}}}", "{tools: {run: {}}}", "run.c: syntax: shell -> none"),
    (
        "{tools: {run: {syntax: {c: shell}, command_lists: [c]}}}",
        "{tools: {run: {syntax: {c: shell}}}}",
        "tool run.c: command_lists: on -> off",
    ),
    ("{tools: {q: {query_arguments: [f]}}}", "{tools: {q: {}}}", "q.f: query_arguments: on -> off"),
    (
        "{tools: {'*_mail': {}, 'send_*': {restore: [card]}}}",
        "{tools: {'send_*': {restore: [card]}, '*_mail': {}}}",
        "tool send_*_mail: card: block -> full",
    ),
    ("{output_tools: []}", "{output_tools: [forced]}", "any other tool (if forced): card, iban"),
    ("{output_tools: []}", "{output_tools: ['extract_*']}", "tool extract_*: card, iban"),
]
HARMLESS = [
    ("{refusals: reply}", "refusals: error -> reply"),
    ("{tokens: {note: never}}", "tokens.note: changed"),
    ("{tokens: {note_in: user}}", "tokens.note_in: system -> user"),
    ("{attachments: {unreadable: omit}}", "attachments.unreadable: block -> omit"),
]


@pytest.fixture
def diff(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def diff(old, new, *more):
        for name, text in (("old.yaml", old), ("new.yaml", new)):
            content = {"extends": "default", **yaml.safe_load(text)}
            (tmp_path / name).write_text(yaml.safe_dump(content, sort_keys=False))
        return run("old.yaml", "new.yaml", *more)

    return diff


def run(*arguments):
    return CliRunner().invoke(app, ["diff", *arguments], catch_exceptions=False)


def section(result, title):
    return result.stdout.partition(f"{title}:\n")[2].partition("\n\n")[0]


@pytest.mark.parametrize(("strict", "weak", "line"), WEAKENINGS)
def test_a_weakening_fails_and_its_reverse_passes(diff, strict, weak, line):
    result = diff(strict, weak)
    assert result.exit_code == 1
    assert line in section(result, "Protects less"), result.stdout
    assert "Blue" not in result.stdout
    back = diff(weak, strict)
    assert (back.exit_code, bool(section(back, "Protects more"))) == (0, True), back.stdout


@pytest.mark.parametrize(("new", "line"), HARMLESS)
def test_a_change_that_moves_no_value_passes(diff, new, line):
    result = diff("{}", new)
    assert (result.exit_code, line in section(result, "Other changes")) == (0, True)


def keys_in(model):
    for name, field in model.model_fields.items():
        yield name
        if isinstance(field.default, BaseModel):
            yield from keys_in(type(field.default))


def test_every_key_of_a_policy_has_a_case():
    cases = " ".join(" ".join(case[:-1]) for case in (*WEAKENINGS, *HARMLESS))
    keys = {*keys_in(PolicyFile), *keys_in(Tool), *keys_in(TypeRule)}
    protect_nothing = {"version", "extends", "tests", "examples"}
    assert {key for key in keys if f"{key}:" not in cases} == {*protect_nothing, "group"}


@pytest.mark.parametrize("rule", [r"pattern: 'AT-(\d{5})'", r"pattern: 'AT-(\d{6})', group: 1"])
def test_a_rewritten_pattern_fails_since_nobody_can_tell(diff, rule):
    old, new = (
        f"{{types: {{'custom:t': {{{each}}}}}}}" for each in (r"pattern: 'AT-(\d{6})'", rule)
    )
    result = diff(old, new)
    assert (result.exit_code, "may protect less" in result.stdout) == (1, True)


def test_a_respelt_policy_is_the_same(diff):
    old = "{allow: [Wren], fields: {first_name: person}, tools: {a: {restore: [card, iban]}}}"
    new = "{allow: [wren], fields: {firstName: person}, tools: {a: {restore: [iban, card]}}}"
    assert diff(old, new).stdout == "The two policies do the same.\n"
    assert json.loads(run("coding", "coding", "--json").stdout)["changes"] == []


def test_samples_are_compared_by_place_and_quoted_only_on_request(diff, tmp_path):
    sample = f'\ufeffcard {CARD}\r\n{{"cvv": "123", "mail": "ida@fernhill.example"}}\r\n'
    (tmp_path / "s.txt").write_bytes(sample.encode())
    old = "{fields: {cvv: withhold}}"
    new = "{fields: {cvv: withhold}, allow: [ida@fernhill.example], types: {card: {model: redact}}}"
    result = diff(old, new, "s.txt")
    assert "s.txt:2:25: token (email) -> visible" in section(result, "Protects less")
    assert "s.txt:1:6: token (card) -> redact (card)" in section(result, "Protects more")
    assert result.stdout.count("s.txt") == 2
    assert "fernhill" not in result.stdout
    assert "visible: ida@fernhill.example" in diff(old, new, "s.txt", "--values").stdout


def test_what_cannot_be_read_is_no_answer(diff):
    broken, missing = diff("{}", "{tols: {}}"), diff("{}", "{}", "gone.txt")
    assert (broken.exit_code, missing.exit_code) == (2, 2)
    assert "new.yaml:2" in broken.stderr
    assert "gone.txt" in missing.stderr
