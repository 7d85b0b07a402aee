"""Attachments in requests, as the provider gets them."""

import base64
import json

import anthropic
import pytest

from tests.support import chat, files
from tests.support.attachments import InlineWorkers
from tests.support.documents import (
    DOCX,
    data_url,
    docx,
    from_data_url,
    ids,
    paragraph,
    pdf,
    picture,
    saved,
    seen,
    shows_only,
    text_layer,
)
from tests.support.provider import TOKEN
from tests.support.proxies import EMAIL, NAME, OTHER_EMAIL, keyed_teams

LETTER = pdf([f"Write to {EMAIL} today."])
SCREENSHOT = saved(picture(f"Mail {EMAIL}", width=340))
KEY = "ghp_" + "Ix7mQ2vK9pLr4TzW8bNc3dFh6sYa1eUg5jRk"


@pytest.fixture
def serve(serve):
    def start(*arguments, **settings):
        proxy = serve(*arguments, **settings)
        proxy.workers = proxy.runtime.files.workers = InlineWorkers()
        return proxy

    return start


def file_part(data=LETTER, name="letter.pdf", media_type="application/pdf"):
    return {"type": "file", "file": {"filename": name, "file_data": data_url(data, media_type)}}


def image_part(url=None):
    return {"type": "image_url", "image_url": {"url": url or data_url(SCREENSHOT, "image/png")}}


def text_part(text):
    return {"type": "text", "text": text}


def asking(*parts):
    return {"model": "m", "messages": [chat.user(list(parts))]}


def sent_parts(provider):
    return next(m["content"] for m in provider.last.json["messages"] if m["role"] == "user")


@pytest.fixture(autouse=True)
def _says_ok(provider):
    provider.answer = lambda got: chat.reply(got, "ok")


def test_a_pdf_shares_the_requests_tokens_and_they_are_restored(serve, provider, stream):
    def quote_the_file(got):
        [page] = text_layer(
            from_data_url(got.json["messages"][-1]["content"][1]["file"]["file_data"])
        )
        return chat.reply(got, page)

    provider.answer, proxy = quote_the_file, serve()
    parts = [text_part(f"Is it {OTHER_EMAIL} or {EMAIL}?"), file_part(name="Mira_Holt_lease.pdf")]

    reply = chat.ask(proxy.client(), [chat.user(parts)], stream=stream)

    question, file = sent_parts(provider)
    assert reply.content == f"Write to {EMAIL} today."
    assert ids(question["text"]) == "Is it <e_001> or <e_002>?"
    assert ids(text_layer(from_data_url(file["file"]["file_data"]))[0]) == "Write to <e_002> today."
    assert ids(file["file"]["filename"]) == "<p_001>_lease.pdf"
    [record] = proxy.records("request")
    assert (record["attachments"], record.get("unread", {})) == ({"file": [len(LETTER)]}, {})


def test_a_resent_file_is_read_once_and_gives_the_same_bytes_on_any_worker(serve, provider):
    proxy, other = serve(), serve()
    turn = asking(file_part())
    proxy.post(turn)
    first, calls = sent_parts(provider), list(proxy.workers.calls)
    turn["messages"] += [{"role": "assistant", "content": "ok"}, chat.user(f"And {OTHER_EMAIL}?")]

    for each in (proxy, other):
        each.post(turn)
        assert sent_parts(provider) == first
    assert proxy.workers.calls == calls == ["count_pages", "read_page", "paint_page"]


def test_responses_gets_a_word_file_in_a_tool_result_as_text(serve, provider):
    provider.answer = lambda _: {"id": "resp_1", "object": "response", "output": []}
    file = {"filename": "a.docx", "file_data": data_url(docx(paragraph(EMAIL)), DOCX)}
    result = {
        "type": "function_call_output",
        "call_id": "c",
        "output": [{"type": "input_file", **file}],
    }

    serve().post({"model": "m", "input": [result]}, "/v1/responses")

    [part] = provider.last.json["input"][-1]["output"]
    assert (part["type"], ids(part["text"])) == ("input_text", "File: a.docx\n\n<e_001>")


def test_messages_keeps_documents_in_place_and_follows_a_picture_with_its_tokens(serve, provider):
    def source(data, media_type):
        return {"type": "base64", "media_type": media_type, "data": base64.b64encode(data).decode()}

    provider.answer = lambda _: {"id": "m", "type": "message", "role": "assistant", "content": []}
    document = {"type": "document", "source": source(LETTER, "application/pdf")}
    document |= {"citations": {"enabled": True}, "cache_control": {"type": "ephemeral"}}
    image = {"type": "image", "source": source(SCREENSHOT, "image/png")}
    result = {"type": "tool_result", "tool_use_id": "t", "content": [image]}
    proxy = serve({"attachments": "mask"})

    with anthropic.Anthropic(base_url=proxy.url, api_key="k") as client:
        client.messages.create(model="m", max_tokens=9, messages=[chat.user([result, document])])

    new_result, new_document = sent_parts(provider)
    new_image, legend = new_result["content"]
    assert shows_only(base64.b64decode(new_image["source"]["data"]), "Mail", "e_001")
    assert ids(legend["text"]).endswith("\ne_001 = <e_001>")
    assert new_document | {"source": 0} == document | {"source": 0}
    assert text_layer(base64.b64decode(new_document["source"]["data"]))[0].count("{{email") == 1


