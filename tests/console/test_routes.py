import logging

import pytest

from proxy.audit.record import Record
from proxy.errors import StorageError
from proxy.server.console import playground, trail
from tests.support.proxies import CARD, EMAIL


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

    def busy(*case):
        health.append(proxy.http.get("/healthz", timeout=5).status_code)
        return real(*case)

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
    for name in ("since", "before"):
        reply = proxy.http.get("/console/api/records", params={name: "²"})
        assert reply.status_code == 400
        assert name in reply.json()["error"]["message"]


def test_a_long_trail_is_read_in_bounded_steps_that_miss_nothing(serve, monkeypatch):
    monkeypatch.setattr(trail, "MOST_READ", 10)
    monkeypatch.setattr(trail, "PAGE", 4)
    proxy = serve()
    for number in range(45):
        proxy.state.trail.append([Record("request", "a" if number < 12 else "b")])

    overview = proxy.http.get("/console/api/overview").json()
    assert {name: sums["requests"] for name, sums in overview["teams"].items()} == {"b": 10}
    assert overview["cut_at"]

    pages = [proxy.http.get("/console/api/records?team=a").json()]
    while before := pages[-1]["before"]:
        pages.append(proxy.http.get(f"/console/api/records?team=a&before={before}").json())
    assert pages[0]["records"] == []
    expected = [record["seq"] for record in proxy.records() if record["team"] == "a"]
    assert [record["seq"] for page in pages for record in page["records"]] == expected[::-1]
