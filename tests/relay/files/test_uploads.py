"""Uploads as clients really send them, and as they get them wrong."""

import json
import socket
import tempfile
from urllib.parse import urlsplit

import anthropic
import openai
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from proxy.apis.framing import jsonl
from proxy.apis.framing.multipart import FormReader, FormWriter, Part
from proxy.relay.files import spool, uploads
from tests.support import files
from tests.support.files import line
from tests.support.provider import TOKEN
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL, eventually, keyed_teams

GOOD = files.jsonl([line("a", EMAIL), line("b", OTHER_EMAIL)])
MANY = files.jsonl(line(f"r{n}", f"{EMAIL} " + "Be kind. " * 200) for n in range(200))
PNG = b"\x89PNG\r\n\x1a\n\0\0" + bytes(range(256)) * 100
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
CORPUS = {"tokens": {"corpus": "kb"}}


def form(*parts):
    """Each part is a name and its content; `file` gets a file name."""
    body = b""
    for name, content in parts:
        named = f'name="{name}"' + '; filename="in.jsonl"' * (name == "file")
        body += f"--cut\r\ncontent-disposition: form-data; {named}\r\n\r\n".encode()
        body += content + b"\r\n"
    return body + b"--cut--\r\n"


def send(proxy, body, **headers):
    headers = {"content-type": "multipart/form-data; boundary=cut"} | headers
    return proxy.post(body, "/v1/files", headers=headers)


def batch_form(content):
    return form(("purpose", b"batch"), ("file", content))


@pytest.fixture
def streamed_early(monkeypatch):
    monkeypatch.setattr(uploads, "_SENT_WHOLE", 1000)


def test_a_bom_windows_line_ends_and_empty_lines_change_nothing(serve, store):
    proxy = serve()
    reply = send(proxy, batch_form(GOOD))
    clean = store.uploaded

    send(proxy, batch_form(b"\xef\xbb\xbf" + GOOD.replace(b"\n", b"\r\n \r\n").rstrip()))

    assert [store.uploaded] * 2 == list(store.contents.values()) == [clean] * 2
    assert reply.headers["x-coatcheck-masked"] == "email=2"


@pytest.mark.parametrize("content", [GOOD, MANY], ids=["small", "large"])
def test_the_fields_may_come_in_any_order(serve, provider, store, streamed_early, content):
    proxy = serve()
    purpose, file, extra = ("purpose", b"batch"), ("file", content), ("note", EMAIL.encode())

    for order in ((purpose, extra, file), (file, purpose, extra), (purpose, file, extra)):
        assert send(proxy, form(*order)).status_code == 200
        assert TOKEN.fullmatch(files.parts_of(provider.last)["note"].get_payload())

    (masked,) = set(store.contents.values())
    assert masked.count(b"\n") == content.count(b"\n")
    assert EMAIL.encode() not in masked


def test_a_file_that_waits_for_its_purpose_is_encrypted_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "_IN_MEMORY", 10)
    with (tmp_path / "spooled").open("w+b", buffering=0) as disk:
        monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: disk)
        held = spool.Spool()
        held.write(MANY)

        on_disk = (tmp_path / "spooled").read_bytes()
        assert len(on_disk) == len(MANY)
        assert EMAIL.encode() not in on_disk
        assert b"".join(held.pieces()) == MANY


