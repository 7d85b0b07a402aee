import logging

import pytest

from proxy.audit.record import Record
from proxy.audit.summaries import BLOCK
from proxy.errors import StorageError
from proxy.server.console import playground, trail
from tests.support.proxies import CARD, EMAIL, eventually, keyed_teams


def explain(proxy, **case):
    return proxy.http.post("/console/api/explain", json={"team": "default", "text": "", **case})


def test_every_answer_has_a_strict_policy_and_is_not_cached(serve):
    proxy = serve()
    for path in ("", "/static/main.js", "/api/records", "/static/site.py"):
        headers = proxy.http.get(f"/console{path}").headers
        assert headers["content-security-policy"].startswith("default-src 'none';")
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["cache-control"] == "no-store"
    assert proxy.http.get("/console/static/site.py").status_code == 404
    assert proxy.http.get("/console/", follow_redirects=True).url.path == "/console"


def test_the_playground_stores_logs_and_forwards_nothing(serve, provider, caplog):
    proxy = serve("billing")
    forwarded = []
    provider.answer = forwarded.append
    before = proxy.records()
    caplog.set_level(logging.DEBUG, "coatcheck")
    caplog.clear()
    assert explain(proxy, text=f"card {CARD}").json()["display"]["text"] == "card **** 5676"
    assert (proxy.records(), forwarded, caplog.records) == (before, [], [])


def test_the_playground_leaves_the_event_loop_free(serve, monkeypatch):
    proxy = serve()
    real, health = playground.explain, []

    def busy(*case, **options):
        health.append(proxy.http.get("/healthz", timeout=5).status_code)
        return real(*case, **options)

    monkeypatch.setattr(playground, "explain", busy)
    assert explain(proxy).status_code == 200
    assert health == [200]


def test_the_playground_refuses_bad_input_with_its_cause(serve):
    proxy = serve()
    for case, status, cause in (
        ({"team": "nobody"}, 400, "`team`"),
        ({"team": []}, 400, "`team`"),
        ({"text": 5}, 400, "`text`"),
        ({"tool": ""}, 400, "`tool`"),
        ({"tool": "t", "text": f"{{{EMAIL}"}, 400, "line 1, column 2"),
        ({"tool": "t", "text": "[" * 50_000}, 400, "nested"),
        ({"text": "a" * (playground.LONGEST_TEXT + 1)}, 413, "100,000 characters"),
        ({"padding": "a" * 1_400_000}, 413, "100,000 characters"),
    ):
        reply = explain(proxy, **case)
        assert reply.status_code == status
        assert cause in reply.json()["error"]["message"]
        assert EMAIL not in reply.text
    assert proxy.http.post("/console/api/explain", data={"text": "a"}).status_code == 415


def test_a_lone_surrogate_comes_back(serve):
    reply = serve().post({"team": "default", "text": "a \ud800"}, "/console/api/explain")
    assert reply.json()["model"]["text"] == "a \ud800"


@pytest.mark.parametrize(("error", "status"), [(StorageError("gone"), 503), (KeyError(EMAIL), 500)])
def test_a_failure_quotes_nothing(serve, monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(trail, "page", fail)
    reply = serve().http.get("/console/api/records")
    assert reply.status_code == status
    assert EMAIL not in reply.text


def test_a_bad_filter_is_named(serve):
    proxy = serve()
    for name in ("since", "until", "before"):
        reply = proxy.http.get("/console/api/records", params={name: "²"})
        assert reply.status_code == 400
        assert name in reply.json()["error"]["message"]


def test_the_overview_covers_summarised_blocks_and_paging_misses_nothing(serve, monkeypatch):
    monkeypatch.setattr(trail, "PAGE", 4)
    proxy = serve()
    proxy.state.trail.append([Record("request", "a")] * 12 + [Record("request", "b")] * 3 * BLOCK)

    teams = proxy.http.get("/console/api/overview").json()["teams"]
    assert (teams["a"]["requests"], teams["b"]["requests"]) == (12, 3 * BLOCK)

    pages = [proxy.http.get("/console/api/records?team=a").json()]
    while before := pages[-1]["before"]:
        pages.append(proxy.http.get(f"/console/api/records?team=a&before={before}").json())
    assert [len(page["records"]) for page in pages] == [4, 4, 4]
    expected = [record["seq"] for record in proxy.records() if record["team"] == "a"]
    assert [record["seq"] for page in pages for record in page["records"]] == expected[::-1]


def test_a_browser_that_is_not_on_loopback_gets_a_page(serve):
    reply = serve().http.get("/console", headers={"host": "pages.example", "accept": "text/html"})
    assert (reply.status_code, reply.headers["cache-control"]) == (403, "no-store")
    assert "<h1>The console is served on loopback only" in reply.text


def test_one_worker_finds_what_another_turned_away(serve):
    first, second = (serve(teams=keyed_teams("a")) for _ in range(2))
    query = {"request_id": first.post("Hi", key="wrong").headers["x-coatcheck-request-id"]}
    [record] = eventually(
        lambda: second.http.get("/console/api/records", params=query).json()["records"]
    )
    assert (record["status"], record["route"]) == (401, "POST /v1/chat/completions")
