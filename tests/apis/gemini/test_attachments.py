"""Files in a function's response, where Gemini takes no text part."""

import pytest
from google.genai import types

from tests.support import gemini
from tests.support.documents import pdf, picture, saved
from tests.support.proxies import EMAIL

FILES = {"image/png": lambda: saved(picture(EMAIL)), "application/pdf": lambda: pdf([EMAIL])}


@pytest.mark.parametrize("media_type", FILES)
def test_an_omitted_file_becomes_a_picture_of_a_note(serve, provider, media_type):
    provider.answer = lambda _: gemini.whole("Done")
    file = types.FunctionResponsePart.from_bytes(data=FILES[media_type](), mime_type=media_type)
    result = types.Part.from_function_response(name="read", response={}, parts=[file])

    with gemini.client(serve({"attachments": "omit"}, teams=gemini.TEAMS)) as sdk:
        gemini.ask(sdk, [types.Content(role="user", parts=[result])])

    [part] = provider.last.json["contents"][0]["parts"][0]["functionResponse"]["parts"]
    sent = types.FunctionResponsePart.model_validate(part).inline_data
    assert sent.mime_type == "image/png"
    assert sent.data.startswith(b"\x89PNG")
    assert sent.data != file.inline_data.data
