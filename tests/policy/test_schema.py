import json

import pytest

from proxy.policy.schema import PolicyFile, json_schema

MISTAKES = [
    ("typs: {}", 1, "unknown key 'typs'; did you mean 'types'?"),
    ("types:\n  card:\n    dispaly: full", 3, "did you mean 'display'?"),
    ("types:\n  card: {}\n  emial: {}", 3, "did you mean 'email'?"),
    ("types:\n  credit_card: {}", 2, "did you mean 'card'?"),
    ("types:\n  project: {terms: [Bluebird]}", 2, "custom:NAME"),
    ("types:\n  card: redact", 2, "the keys here are model, display"),
    ("types:\n  card:\n    model: redacted", 3, "did you mean 'redact'?"),
    ("types:\n  card:\n    model:", 3, "has no value"),
    ("types:\n  card: {model: no}", 2, "use one of: allow, token, redact, block"),
    ("types:\n  card: {}\n  CARD: {}", 3, "duplicate key 'card'"),
    ("link_hosts: []\nlink-hosts: []", 2, "duplicate key 'link_hosts'"),
    ("types:\n  - card", 1, "no dash"),
    ("types:\n  person:\n    terms: [Bluebird]", 3, "only a custom type"),
    ("types:\n  custom:9: {terms: [Bluebird]}", 2, "a letter, then"),
    ("types:\n  custom:p:\n    terms:", 2, "nothing finds custom:p"),
    ("types:\n  custom:p:\n    terms: Bluebird, Redwing", 3, "write a list"),
    ("types:\n  custom:p: {terms: Redwing, Bluebird}", 2, "unknown key;"),
    ("types:\n  custom:p: {terms: redwing, bluebird}", 2, "unknown key;"),
    ("types:\n  custom:p:\n    terms:\n      - a\n      - Bluebird: x", 5, "'quotes'"),
    ("types:\n  custom:p:\n    terms: [a, ' ']", 3, "has no value"),
    ("types:\n  custom:p:\n    pattern: '(?=Bluebird)'", 3, "lookahead"),
    ("types:\n  custom:p:\n    pattern: ^Bluebird$", 3, "anchored"),
    ('types:\n  custom:p:\n    pattern: "\\bBluebird"', 3, "single quotes"),
    ("types:\n  custom:p:\n    pattern: [A-Z]", 3, "'quotes'"),
    ("types:\n  custom:p:\n    pattern: A\n    examples:\n    - A\n    - Bluebird", 6, "example 2"),
    ("types: {custom:tag: {terms: a}}\nfields:\n  x: custom:tga", 3, "did you mean 'custom:tag'?"),
    ("tools:\n  t:\n    restore: [custom:tag]", 3, "add it under `types`"),
    ("tools:\n  t:\n    arguments:\n      a: [crad]", 4, "did you mean 'card'?"),
    ("tools:\n  t: {syntax: {a: bash}}", 2, "shell"),
    ("tools:\n  '*': {}\n  fetch_*: {}", 3, "never applies"),
    ("tools:\n  a, b: {}", 2, "its own line"),
    ("tools:\n  mcp__crm__.*: {}", 2, "not a regular expression"),
    ("tools:\n  ^send$: {}", 2, "not a regular expression"),
    ("tools:\n  t:\n    syntax:\n      '*': shell", 4, "no wildcard or index"),
    ("tools:\n  t:\n    syntax:\n      steps[0].run: shell", 4, "no wildcard or index"),
    ("tools:\n  t:\n    arguments:\n      $.card: card", 4, "dotted path"),
    ("tools:\n  t:\n    query_arguments: ['filter*']", 3, "no wildcard"),
    ("types:\n  custom:p:\n    pattern: /Bluebird/i", 3, "leave out the slashes"),
    ("allow: ['*@acme.example']", 1, "whole values"),
    ("fields:\n  user: {name: person}", 2, "dotted path"),
    ("fields:\n  ssn: withold", 2, "did you mean 'withhold'?"),
    ("fields:\n  '*_name': person", 2, "wildcard"),
    ("fields:\n  tax_id: withhold\n  taxId: text", 3, "one field with two rules"),
    ("detect:\n  regions: [US, UK]", 2, "did you mean 'GB'?"),
    ("detect:\n  model: ./gone", 2, "no model folder"),
    ("tokens:\n  corpus: kb\n  style: short", 3, "style: capability"),
    ("tokens: {ttl: 0}", 1, "above zero"),
    ("tokens: {ttl: -5m}", 1, "24h"),
    ("tokens: {ttl: 1 fortnight}", 1, "24h"),
    ("tokens: {ttl: 1e999}", 1, "24h"),
    ("tokens: {ttl: 1 000}", 1, "24h"),
    ("tokens: {note: alwys}", 1, "did you mean 'always'?"),
    ("pass_routes: [/v1/audio]", 1, "a method and a path"),
    ("link_hosts: [https://crm.acme.example]", 1, "no scheme"),
    ("link_hosts: ['*']", 1, "expected a host"),
    ("tests:\n  - {text: Bluebird}", 2, "`hidden` or `visible`"),
    ("tests:\n  - {tool: t}", 2, "`expect`"),
    ("tests:\n  - text: Redwing\n    hidden: [Bluebird]", 3, "is not in `text`"),
    ("version: 2", 1, "upgrade"),
    ("\nextends: defualt", 2, "did you mean 'default'?"),
    ("extends:", 1, "has no value"),
    ("Bluebird", 1, "expected `key: value` pairs"),
    ("# nothing yet\n", 1, "empty"),
]


