from proxy.scopes import cache
from proxy.scopes.cache import LogCache
from proxy.tokens.entry import Entry
from proxy.vault.types import ScopeId

A, B, C = (ScopeId("team", "session", name) for name in "abc")


def test_a_copy_that_grows_pushes_out_the_least_recently_used():
    held = LogCache(capacity=18_000)
    first, second = held.of(A), held.of(B)
    held.of(A)

    held.of(C).tokens.add([Entry("x" * 200, "text", "t_001", "", "token", frozenset())])
    held.weigh(C)

    assert held.of(A) is first
    assert held.of(B) is not second


def test_idle_copies_are_dropped(monkeypatch):
    held = LogCache()
    held.of(A)
    held.drop_idle()
    assert len(held) == 1

    monkeypatch.setattr(cache, "_IDLE_SECONDS", -1)
    held.drop_idle()

    assert len(held) == 0


def test_a_log_larger_than_the_cache_stays_while_other_sessions_are_used():
    held = LogCache()
    large, ordinary = held.of(A), held.of(B)
    large.tokens.size = 10**7
    held.weigh(A)

    held.of(C)
    assert held.of(B) is ordinary
    assert held.of(A) is large
