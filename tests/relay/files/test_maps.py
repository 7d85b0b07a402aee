"""Who gets a batch's values back, and for how long."""

import time

import httpx2
import openai
import pytest
from aiohttp import web

from proxy.relay.files.maps import LIFETIME
from proxy.tokens.entry import Entry
from proxy.vault.erasure import ScopeErasure, ValueErasure
from proxy.vault.types import NO_LOG, Link, ScopeId
from tests.support import files
from tests.support.files import line
from tests.support.provider import TOKEN
from tests.support.proxies import EMAIL, NAME, OTHER_EMAIL, digest, keyed_teams

LINES = [line("a", EMAIL), line("b", OTHER_EMAIL)]
RESTORED = {"a": EMAIL, "b": OTHER_EMAIL}
TEAMS = keyed_teams("other") | {"own": {"keys": {n: digest(n) for n in ("first", "second")}}}


def are_tokens(texts):
    return bool(texts) and all(TOKEN.fullmatch(text) for text in texts.values())


def stored_values(proxy):
    vault = proxy.state.vault
    rows = vault.database.rows("SELECT scope, slot, key_id, sealed FROM vault_entries")
    return " ".join(vault.entry(row).value for row in rows)


def test_results_are_restored_after_a_restart_and_the_inputs_deletion(serve, store):
    first = serve()
    batch = files.start(first.client(), LINES)
    first.client().files.delete(batch.input_file_id)
    first.stop()

    assert files.texts(serve().client(), batch) == RESTORED


def test_another_caller_restores_nothing(serve, store):
    proxy = serve(teams=TEAMS)
    first, second = proxy.client("first"), proxy.client("second")
    batch = files.start(first, LINES, metadata={"for": EMAIL})
    borrowed = files.start_from(second, batch.input_file_id)

    assert are_tokens(files.texts(second, batch))
    assert are_tokens(second.batches.retrieve(batch.id).metadata)
    assert are_tokens(files.texts(second, borrowed))
    assert are_tokens(files.texts(first, borrowed))
    assert files.texts(first, batch) == RESTORED


@pytest.mark.parametrize(
    "attempt",
    [
        lambda client, batch: client.batches.retrieve(batch["id"]),
        lambda client, batch: client.batches.cancel(batch["id"]),
        lambda client, batch: files.start_from(client, batch["input_file_id"]),
        *(
            lambda client, batch, verb=verb, key=key: getattr(client.files, verb)(batch[key])
            for verb in ("retrieve", "content", "delete")
            for key in ("input_file_id", "output_file_id")
        ),
    ],
)
def test_another_team_is_refused(serve, provider, store, attempt):
    proxy = serve(teams=TEAMS)
    batch = store.objects[files.start(proxy.client("first"), LINES).id]
    provider.received.clear()

    with pytest.raises(openai.BadRequestError) as refused:
        attempt(proxy.client("other-key"), batch)

    assert refused.value.code == "unknown_chain"
    asked = {(received.method, received.path) for received in provider.received}
    assert asked <= {("GET", f"/v1/files/{batch['output_file_id']}")}


def test_lists_leave_out_other_teams_and_still_page_to_the_end(serve, store):
    proxy = serve(teams=TEAMS)
    own, other = proxy.client("first"), proxy.client("other-key")
    older = store.add_file("from-before.txt", "assistants", b"")["id"]
    batches = [files.start(client, LINES).id for client in (own, other, other, other, own, other)]
    mine = [store.objects[name] for name in (batches[0], batches[4])]
    their_files = [batch[key] for batch in mine for key in ("input_file_id", "output_file_id")]

    assert [file.id for file in own.files.list(limit=2)] == [older, *their_files]
    assert [batch.id for batch in own.batches.list(limit=1)] == [batch["id"] for batch in mine]
    assert own.batches.list().model_extra["last_id"] == batches[4]


def test_results_are_restored_though_nobody_looked_at_the_batch(serve, store):
    client = serve().client()
    batch = store.objects[files.start(client, LINES).id]

    assert EMAIL in client.files.content(batch["output_file_id"]).text


def test_a_file_that_is_no_result_comes_as_the_provider_holds_it(serve, store):
    client = serve().client()
    batch = files.start(client, LINES)
    older = store.add_file("chart.png", "assistants_output", b"\x89PNG\r\n\0")

    assert client.files.content(batch.input_file_id).content == store.contents[batch.input_file_id]
    assert client.files.content(older["id"]).content == b"\x89PNG\r\n\0"


