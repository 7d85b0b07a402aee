"""Without its vault or trail the proxy sends nothing, and it resumes without a restart."""

import socket
import sqlite3
import sys
import threading
from contextlib import closing

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from tests.operations.checks import assert_refused, assert_settles
from tests.operations.sockets import body, join
from tests.support import chat
from tests.support.proxies import EMAIL, OTHER_EMAIL, eventually, keyed_teams

POLICY = {"detect": {"names": "off"}, "corpora": ["kb"]}
SESSION = {"x-coatcheck-session": "s"}
SCOPES = [{}, SESSION, {"x-coatcheck-corpus": "kb"}]


def assert_outage_is_survived(proxy, provider, begin, end):
    def post(text, scope):
        return proxy.post(body(text), key="ops-key", headers=scope)

    post(EMAIL, SESSION)
    token = provider.last.tokens[0]

    begin()
    for scope in SCOPES:
        reply = post(OTHER_EMAIL, scope)
        assert_refused(reply, 503, "storage_unavailable")
        assert reply.headers["retry-after"] == "1"
    assert len(provider.received) == 1
    assert proxy.http.get("/healthz").status_code == 200
    assert proxy.http.get("/readyz").status_code == 503

    end()
    eventually(lambda: proxy.http.get("/readyz").status_code == 200)
    for scope in SCOPES:
        assert OTHER_EMAIL in post(OTHER_EMAIL, scope).text
    provider.answer = lambda got: chat.reply(got, token)
    assert EMAIL in post("Who was it?", SESSION).text


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk(serve, provider):
    import resource

    proxy = serve(POLICY, flags=[], teams=keyed_teams("ops"))
    pid, limit = proxy.process.pid, resource.RLIMIT_FSIZE
    usual = resource.prlimit(pid, limit)

    assert_outage_is_survived(
        proxy,
        provider,
        lambda: resource.prlimit(pid, limit, (1, usual[1])),
        lambda: resource.prlimit(pid, limit, usual),
    )


def test_a_lost_database(postgres_url, listen, serve, provider):
    database, lost = conninfo_to_dict(postgres_url), threading.Event()

    def carry(client):
        if not lost.is_set():
            with socket.create_connection((database["host"], database.get("port", 5432))) as onward:
                join(client, onward)

    def lose():
        lost.set()
        relay.cut()
        assert proxy.http.get("/readyz").status_code == 503

    relay = listen(carry)
    url = f"{postgres_url}&host=127.0.0.1&port={relay.port}"
    proxy = serve(POLICY, vault=url, teams=keyed_teams("ops"))

    assert_outage_is_survived(proxy, provider, lose, lost.clear)
    assert_settles(proxy)


def test_a_locked_trail_is_not_ready(serve):
    proxy = serve(POLICY)
    with closing(sqlite3.connect(proxy.config_path.parent / "data" / "audit.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        reply = proxy.http.get("/readyz")
    assert reply.status_code == 503
    assert "the audit trail cannot be written" in reply.json()["status"]
    eventually(lambda: proxy.http.get("/readyz").status_code == 200)


def test_a_ping_that_never_returns_is_not_waited_for(serve, monkeypatch):
    thawed = threading.Event()
    monkeypatch.setattr("proxy.vault.vault.Vault.ping", lambda _: thawed.wait())
    proxy = serve(POLICY)
    assert proxy.http.get("/readyz").status_code == 503
    thawed.set()
    eventually(lambda: proxy.http.get("/readyz").status_code == 200)


def test_a_read_only_database_is_not_ready(postgres_url, serve):
    name = conninfo_to_dict(postgres_url)["options"].rpartition("=")[2]
    proxy = serve(POLICY, vault=f"{postgres_url}&application_name={name}")
    for database in (proxy.state.vault.database, proxy.state.trail.chain.database):
        database._settings["options"] += " -cdefault_transaction_read_only=on"
    with psycopg.connect(postgres_url, autocommit=True) as admin:  # as a failover does
        query = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
        admin.execute(f"{query} WHERE application_name = %s", [name])
    assert proxy.post(EMAIL).status_code == 503
    assert proxy.http.get("/readyz").status_code == 503


def test_a_rejected_policy_edit_is_a_metric_and_the_worker_stays_ready(serve):
    def rejected():
        return 'coatcheck_policy_rejected{team="default"} 1.0' in proxy.http.get("/metrics").text

    proxy = serve(POLICY)
    policy = proxy.config_path.parent / "policies" / "own.yaml"
    good = policy.read_text()
    assert not rejected()
    policy.write_text(good + "mood: observe\n")
    eventually(rejected)
    assert proxy.http.get("/readyz").status_code == 200
    policy.write_text(good + "mode: observe\n")
    eventually(lambda: not rejected())
    eventually(lambda: proxy.records("policy_load")[-1]["mode"] == "observe")
