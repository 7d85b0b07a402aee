"""The records that carry a request's or a reply's text do not print it."""

import dataclasses
import pkgutil

import pytest

from tests.support.proxies import EMAIL

CARRIERS = [
    "apis.framing.base:Event",
    "apis.framing.jsonl:Line",
    "apis.framing.multipart:Part",
    "apis.media:File",
    "apis.media:Part",
    "apis.openai.responses.calls:_Copies",
    "apis.openai.responses.held:Outgoing",
    "attachments.layout.passages:MaskedRuns",
    "attachments.office.package:Link",
    "attachments.pdf.runs:_Characters",
    "attachments.webpages:Rendered",
    "explain.trial:Delivery",
    "formats.cells:Source",
    "formats.forms:_Row",
    "relay.files.contents:_ParsedLine",
    "restoring.text:Placed",
    "restoring.text:_Replacement",
    "storage.name_forms:Name",
]


@pytest.mark.parametrize("name", CARRIERS)
def test_no_repr_holds_the_text_that_it_carries(name):
    carrier = pkgutil.resolve_name(f"proxy.{name}")
    if dataclasses.is_dataclass(carrier):
        fields = [field.name for field in dataclasses.fields(carrier) if field.init]
    else:
        fields = carrier._fields

    assert EMAIL not in repr(carrier(**dict.fromkeys(fields, EMAIL)))
