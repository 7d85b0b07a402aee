"""Lets a long computation give way to other work, and stop once nobody is waiting for it.

Python cannot interrupt a thread, so every loop that grows with a request calls `pause_point`. It
does nothing unless the scheduler is running that computation.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_ITEMS_BETWEEN_PAUSES = 64


class _ThisThread(threading.local):
    give_way: Callable[[], float] | None = None  # returns the seconds that it waited
    paused_seconds = 0.0


this_thread = _ThisThread()


def pause_point() -> None:
    """May wait for other work, or raise. Never call it while holding a lock."""
    if give_way := this_thread.give_way:
        this_thread.paused_seconds += give_way()


def paced(items: Iterable[T]) -> Iterable[T]:
    """The same items, with a pause point after every few: for loops whose steps are short."""
    return _with_pauses(items) if this_thread.give_way else items


def _with_pauses(items: Iterable[T]) -> Iterator[T]:
    for count, item in enumerate(items):
        if not count % _ITEMS_BETWEEN_PAUSES:
            pause_point()
        yield item


def working_clock() -> float:
    """Like `time.monotonic`, but it stands still while this thread gives way."""
    return time.monotonic() - this_thread.paused_seconds
