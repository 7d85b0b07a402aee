"""One team's load leaves room for the others."""

import gzip
import threading
from contextlib import ExitStack

from proxy.detect.detector import Detector
from proxy.pacing import pause_point
from tests.operations.checks import assert_refused, assert_settles, never_ending
from tests.operations.sockets import PATIENCE, body, connect, head
from tests.support import chat
from tests.support.proxies import EMAIL, keyed_teams

HEAVY = "heavy " * 150_000


def open_request(proxy, team, content):
    start = head(len(content)).replace(b"host:", f"authorization: {team}-key\r\nhost:".encode())
    return connect(proxy, start + content)


def make_heavy_scans_endless(monkeypatch):
    began, stopped, find = threading.Event(), threading.Event(), Detector.find

    def endless_if_heavy(detector, text, *arguments, **options):
        if "heavy heavy" not in text:
            return find(detector, text, *arguments, **options)
        began.set()
        try:
            while True:
                pause_point()
        finally:
            stopped.set()

    monkeypatch.setattr(Detector, "find", endless_if_heavy)
    return began, stopped


def test_a_team_is_served_beside_anothers_scans_which_stop_when_their_client_leaves(
    serve, provider, monkeypatch
):
    proxy = serve(teams=keyed_teams("busy", "other"))
    began, stopped = make_heavy_scans_endless(monkeypatch)

    with ExitStack() as heavy:
        for _ in range(4):
            heavy.enter_context(open_request(proxy, "busy", body(HEAVY)))
        assert began.wait(PATIENCE)
        long = proxy.post(f"mail {EMAIL} " + "and so on " * 1200, key="other-key")
        packed = {"content-encoding": "gzip"}
        zipped = proxy.post(gzip.compress(body()), key="other-key", headers=packed)
        assert not stopped.is_set()

    assert EMAIL in long.text and EMAIL in zipped.text
    assert stopped.wait(PATIENCE)
    assert_settles(proxy)


def test_one_team_cannot_fill_open_requests(serve, provider):
    provider.answer = never_ending
    proxy = serve(teams=keyed_teams("busy", "other"), limits={"open_requests": 8})

    with ExitStack() as streams:
        for _ in range(6):
            streams.enter_context(open_request(proxy, "busy", body()))
        provider.wait_for(6)
        provider.answer = chat.echo

        assert_refused(proxy.post(body(), key="busy-key"), 503, "overloaded", "open_requests")
        assert proxy.post(body(), key="other-key").status_code == 200
    assert_settles(proxy)


def test_one_team_cannot_fill_open_bodies(serve, provider):
    provider.answer = never_ending
    proxy = serve(teams=keyed_teams("busy", "other"), limits={"open_bodies": "1MB"})
    large = body() + b" " * 240_000

    with ExitStack() as streams:
        for _ in range(3):
            streams.enter_context(open_request(proxy, "busy", large))
        provider.wait_for(3)
        provider.answer = chat.echo

        assert_refused(proxy.post(large, key="busy-key"), 503, "overloaded", "open_bodies")
        assert proxy.post(large, key="other-key").status_code == 200
    assert_settles(proxy)
