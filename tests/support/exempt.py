"""Holds a format to the paths that docs/exempt-fields.md lists for it."""

import copy
import re
from pathlib import Path

from proxy.apis import jsonio
from proxy.errors import RefusalError
from proxy.masking.cache import SpanCache
from proxy.masking.plan import mask_alone
from proxy.masking.scan import PromptScan
from proxy.tokens.minting import Signer
from tests.support.attachments import read_attachments
from tests.support.boundary import policy_of
from tests.support.planting import matches, plantings
from tests.support.proxies import EMAIL

_PAGE = Path(__file__).parents[2] / "docs" / "exempt-fields.md"


def mask(api, body, **policy):
    """The body as the provider would get it, and what restoring needs."""
    body = copy.deepcopy(body)
    prompt, policy = api.read(body), policy_of(**policy)
    read_attachments(prompt, policy)
    survey = PromptScan(prompt, policy, SpanCache())
    return body, mask_alone(survey, Signer(b"key", "caller"), api)[1]


def assert_only_listed_paths_leak(heading, api, *request_types):
    section = _PAGE.read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    exempt, *media = (block.split() for block in re.findall(r"(?s)```text\n(.*?)```", section))
    planted = [planting for kind in request_types for planting in plantings(kind, EMAIL)]

    always = _leaks(api, planted, "block")
    _assert_same(always, exempt)
    _assert_same(_leaks(api, planted, "allow") - always, media[0] if media else [])


def _leaks(api, planted, attachments):
    paths = set()
    for path, body in planted:
        try:
            sent, _ = mask(api, body, attachments=attachments)
        except RefusalError as refusal:
            assert (refusal.code, attachments) == ("not_inspectable", "block"), path
        else:
            paths |= {path} if EMAIL.encode() in jsonio.dumps(sent) else set()
    return paths


def _assert_same(paths, patterns):
    unlisted = sorted(path for path in paths if not any(matches(path, p) for p in patterns))
    unused = [p for p in patterns if not any(matches(path, p) for path in paths)]
    assert not unlisted, f"sent unmasked: {unlisted}"
    assert not unused, f"listed, but not exempt: {unused}"
