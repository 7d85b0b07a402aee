from pathlib import Path

import pytest

from proxy.detect.finding import CONTACT_TYPES, GUARDED_TYPES
from proxy.errors import SetupError
from proxy.policy.finder import SHIPPED, shipped_names
from proxy.policy.loading import load_policy

CARD = frozenset({"card"})


def test_a_version_1_policy_keeps_its_meaning():
    policy = load_policy(str(Path(__file__).parent / "fixtures" / "policy-v1.yaml"))
    assert (policy.name, policy.names, policy.observing) == ("policy-v1", "off", False)
    assert policy.tokens.model_dump() == {
        "style": "capability",
        "scope": "key",
        "corpus": "kb-main",
        "ttl": 1800,
        "note": "never",
        "note_in": "system",
        "hints": ("gender",),
    }
    assert policy.display_action(CARD) == "partial"
    assert policy.model_action(frozenset({"ssn"})) == "block"
    assert [found.type for found in policy.detector.find("AT-004217 is for 007")] == [
        "custom:asset_tag",
        "custom:project",
    ]
    assert policy.allows_value("support@acme.example")
    assert policy.field_rule(("party", "tax_id")) == "withhold"
    assert policy.tool("open_dispute").allows(("card",), "card")
    assert policy.tool("file_helpdesk_ticket").denied == "partial"
    assert policy.tool("run").syntax(("command",)) == "shell"
    assert policy.tool("search_contacts").is_query(("sort",))
    assert policy.attachments.images == "allow"
    assert policy.passes_route("POST", "/v1/audio/transcriptions")
    assert policy.allows_corpus("kb-legal")
    assert policy.allows_link_host("crm.acme.example")
    text_test, tool_test = policy.tests
    assert (text_test.hidden, text_test.visible) == (("4111 1111 1111 1111",), ("card",))
    assert (tool_test.arguments, tool_test.expect) == ({"summary": "4111111111111111"}, "block")


def test_a_policy_without_extends_is_the_default_where_it_is_silent(load):
    policy = load("types: {card: {display: partial}, public_figure: {display: partial}}")
    for name in (*CONTACT_TYPES, *GUARDED_TYPES, "text", "custom:from_an_old_vault"):
        assert policy.model_action(frozenset({name})) == "token"
    assert policy.model_action(frozenset({"public_figure"})) == "allow"
    assert (policy.names, policy.attachments.images, policy.observing) == ("fast", "block", False)


def test_maps_merge_and_lists_and_scalars_replace(load):
    policy = load(
        "extends: base\ntypes: {card: {model: redact}}\nallow: [b]\nfields: {firstName: text}\n"
        "tokens: {corpus: null}\ntools: {t: {restore: [email]}}",
        base="types: {card: {display: partial}}\nallow: [a]\ntokens: {corpus: kb, ttl: 1h}\n"
        "fields: {first_name: person, dob: dob}\ntools: {t: {restore: [card], denied: redact}}\n"
        "tests: [{text: a, visible: a}]",
    )
    assert (policy.model_action(CARD), policy.display_action(CARD)) == ("redact", "partial")
    assert (policy.allows_value("a"), policy.allows_value("b")) == (False, True)
    assert (policy.field_rule(("first_name",)), policy.field_rule(("dob",))) == ("text", "dob")
    assert (policy.tokens.corpus, policy.tokens.ttl) == (None, 3600)
    assert (policy.tool("t").allows((), "card"), policy.tool("t").denied) == (False, "redact")
    assert policy.tests == ()
    assert [path.name for path in policy.files] == ["team.yaml", "base.yaml"]


@pytest.mark.parametrize("file", ["billing.yaml", "billing.yml", "Billing.YAML"])
def test_a_file_shadows_and_may_extend_the_shipped_policy_of_its_name(tmp_path, file):
    (tmp_path / file).write_text("extends: billing\nmode: observe\n")
    policy = load_policy("billing", tmp_path)
    assert policy.observing
    assert policy.files == (tmp_path / file, SHIPPED / "billing.yaml", SHIPPED / "default.yaml")
    assert policy.where("mode") == f"{file}:2"
    assert policy.where("tools").startswith("inherited ") == (file == "billing.yaml")


def test_a_shipped_policy_never_extends_a_users_file(load):
    assert not load("extends: strict", default="mode: observe").observing


