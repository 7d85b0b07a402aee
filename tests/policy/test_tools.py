from proxy.detect.finding import ANY_TOOL_TYPES, CONTACT_TYPES, DETECTED_TYPES

TYPES = {*DETECTED_TYPES, "text", "custom:tag"} - set(ANY_TOOL_TYPES)


def granted(rule, *argument):
    return {name for name in TYPES if rule.allows(argument, name)} - {"public_figure"}


def test_an_unnamed_tool_gets_contact_types(load):
    rule = load("tools: {other: {restore: card}}").tool("Other")
    assert (rule.named, rule.key, rule.denied) == (False, None, "block")
    assert granted(rule, "x") == {*CONTACT_TYPES, "text", "custom:tag"} - set(ANY_TOOL_TYPES)


def test_shorthands(load):
    policy = load(
        "tools: {a: {restore: contact}, b: {restore: [custom:*]}, c: {restore: all}, d: }"
    )
    assert granted(policy.tool("a")) == granted(policy.tool("unnamed"))
    assert granted(policy.tool("b")) == {"custom:tag"}
    assert granted(policy.tool("c")) == set(TYPES) - {"public_figure"}
    assert granted(policy.tool("d")) == set()


def test_an_argument_covers_what_is_beneath_it_and_nothing_else(load):
    rule = load(
        "tools:\n  t:\n    restore: person\n    arguments:\n      card: card\n"
        "      payees[].iban: iban"
    ).tool("t")
    assert granted(rule, "card") == granted(rule, "card", "number") == {"person", "card"}
    assert granted(rule, "payees", "iban") == granted(rule, "payees.iban") == {"person", "iban"}
    for argument in [(), ("note", "card"), ("card.note",), ("cards",), ("Card",), ("payees",)]:
        assert granted(rule, *argument) == {"person"}
        assert not rule.names_argument(argument)
    assert rule.names_argument(("payees", "iban", "x"))


def test_guards_hold_in_any_spelling_and_the_innermost_syntax_wins(load):
    rule = load("tools: {t: {syntax: {job: shell, job.query: sql}, query_arguments: order_by}}")
    rule = rule.tool("t")
    arguments = [("Job",), ("job", "args"), ("job", "query"), ("note",)]
    assert list(map(rule.syntax, arguments)) == ["shell", "shell", "sql", None]
    assert rule.is_query(("orderBy", "field"))
    assert not rule.is_query(("limit",))


def test_exact_names_come_before_globs_and_globs_go_in_order(load):
    policy = load("tools: {'*_a*b*': , get_*: , '*': , get_user: }")
    names = ["get_user", "get_ab", "get_x", "other", "two\nlines"]
    assert [policy.tool(name).key for name in names] == ["get_user", "*_a*b*", "get_*", "*", "*"]


def test_a_childs_glob_is_not_shadowed_and_an_amended_one_shadows_nothing(load):
    policy = load(
        "extends: base\ntools: {crm_*: {restore: card}, '*': {denied: redact}}",
        base="tools: {web_*: , '*': {restore: contact}}",
    )
    assert [policy.tool(name).key for name in ("crm_a", "web_a", "a")] == ["crm_*", "web_*", "*"]
    assert policy.tool("a").denied == "redact"


def test_a_public_figure_is_allowed_until_masked(load):
    assert load("tools: {t: }").tool("t").allows((), "public_figure")
    masked = load("types: {public_figure: {model: token}}\ntools: {t: }")
    assert not masked.tool("t").allows((), "public_figure")
    assert masked.tool("unnamed").allows((), "public_figure")