@pytest.mark.parametrize(
    ("bad", "status", "cause"),
    [
        (f'{{"custom_id": "{EMAIL}"'.encode(), 400, "not valid JSON"),
        (b"[1]", 400, "must be a JSON object"),
        (b'{"custom_id": "caf\xe9"}', 400, "not UTF-8"),
        (b"[" * 5000, 400, "nested"),
        (line(7, "Hi"), 400, "`custom_id`"),
        (line("a", "Hi"), 400, "same `custom_id`"),
        (line("c", "Hi") | {"body": EMAIL}, 400, "`body`"),
        (line("c", "Hi") | {"method": EMAIL}, 400, "`method`"),
        (line("c", "Hi", f"/v1/{EMAIL}"), 400, "pass_routes"),
        (line("c", {"messages": [{"role": "user", "content": [IMAGE]}]}), 400, "attachments"),
        (line("c", {"input": [[1, 2]]}, "/v1/embeddings"), 400, "token ids"),
        (line("c", CARD), 403, "policy blocks"),
        (line("c", "x" * 900_000), 413, "limits.body_size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_refused_by_its_number(serve, provider, store, bad, status, cause):
    proxy = serve({"types": {"card": {"model": "block"}}}, limits={"body_size": 600_000})
    raw = bad if isinstance(bad, bytes) else json.dumps(bad).encode()

    reply = send(proxy, batch_form(GOOD + b"\r\n" + raw + b"\n"))

    message = reply.json()["error"]["message"]
    assert (reply.status_code, message[:20]) == (status, "Line 4 of the file: ")
    assert cause in message
    assert EMAIL not in message
    assert provider.received == []


def test_a_late_bad_line_leaves_no_file_and_no_value(serve, provider, store, streamed_early):
    proxy = serve()
    content = MANY + b"oops\n" + MANY * 30  # the client is still sending when it is refused

    with pytest.raises(openai.BadRequestError, match="Line 201 "):
        proxy.client().files.create(file=("in.jsonl", content), purpose="batch")

    assert provider.received == []
    records = proxy.records("request")
    assert any(record.get("masked") for record in records)
    assert (records[-1]["action"], records[-1]["code"]) == ("refused", "invalid_request")
    proxy.state.vault.sweep()
    assert proxy.state.vault.database.rows("SELECT * FROM vault_entries") == []


def test_the_providers_refusal_is_relayed(serve, provider, streamed_early):
    provider.answer = lambda _: web.json_response({"error": {"message": "Full."}}, status=429)

    with pytest.raises(openai.RateLimitError, match="Full"):
        serve().client().files.create(file=("in.jsonl", MANY), purpose="batch")


@pytest.mark.parametrize(
    ("body", "headers", "cause"),
    [
        (batch_form(MANY)[:-12], {}, "closing boundary"),
        (form(("file", GOOD)), {}, "`purpose` and `file`"),
        (form(("purpose", b"batch")), {}, "`purpose` and `file`"),
        (form(("purpose", b"batch"), ("file", MANY), ("file", GOOD)), {}, "two parts"),
        (form(("purpose", b"batch"), ("file", MANY), ("purpose", b"x")), {}, "two parts"),
        (form(("purpose", b"batch"), ("other", MANY)), {}, "a field of over"),
        (form(*((f"f{n}", b"") for n in range(100))), {}, "fields"),
        (b"--cut\r\nno colon\r\n\r\n", {}, "not valid multipart"),
        (b"{}", {"content-type": "application/json"}, "must be multipart"),
        (batch_form(GOOD), {"content-encoding": "gzip"}, "Content-Encoding"),
        (batch_form(MANY * 3), {}, "limits.upload_size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_form_is_refused(serve, provider, store, streamed_early, body, headers, cause):
    reply = send(serve(limits={"upload_size": 1_000_000}), body, **headers)

    assert 400 <= reply.status_code < 500
    assert cause in reply.json()["error"]["message"]
    assert provider.received == []


def test_a_text_is_masked_whole_in_the_corpus(serve, store):
    proxy = serve(CORPUS, teams=keyed_teams("a"))
    text = f"# Notes\r\n\r\nAsk {NAME} at {EMAIL}.\r\n" + "Größe. " * 3000 + EMAIL

    proxy.client("a-key").files.create(file=("notes", text.encode()), purpose="assistants")

    masked = store.uploaded.decode()
    assert not [value for value in (NAME, EMAIL) if value in masked]
    restored = proxy.post({"text": masked, "for": "display"}, "/coatcheck/v1/restore", "a-key")
    assert restored.json()["text"] == text


def test_training_data_is_masked_line_by_line_and_stays_json(serve, store):
    client = serve(CORPUS, teams=keyed_teams("a")).client("a-key")
    records = [{"messages": [{"role": "user", "content": EMAIL}]}, {"item": {"to": EMAIL}}]
    escaped = files.jsonl(records).replace(b"@", b"\\u0040")

    client.files.create(file=("train.JSONL", escaped), purpose="fine-tune")

    (token,) = set(TOKEN.findall(store.uploaded.decode()))
    assert files.parsed(store.uploaded) == json.loads(json.dumps(records).replace(EMAIL, token))


@pytest.mark.parametrize(
    ("policy", "file", "cause"),
    [
        ({"attachments": "allow"}, ("a.txt", EMAIL.encode()), "tokens.corpus"),
        (CORPUS, ("a.png", PNG), "attachments: allow"),
        (CORPUS, ("a.txt", b"%PDF-1.4 in plain ASCII"), "its content is a PDF"),
        (CORPUS | {"attachments": "allow"}, ("a.csv", "café".encode("cp1252")), "UTF-8"),
        (CORPUS | {"attachments": "allow"}, ("a.txt", EMAIL.encode("utf-16-le")), "UTF-8"),
    ],
)
def test_what_cannot_be_masked_is_refused(serve, provider, store, policy, file, cause):
    client = serve(policy, teams=keyed_teams("a")).client("a-key")

    with pytest.raises(openai.BadRequestError, match=cause):
        client.files.create(file=file, purpose="user_data")

    assert provider.received == []


def test_an_allowed_attachment_goes_as_it_is_under_a_scanned_name(serve, provider, store):
    client = serve({"attachments": "allow"}).client()

    file = client.files.create(file=(f"{EMAIL}.png", PNG), purpose="vision")

    part = files.parts_of(provider.last)["file"]
    assert (store.uploaded, part.get_content_type()) == (PNG, "image/png")
    assert (part.get_filename()[:3], part.get_filename()[-4:]) == ("id_", ".png")
    assert file.filename == f"{EMAIL}.png"


@given(st.text(min_size=1).filter(str.isprintable), st.binary(), st.integers(1, 50))
def test_a_form_reads_alike_however_it_is_cut(filename, content, size):
    writer = FormWriter()
    part = Part("file", "a" + filename.replace('"', "").replace(":", ""), "image/png")
    body = writer.begin(Part("purpose")) + b"x" + writer.begin(part) + content + writer.end
    reader = FormReader(writer.content_type)

    events = [e for at in range(0, len(body), size) for e in reader.feed(body[at : at + size])]

    reader.finish()
    assert b"".join(events[events.index(part) + 1 :]) == content


@given(st.lists(st.sampled_from([b"", b"\r", b"{}", b"x" * 70_000])), st.integers(1000, 200_000))
def test_lines_keep_their_numbers_however_they_are_cut(rows, size):
    content, lines = b"\n".join(rows), jsonl.Lines(70_000)

    found = [one for at in range(0, len(content), size) for one in lines.feed(content[at:][:size])]

    assert found + lines.finish() == [(n, row) for n, row in enumerate(rows, 1) if row.strip()]


def test_a_client_that_hangs_up_leaves_no_file(serve, provider, store, streamed_early):
    proxy = serve()
    head = "POST /v1/files HTTP/1.1\r\nhost: a\r\ncontent-length: 9999999\r\n"
    head += "content-type: multipart/form-data; boundary=cut\r\n\r\n"

    with socket.create_connection(("127.0.0.1", urlsplit(proxy.url).port)) as client:
        client.sendall(head.encode() + batch_form(MANY)[:-20])
        eventually(lambda: any(record.get("masked") for record in proxy.records("request")))
    eventually(lambda: not proxy.runtime.open)

    assert provider.received == []


def test_observe_mode_forwards_a_chunked_form_byte_for_byte(serve, provider, store):
    body = form(("file", MANY), ("purpose", b"batch"))
    headers = {"content-type": "multipart/form-data; boundary=cut"}

    serve({"mode": "observe"}).http.post("/v1/files", content=iter([body]), headers=headers)

    assert provider.last.raw == body


def test_anthropics_upload_has_no_purpose(serve, provider):
    provider.answer = lambda _: {"id": "file_1", "type": "file"}
    proxy = serve(CORPUS, teams=keyed_teams("a"))

    with anthropic.Anthropic(base_url=proxy.url, api_key="a-key") as client:
        client.beta.files.upload(file=("a.txt", EMAIL.encode(), "text/plain"))

    assert TOKEN.fullmatch(files.parts_of(provider.last)["file"].get_payload())


@pytest.mark.parametrize(
    ("asked", "cursor", "following"),
    [
        ("", "page_2", "page=page_2"),
        ("", None, "after_id=file_1"),
        ("before_id=file_9", None, "before_id=file_1"),
    ],
)
def test_anthropics_list_goes_on_past_another_teams_page(serve, provider, asked, cursor, following):
    proxy, version = serve(CORPUS, teams=keyed_teams("a", "b")), {"anthropic-version": "2023-06-01"}
    provider.answer = lambda _: {"id": "file_1"}
    proxy.client("a-key").files.create(file=("in.jsonl", GOOD), purpose="batch")
    provider.answer = lambda got: (
        {"data": [{"id": "file_2"}], "has_more": False}
        if got.path.endswith(following)
        else {"data": [{"id": "file_1"}], "has_more": True, "next_page": cursor}
    )

    listed = proxy.http.get(f"/v1/files?{asked}", headers={"x-api-key": "b-key", **version})

    assert listed.json()["data"] == [{"id": "file_2"}]