def test_two_files_of_one_name_are_refused(tmp_path, refusal):
    (tmp_path / "team.yml").write_text("mode: observe")
    assert "team.yml has the same name" in refusal("mode: enforce")


def test_a_broken_link_does_not_give_way_to_the_shipped_policy(tmp_path):
    (tmp_path / "billing.yaml").symlink_to(tmp_path / "moved.yaml")
    with pytest.raises(SetupError, match=r"billing\.yaml: not a file"):
        load_policy("billing", tmp_path)


def test_extends_takes_a_path_relative_to_its_file(tmp_path, load):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared" / "base.yaml").write_text("mode: observe")
    assert load("extends: shared/base.yaml").observing


def test_a_cycle_names_its_files(refusal):
    message = refusal("extends: a", a="extends: b", b="\nextends: a")
    assert "b.yaml:2: `extends` makes a cycle (team.yaml -> a.yaml -> b.yaml -> a.yaml)" in message
    assert "cycle" in refusal("extends: team")


@pytest.mark.parametrize(
    ("name", "fix"),
    [("biling", "did you mean 'billing'"), ("x.yaml", "path"), ("a\0", "its name")],
)
def test_an_unknown_policy_gets_a_fix(name, fix):
    with pytest.raises(SetupError, match=fix):
        load_policy(name)


def test_the_digest_follows_meaning_not_layout(load):
    digest = load("types: {card: {display: partial}}\ntools: {a*: , '*b': }").digest
    assert load("# why\nTools: {a*: , '*b': }\ntypes: {CARD: {display: Partial}}").digest == digest
    assert load("types: {card: {display: partial}}\ntools: {'*b': , a*: }").digest != digest
    assert load("types: {card: {display: redact}}\ntools: {a*: , '*b': }").digest != digest
    masked, unmasked = "types: {public_figure: {model: token}}", "types: {public_figure: }"
    assert load(masked).digest != load(unmasked).digest


def test_where_follows_extends_and_falls_back_to_the_nearest_key(load):
    policy = load(
        "extends: base\ntypes:\n  Card:\n    model: redact\n  custom:Asset-Tag: {terms: [x]}\n"
        "tools:\n  Read: {}\n",
        base="types:\n  card:\n    display: partial\ntools:\n  other: {}\n  read: {}\n",
    )
    assert policy.where("types", "card", "model") == "team.yaml:4"
    assert policy.where("types", "card", "display") == "base.yaml:3"
    assert policy.where("types", "custom:asset_tag", "model") == "team.yaml:5"
    assert policy.where("tools", "read") == "base.yaml:6"
    assert policy.where("tools", "unnamed") == "team.yaml:6"
    assert policy.where("attachments") is None


def test_a_model_folder_is_relative_to_its_file(tmp_path, load, monkeypatch):
    asked = {}
    monkeypatch.setattr("proxy.policy.policy.Detector", lambda **options: asked.update(options))
    (tmp_path / "models" / "ner").mkdir(parents=True)
    load("detect: {names: thorough, model: models/ner}")
    assert asked["model"] == str(tmp_path / "models" / "ner")
    load("detect: {names: thorough, model: acme/ner}")
    assert asked["model"] == "acme/ner"


def test_every_shipped_policy_loads_and_has_tests():
    assert shipped_names() == [
        "agent",
        "billing",
        "clinical",
        "coding",
        "default",
        "healthcare",
        "strict",
        "support",
    ]
    assert all(load_policy(name).tests for name in shipped_names())


def test_the_default_policy_names_no_tool_or_field():
    policy = load_policy("default")
    assert not policy.has_fields
    assert not policy.tool("anything").named


def test_coding_gives_secrets_to_file_tools_only():
    policy = load_policy("coding")
    for name in ("Write", "Edit", "apply_patch", "edit_file", "write_to_file", "replace_in_file"):
        assert policy.tool(name).allows(("content",), "secret")
    for name in ("Bash", "shell", "local_shell", "execute_command", "run_terminal_cmd"):
        assert not policy.tool(name).allows(("command",), "secret")
        assert policy.tool(name).syntax(("command",)) == "shell"
    for name in ("WebFetch", "computer", "mcp__github__create_file"):
        assert not policy.tool(name).allows(("content",), "secret")
