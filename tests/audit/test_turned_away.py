from dataclasses import replace
from datetime import UTC, datetime

import pytest

from proxy.audit import turned_away
from proxy.audit.filter import Filter
from proxy.errors import RefusalError, StorageError

WRONG_KEY = RefusalError("invalid_api_key", "No such key.")
TOO_MANY = RefusalError("rate_limited", "Too many.")


def ids(store, wanted=None):
    return [record["request_id"] for record in store.newest(wanted or Filter(), 100)]


def test_a_flood_is_bounded_and_pushes_out_only_its_own_kind(site, monkeypatch):
    monkeypatch.setattr(turned_away, "MOST_KEPT", 3)
    store = site.open().trail.turned_away
    store.add("limited", "billing", "chat", TOO_MANY)
    for number in range(20):
        store.add(f"stranger {number}", "", "chat", WRONG_KEY)
        if number % 6 == 0:
            store.store()
    store.store()

    assert sorted(ids(store)) == ["limited", "stranger 17", "stranger 18", "stranger 19"]
    counts = {(each["status"], each["count"], each["at_least"]) for each in store.counts(Filter())}
    assert counts == {(401, 3, True), (429, 1, False)}
    billing = Filter(team="billing")
    assert (ids(store, billing), len(store.counts(billing))) == (["limited"], 1)
    later = replace(billing, since=datetime.now(UTC))
    assert (ids(store, later), store.counts(later)) == ([], [])


def test_they_wait_out_an_outage_and_go_with_retention(site, monkeypatch):
    trail = site.open().trail
    store = trail.turned_away
    store.add("kept", "", "chat", WRONG_KEY)

    def fail(*_, **__):
        raise StorageError("gone")

    with monkeypatch.context() as outage, pytest.raises(StorageError):
        outage.setattr(trail.chain.database, "transaction", fail)
        store.store()
    store.store()
    assert (ids(store), store.has_waiting) == (["kept"], False)
    store.prune(before=2**62)
    assert ids(store) == []