def test_a_secret_from_pixels_is_redacted_until_the_session_holds_it_as_text(serve, provider):
    misread = picture(f"TOKEN={KEY.replace('I', 'l')}", width=520)
    shot, session = image_part(data_url(saved(misread), "image/png")), {"x-coatcheck-session": "s"}
    proxy = serve({"attachments": "mask"})

    proxy.post(asking(shot), headers=session)
    [image] = sent_parts(provider)
    assert "SECRET" in seen(from_data_url(image["image_url"]["url"]))

    provider.answer = lambda got: chat.reply(got, got.token("secret"))
    reply = proxy.post(asking(shot, text_part(f"TOKEN={KEY}")), headers=session)
    _, legend, text = sent_parts(provider)
    assert TOKEN.findall(legend["text"]) == TOKEN.findall(text["text"]) == provider.last.tokens
    assert reply.json()["choices"][0]["message"]["content"] == KEY


def test_a_value_known_from_text_is_hidden_in_a_picture_even_if_misread(serve, provider):
    shot = saved(picture("Did you try 0tter-PIum again", width=300))
    parts = text_part("password: Otter-Plum"), image_part(data_url(shot, "image/png"))

    serve({"attachments": "mask"}).post(asking(*parts))

    _, image, legend = sent_parts(provider)
    shown = seen(from_data_url(image["image_url"]["url"]))
    assert ("again" in shown, "tter" in shown) == (True, False)
    assert ids(legend["text"]).endswith("s_001 = <s_001>")


AUDIO = {"type": "input_audio", "input_audio": {"data": "UklGRg==", "format": "wav"}}
LINKED = image_part("https://pictures.example/a.png")
UNKNOWN_ID = {"type": "file", "file": {"file_id": "file-elsewhere"}}
DAMAGED = file_part(LETTER[:99])


@pytest.mark.parametrize(
    ("setting", "outcomes"),
    [
        ({}, "masked refused refused refused refused refused"),
        ("block", "refused refused refused refused refused refused"),
        ("omit", "note note note note note note"),
        ("allow", "same same same same same same"),
        ({"images": "omit", "other": "allow"}, "masked note same same same refused"),
        ({"other": "mask", "unreadable": "omit"}, "masked refused note note note note"),
    ],
)
def test_each_group_follows_its_rule(serve, provider, setting, outcomes):
    proxy = serve({"attachments": setting})

    def outcome(part):
        reply = proxy.post(asking(part))
        if reply.status_code != 200:
            assert reply.json()["error"]["code"] == "not_inspectable"
            return "refused"
        [sent] = sent_parts(provider)
        return (
            "same" if sent == part else "note" if "left out" in sent.get("text", "") else "masked"
        )

    parts = file_part(), image_part(), AUDIO, LINKED, UNKNOWN_ID, DAMAGED
    assert [outcome(part) for part in parts] == outcomes.split()


def test_a_pdf_cannot_pass_unread_as_an_allowed_image(serve, provider):
    proxy = serve({"attachments": {"images": "allow"}})
    reply = proxy.post(asking(image_part(data_url(LETTER, "image/png"))))
    assert (reply.status_code, provider.received) == (400, [])


def test_a_computers_screenshot_is_masked_or_replaced_by_a_picture_of_a_note(serve, provider):
    provider.answer = lambda _: {"id": "resp_1", "object": "response", "output": []}
    output = {"type": "computer_screenshot", "image_url": data_url(SCREENSHOT, "image/png")}
    body = {"input": [{"type": "computer_call_output", "call_id": "c", "output": output}]}

    def sent(action):
        serve({"attachments": action}, folder=action).post(body, "/v1/responses")
        items = provider.last.json["input"]
        [url] = (item["output"]["image_url"] for item in items if "output" in item)
        return from_data_url(url), ids(json.dumps(items[-1]))

    shown, last_item = sent("mask")
    assert shows_only(shown, "Mail", "e_001")
    assert "e_001 = <e_001>" in last_item
    assert shows_only(sent("omit")[0], "left out")


def test_under_allow_only_a_presigned_url_goes_unscanned(serve, provider):
    query = f"X-Amz-Credential=AKIAIOSFODNN7EXAMPL3&X-Amz-Signature={'c0ffee12' * 8}"
    signed = f"https://b.s3.example/a.png?{query}"
    parts = image_part(signed), image_part(f"https://pictures.example/?of={EMAIL}")

    serve({"attachments": "allow"}).post(asking(*parts))

    first, second = (part["image_url"]["url"] for part in sent_parts(provider))
    assert (first, ids(second)) == (signed, "https://pictures.example/?of=<e_001>")


