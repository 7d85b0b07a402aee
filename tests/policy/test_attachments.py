import pytest

from proxy.errors import SetupError


def actions(policy):
    return tuple(policy.attachments.model_dump().values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mode: enforce", ("mask", "block", "block", "block")),
        ("extends: default", ("mask", "block", "block", "block")),
        ("extends: strict", ("block", "block", "block", "block")),
        ("extends: healthcare", ("block", "block", "block", "block")),
        ("attachments: Omit", ("omit", "omit", "omit", "block")),
        ("attachments: {Images: MASK, unreadable: omit}", ("mask", "mask", "block", "omit")),
        ("extends: strict\nattachments: {images: omit}", ("block", "omit", "block", "block")),
    ],
)
def test_one_action_or_a_map_that_amends_the_inherited_one(load, text, expected):
    assert actions(load(text)) == expected


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("attachments: masked", "did you mean 'mask'"),
        ("attachments: {image: mask}", "did you mean 'images'"),
        ("attachments: {unreadable: allow}", "use one of: block, omit"),
        ("attachments:", "has no value"),
    ],
)
def test_a_mistake_is_named(load, text, advice):
    with pytest.raises(SetupError, match=advice):
        load(text)


def test_the_flag_replaces_the_whole_map(load):
    policy = load("attachments: {images: mask, unreadable: omit}")
    assert actions(policy.with_attachments("omit")) == ("omit", "omit", "omit", "block")
    assert policy.with_attachments("omit").digest != policy.with_attachments("mask").digest