@pytest.mark.parametrize(("text", "line", "fix"), MISTAKES)
def test_a_mistake_names_its_line_and_a_fix_but_no_term(refusal, text, line, fix):
    message = refusal(text)
    assert f"team.yaml:{line}: " in message
    assert fix in message
    assert "bluebird" not in message.lower()


def test_several_mistakes_are_reported_at_once_up_to_a_limit(refusal):
    lines = refusal("fields:\n" + "".join(f"  f{n}: nope\n" for n in range(25))).splitlines()
    assert len(lines) == 11
    assert lines[-1].endswith("and 15 more")


def test_too_many_globs_are_refused(refusal):
    assert "over 1,000" in refusal("tools:\n" + "".join(f"  t{n}_*:\n" for n in range(1001)))


def test_a_mistake_in_a_parent_names_the_parent(refusal):
    assert "base.yaml:2: " in refusal("extends: base", base="\nmode: audit")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("detect: {names: 'off', regions: ['NO']}", "detect: {names: no, regions: no}"),
        ("detect: {regions: [US, GB]}", "Detect:\n  REGIONS: us, gb"),
        ("tokens: {note: never, hints: [part_of]}", "tokens: {note: off, hints: Part-Of}"),
        ("tokens: {ttl: 5400}", "tokens: {ttl: 1h 30m}"),
        ("tokens: {ttl: 1000}", "tokens: {ttl: 1e3}"),
        ("tokens: {ttl: 7d}", "tokens: {ttl: 7 Days}"),
        ("types: {national_id: {model: block}}", "types: {National-ID: {Model: BLOCK}}"),
        ("types: {custom:a_b: {terms: [x]}}", "types: {Custom:A-B: {terms: x}}"),
        ("pass_routes: [POST /v1/a]", "pass-routes: post  /v1/a/"),
        ("link_hosts: [a.example]", "linkHosts: A.Example."),
        ("allow: [a, b]", "allow:\n  - a\n  -\n  - ' b '"),
        ("mode: enforce", "mode: enforce\ntypes:\ntools:\nallow:\ntokens:\ntests:"),
    ],
)
def test_a_policy_as_people_type_it_means_the_same(load, clean, typed):
    assert load(typed).digest == load(clean).digest


def test_a_custom_type_may_exist_only_for_a_field(load):
    policy = load("types: {custom:mrn: {display: redact}}\nfields: {mrn: custom:mrn}")
    assert policy.field_rule(("MRN",)) == "custom:mrn"


def test_the_json_schema_has_every_key_and_forbids_others():
    schema = json.loads(json.dumps(json_schema()))
    assert schema["properties"].keys() == PolicyFile.model_fields.keys()
    assert all(part["additionalProperties"] is False for part in schema["$defs"].values())
    assert "withhold" in schema["properties"]["fields"]["additionalProperties"]["anyOf"][0]["enum"]
    actions = schema["$defs"]["TypeRule"]["properties"]["model"]["enum"]
    assert actions == ["allow", "token", "redact", "block"]