def test_an_erased_value_is_gone_from_texts_links_ids_and_names(serve, store):
    proxy = serve()
    client = proxy.client()
    link = f"https://crm.acme.example/?to={EMAIL}"
    lines = [*LINES, line(f"for {EMAIL}", f"{EMAIL} {link}", user=EMAIL)]
    file = client.files.create(file=("To_Mira_Holt.jsonl", files.jsonl(lines)), purpose="batch")
    batch = files.start_from(client, file.id)
    assert "holt" in stored_values(proxy)

    for value in (EMAIL, NAME):
        ValueErasure(proxy.state.vault, "default", value).run()

    said = files.texts(client, batch)
    assert (bool(TOKEN.fullmatch(said["a"])), said["b"]) == (True, OTHER_EMAIL)
    assert "holt" not in f"{said} {stored_values(proxy)} {client.files.list()}".lower()


def test_erasing_a_corpus_reaches_its_batches(serve, store):
    proxy = serve({"tokens": {"corpus": "kb"}}, teams=TEAMS)
    batch = files.start(proxy.client("first"), LINES)

    ScopeErasure(proxy.state.vault, "own", "corpus", "kb").run()

    assert are_tokens(files.texts(proxy.client("first"), batch))
    assert "@" not in stored_values(proxy)


def test_values_expire_however_often_they_are_read(serve, store, monkeypatch):
    proxy = serve(teams=TEAMS)
    batch, now = files.start(proxy.client("first"), LINES), time.time

    monkeypatch.setattr(time, "time", lambda: now() + LIFETIME - 3600)
    assert files.texts(proxy.client("first"), batch) == RESTORED
    monkeypatch.setattr(time, "time", lambda: now() + LIFETIME + 3600)
    proxy.state.vault.sweep()

    assert stored_values(proxy) == ""
    assert are_tokens(files.texts(proxy.client("first"), batch))
    with pytest.raises(openai.BadRequestError):
        proxy.client("other-key").batches.retrieve(batch.id)


def test_a_broken_download_never_looks_finished(serve, provider, store):
    proxy = serve()
    client = proxy.client()
    output = client.batches.retrieve(files.start(client, LINES).id).output_file_id

    async def break_off(received):
        response = web.StreamResponse()
        await response.prepare(received.request)
        await response.write(store.contents[output] * 1000)
        received.request.transport.close()
        return response

    provider.answer = break_off
    with pytest.raises((httpx2.RemoteProtocolError, httpx2.HTTPStatusError)):
        path, key = f"/v1/files/{output}/content", {"authorization": "Bearer sk-test"}
        proxy.http.get(path, headers=key).raise_for_status()


def test_a_map_of_version_1_still_opens(serve, store, monkeypatch):
    monkeypatch.setenv("COATCHECK_KEY", "k" * 32)
    proxy = serve(teams=TEAMS)
    token = "{{email:e_001:0123456789ab}}"
    link = "https://crm.acme.example/?to="
    entries = [
        Entry(EMAIL, "email", "e_001", "0123456789ab", token, frozenset(["email"])),
        Entry("a_b\0a_b\0a b", "text", "id_1", "", "", frozenset(["text"])),
        Entry(f"{link}{EMAIL}\0\0", "text", "", "", "", frozenset(["text"])),
    ]
    settings = [["/v1/chat/completions", False, None, None]]
    index = {"settings": settings, "ranges": {"id_50de1892207e567634c9c3cb": [0, 3, 0]}}
    lines = ["m1", time.time() + 3600, 1, None]
    holding = {"version": 1, "labels": None, "lines": lines, "is_results": True}
    result = {"custom_id": "id_1", "response": {"body": files.says(link + token)}}
    file_id = store.add_file("out.jsonl", "batch_output", files.jsonl([result]))["id"]
    vault = proxy.state.vault
    vault.append(ScopeId("own", "chain", "map m1", "first"), NO_LOG, entries, {}, 3600)
    vault.put_link("map-index", "m1 0", Link("own", "first", index), 3600)
    vault.put_link("file", file_id, Link("own", "first", holding), 3600)

    (restored,) = files.parsed(proxy.client("first").files.content(file_id).content)

    assert restored == {"custom_id": "a_b", "response": {"body": files.says(link + EMAIL)}}
