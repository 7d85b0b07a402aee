import json

import pytest

from proxy.errors import RefusalError


def test_the_strictest_type_decides(load):
    policy = load(
        "types:\n  email: {model: allow, display: partial}\n  card: {model: redact, display: token}"
        "\n  ssn: {model: block, display: redact}"
    )
    decided = {
        ("email",): ("allow", "partial"),
        ("email", "custom:unknown"): ("token", "partial"),
        ("email", "card"): ("redact", "token"),
        ("card", "ssn", "text"): ("block", "redact"),
    }
    for names, actions in decided.items():
        types = frozenset(names)
        assert (policy.model_action(types), policy.display_action(types)) == actions


def test_the_allow_list_takes_whole_values_in_any_case(load):
    policy = load("allow: [Support@Acme.example]")
    assert policy.allows_value("SUPPORT@acme.example")
    assert not policy.allows_value("it-support@acme.example")


def test_link_hosts(load):
    policy = load("link_hosts: [crm.acme.example, '*.docs.example']")
    assert all(map(policy.allows_link_host, ["CRM.acme.example.", "a.b.docs.example"]))
    others = ["docs.example", "xdocs.example", "crm.acme.example.x.example", "x\\.docs.example", ""]
    assert not any(map(policy.allows_link_host, others))


def test_corpora(load):
    policy = load("corpora: [kb-*]\ntokens: {corpus: main}")
    assert list(map(policy.allows_corpus, ["kb-a", "main", "xkb-a", ""])) == [1, 1, 0, 0]


def test_a_passed_route_cannot_lead_to_another(load):
    policy = load("pass_routes: [POST /v1/audio/*, '* /v1/ping']")
    assert policy.passes_route("post", "/v1/audio/speech")
    assert policy.passes_route("GET", "/v1/ping")
    assert not policy.passes_route("GET", "/v1/audio/speech")
    assert not policy.passes_route("POST", "/v1/files/x /v1/ping")
    for up in ("..", "%2e%2E", "%252e%252e"):
        assert not policy.passes_route("POST", f"/v1/audio/{up}/chat/completions")


def test_with_attachments_leaves_the_original(load):
    policy = load("extends: default")
    allowed = policy.with_attachments("allow")
    assert (policy.attachments.images, allowed.attachments.images) == ("block", "allow")
    assert allowed.digest != policy.digest
    assert policy.with_types('{"a": "b"}').attachments.images == "block"
    assert allowed.with_types('{"a": "b"}').attachments.images == "allow"


@pytest.mark.parametrize(
    "rule", [{"pattern": "ORD-[0-9]+"}, "ORD-[0-9]+", {"terms": ["ord-7"]}, ["ORD-7"]]
)
def test_a_header_adds_a_type(load, rule):
    policy = load("types: {custom:project: {terms: [Bluebird]}}")
    header = json.dumps({"Order-Id": rule})
    wider = policy.with_types(header)
    text = "ORD-7 for bluebird"
    assert [f.type for f in wider.detector.find(text)] == ["custom:order_id", "custom:project"]
    assert [f.type for f in policy.detector.find(text)] == ["custom:project"]
    assert wider.model_action(frozenset({"custom:order_id"})) == "token"
    assert wider.digest != policy.digest
    assert policy.with_types(header) is wider


def test_the_allow_list_does_not_undo_a_header(load):
    policy = load("allow: [Bluebird, Redwing]").with_types('{"project": ["bluebird"]}')
    assert (policy.allows_value("Bluebird"), policy.allows_value("Redwing")) == (False, True)


def test_a_header_cannot_relabel_a_card(load):
    policy = load("extends: default").with_types('{"order": "[0-9]{16}"}')
    assert {f.type for f in policy.detector.find("4111111111111111")} == {"card", "custom:order"}


@pytest.mark.parametrize(
    "header",
    [
        "Bluebird",
        '["Bluebird"]',
        '{"project": ["Bluebird"]}',
        '{"Custom:MRN": ["Bluebird"]}',
        '{"a": ["Bluebird"], "A": ["x"]}',
        '{"a": {"terms": ["Bluebird"], "terms": ["x"]}}',
        '{"a": {"terms": ["Bluebird"], "model": "allow"}}',
        '{"a": "(Bluebird"}',
        '{"a": "\\bBluebird"}',
        '{"a": "\\ud800Bluebird"}',
        '{"a": "(Bluebird)?"}',
        '{"a": ["Bluebird", null]}',
        '{"a": {"pattern": ["Bluebird"]}}',
        '{"a": {"terms": {"Bluebird": 1}}}',
        '{"a": []}',
        '{"a": null}',
        '{"Bluebird!": ["x"]}',
        pytest.param("[" * 8000, id="deep"),
        pytest.param(json.dumps({"a": ["Bluebird"] * 1000}), id="long"),
    ],
)
def test_a_bad_header_is_refused_unquoted(load, header):
    policy = load("types: {custom:project: {terms: x}, custom:mrn: }\nfields: {mrn: custom:mrn}")
    with pytest.raises(RefusalError) as caught:
        policy.with_types(header)
    assert caught.value.code == "invalid_request"
    assert "bluebird" not in caught.value.message.lower()


def test_no_repr_holds_a_term(load):
    policy = load(
        "types: {custom:p: {terms: Bluebird}}\ntests: [{text: Bluebird, hidden: Bluebird}]"
    )
    assert "Bluebird" not in repr((policy, policy.tests))
