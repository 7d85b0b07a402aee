import pytest

from proxy.policy.fields import FieldRules

RULES = FieldRules(
    {
        "name": "person",
        "first_name": "text",
        "email": "email",
        "party.tax_id": "withhold",
        "contacts[].name": "withhold",
        "host": "ip",
        "Straße": "address",
    },
    is_hidden=lambda action: action != "ip",
)


@pytest.mark.parametrize(
    ("path", "action"),
    [
        *[((key,), "text") for key in ("firstName", "First Name", "FIRST-NAME", "first.name")],
        (("a", "b", "name"), "person"),
        (("first", "name"), "person"),
        (("user[name]",), "person"),
        (("contacts", "name"), "withhold"),
        (("contacts[0].name",), "withhold"),
        (("contacts.0.name",), "withhold"),
        (("data", "Party", "taxId"), "withhold"),
        (("party.tax_id",), "withhold"),
        (("party_tax_id",), "withhold"),
        (("STRASSE",), "address"),
        (("x" * 500 + ".name",), "person"),
        (("tax_id",), None),
        (("party", "x", "tax_id"), None),
        (("counterparty", "tax_id"), None),
        (("file_name",), None),
        (("name", "x"), None),
        (("name", "_"), None),
        ((), None),
    ],
)
def test_the_longest_rule_that_ends_the_path_wins(path, action):
    assert RULES.action(path) == action


@pytest.mark.parametrize(
    ("query", "rule"),
    [
        ("first_name eq 'x'", "first_name"),
        ("-firstName", "first_name"),
        ('"First Name" desc', "first_name"),
        ("id,FIRST-NAME", "first_name"),
        ("{'first_name': {'$gt': 'm'}}", "first_name"),
        ("startswith(first_name,'a')", "first_name"),
        ("sort=first%5Fname", "first_name"),
        ("party.tax_id", "party.tax_id"),
        ("party/taxId gt 5", "party.tax_id"),
        ("filter[party][tax_id]=1", "party.tax_id"),
        ("tax_id > 5", "party.tax_id"),
        ("email__contains", "email"),
        ("email_starts_with", "email"),
        ("a eq ' eq ' or email gt 'm'", "email"),
        ("vendor.tax_id", None),
        ("file_name eq 'x'", None),
        ("emails_sent > 3", None),
        ("channel eq 'email'", None),
        ("owner:{{email:e_001:5873cc5722d8}}", None),
        ("host eq 'a'", None),
        ("", None),
    ],
)
def test_a_query_that_names_a_hidden_field(query, rule):
    assert RULES.hidden_in(query) == rule


def test_a_query_names_a_field_however_its_accents_are_encoded(load):
    assert load("fields: {m\u00e9tier: text}").names_hidden_field("me\u0301tier eq 'x'")


def test_a_field_of_an_allowed_type_is_not_hidden(load):
    policy = load("types: {ip: {model: allow}}\nfields: {host: ip, pin: withhold}")
    assert (policy.names_hidden_field("host"), policy.names_hidden_field("pin")) == (None, "pin")
