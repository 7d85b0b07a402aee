"""The types that any tool gets, and what happens where a team has typed the same value itself."""

import pytest

from proxy.errors import RefusalError, SetupError
from tests.support.boundary import Turn

ACCOUNT = "483920175561"
LOGIN = "tbrennan77"
TEXT = f"My account number is {ACCOUNT} and my username is {LOGIN}."
LISTED = {"bank_account": {"tools": "listed"}, "username": {"tools": "listed"}}


def test_they_are_hidden_by_default():
    turn = Turn(TEXT)
    assert turn.text == turn.tokenised(TEXT)
    assert [entry.label for entry in turn.entries] == ["bank_account:bk_001", "username:un_001"]


@pytest.mark.parametrize(
    "tools", [{}, {"pay": {"restore": ["email"]}}, {"pay": {"arguments": {"card": ["card"]}}}]
)
def test_a_tool_gets_them_without_listing_them(tools):
    turn = Turn(TEXT, tools=tools)
    link = "https://bank.example/accounts/{}/payments"
    arguments = {"to": turn.token(ACCOUNT), "url": link.format(turn.token(ACCOUNT))}
    assert turn.call("pay", **arguments) == {"to": ACCOUNT, "url": link.format(ACCOUNT)}
    assert turn.call("pay", note="account number 99120044718") == {
        "note": "account number 99120044718"
    }


def test_a_tool_whose_rule_gives_no_type_gets_none():
    turn = Turn(TEXT, tools={"pay": {"restore": []}})
    with pytest.raises(RefusalError, match="username"):
        turn.call("pay", to=turn.token(LOGIN))


def test_once_listed_an_account_is_guarded_and_a_login_is_a_contact_type():
    turn = Turn(TEXT, types=LISTED, tools={"pay": {"restore": ["bank_account"]}})
    assert turn.call("pay", to=turn.token(ACCOUNT)) == {"to": ACCOUNT}
    assert turn.call("unnamed", to=turn.token(LOGIN)) == {"to": LOGIN}
    with pytest.raises(RefusalError, match="bank_account"):
        turn.call("unnamed", to=turn.token(ACCOUNT))


def test_no_other_type_can_be_given_to_any_tool(load):
    with pytest.raises(SetupError, match="list card in the rule"):
        load("types: {card: {tools: any}}")


def test_strict_redacts_accounts_and_coding_allows_logins():
    assert "number is [BANK_ACCOUNT] and" in Turn(TEXT, extends="strict").text
    assert Turn(f"open /Users/{LOGIN}/app", extends="coding").entries == []


def test_partial_forms():
    partial = {"display": "partial"}
    turn = Turn(TEXT, types={"bank_account": partial, "username": partial})
    assert turn.display(turn.text) == "My account number is **** 5561 and my username is t***."


@pytest.mark.parametrize(
    ("messages", "rule", "fields"),
    [
        ([f"account number {ACCOUNT}"], {"pattern": r"\b\d{12}\b"}, {}),
        ([f'{{"account_no": "{ACCOUNT}"}}'], {}, {"account_no": "custom:bank_account"}),
        ([f'{{"n": "{ACCOUNT}"}}', f"account number {ACCOUNT}"], {}, {"n": "custom:bank_account"}),
    ],
)
def test_a_value_keeps_the_type_that_a_team_gave_it(messages, rule, fields):
    turn = Turn(messages, types={"custom:bank_account": rule, **LISTED}, fields=fields)
    assert [entry.types for entry in turn.entries] == [{"custom:bank_account"}]
    assert ACCOUNT not in "".join(turn.sent)


def test_an_everyday_name_is_no_short_token():
    turn = Turn("Write to ida@fernhill.example", tokens={"style": "short"})
    assert turn.call("run", command="ping DEVICE_1 DATE_2") == {"command": "ping DEVICE_1 DATE_2"}


def test_a_clinical_type_is_found_once_a_policy_names_it():
    text = "A 94-year-old, seen on 3/14/2024."
    assert Turn(text).entries == []
    assert Turn(text, types={"date": {}}).values == ["3/14/2024"]
    assert Turn(text, extends="clinical", types={"date": {"model": "allow"}}).values == ["94"]


@pytest.mark.parametrize("group", ["id", 1])
def test_a_group_names_the_part_to_hide(group):
    rule = {"pattern": r"Locker (?P<id>\d+)?", "group": group}
    turn = Turn("Locker 4471 is beside Locker Z.", types={"custom:locker": rule})
    assert turn.text == f"Locker {turn.token('4471')} is beside Locker Z."


@pytest.mark.parametrize("rule", ["{pattern: 'a(b)', group: 2}", "{terms: [a], group: id}"])
def test_a_missing_group_is_explained(load, rule):
    with pytest.raises(SetupError, match="no such group"):
        load(f"types: {{'custom:x': {rule}}}")
