"""Keeps the work of a conversation's last turn, so that the next one costs only what is new.

Nothing here can change a result: each part is checked against the request before it is used, and
what no longer fits is done again. Unlike the span cache, this holds texts and their values. So it
is kept only for conversations that are under way, for one caller and policy, and not for long.
"""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Final

from proxy.apis.prompt import Prompt
from proxy.masking.findings import Findings, TextKey, key_of
from proxy.tokens.entry import Entry
from proxy.tokens.minting import Signer

if TYPE_CHECKING:
    from proxy.masking.respreading import Spread

IDLE_SECONDS: Final = 300.0  # values do not stay in memory for long after their last use

_CAPACITY: Final = 64 * 1024 * 1024  # bytes, roughly
_LARGEST_SHARE: Final = 4  # one conversation may take a quarter
_TEXT_COST, _VALUE_COST = 500, 700
_CHARACTER_COST = 3  # a text may be held twice, and few take more than one byte a character

# What an old part of a turn costs each step, as so many bytes of new text would cost to scan.
_OLD_TEXT_WORK, _OLD_VALUE_WORK, _OLD_BYTES_PER_WORK = 2, 8, 128
_LEAST_WORK: Final = 1000  # a new value can mean that old texts are searched again
_MOST_BYTES, _MOST_TEXTS = 1024 * 1024, 4000  # a larger turn is heavy in any case

_Key = tuple[str, int]


@dataclass(slots=True, repr=False)
class Conversation:
    """What one turn leaves for the next. A request replaces its members, and changes none."""

    key: _Key
    texts: list[str] = field(default_factory=list)  # of its slots, in order
    findings: dict[TextKey, Findings] = field(default_factory=dict)
    # A turn is planned twice if it holds the provider's own words: without them, then with them.
    spreads: "dict[bool, Spread]" = field(default_factory=dict)
    minted: dict[Signer, dict[str, Entry]] = field(default_factory=dict)  # by value
    values: int = 0  # in `findings`

    def work_left(self, prompt: Prompt, size: int) -> int:
        """The size of a new request that would take as long as this turn of `size` bytes."""
        if not self.findings or size > _MOST_BYTES or len(prompt.slots) > _MOST_TEXTS:
            return size
        new = sum(len(slot.text) for slot in prompt.slots if key_of(slot) not in self.findings)
        places = self.values + sum(spread.hit_count for spread in self.spreads.values())
        old = len(prompt.slots) * _OLD_TEXT_WORK + places * _OLD_VALUE_WORK
        return min(size, _LEAST_WORK + new + old + size // _OLD_BYTES_PER_WORK)

    def cost(self) -> int:
        """Its size in bytes, roughly."""
        characters = sum(map(len, self.texts))
        own = len(self.findings) * _TEXT_COST + characters * _CHARACTER_COST
        spreads = sum(spread.cost() for spread in self.spreads.values())
        return own + self.values * _VALUE_COST + spreads


@dataclass(slots=True, repr=False)
class _Kept:
    conversation: Conversation
    cost: int
    used: float


class ConversationCache:
    """The conversations that a worker served last, within a bound on their size."""

    def __init__(self, capacity: int = _CAPACITY) -> None:
        self._kept: OrderedDict[_Key, _Kept] = OrderedDict()
        self._room = self._capacity = capacity
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._kept)

    def recall(self, context: str, prompt: Prompt) -> Conversation | None:
        """`context` names the policy and the caller. None until the model has had a turn."""
        opening = _opening_of(prompt) if self._capacity else None
        if opening is None:
            return None
        key = context, hash(opening)
        with self._lock:
            kept = self._kept.get(key)
        if kept is None:
            return Conversation(key)
        _share_equal_texts(prompt, kept.conversation.texts)
        return replace(kept.conversation)

    def keep(self, conversation: Conversation | None) -> None:
        if conversation is None:
            return
        cost = conversation.cost()
        with self._lock:
            self._drop(conversation.key)
            if cost <= self._capacity // _LARGEST_SHARE:
                self._kept[conversation.key] = _Kept(conversation, cost, time.monotonic())
                self._room -= cost
            while self._room < 0:
                self._drop(next(iter(self._kept)))

    def drop_idle(self) -> None:
        oldest = time.monotonic() - IDLE_SECONDS
        with self._lock:
            for key in [key for key, kept in self._kept.items() if kept.used < oldest]:
                self._drop(key)

    def _drop(self, key: _Key) -> None:
        if kept := self._kept.pop(key, None):
            self._room += kept.cost


def _share_equal_texts(prompt: Prompt, earlier: list[str]) -> None:
    """A string remembers its hash, and comparing two costs a tenth of hashing one."""
    for slot, text in zip(prompt.slots, earlier, strict=False):
        if slot.text == text:
            slot.text = text


def _opening_of(prompt: Prompt) -> tuple[str, ...] | None:
    """The model's first text and its neighbours. Many conversations share all that comes before."""
    for position, slot in enumerate(prompt.slots):
        if slot.by_model:
            return tuple(near.text for near in prompt.slots[max(0, position - 1) : position + 2])
    return None
