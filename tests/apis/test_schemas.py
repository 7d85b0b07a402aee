import copy

import pytest

from proxy.apis.schemas import widen

TOKEN = {"type": "string", "pattern": "TOKEN"}


@pytest.mark.parametrize(
    "constraint", [{"format": "email"}, {"pattern": r"^\d+$"}, {"maxLength": 19}]
)
def test_a_token_is_offered_beside_a_constrained_string(constraint):
    original = {"type": ["string", "null"], **constraint}
    field = {"description": "d", **original}

    widen({"$defs": {"A": {"properties": {"a": {"items": {"anyOf": [field]}}}}}}, "TOKEN")

    assert field == {"description": "d", "anyOf": [original, TOKEN]}


def test_what_allows_a_token_or_is_no_schema_stays():
    properties = {
        "format": {"type": "string", "maxLength": 500},
        "pattern": {"type": "string", "format": "uuid"},
        "count": {"type": "integer", "format": "int32", "default": {"format": "email"}},
    }
    schema = {"type": "object", "properties": copy.deepcopy(properties)}

    widen(schema, "TOKEN")

    assert schema == {"type": "object", "properties": properties}
