import base64

import pytest

from proxy.apis.anthropic import Messages
from proxy.apis.media import Carrier, File
from proxy.apis.openai.chat import Chat
from proxy.apis.openai.responses import Responses
from proxy.errors import RefusalError

BYTES = b"\xfb\xff original"
ENCODED = base64.b64encode(BYTES).decode()
PNG, PDF = File(b"new", "image/png"), File(b"new", "application/pdf")


def only_medium(api, body):
    (medium,) = api.read(body).media
    return medium


def user_says(*parts):
    return {"messages": [{"role": "user", "content": list(parts)}]}


def test_a_chat_file_gives_its_bytes_and_name_and_takes_several_parts():
    file = {"filename": "a.pdf", "file_data": f"data:application/PDF;base64,{ENCODED}"}
    body = user_says({"type": "file", "file": file}, {"type": "text", "text": "after"})
    medium = only_medium(Chat(), body)
    assert (medium.kind, medium.data(), medium.filename) == ("file", BYTES, "a.pdf")
    assert medium.media_type == "application/pdf"
    medium.replace([PDF, "legend", PNG])
    assert body == user_says(
        {"type": "file", "file": {"filename": "a.pdf", "file_data": PDF.as_data_url()}},
        {"type": "text", "text": "legend"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,bmV3"}},
        {"type": "text", "text": "after"},
    )


def test_a_document_in_a_tool_result_stays_a_document_and_ends_its_cached_prefix():
    source = {"type": "base64", "media_type": "application/msword", "data": ENCODED}
    cached = {"cache_control": {"type": "ephemeral"}}
    blocks = [{"type": "document", "title": "CV", "source": source, **cached}]
    body = user_says({"type": "tool_result", "tool_use_id": "t", "content": blocks})
    medium = only_medium(Messages(), body)
    assert (medium.kind, medium.filename, medium.data()) == ("document", "CV", BYTES)
    medium.replace(["its text", PNG])
    as_text = {"type": "text", "media_type": "text/plain", "data": "its text"}
    as_image = {"type": "base64", "media_type": "image/png", "data": "bmV3"}
    assert blocks == [
        {"type": "document", "title": "CV", "source": as_text},
        {"type": "image", "source": as_image, **cached},
    ]


def test_a_computers_screenshot_takes_only_new_bytes():
    shot = {"type": "computer_screenshot", "image_url": f"data:image/gif;base64,{ENCODED}"}
    medium = only_medium(Responses(), {"input": [{"type": "computer_call_output", "output": shot}]})
    assert not medium.is_replaceable
    medium.write(PNG)
    assert shot == {"type": "computer_screenshot", "image_url": "data:image/png;base64,bmV3"}


def test_ids_and_urls_have_no_bytes_but_can_give_way_to_a_note():
    parts = [
        {"type": "input_file", "file_id": "file-1"},
        {"type": "input_image", "image_url": "https://example.com/a.png", "file_id": None},
    ]
    body = {"input": [{"type": "function_call_output", "call_id": "c", "output": parts}]}
    by_id, by_url = Responses().read(body).media
    assert (by_id.file_id, by_id.is_inline, by_url.carrier) == ("file-1", False, Carrier.URL)
    assert by_url.url_slot.text == "https://example.com/a.png"
    by_id.replace(["one", "two"])
    by_url.replace(["three"])
    assert parts == [{"type": "input_text", "text": text} for text in ("one", "two", "three")]


@pytest.mark.parametrize(
    "spelt", [ENCODED.rstrip("="), f"{ENCODED[:4]}\r\n{ENCODED[4:]}", "-_8gb3JpZ2luYWw="]
)
def test_base64_is_read_however_it_is_spelt(spelt):
    assert only_medium(Chat(), {"messages": [{"images": [spelt]}]}).data() == BYTES


def test_what_is_not_base64_is_refused():
    with pytest.raises(RefusalError, match="an image that is not valid base64"):
        only_medium(Chat(), {"messages": [{"images": ["é!"]}]}).data()
