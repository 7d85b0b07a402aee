"""Changes of the keys that are not about one type, field or tool."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, Final

from proxy.explain.diff.change import Change, Protection, by_strictness, in_order, ranked
from proxy.explain.diff.globs import examples_of
from proxy.policy.policy import Policy
from proxy.policy.tools import compile_globs

_ATTACHMENTS: Final = {"allow": 0, "mask": 1, "omit": 2, "block": 2}
_RANKED: Final = {
    "mode": in_order("observe", "enforce"),
    "detect.names": in_order("off", "fast", "thorough"),
    "scan_replies": in_order("off", "display", "redact"),
    "attachments.documents": _ATTACHMENTS,
    "attachments.images": _ATTACHMENTS,
    "attachments.other": _ATTACHMENTS,
    "attachments.unreadable": _ATTACHMENTS,
    "tokens.style": in_order("short", "capability"),  # a short token can be guessed
    "tokens.scope": in_order("key", "request"),  # a session stores values
    "tokens.note_in": {"system": 0, "user": 0},
    "refusals": {"error": 0, "reply": 0},
}
_STORES_MORE: Final = ("tokens.ttl", "review.samples", "review.ttl")  # the higher it is
_OPENING_GLOBS: Final = ("pass_routes", "link_hosts", "corpora")


def setting_changes(old: Policy, new: Policy) -> Iterator[Change]:
    keys = _Keys(old, new)
    for key, strictness in _RANKED.items():
        yield from ranked(key, *keys.values(key), strictness, keys.where(key))
    for key in _STORES_MORE:
        yield from keys.amount(key)
    for key in _OPENING_GLOBS:
        yield from keys.globs(key)
    yield from keys.entries("detect.regions", added="more")
    yield from keys.entries("tokens.hints", added="less")
    yield from keys.private_entries("allow", ignores_case=True)
    yield from keys.private_entries("allow_patterns", ignores_case=False)
    yield from keys.rewritten("tokens.note", "same")
    yield from keys.rewritten("tokens.corpus", "less" if new.tokens.corpus else "more")
    if old.names == new.names == "thorough":
        yield from keys.rewritten("detect.model", "unknown")


def counted_entries(old: set[str], new: set[str]) -> Iterator[tuple[bool, str]]:
    """Whether entries were added, and how many: once for those added, once for those removed."""
    for is_added, entries in ((True, new - old), (False, old - new)):
        if entries:
            noun = "entry" if len(entries) == 1 else "entries"
            yield is_added, f"{len(entries):,} {noun} {'added' if is_added else 'removed'}"


class _Keys:
    """Compares the two policies at one dotted key at a time."""

    def __init__(self, old: Policy, new: Policy) -> None:
        self._old = old
        self._new = new

    def values(self, key: str) -> tuple[Any, Any]:
        path = key.split(".")
        return reduce(getattr, path, self._old.settings), reduce(getattr, path, self._new.settings)

    def where(self, key: str) -> str | None:
        return self._new.where(*key.split("."))

    def amount(self, key: str) -> Iterator[Change]:
        old, new = self.values(key)
        is_unused = key == "review.ttl" and not all(self.values("review.samples"))
        if old != new and not is_unused:
            unit = " seconds" if key.endswith("ttl") else ""
            what = f"{old:,.0f} -> {new:,.0f}{unit}"
            yield Change(by_strictness(-old, -new), key, what, self.where(key))

    def globs(self, key: str) -> Iterator[Change]:
        """Each opens something. One that the other list covers is neither gained nor lost."""
        old, new = self.values(key)
        yield from self._listed(key, _not_covered(new, old), _not_covered(old, new), "less")

    def entries(self, key: str, added: Protection) -> Iterator[Change]:
        old, new = map(set, self.values(key))
        yield from self._listed(key, sorted(new - old), sorted(old - new), added)

    def private_entries(self, key: str, *, ignores_case: bool) -> Iterator[Change]:
        spelt = str.casefold if ignores_case else str
        old, new = (set(map(spelt, entries)) for entries in self.values(key))
        for is_added, what in counted_entries(old, new):
            yield Change("less" if is_added else "more", key, what, self.where(key))

    def rewritten(self, key: str, protection: Protection) -> Iterator[Change]:
        old, new = self.values(key)
        if old != new:
            what = "changed" if old and new else ("set" if new else "removed")
            yield Change(protection, key, what, self.where(key))

    def _listed(
        self, key: str, gained: Sequence[str], lost: Sequence[str], added: Protection
    ) -> Iterator[Change]:
        if gained:
            yield Change(added, key, f"adds {', '.join(gained)}", self.where(key))
        if lost:
            removed: Protection = "less" if added == "more" else "more"
            yield Change(removed, key, f"removes {', '.join(lost)}", self.where(key))


def _not_covered(globs: Sequence[str], others: Sequence[str]) -> list[str]:
    covered = compile_globs(others)
    return [glob for glob in globs if not all(map(covered.match, examples_of(glob)))]
