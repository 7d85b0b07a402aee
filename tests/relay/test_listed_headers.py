"""The manual lists every header and query parameter that can reach a provider."""

import re
from pathlib import Path

from proxy.apis.providers import PROVIDERS
from proxy.relay import headers

PAGE = (Path(__file__).parents[2] / "docs" / "exempt-fields.md").read_text("utf-8")


def listed(heading):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    blocks = re.findall(r"(?s)```text\n(.*?)```", section)
    return [set(block.replace(",", " ").split()) for block in blocks]


def test_the_lists_are_those_in_the_code():
    own_headers = {name for provider in PROVIDERS.values() for name in provider.request_headers}
    own_parameters = {name for provider in PROVIDERS.values() for name in provider.query_keys}
    unsearched = headers._AS_THEY_ARE | own_headers - headers.JSON_LABELS
    searched = headers._FREE_TEXT | headers.JSON_LABELS | {f"{headers._FREE_TEXT_PREFIX}*"}

    assert listed("Headers") == [unsearched, searched]
    assert listed("Query parameters") == [headers._QUERY_KEYS | own_parameters]