def test_observe_mode_sends_the_original_and_records_what_is_in_it(serve, provider):
    proxy = serve({"mode": "observe"})
    proxy.post(asking(file_part()))
    assert sent_parts(provider) == [file_part()]
    assert "email:e_001" in json.dumps(proxy.records("request"))


def test_a_batch_line_has_its_file_masked_and_its_result_restored(serve, provider):
    def quote_the_file(line):
        [part] = line["body"]["messages"][-1]["content"]
        return files.says(text_layer(from_data_url(part["file"]["file_data"]))[0])

    store = provider.answer = files.Store(quote_the_file)
    client = serve().client()

    batch = files.start(client, [files.line("a", asking(file_part()))])

    assert file_part()["file"]["file_data"].encode() not in store.uploaded
    assert files.texts(client, batch) == {"a": f"Write to {EMAIL} today."}


def upload(proxy, provider, name, data, key="sk-test"):
    """The id, and the part that the provider got."""
    provider.answer = files.Store()
    file = proxy.client(key).files.create(file=(name, data), purpose="user_data")
    return file.id, files.parts_of(provider.last)["file"]


@pytest.mark.parametrize("style", ["capability", "short"])
def test_an_uploads_tokens_are_restored_for_a_request_that_names_it(serve, provider, style):
    proxy = serve({"tokens": {"style": style}})
    file_id, part = upload(proxy, provider, "a.pdf", pdf([f"From {EMAIL} for {NAME}."]))
    [page] = text_layer(part.get_content())
    provider.answer = lambda got: chat.reply(got, f"{page} {sent_parts(provider)[1]['text']}")

    question = text_part(f"Is {OTHER_EMAIL} or {EMAIL} in it?")
    reply = proxy.post(asking({"type": "file", "file": {"file_id": file_id}}, question))

    assert "larkfield" not in page + provider.last.text
    assert provider.last.tokens[-1] == TOKEN.findall(page)[0]  # one value, one token
    content = reply.json()["choices"][0]["message"]["content"]
    assert content == f"From {EMAIL} for {NAME}. {question['text']}"


def test_a_chain_restores_a_file_that_an_earlier_turn_named(serve, provider):
    proxy = serve()
    file_id, part = upload(proxy, provider, "a.docx", docx(paragraph(EMAIL)))
    assert (part.get_filename(), part.get_content_type()) == ("a.docx.txt", "text/plain")
    text = {"type": "output_text", "text": part.get_content(), "annotations": []}
    output = [{"type": "message", "id": "msg_1", "role": "assistant", "content": [text]}]
    provider.answer = lambda _: {"id": f"resp_{len(provider.received)}", "output": output}

    named = [chat.user([{"type": "input_file", "file_id": file_id}])]
    first = proxy.post({"input": named}, "/v1/responses").json()
    second = proxy.post({"input": "Again", "previous_response_id": first["id"]}, "/v1/responses")

    assert TOKEN.fullmatch(text["text"])
    assert second.json()["output"][0]["content"][0]["text"] == EMAIL


def test_another_teams_upload_counts_as_other(serve, provider):
    proxy = serve(teams=keyed_teams("a", "b"))
    file_id, _ = upload(proxy, provider, "a.pdf", LETTER, "a-key")
    reply = proxy.post(asking({"type": "file", "file": {"file_id": file_id}}), key="b-key")
    assert reply.json()["error"]["code"] == "not_inspectable"


def test_gemini_gets_a_masked_pdf(serve, provider):
    provider.answer = lambda _: {"candidates": []}
    blob = {"mime_type": "application/pdf", "data": base64.urlsafe_b64encode(LETTER).decode()}
    proxy = serve(teams={"default": {"upstream": {"gemini": "main"}}})

    proxy.post(
        {"contents": [{"parts": [{"inlineData": blob}]}]}, "/v1beta/models/m:generateContent"
    )

    [part] = provider.last.json["contents"][0]["parts"]
    [page] = text_layer(base64.b64decode(part["inlineData"]["data"]))
    assert ids(page) == "Write to <e_001> today."


def test_an_uploaded_picture_is_painted_and_its_labels_are_explained(serve, provider):
    proxy = serve({"attachments": "mask"})
    file_id, part = upload(proxy, provider, "shot.png", SCREENSHOT)
    provider.answer = lambda got: chat.reply(got, got.token("email"))

    reply = proxy.post(asking({"type": "file", "file": {"file_id": file_id}}))

    assert shows_only(part.get_content(), "Mail")
    assert reply.json()["choices"][0]["message"]["content"] == EMAIL


def test_an_observed_upload_goes_unchanged(serve, provider):
    proxy = serve({"mode": "observe"})
    _, part = upload(proxy, provider, "a.pdf", LETTER)
    assert part.get_content() == LETTER
    assert "email:e_" in json.dumps(proxy.records("request"))
