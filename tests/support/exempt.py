"""Holds a format to the fields that docs/exempt-fields.md lists for it."""

import copy
import re
from fnmatch import fnmatchcase
from itertools import pairwise, product
from pathlib import Path

from proxy.apis import jsonio
from proxy.errors import RefusalError
from proxy.masking.cache import SpanCache
from proxy.masking.plan import mask_alone
from proxy.masking.scan import PromptScan
from proxy.tokens.minting import Signer
from tests.support.attachments import read_attachments
from tests.support.boundary import policy_of
from tests.support.planting import plantings
from tests.support.proxies import EMAIL

_PAGE = Path(__file__).parents[2] / "docs" / "exempt-fields.md"
_ROOT = "the request"


def mask(api, body, **policy):
    """The body as the provider would get it, and what restoring needs."""
    body = copy.deepcopy(body)
    prompt, policy = api.read(body), policy_of(**policy)
    read_attachments(prompt, policy)
    scan = PromptScan(prompt, policy, SpanCache())
    return body, mask_alone(scan, Signer(b"key", "caller"), api)[1]


def assert_only_listed_paths_leak(heading, api, *request_types, spelt=str):
    """`api` may be a function of the request's type. `spelt` respells the page's names."""
    section = _PAGE.read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    exempt, _, media = section.partition("\n### Media\n")
    exempt_rows, media_rows = _rows(exempt, spelt), _rows(media, spelt)
    always, if_allowed = set(), set()
    for kind in request_types:
        planted, reader = list(plantings(kind, EMAIL)), api(kind) if callable(api) else api
        always |= _leaks(reader, planted, "block")
        if_allowed |= _leaks(reader, planted, "allow")

    _assert_same(always, exempt_rows)
    _assert_same({path for path in if_allowed if not _is_listed(path, exempt_rows)}, media_rows)


def _rows(text, spelt):
    """Each row's objects and fields."""
    cells = re.findall(r"(?m)^\| ([`t].*) \| (`.*) \|$", text)
    return [
        tuple([spelt(name.strip("`")) for name in cell.split(", ")] for cell in row)
        for row in cells
    ]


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


def _is_at(path, holder, field):
    """Whether a planting's path, such as `messages[tool].content`, is this field of this object."""
    steps = [[_ROOT], *(re.findall(r"[^][]+", step) for step in path.split("."))]
    places = list(pairwise(steps))
    candidates = places[:-1] if field.endswith(".*") else places[-1:]
    return any(
        inner[0] == field.removesuffix(".*") and any(fnmatchcase(name, holder) for name in outer)
        for outer, inner in candidates
    )


def _is_listed(path, rows):
    return any(_is_at(path, *pair) for row in rows for pair in product(*row))


def _assert_same(paths, rows):
    unlisted = sorted(path for path in paths if not _is_listed(path, rows))
    assert not unlisted, f"sent unmasked: {unlisted}"
    for holders, fields in rows:
        used = {pair for pair in product(holders, fields) if any(_is_at(p, *pair) for p in paths)}
        unused = {*holders, *fields} - {name for pair in used for name in pair}
        assert not unused, f"listed, but not exempt: {unused}"
