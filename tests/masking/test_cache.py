from proxy.masking.cache import SpanCache
from proxy.masking.spans import Span

SPANS = (Span(0, 1, "email"),)


def scans(cache, *texts, context="caller", spans=SPANS):
    """The texts that the cache did not know."""
    scanned = []
    for text in texts:
        assert cache.get(context, text, lambda text=text: scanned.append(text) or spans) == spans
    return scanned


def test_a_text_is_scanned_once_for_each_context():
    cache = SpanCache()

    assert scans(cache, "a", "b", "a") == ["a", "b"]
    assert scans(cache, "a", context="other caller") == ["a"]
    assert scans(cache, "ra", context="calle") == ["ra"]


def test_the_least_recently_used_text_is_dropped():
    cache = SpanCache(capacity=6)
    scans(cache, "a", "b", "c", "a", "d")

    assert scans(cache, "a", "c", "d", "b") == ["b"]


def test_one_text_cannot_fill_it():
    cache = SpanCache(capacity=6)
    scans(cache, "a")

    assert scans(cache, "big", "big", spans=SPANS * 5) == ["big", "big"]
    assert scans(cache, "a") == []
