from dataclasses import replace

import pytest

from tests.support.proxies import keyed_teams

GETS = ["/metrics", "/console", "/console/static/main.js"]
GETS += [f"/console/api/{name}" for name in ("teams", "overview", "records")]
CASE = {"team": "default", "text": "hello"}


def statuses(proxy, **options):
    replies = [proxy.http.get(path, **options) for path in GETS]
    replies.append(proxy.http.post("/console/api/explain", json=CASE, **options))
    return {reply.status_code for reply in replies}


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("pages.example", 403), ("localhost.example", 403)],
)
def test_without_a_key_only_a_loopback_host_is_served(serve, host, status):
    assert statuses(serve(), headers={"host": host}) == {status}


def test_without_a_key_a_server_open_to_the_network_serves_nobody(serve):
    proxy = serve()
    proxy.runtime.config = replace(proxy.runtime.config, host="0.0.0.0")
    assert statuses(proxy) == {403}
    assert proxy.http.get("/healthz").status_code == 200


def test_with_a_key_only_that_key_opens(serve):
    proxy = serve(admin_key="open:sesame", teams=keyed_teams("default"))
    assert statuses(proxy, auth=("anyone", "open:sesame")) == {200}
    assert statuses(proxy, headers={"authorization": "Bearer open:sesame"}) == {200}
    assert statuses(proxy, auth=("open:sesame", "")) == {401}
    for wrong in ("", "Bearer default-key", "Bearer open", "Basic ?", b"Basic \xe9"):
        assert statuses(proxy, headers={"authorization": wrong}) == {401}
    assert proxy.http.get("/console").headers["www-authenticate"].startswith("Basic ")
